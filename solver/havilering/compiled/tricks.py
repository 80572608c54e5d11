"""The packed trick: up to four cards in one integer.

    bits 23-18 | 17-12 |  11-6  |  5-0
        fourth | third | second | first

These accessors ignore the higher bits, so a move can keep more there.
"""

from havilering.compiled.cards import set_of
from havilering.jit import inline

TRICK_BITS = 24
_TRICK_MASK = (1 << TRICK_BITS) - 1


@inline
def pack_trick(a: int, b: int, c: int, d: int) -> int:
    return a | (b << 6) | (c << 12) | (d << 18)


@inline
def card_at(trick: int, place: int) -> int:
    return (trick >> (6 * place)) & 63


@inline
def unpack_trick(trick: int) -> tuple[int, int, int, int]:
    return card_at(trick, 0), card_at(trick, 1), card_at(trick, 2), card_at(trick, 3)


@inline
def with_card(trick: int, place: int, card: int) -> int:
    """The trick with a card put in a place that was empty."""
    return trick | (card << (6 * place))


@inline
def trick_of(move: int) -> int:
    """The trick alone, without what a move keeps above it."""
    return move & _TRICK_MASK


@inline
def cards_in(trick: int) -> int:
    """A whole trick as a set of cards."""
    a, b, c, d = unpack_trick(trick)
    return set_of(a, b, c, d)


@inline
def rotated(trick: int, first_place: int) -> int:
    """The same cards in the same cyclic order, starting from `first_place`."""
    twice = trick_of(trick) | (trick_of(trick) << TRICK_BITS)
    return trick_of(twice >> (6 * first_place))
