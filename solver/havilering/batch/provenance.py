"""What made a part of a store."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from havilering.base.notices import messages
from havilering.base.release import release
from havilering.batch.jobs import Job

_FIRST_RELEASE = "0.1.0"
_FIRST_DEFAULT_NODES = {"min": 10_000_000, "max": 3_000_000, "duel": 50_000_000}


def _engine_text(versions: Mapping[str, int | str]) -> str:
    return ", ".join(f"{name} v{version}" for name, version in versions.items())


@dataclass(frozen=True)
class Provenance:
    """Two parts with equal provenance are as one run would have made them, whatever their releases."""

    engine: str
    seconds: float | None  # the limits that really applied, defaults included
    nodes: int | None
    release: str = field(compare=False)

    @classmethod
    def of(cls, job: Job) -> "Provenance":
        limits = job.limits_in_force()
        return cls(_engine_text(job.engines()), limits.seconds, limits.nodes, release())

    @classmethod
    def of_first_release(cls, job: dict[str, Any]) -> "Provenance":
        """Its parts record nothing, but it had only one version of everything."""
        names = job.get("bots") or [job.get("goal") or job.get("method")]
        limits = job.get("limits") or {}
        nodes = limits.get("nodes")
        if nodes is None and limits.get("seconds") is None:
            nodes = _FIRST_DEFAULT_NODES.get(job.get("goal", ""))
        return cls(_engine_text(dict.fromkeys(names, 1)), limits.get("seconds"), nodes, _FIRST_RELEASE)

    def __str__(self) -> str:
        limits = [
            f"{limit:,} {unit}" for limit, unit in ((self.seconds, "s"), (self.nodes, "nodes")) if limit is not None
        ]
        return self.engine + (f" within {' and '.join(limits)}" if limits else "")


def announce_mix(folder: object, provenances: Iterable[Provenance]) -> None:
    if len(distinct := dict.fromkeys(provenances)) > 1:
        messages.warning(
            "The store %s mixes rows from different versions or limits: %s. In SQL, the view `parts` tells them apart.",
            folder,
            "; ".join(map(str, distinct)),
        )
