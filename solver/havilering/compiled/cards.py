"""Cards, sets of cards, and seats.

A card is its place in deck order:   bits 5-2 | 1-0
                                         rank | suit

A set of cards has a bit for each:   bits 51-48 | ... | 3   2   1   0
                                       the aces | ... | 2C  2S  2H  2D

A *place* is a turn within a trick, from 0 for the leader to 3.
"""

from collections.abc import Iterable

from havilering.jit import Int64s, inline, nth_bit, popcount, small_below
from havilering.rules.cards import CARD_INDEX

ALL_CARDS = (1 << 52) - 1
ALL_SUITS = 0b1111
_DIAMONDS = 0x1111111111111


def card_set(names: Iterable[str]) -> int:
    return sum(1 << CARD_INDEX[name] for name in names)


@inline
def card_of(rank: int, suit: int) -> int:
    return 4 * rank + suit


@inline
def rank_of(card: int) -> int:
    return card >> 2


@inline
def suit_of(card: int) -> int:
    return card & 3


@inline
def set_of(a: int, b: int, c: int, d: int) -> int:
    return (1 << a) | (1 << b) | (1 << c) | (1 << d)


@inline
def in_suit(cards: int, suit: int) -> int:
    return cards & (_DIAMONDS << suit)


@inline
def in_rank(cards: int, rank: int) -> int:
    return cards & (ALL_SUITS << (4 * rank))


@inline
def suits_in_rank(cards: int, rank: int) -> int:
    """The set of suits in which `cards` has this rank."""
    return (cards >> (4 * rank)) & ALL_SUITS


@inline
def above(cards: int, card: int) -> int:
    """Those of `cards` that come after `card` in deck order."""
    return cards & -(2 << card)


@inline
def tricks_in(cards: int) -> int:
    return popcount(cards) >> 2


@inline
def random_card(cards: int, generator: Int64s) -> int:
    return nth_bit(cards, small_below(generator, popcount(cards)))


@inline
def seat_at(leader: int, place: int) -> int:
    return (leader + place) & 3


@inline
def side_of(seat: int) -> int:
    """0 for seats 0 and 2, and 1 for seats 1 and 3."""
    return seat & 1


@inline
def for_side_of(seat: int, points: int) -> int:
    """Points that a seat wins, as a lead for the even side. It serves for places too, whose even side leads."""
    return points * (1 - 2 * side_of(seat))
