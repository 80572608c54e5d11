"""What `balance` says of one set of rules."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from havilering.results.measures import Measure
from havilering.rules.house import Rules, rules_field

NO_CHANGE = Measure(0.0, 0.0, 0.0)


def _changes_json(changes: Mapping[str, Measure]) -> dict[str, Any]:
    return {name: {**change.to_json(), "clear": change.clear} for name, change in changes.items()}


@dataclass(frozen=True)
class Balance:
    """How one set of rules plays.

    Each of the `measures` is an attribute too, such as `total` or `skill_hands`. `shares` has each category's part of
    all points, and `frequencies` the share of tricks that have it. `change`, `share_changes` and `frequency_changes`
    are paired differences from the first row: the standard rules, or the start of a tuning. `headlines` names the
    changes that are beyond doubt, and large enough to notice.
    At `even_target`, a match would last as long as that row's.
    `pointless_game` is None where a short search could not tell. `retraining` is how a second training of the standard
    rules differs from the first, if the bots were trained; the changes' intervals are wider by as much.
    `training_games` is set if the bot had to learn the trumps or the pack; they then allow for what it did not learn.
    """

    noun: ClassVar[str] = "rule set"
    name: str
    rules: Rules
    deals: int
    bots: str
    weaker: str
    measures: Mapping[str, Measure]
    change: Mapping[str, Measure]
    headlines: tuple[str, ...]
    shares: Mapping[str, Measure]
    share_changes: Mapping[str, Measure]
    frequencies: Mapping[str, Measure]
    frequency_changes: Mapping[str, Measure]
    histograms: Mapping[str, Counter[int]] = field(repr=False)
    course: tuple[tuple[float, ...], ...] = field(repr=False)  # quartiles of the winner's lead, by stage
    pointless_game: bool | None
    training_games: int | None
    retraining: Mapping[str, Measure]
    even_target: int

    def __getattr__(self, name: str) -> Measure:
        if name == "measures" or name not in self.measures:  # pickle asks before there are any
            raise AttributeError(f"a Balance has no attribute {name!r}")
        return self.measures[name]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.balance/1",
            "name": self.name,
            "deals": self.deals,
            "bots": self.bots,
            "weaker": self.weaker,
            "pointless_game": self.pointless_game,
            **{name: measure.to_json() for name, measure in self.measures.items()},
            "shares": {name: share.to_json() for name, share in self.shares.items()},
            "change": {**_changes_json(self.change), "shares": _changes_json(self.share_changes)},
            "frequencies": {name: share.to_json() for name, share in self.frequencies.items()},
            "frequency_changes": _changes_json(self.frequency_changes),
            "headlines": list(self.headlines),
            "even_target": self.even_target,
            **({"training_games": self.training_games} if self.training_games else {}),
            **({"retraining": _changes_json(self.retraining)} if self.retraining else {}),
            **rules_field(self.rules),
        }


def measure_in(row: Balance, key: str) -> tuple[Measure, Measure]:
    """A measure and its change, by a key such as `total` or `shares.15`."""
    table, _, category = key.partition(".")
    if table == "shares":
        return row.shares[category], row.share_changes[category]
    if table == "frequencies":
        return row.frequencies[category], row.frequency_changes[category]
    return row.measures[key], row.change[key]
