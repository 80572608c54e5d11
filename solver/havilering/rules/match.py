"""The hands of a match."""

from collections.abc import Iterable
from dataclasses import replace

from havilering.rules.game import Game
from havilering.rules.position import Position
from havilering.rules.standing import Ending, Scores


def match_scores(hands: Iterable[Game | Position]) -> Scores:
    scores = [hand.scores for hand in hands]
    return sum(even for even, _ in scores), sum(odd for _, odd in scores)


def as_far_as_played(game: Game, before: Scores, ending: Ending) -> Game:
    """A hand, cut short at the trick that ends the match if there is one."""
    scores = list(before)
    for count, trick in enumerate(game.tricks, 1):
        scores[(trick.winner or 0) % 2] += trick.score
        if ending.winner((scores[0], scores[1]), hand_is_over=False) is not None:
            return replace(game, tricks=game.tricks[:count])
    return game
