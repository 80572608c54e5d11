"""A suiting: the suits of four cards, as a number from 0 to 255.

bits  7-6  |  5-4   |  3-2  |  1-0
     first | second | third | fourth
"""

import numpy as np

from havilering.compiled.cards import suit_of
from havilering.jit import inline

SUITINGS = 256
SUITS_OF_SUITING = np.arange(SUITINGS)[:, None] >> np.array([6, 4, 2, 0]) & 3  # shaped (256, 4)


@inline
def suiting_of(a: int, b: int, c: int, d: int) -> int:
    """Of four cards, or of four suits."""
    return (suit_of(a) << 6) | (suit_of(b) << 4) | (suit_of(c) << 2) | suit_of(d)


@inline
def suit_at(suiting: int, place: int) -> int:
    return (suiting >> (6 - 2 * place)) & 3


@inline
def is_flush(suiting: int) -> bool:
    return suiting == suit_at(suiting, 0) * 0b01010101
