"""How many cards there are of each rank, in one integer.

    bits 51-48 | ... |  7-4   | 3-0
          aces | ... | threes | twos

A count is 4 at most, so the top bit of each field is a guard that catches a borrow or a carry. That lets one
subtraction or addition compare all thirteen counts at once.
"""

import numpy as np

from havilering.jit import Array, inline, wrapping_multiply

_ONES = 0x1111111111111
_GUARDS = 8 * _ONES


def pack_counts(counts: Array) -> Array:
    """Rows of 13 counts, packed."""
    return np.asarray(counts @ (1 << 4 * np.arange(13)))


@inline
def rank_counts(cards: int) -> int:
    """The counts of a set of cards."""
    pairs = cards - ((cards >> 1) & 0x5555555555555)
    return (pairs & 0x3333333333333) + ((pairs >> 2) & 0x3333333333333)


@inline
def count_of(counts: int, rank: int) -> int:
    return (counts >> (4 * rank)) & 7


@inline
def count_among(counts: int, ranks: int) -> int:
    """The cards of up to three ranks together. `ranks` is packed too, with a count of 1 for each."""
    return (wrapping_multiply(counts & (7 * ranks), _ONES) >> 48) & 15  # the product's top field sums them all


@inline
def covers(counts: int, need: int) -> bool:
    """Whether every count is at least that of `need`."""
    return ((counts | _GUARDS) - need) & _GUARDS == _GUARDS


@inline
def any_count_above(counts: int, most: int) -> bool:
    return (counts + (7 - most) * _ONES) & _GUARDS != 0
