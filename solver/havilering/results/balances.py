"""What `balance` says of one set of rules."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, ClassVar, Literal, NamedTuple

from havilering.results.measures import Measure
from havilering.rules.house import Rules, rules_field

NO_CHANGE = Measure(0.0, 0.0, 0.0)


class Kind(NamedTuple):
    title: str
    unit: Literal["share", "cards", "hands", "points"]
    limits: tuple[float, float] = (0.0, 1.0)
    is_of_matches: bool = False  # and so it follows the target


_ANY, _POSITIVE = (-math.inf, math.inf), (0.0, math.inf)
MEASURES = {
    "skill_hands": Kind("Hands won by the stronger bot", "share"),
    "dealer_wins": Kind("Hands won by the dealer's side", "share"),
    "scoreless_tricks": Kind("Tricks that score nothing", "share"),
    "blank_tricks": Kind("Tricks with no combination", "share"),
    "choices": Kind("Legal cards at a turn", "cards", _POSITIVE),
    "match_hands": Kind("Hands in a match", "hands", _POSITIVE, is_of_matches=True),
    "skill_wins": Kind("Matches won by the stronger bot", "share", is_of_matches=True),
    "match_margin": Kind("Final margin, of the target", "share", _POSITIVE, is_of_matches=True),
    "comebacks": Kind("Comebacks", "share", is_of_matches=True),
    "total": Kind("Points in a hand", "points", _POSITIVE),
    "dealer_edge": Kind("Dealer's side's lead", "points", _ANY),
    "swing": Kind("Swing of the margin", "points", _POSITIVE),
    "skill": Kind("Stronger bot's lead", "points", _ANY),
}
BY_CATEGORY = ("shares", "frequencies")


_UNMEASURED = Measure(math.nan, math.nan, math.nan)  # for a program that makes a Balance from the older fields alone


def _changes_json(changes: Mapping[str, Measure]) -> dict[str, Any]:
    return {name: {**change.to_json(), "clear": change.clear} for name, change in changes.items()}


@dataclass(frozen=True)
class Balance:
    """How one set of rules plays.

    `swing` is the standard deviation of a hand's margin, and `skill` is the lead of `bots` over `weaker`. `shares` has
    each category's part of all points, and `frequencies` the share of tricks that have it. `change`, `share_changes`
    and `frequency_changes` are paired differences from the first row: the standard rules, or the start of a tuning. At
    `even_target`, a match would last as long as that row's.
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
    skill_hands: Measure = _UNMEASURED
    scoreless_tricks: Measure = _UNMEASURED
    frequencies: Mapping[str, Measure] = field(default_factory=dict)
    frequency_changes: Mapping[str, Measure] = field(default_factory=dict)
    even_target: int | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of an earlier release lacks the later fields."""
        empty = {each.name: each.default_factory() for each in fields(self) if each.default_factory is not MISSING}
        vars(self).update(empty | state)

    @property
    def measures(self) -> dict[str, Measure]:
        return {name: getattr(self, name) for name in MEASURES if getattr(self, name) is not _UNMEASURED}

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
            "even_target": self.even_target,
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
    return row.measures[key], row.change.get(key, NO_CHANGE)
