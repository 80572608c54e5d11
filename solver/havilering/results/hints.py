"""A card that a bot would play."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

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

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"behind": self.behind.to_json()}


class _Triple(NamedTuple):
    seat: int
    card: str
    rules: Rules


class Hint(_Triple):
    """The card that `bot` would play for a seat. It unpacks into `seat`, `card` and `rules`.

    `cards`, if they were asked for, has the side's expected lead from here after each legal card, and `reasons`
    has what lies behind each. `why` is the main reason, if the bot samples deals. `view` is what the bot was told.
    """

    noun = "hint"
    bot: str = "expert"
    cards: Mapping[str, Measure] = MappingProxyType({})
    reasons: Mapping[str, Reason] = MappingProxyType({})
    why: str = ""
    view: View | None = None

    def __new__(
        cls, seat: int, card: str, rules: Rules, bot: str = "expert", cards: Mapping[str, Measure] | None = None
    ) -> Self:
        hint = super().__new__(cls, seat, card, rules)
        hint.bot = bot
        hint.cards = dict(cards or {})
        return hint

    def to_json(self) -> dict[str, Any]:
        by_card = {
            "cards": {card: value.to_json() for card, value in self.cards.items()},
            "reasons": {card: reason.to_json() for card, reason in self.reasons.items()},
            "why": self.why,
        }
        return {
            "format": "havilering.hint/1",
            "seat": self.seat,
            "card": self.card,
            "bot": self.bot,
            **(by_card if self.cards else {}),
            **rules_field(self.rules),
        }
