"""How many pointless partitions there are: exactly, or by an estimate."""

from dataclasses import dataclass
from math import factorial
from typing import Any, ClassVar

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

    def to_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "rules"}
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
