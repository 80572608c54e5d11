"""What `compare` and `balance` say."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from havilering.results.measures import Measure
from havilering.rules.house import Rules, rules_field

MEASURE_TITLES = {
    "total": "Points in a hand",
    "dealer_edge": "Dealer's side's lead",
    "swing": "Swing of the margin",
    "skill": "Reward for skill",
    "match_hands": "Hands in a match",
}


@dataclass(frozen=True)
class Comparison:
    """Two bots on duplicate deals. `lead` is the first's points less the second's, a hand."""

    noun: ClassVar[str] = "comparison"
    bots: tuple[str, str]
    deals: int
    lead: Measure
    seed: int
    rules: Rules

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.comparison/1",
            "bots": list(self.bots),
            "deals": self.deals,
            "lead": self.lead.to_json(),
            "seed": self.seed,
            **rules_field(self.rules),
        }


def _changes_json(changes: Mapping[str, Measure]) -> dict[str, Any]:
    return {name: {**change.to_json(), "clear": change.clear} for name, change in changes.items()}


@dataclass(frozen=True)
class Balance:
    """How one set of rules plays.

    `swing` is the standard deviation of a hand's margin, and `skill` is the lead of `bots` over `weaker`. `shares` has
    each category's part of all points. `change` and `share_changes` are paired differences from the standard rules.
    """

    noun: ClassVar[str] = "rule set"
    name: str
    rules: Rules
    deals: int
    bots: str
    weaker: str
    total: Measure
    dealer_edge: Measure
    swing: Measure
    skill: Measure
    match_hands: Measure
    shares: Mapping[str, Measure]
    change: Mapping[str, Measure]
    share_changes: Mapping[str, Measure]
    histograms: Mapping[str, Counter[int]] = field(repr=False)  # of total, dealer_edge and match_hands

    @property
    def measures(self) -> dict[str, Measure]:
        return {name: getattr(self, name) for name in MEASURE_TITLES}

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.balance/1",
            "name": self.name,
            "deals": self.deals,
            "bots": self.bots,
            "weaker": self.weaker,
            **{name: measure.to_json() for name, measure in self.measures.items()},
            "shares": {name: share.to_json() for name, share in self.shares.items()},
            "change": {**_changes_json(self.change), "shares": _changes_json(self.share_changes)},
            **rules_field(self.rules),
        }
