"""Many verdicts at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from havilering.jit import Array
from havilering.rules.house import Rules
from havilering.rules.referee import Verdict


@dataclass(frozen=True)
class Verdicts:
    """On valid, finished games that stand together in a file. `numbers` are those of their lines or rows."""

    noun: ClassVar[str] = "verdict"
    totals: Array
    rules: Rules
    source: str
    unit: str
    numbers: Array
    first_index: int | None  # if they are in a JSON list

    def __len__(self) -> int:
        return len(self.totals)

    def __iter__(self) -> Iterator[Verdict]:
        for offset, (total, number) in enumerate(zip(self.totals.tolist(), self.numbers.tolist(), strict=True)):
            index = "" if self.first_index is None else f", $[{self.first_index + offset}]"
            yield Verdict(True, total, None, "game", True, f"{self.source}, {self.unit} {number}{index}", self.rules)
