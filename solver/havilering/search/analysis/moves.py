"""Packed moves. A move is a whole trick, with its sort key in the high bits so that a heap of integers orders them.

cheap move, for `min`    63-40 priority | 39-24 flush points still to come       | 23-0 trick in playing order
ranked move, for `max`   63-24 slack                                             | 23-0 trick in playing order
beam child               63-38 slack    | 37-24 parent's index                   | 23-0 trick in playing order
candidate                63-40 points   | 39-32 suiting    | 27-24 earliest turn | 23-0 trick by seat
"""

from havilering.compiled.tricks import TRICK_BITS, trick_of
from havilering.runtime.jit import inline

MOST_MOVES = 13**4  # that one position can offer
MOVES_A_NODE = 32  # a position counts as one node, and one more for every so many moves that it weighs
MOST_PARENTS = 1 << 14


@inline
def pack_cheap_move(priority: int, flush_points: int, trick: int) -> int:
    return (priority << 40) | (flush_points << TRICK_BITS) | trick


@inline
def flush_points_of(cheap_move: int) -> int:
    return (cheap_move >> TRICK_BITS) & 0xFFFF


@inline
def pack_ranked_move(slack: int, trick: int) -> int:
    return (slack << TRICK_BITS) | trick


@inline
def slack_of(ranked_move: int) -> int:
    return ranked_move >> TRICK_BITS


@inline
def pack_child(ranked_move: int, parent: int) -> int:
    return (slack_of(ranked_move) << 38) | (parent << TRICK_BITS) | trick_of(ranked_move)


@inline
def parent_of(child: int) -> int:
    return (child >> TRICK_BITS) & (MOST_PARENTS - 1)


@inline
def pack_candidate(points: int, suiting: int, trick: int) -> int:
    """Its earliest turn is 0."""
    return (points << 40) | (suiting << 32) | trick


@inline
def points_of(candidate: int) -> int:
    return candidate >> 40


@inline
def suiting_by_seat(candidate: int) -> int:
    return (candidate >> 32) & 255


@inline
def earliest_turn_of(candidate: int) -> int:
    return (candidate >> TRICK_BITS) & 15


@inline
def with_earliest_turn(candidate: int, turn: int) -> int:
    return (candidate & ~(15 << TRICK_BITS)) | (turn << TRICK_BITS)
