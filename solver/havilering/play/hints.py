"""The expert's card for a position."""

from typing import Any, NamedTuple

from havilering.errors import UsageError
from havilering.play.bots import chance_key, choose
from havilering.play.view import view_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules, rules_field
from havilering.rules.referee import Table, position_of, replay


class Hint(NamedTuple):
    seat: int
    card: str
    rules: Rules

    def to_json(self) -> dict[str, Any]:
        return {"format": "havilering.hint/1", "seat": self.seat, "card": self.card, **rules_field(self.rules)}


def hint(position: Deal | Game, *, seed: int | None = None) -> Hint:
    """What the expert would play for the seat whose turn it is, seeing only what that seat could."""
    table = replay(position) if isinstance(position, Game) else Table(position_of(position))
    if table.finished:
        raise UsageError("the game is over, so there is no card to play")
    origin = position.origin
    key = chance_key(int(origin.get("number", 0)) if seed is None else seed, int(origin.get("hand", 1)))
    return Hint(table.turn, choose("expert", view_of(table), key), position.rules)
