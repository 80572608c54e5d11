"""How a match ends."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from havilering.errors import require_choice, require_range
from havilering.rules.game import Game
from havilering.rules.house import MOST_TARGET, TARGET
from havilering.rules.position import Position

Finish = Literal["trick", "hand"]
FINISHES: tuple[Finish, ...] = get_args(Finish)
Scores = tuple[int, int]


def match_scores(hands: Iterable[Game | Position]) -> Scores:
    scores = [hand.scores for hand in hands]
    return sum(even for even, _ in scores), sum(odd for _, odd in scores)


@dataclass(frozen=True)
class Ending:
    """`trick` is the game's rule: the trick that takes a side to the target ends the match.

    `hand` is the first release's: the hand is played out, a side must pass the target, and a tie goes on.
    """

    target: int = TARGET
    finish: Finish = "trick"

    def __post_init__(self) -> None:
        require_range("the target", self.target, 1, MOST_TARGET)
        require_choice("the finish", self.finish, FINISHES)

    def winner(self, scores: Scores, hand_is_over: bool) -> int | None:
        """0 for seats 0 and 2, 1 for seats 1 and 3, or None while the match goes on."""
        if self.finish == "trick":
            is_over = max(scores) >= self.target
        else:
            is_over = hand_is_over and max(scores) > self.target and scores[0] != scores[1]
        return scores.index(max(scores)) if is_over else None

    def as_far_as_played(self, game: Game, before: Scores) -> Game:
        """A hand, cut short at the trick that ends the match if there is one."""
        scores = list(before)
        for count, trick in enumerate(game.tricks, 1):
            scores[(trick.winner or 0) % 2] += trick.score
            if self.winner((scores[0], scores[1]), hand_is_over=False) is not None:
                return replace(game, tricks=game.tricks[:count])
        return game
