"""Packed moves. A move is a whole trick, with its sort key in the high bits so that a heap of integers orders them.

cheap move, for `min`    63-40 priority | 39-24 flush points still to come | 23-0 trick in playing order
ranked move, for `max`   63-17 length of the longest path that it starts   | 16-0 index among the candidates
"""

from havilering.compiled.tricks import TRICK_BITS
from havilering.jit import bits_below, inline

MOST_MOVES = 13**4  # that one position can offer
_INDEX_BITS = 17
MOVES_A_NODE = 32  # a position counts as one node, and one more for every so many moves that it weighs


@inline
def pack_cheap_move(priority: int, flush_points: int, trick: int) -> int:
    return (priority << 40) | (flush_points << TRICK_BITS) | trick


@inline
def flush_points_of(cheap_move: int) -> int:
    return (cheap_move >> TRICK_BITS) & 0xFFFF


@inline
def pack_ranked_move(path_length: int, candidate_index: int) -> int:
    return (path_length << _INDEX_BITS) | candidate_index


@inline
def path_length_of(ranked_move: int) -> int:
    return ranked_move >> _INDEX_BITS


@inline
def candidate_index_of(ranked_move: int) -> int:
    return ranked_move & bits_below(_INDEX_BITS)
