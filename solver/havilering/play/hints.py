"""The expert's card for a position."""

from havilering.errors import UsageError
from havilering.play.bots import chance_key, choose
from havilering.results.hints import Hint
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.partition import Partition
from havilering.rules.position import Position
from havilering.rules.referee import as_position


def hint(position: Deal | Game | Partition | Position, *, seed: int | None = None) -> Hint:
    """What the expert would play for the seat whose turn it is, seeing only what that seat could."""
    played = as_position(position)
    if played.finished:
        raise UsageError("the game is over, so there is no card to play")
    origin = played.deal.origin
    key = chance_key(int(origin.get("number", 0)) if seed is None else seed, int(origin.get("hand", 1)))
    return Hint(played.turn, choose("expert", played.view(), key), played.deal.rules)
