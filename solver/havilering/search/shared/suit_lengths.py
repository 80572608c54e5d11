"""A position without its ranks: how many cards of each suit each place holds.

lengths      bits 63-48 |  47-32  |  31-16  |  15-0        within each:  15-12 | 11-8 | 7-4 | 3-0
                place 3 | place 2 | place 1 | place 0                        C |    S |   H |   D

held         the same four fields; the low four bits of each are the set of suits that the place holds

suit order   bits 7-4: suits to try later | 3-0: suits to try first.  `each_bit` lists them in that order.
"""

from havilering.compiled.cards import ALL_SUITS, in_suit, seat_at
from havilering.compiled.play import Trumps, suits_present, winning_suits
from havilering.compiled.suitings import suit_at
from havilering.jit import (
    Int64s,
    bit,
    has_bit,
    inline,
    popcount,
    unsigned_shift_right,
    wrapping_add,
    wrapping_shift_left,
)


@inline
def _offset(place: int, suit: int) -> int:
    return 16 * place + 4 * suit


@inline
def suit_lengths(hands: Int64s, cards: int, first_seat: int) -> int:
    """The lengths of `cards`, where `first_seat` is place 0."""
    lengths = 0
    for place in range(4):
        hand = hands[seat_at(first_seat, place)] & cards
        for suit in range(4):
            lengths |= wrapping_shift_left(popcount(in_suit(hand, suit)), _offset(place, suit))
    return lengths


@inline
def length_of(lengths: int, place: int, suit: int) -> int:
    return (lengths >> _offset(place, suit)) & 15


@inline
def after_trick(lengths: int, suiting: int) -> int:
    played = 0
    for place in range(4):
        played |= 1 << _offset(place, suit_at(suiting, place))
    return wrapping_add(lengths, -played)


@inline
def led_by(lengths: int, place: int) -> int:
    """The same lengths, turned so that `place` is place 0."""
    if not place:
        return lengths
    return unsigned_shift_right(lengths, 16 * place) | wrapping_shift_left(lengths, 64 - 16 * place)


@inline
def suits_held(lengths: int) -> int:
    # One bit for each length that is not zero, and then each place's four bits drawn together.
    held = (lengths | (lengths >> 1) | (lengths >> 2) | (lengths >> 3)) & 0x1111111111111111
    held = (held | (held >> 3)) & 0x0303030303030303
    return (held | (held >> 6)) & 0x000F000F000F000F


@inline
def held_by(held: int, place: int) -> int:
    return (held >> (16 * place)) & ALL_SUITS


@inline
def common_suits(held: int) -> int:
    """The suits that every place holds. To lead one is to make a flush."""
    return held_by(held, 0) & held_by(held, 1) & held_by(held, 2) & held_by(held, 3)


@inline
def playable_suits(held: int, place: int, led: int) -> int:
    suits = held_by(held, place)
    return suits & bit(led) or suits


@inline
def suit_order(first: int, later: int) -> int:
    return first | (later << 4)


@inline
def ordered_suit(index: int) -> int:
    """The suit that a bit of a suit order stands for."""
    return index & 3


@inline
def replies_in_order(held: int, place: int, led: int) -> int:
    """A place's playable suits as a suit order. Discards from common suits come first, since they prevent flushes."""
    suits = playable_suits(held, place, led)
    common = common_suits(held)
    return suit_order(suits & common, suits & ~common)


@inline
def winners_given_lead(trumps: Trumps, suiting: int, led: int) -> int:
    """The set of places that could win a trick of these suits, where any place may have led."""
    present = suits_present(suit_at(suiting, 0), suit_at(suiting, 1), suit_at(suiting, 2), suit_at(suiting, 3))
    suits = winning_suits(trumps, present, led)
    places = 0
    for place in range(4):
        places |= bit(place) * has_bit(suits, suit_at(suiting, place))
    return places
