"""A card that a bot would play."""

from typing import Any, NamedTuple

from havilering.rules.house import Rules, rules_field


class Hint(NamedTuple):
    """The card that the expert would play for a seat."""

    seat: int
    card: str
    rules: Rules

    @property
    def noun(self) -> str:
        return "hint"

    def to_json(self) -> dict[str, Any]:
        return {"format": "havilering.hint/1", "seat": self.seat, "card": self.card, **rules_field(self.rules)}
