"""What a review says of each card of a game."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from havilering.results.goals import GoalName
from havilering.rules.game import Game
from havilering.rules.house import rules_field


class Move(NamedTuple):
    """`best` is the value of the position before the card, and `value` that of the card played.

    `loss` is what the card is proven to give up: exactly that when the status is proven, and else at least that.
    """

    trick: int
    seat: int
    card: str
    status: str
    best: int
    value: int
    loss: int
    better: str | None


@dataclass(frozen=True)
class Review:
    noun: ClassVar[str] = "review"
    game: Game
    goal: GoalName
    moves: tuple[Move, ...]

    @property
    def status(self) -> str:
        return "proven" if all(move.status == "proven" for move in self.moves) else "stopped"

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.review/1",
            "goal": self.goal,
            "status": self.status,
            "moves": [move._asdict() for move in self.moves],
            "game": self.game.to_json(),
            **rules_field(self.game.rules),
        }
