"""Voids: for each of four seats, the set of suits that it has failed to follow.

bits 15-12 |  11-8  |  7-4   |  3-0
    seat 3 | seat 2 | seat 1 | seat 0      and within each: C S H D
"""

from havilering.jit import inline

VOID_SETS = 1 << 16


@inline
def void_bit(seat: int, suit: int) -> int:
    return 1 << (4 * seat + suit)


@inline
def is_void(voids: int, seat: int, suit: int) -> bool:
    return voids & void_bit(seat, suit) != 0


@inline
def voids_of(voids: int, seat: int) -> int:
    return (voids >> (4 * seat)) & 15


@inline
def counted_from(voids: int, seat: int) -> int:
    """The same voids, with the seats renumbered so that `seat` is 0."""
    twice = voids | (voids << 16)
    return (twice >> (4 * seat)) & (VOID_SETS - 1)
