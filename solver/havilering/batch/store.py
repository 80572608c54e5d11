"""Writing a store. Rows are only ever added, in new parts."""

import io
import json
import os
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any, Self

import filelock

from havilering.base.notices import messages
from havilering.batch.jobs import Done, Job, JobResult, Task
from havilering.batch.parts import (
    BLANK_SEAL,
    DESCRIPTION,
    FORMATS,
    PART_NAME,
    PROVENANCE_KEY,
    Part,
    PartFile,
    opened_part,
    part_file,
    part_files,
    read_job,
    seal_of,
)
from havilering.batch.provenance import Provenance, announce_mix
from havilering.checking.batches import GameBatch
from havilering.errors import ReadError, UsageError, WriteError
from havilering.files.atomic import replacing
from havilering.formats.defaults import Defaults
from havilering.formats.parquet.files import ParquetWriter, interleaved_games
from havilering.formats.reader import batched_entries
from havilering.results.analyses import Analysis
from havilering.results.kinds import size_of
from havilering.rules.game import Game

Compute = Callable[[Iterator[Task]], Generator[Done, None, None]]
_DAMAGED = "damaged"  # a folder, where damaged parts are put aside


def _from_first_difference(first: str, second: str) -> tuple[str, str]:
    """Two long texts, shortened to where they part."""
    shared = next((at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), 0)
    start = max(0, shared - 60)
    lead = "..." if start else ""
    return lead + first[start : start + 80], lead + second[start : start + 80]


def description_of(job: Job) -> dict[str, Any]:
    """As it is read back from a store."""
    return dict(json.loads(json.dumps({"command": job.command, "chunk_size": job.chunk_size, **job.options()})))


def _difference_in(key: str, stored: dict[str, Any], own: dict[str, Any]) -> str:
    was, now = _from_first_difference(json.dumps(stored.get(key)), json.dumps(own.get(key)))
    return f"it has {key} {was}, not {now}"


def mismatch(job: Job, stored: dict[str, Any]) -> str | None:
    """Why a job cannot extend the store that has this description; or None, if it can."""
    own = description_of(job) | {"chunk_size": stored["chunk_size"]}
    ours, theirs = job.essentials(own), job.essentials(stored)
    for key in own | stored:
        if ours.get(key) != theirs.get(key):
            options = job.how_to_match(key, stored)
            return _difference_in(key, stored, own) + (f"; it was made with {options}" if options else "")
    return None


class Store:
    """A store, held for writing."""

    def __init__(self, folder: Path, job: Job) -> None:
        self._folder = folder
        self._work = job
        self._job = description_of(job)
        self._turns = job.turns
        self._provenance = Provenance.of(job)
        self._lock = filelock.FileLock(folder / ".lock", thread_local=False)
        self._parts_by_chunk: dict[int, list[Part]] = defaultdict(list)

    @property
    def chunk_size(self) -> int:
        return int(self._job["chunk_size"])

    def __enter__(self) -> Self:
        folder = self._folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = {path.name for path in folder.iterdir() if not path.name.startswith(".")} - {_DAMAGED}
            if DESCRIPTION not in names and not all(map(PART_NAME.fullmatch, names)):
                raise UsageError(f"{folder} holds other files and is not a store; name a new or empty folder")
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise UsageError(f"another process is writing to the store {folder}") from None
        except OSError as error:
            raise WriteError(f"cannot use {folder} as a store: {error.strerror}") from None
        try:
            self._require_same_job()
            self._find_parts()
        except BaseException:
            self._lock.release()
            raise
        for draft in folder.glob(".part-*.part"):  # left by a writer that was killed
            draft.unlink()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def _require_same_job(self) -> None:
        folder = self._folder
        if not (folder / DESCRIPTION).exists():
            if (files := part_files(folder)) and not any(opened_part(self._job, file) for file in files):
                raise UsageError(f"the store {folder} has lost its {DESCRIPTION}, and its parts are of a different job")
            self._describe()
            return
        stored = read_job(folder)
        self._job["chunk_size"] = stored["chunk_size"]
        if reason := mismatch(self._work, stored):
            raise UsageError(f"the store {folder} holds a different job: {reason}")
        for key in self._job | stored:
            if self._job.get(key) != stored.get(key):
                difference = _difference_in(key, stored, self._job)
                messages.warning("A bot has changed since the store %s began: %s.", folder, difference)
        self._job = stored  # equal, but the seals were made from its own spelling of numbers

    def _describe(self) -> None:
        with replacing(self._folder / DESCRIPTION) as file:
            file.write(json.dumps({"format": FORMATS[-1], "job": self._job}, indent=1).encode() + b"\n")

    def _find_parts(self) -> None:
        for file in part_files(self._folder):
            if part := opened_part(self._job, file):
                self._parts_by_chunk[file.chunk].append(part)
            else:
                self._put_aside(file)

    def _put_aside(self, file: PartFile) -> None:
        aside = self._folder / _DAMAGED / f"{file.path.name}.{os.urandom(4).hex()}"
        try:
            aside.parent.mkdir(exist_ok=True)
            file.path.rename(aside)
        except OSError as error:
            raise WriteError(f"{file.path} is damaged, and cannot be moved aside: {error.strerror}") from None
        messages.warning("%s is damaged. It is now in %s, and its rows will be made again.", file.path, aside.parent)

    def _pieces(self, task: Task) -> Iterator[tuple[Task, Part | None]]:
        """A chunk's task cut into the stretches that a part holds and those that none does."""
        row = task.start
        for part in self._parts_by_chunk.get(task.chunk, ()):
            start = part.file.start
            if start >= task.stop:
                break
            if row < start:
                yield task._replace(start=row, stop=start), None
            row = min(start + part.rows, task.stop)
            yield task._replace(start=start, stop=row), part
        if row < task.stop:
            yield task._replace(start=row), None

    def completed(self, tasks: Iterator[Task], compute: Compute) -> Generator[Done, None, None]:
        """The tasks' rows in order: read if they are here, and otherwise computed and saved."""
        held: deque[tuple[Task, Part]] = deque()

        def missing() -> Iterator[Task]:
            for piece, part in chain.from_iterable(map(self._pieces, tasks)):
                if part:
                    held.append((piece, part))
                else:
                    yield piece

        to_do = missing()
        first = next(to_do, None)
        provenances = [part.provenance for parts in self._parts_by_chunk.values() for part in parts]
        announce_mix(self._folder, [*provenances, self._provenance] if first else provenances)
        while held:
            yield self._load(*held.popleft())
        if first:
            self._describe()  # an older store takes today's format before it gains a part
            with closing(compute(chain([first], to_do))) as computed:
                for done in computed:
                    if done.results and not done.cancelled:
                        self._save(done)
                    while held and held[0][0] < done.task:
                        yield self._load(*held.popleft())
                    yield done
        for piece, part in held:
            yield self._load(piece, part)

    def _save(self, done: Done) -> None:
        draft = io.BytesIO()
        writer = ParquetWriter(draft)
        for result in done.results:
            writer.write(result)
        writer.finish({PROVENANCE_KEY: json.dumps(asdict(self._provenance)), "havilering": BLANK_SEAL.decode()})
        unsealed = draft.getvalue()
        target = part_file(self._folder, done.task.chunk, done.task.start)
        with replacing(target.path) as file:
            file.write(unsealed.replace(BLANK_SEAL, seal_of(self._job, target, unsealed)))

    def _load(self, task: Task, part: Part) -> Done:
        if self._turns > 1 and (games := interleaved_games(part.file.path, self._turns)):
            return Done(task, [games[: task.wanted]])
        results: list[JobResult] = []
        room = task.wanted
        for entry in batched_entries(part.file.path, Defaults(), also=Analysis):
            result = entry.unwrapped()
            if not isinstance(result, GameBatch | Game | Analysis):
                raise ReadError(f"{entry.place}: a store holds only games and analyses")
            results.append(result[:room] if isinstance(result, GameBatch) else result)
            room -= size_of(result)
            if room <= 0:
                break
        return Done(task, results)
