"""How many pointless partitions there are, and how many games a partition or a deal has."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import factorial
from typing import Any, ClassVar, NamedTuple

from havilering.rules.deal import Deal
from havilering.rules.house import STANDARD, Rules, rules_field


@dataclass(frozen=True)
class Count:
    """`patterns` counts partitions without their suits. `partitions` counts all, pointless or not."""

    noun: ClassVar[str] = "count"
    ranks: str
    count: int
    patterns: int
    rules: Rules = STANDARD

    @property
    def partitions(self) -> int:
        return all_partitions(len(self.ranks))

    @property
    def share(self) -> float:
        return self.count / self.partitions

    def to_json(self) -> dict[str, Any]:
        numbers = {name: str(getattr(self, name)) for name in ("count", "patterns", "partitions")}
        return {
            "format": "havilering.count/1",
            "ranks": self.ranks,
            **numbers,
            "share": self.share,
            **rules_field(self.rules),
        }


def all_partitions(tricks: int) -> int:
    return int(factorial(4 * tricks) // (24**tricks * factorial(tricks)))


@dataclass(frozen=True)
class Estimate:
    """How many pointless partitions there are, by sampling, with a standard error."""

    noun: ClassVar[str] = "estimate"
    ranks: str
    estimate: float
    standard_error: float
    samples: int
    seed: int
    rules: Rules = STANDARD
    where: str | None = None  # the condition that the tricks meet, in place of being pointless

    def to_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "rules" and value is not None}
        return {"format": "havilering.estimate/1", **fields, **rules_field(self.rules)}


@dataclass(frozen=True)
class GameCount:
    """How many games a partition has. It also serves as that integer."""

    noun: ClassVar[str] = "count"
    count: int
    rules: Rules = STANDARD

    def __index__(self) -> int:
        return self.count

    def to_json(self) -> dict[str, Any]:
        return {"format": "havilering.game_count/1", "count": str(self.count), **rules_field(self.rules)}


class Counts(NamedTuple):
    games: float
    pointless: float | None
    totals: Mapping[int, float]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"totals": {str(total): games for total, games in self.totals.items()}}


@dataclass(frozen=True)
class DealCount:
    """A deal's legal games: all of them, the pointless ones, and those of each total of the points still to come.

    Exact counts are integers. An estimate has `standard_errors` for the same three. It leaves out a total that it did
    not meet, and its `pointless` is None if it neither met such a game nor showed that there is none.
    """

    noun: ClassVar[str] = "count"
    deal: Deal
    games: float
    pointless: float | None
    totals: Mapping[int, float]
    standard_errors: Counts | None = None
    low: Counts | None = None  # With `high`, these are the ends of 95% intervals.
    high: Counts | None = None

    @property
    def exact(self) -> bool:
        return self.standard_errors is None

    def to_json(self) -> dict[str, Any]:
        if self.standard_errors and self.low and self.high:
            counts = Counts(self.games, self.pointless, self.totals).to_json()
            counts["standard_errors"] = self.standard_errors.to_json()
            counts |= {"low": self.low.to_json(), "high": self.high.to_json()}
        else:
            totals = {str(total): str(games) for total, games in self.totals.items()}
            counts = {"games": str(self.games), "pointless": str(self.pointless), "totals": totals}
        fields = {"format": "havilering.deal_count/1", "exact": self.exact, **counts}
        return fields | {"deal": self.deal.to_json()} | rules_field(self.deal.rules)
