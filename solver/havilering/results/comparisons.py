"""What `compare` and `balance` say."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from havilering.results.measures import Measure
from havilering.rules.house import Rules, rules_field

SCALE_FREE_TITLES = {
    "skill_wins": "Matches won by the stronger bot",
    "dealer_wins": "Hands won by the dealer's side",
    "match_margin": "Final margin, of the target",
    "comebacks": "Comebacks",
    "blank_tricks": "Tricks with no combination",
    "choices": "Legal cards at a turn",
}
MEASURE_TITLES = SCALE_FREE_TITLES | {
    "match_hands": "Hands in a match",
    "total": "Points in a hand",
    "dealer_edge": "Dealer's side's lead",
    "swing": "Swing of the margin",
    "skill": "Stronger bot's lead",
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


class Standing(NamedTuple):
    """`lead` is the mean of the bot's leads over the others."""

    name: str
    lead: Measure


@dataclass(frozen=True)
class Ranking:
    """Bots on the same duplicate deals, the best first, with a comparison for each pair."""

    noun: ClassVar[str] = "ranking"

    bots: tuple[Standing, ...]
    deals: int
    comparisons: tuple[Comparison, ...]
    seed: int
    rules: Rules

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.ranking/1",
            "deals": self.deals,
            "bots": [{"name": name, "lead": lead.to_json()} for name, lead in self.bots],
            "seed": self.seed,
            **rules_field(self.rules),
        }


_UNMEASURED = Measure(math.nan, math.nan, math.nan)  # for a program that makes a Balance from the older fields alone


def _changes_json(changes: Mapping[str, Measure]) -> dict[str, Any]:
    return {name: {**change.to_json(), "clear": change.clear} for name, change in changes.items()}


@dataclass(frozen=True)
class Balance:
    """How one set of rules plays.

    `swing` is the standard deviation of a hand's margin, and `skill` is the lead of `bots` over `weaker`. `shares` has
    each category's part of all points. `change` and `share_changes` are paired differences from the standard rules.
    `pointless_game` is None where a short search could not tell. `retraining` is how a second training of the standard
    rules differs from the first, if the bots were trained; the changes' intervals are wider by as much.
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
    histograms: Mapping[str, Counter[int]] = field(repr=False)  # of total, dealer_edge, match_hands and match_margin
    skill_wins: Measure = _UNMEASURED
    dealer_wins: Measure = _UNMEASURED
    match_margin: Measure = _UNMEASURED
    comebacks: Measure = _UNMEASURED
    blank_tricks: Measure = _UNMEASURED
    choices: Measure = _UNMEASURED
    pointless_game: bool | None = None
    retraining: Mapping[str, Measure] = field(default_factory=dict)
    course: tuple[tuple[float, ...], ...] = field(default=(), repr=False)  # quartiles of the winner's lead, by stage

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
            "pointless_game": self.pointless_game,
            **{name: measure.to_json() for name, measure in self.measures.items()},
            "shares": {name: share.to_json() for name, share in self.shares.items()},
            "change": {**_changes_json(self.change), "shares": _changes_json(self.share_changes)},
            **({"retraining": _changes_json(self.retraining)} if self.retraining else {}),
            **rules_field(self.rules),
        }
