"""The stores of `tune`. Each set of rules on each set of deals is a job, with its own store in the given folder."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from havilering.base.notices import messages
from havilering.base.splitmix import derive
from havilering.batch.jobs import Job
from havilering.batch.parts import DESCRIPTION, read_job
from havilering.batch.runner import Folder
from havilering.batch.store import description_of, mismatch
from havilering.errors import ReadError
from havilering.files.atomic import make_folder

_MOST_NAMED = 3  # stores in one message


class Stores:
    def __init__(self, folder: Folder) -> None:
        make_folder(folder)
        self._folder = Path(folder)
        self._described: dict[Path, dict[str, Any]] = {}
        self._used: dict[Path, Job] = {}
        for path in sorted(self._folder.glob(f"*/{DESCRIPTION}")):
            try:
                self._described[path.parent] = read_job(path.parent)
            except ReadError as error:
                messages.warning("The store %s is not used: %s.", path.parent, error)

    def for_job(self, job: Job) -> Path:
        """The store that describes this job, whatever its name; or else a new one."""
        own = description_of(job)
        fitting = (
            path
            for path, stored in self._described.items()
            if stored.get("rule_sets") == own["rule_sets"] and not mismatch(job, stored)
        )
        path = next(fitting, None) or self._folder / f"rules-{derive(repr(job.essentials(own))) % 16**10:010x}"
        self._used[path] = job
        return path

    def _why_unused(self, stored: dict[str, Any]) -> str:
        alike = [job for job in self._used.values() if job.options()["rule_sets"] == stored.get("rule_sets")]
        if not alike:
            return "this run did not play the same rules"
        nearest = max(alike, key=lambda job: job.options()["number"] == stored.get("number"))
        return mismatch(nearest, stored) or "another holds the same job"

    def tell_of_unused(self) -> None:
        names: dict[str, list[str]] = defaultdict(list)
        for path, stored in self._described.items():
            if path not in self._used:
                names[self._why_unused(stored)].append(path.name)
        for reason, unused in names.items():
            more = f" and {len(unused) - _MOST_NAMED} more" if len(unused) > _MOST_NAMED else ""
            messages.warning(
                "Not used in %s: %s%s, since %s.", self._folder, ", ".join(unused[:_MOST_NAMED]), more, reason
            )
