"""Many verdicts at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import ClassVar

from havilering.jit import Array
from havilering.rules.house import Rules
from havilering.rules.referee import Verdict


@dataclass(frozen=True)
class Verdicts:
    """On valid, whole records of one kind that stand together in a file. `numbers` are those of their lines or rows."""

    noun: ClassVar[str] = "verdict"

    kind: str
    totals: Array | None  # deals have none
    rules: Rules
    source: str
    unit: str
    numbers: Array
    first_index: int | None  # if they are in a JSON list

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Verdict]:
        totals = repeat(None) if self.totals is None else self.totals.tolist()
        complete = True if self.kind == "game" else None
        for offset, (number, total) in enumerate(zip(self.numbers.tolist(), totals, strict=False)):
            index = "" if self.first_index is None else f", $[{self.first_index + offset}]"
            source = f"{self.source}, {self.unit} {number}{index}"
            yield Verdict(True, total, None, self.kind, complete, source, self.rules)
