"""A card that a bot would play."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from havilering.results.measures import Measure
from havilering.rules.house import Rules, rules_field


class _Triple(NamedTuple):
    seat: int
    card: str
    rules: Rules


class Hint(_Triple):
    """The card that `bot` would play for a seat. It unpacks into `seat`, `card` and `rules`.

    `cards`, if they were asked for, has the side's expected lead from here after each legal card.
    """

    noun = "hint"
    bot: str = "expert"
    cards: Mapping[str, Measure] = MappingProxyType({})

    def __new__(
        cls, seat: int, card: str, rules: Rules, bot: str = "expert", cards: Mapping[str, Measure] | None = None
    ) -> Self:
        hint = super().__new__(cls, seat, card, rules)
        hint.bot = bot
        hint.cards = dict(cards or {})
        return hint

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.hint/1",
            "seat": self.seat,
            "card": self.card,
            "bot": self.bot,
            **({"cards": {card: value.to_json() for card, value in self.cards.items()}} if self.cards else {}),
            **rules_field(self.rules),
        }
