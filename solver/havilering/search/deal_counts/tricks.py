"""What one trick does to a count."""

from typing import NamedTuple

from havilering.compiled.cards import seat_at, set_of
from havilering.compiled.play import winning_place
from havilering.compiled.scoring import Scoring, points_in_play, trick_points
from havilering.jit import has_bit, inline
from havilering.search.analysis.root import Node, Root
from havilering.search.analysis.transposition import position_key


class Step(NamedTuple):
    key: int  # of the position that it leaves
    points: int
    is_pointless: bool


@inline
def step_of(scoring: Scoring, root: Root, node: Node, trick: tuple[int, int, int, int]) -> Step:
    a, b, c, d = trick
    cards, winner = set_of(a, b, c, d), seat_at(node.leader, winning_place(root.trumps, a, b, c, d))
    points = points_in_play(scoring, trick, root.jack, winner == root.dealer) + scoring.last * (cards == node.cards)
    gives_dealer_the_jack = winner == root.dealer and has_bit(cards, root.jack)
    is_pointless = trick_points(scoring, a, b, c, d) == 0 and not gives_dealer_the_jack
    return Step(position_key(node.cards ^ cards, winner), points, is_pointless)
