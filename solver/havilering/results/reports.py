"""What went into a report."""

from dataclasses import dataclass, field
from typing import Any, ClassVar


@dataclass
class Report:
    """What went into a report. `skipped` records could not be read or broke the rules."""

    noun: ClassVar[str] = "report"
    path: str
    games: int = 0
    analyses: int = 0
    skipped: int = 0
    exit_code: int = field(default=0, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.report/1",
            **{key: value for key, value in vars(self).items() if key != "exit_code"},
        }
