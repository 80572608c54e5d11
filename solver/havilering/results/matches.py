"""A match that bots have played."""

from dataclasses import dataclass
from typing import Any, ClassVar

from havilering.rules.game import Game
from havilering.rules.house import rules_field
from havilering.rules.match import match_scores
from havilering.rules.standing import Finish


@dataclass(frozen=True)
class Match:
    """The hands of one deal number, played until a side wins."""

    noun: ClassVar[str] = "match"
    number: int
    style: str
    games: tuple[Game, ...]  # the last stops at the deciding trick, if `finish` is "trick"
    target: int
    finish: Finish

    @property
    def scores(self) -> tuple[int, int]:
        return match_scores(self.games)

    @property
    def winner(self) -> int:
        """0 for seats 0 and 2, or 1 for seats 1 and 3."""
        return self.scores.index(max(self.scores))

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.match/1",
            "number": self.number,
            "style": self.style,
            "target": self.target,
            "finish": self.finish,
            "scores": list(self.scores),
            "winner": self.winner,
            "games": [game.to_json() for game in self.games],
            **rules_field(self.games[0].rules),
        }
