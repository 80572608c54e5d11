"""A card that a bot would play."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from havilering.results.measures import Measure
from havilering.rules.house import Rules, rules_field
from havilering.rules.view import View


class Reason(NamedTuple):
    """What lies behind one card's value, over the sampled deals.

    `behind` is how much less it brings than the advised card. `now` and `later` are its side's lead in this trick and
    after it. `wins_trick` is the chance that this very card wins. `why` compares it with the advised card, in words.
    """

    behind: Measure
    wins_trick: float
    side_wins_trick: float
    now: float
    later: float
    why: str
    chance_behind: Measure | None = None  # how much less likely it is to win the match, where that is what counts

    def to_json(self) -> dict[str, Any]:
        given = {name: value for name, value in self._asdict().items() if value is not None}
        return {name: value.to_json() if isinstance(value, Measure) else value for name, value in given.items()}


@dataclass(frozen=True)
class Hint:
    """The card that `bot` would play for a seat.

    `cards`, if they were asked for, has the side's expected lead from here after each legal card, and `reasons`
    has what lies behind each. `why` is the main reason, if the bot samples deals. `view` is what the bot was told.
    Near the end of a match, the advice goes by `chances`: of winning it after each card.
    """

    noun: ClassVar[str] = "hint"
    view: View = field(repr=False)
    card: str
    bot: str
    cards: Mapping[str, Measure] = field(default_factory=dict)
    reasons: Mapping[str, Reason] = field(default_factory=dict)
    why: str = ""
    chances: Mapping[str, Measure] = field(default_factory=dict)

    @property
    def seat(self) -> int:
        return self.view.seat

    @property
    def rules(self) -> Rules:
        return self.view.rules

    def to_json(self) -> dict[str, Any]:
        by_card = {
            "cards": {card: value.to_json() for card, value in self.cards.items()},
            "reasons": {card: reason.to_json() for card, reason in self.reasons.items()},
            **({"chances": {card: each.to_json() for card, each in self.chances.items()}} if self.chances else {}),
        }
        return {
            "format": "havilering.hint/1",
            "seat": self.seat,
            "card": self.card,
            "bot": self.bot,
            **({"why": self.why} if self.why else {}),
            **(by_card if self.cards else {}),
            **rules_field(self.rules),
        }
