"""What may be played to a trick, and who wins it."""

import numpy as np

from havilering.compiled.cards import ALL_SUITS, in_suit, rank_of, seat_at, suit_of
from havilering.compiled.tricks import unpack_trick
from havilering.jit.bits import bit
from havilering.jit.decorators import inline, kernel
from havilering.jit.layouts import Array, Int64s


@inline
def followers(hand: int, led_card: int) -> int:
    """The cards of `hand` that may be played after `led_card`."""
    following = in_suit(hand, suit_of(led_card))
    if_void = -int(following == 0)  # all ones or zero: in random playouts a branch here is mispredicted
    return following | (hand & if_void)


@inline
def winning_suits(present: int, led: int) -> int:
    """The set of suits whose cards can win a trick in which the suits `present` appear."""
    if present == ALL_SUITS:
        return ALL_SUITS
    trumped = (present >> 1) | (present << 3)  # each suit trumps the one before it, round the cycle
    untrumped = present & ~trumped
    return untrumped & bit(led) or untrumped


@inline
def suits_present(a: int, b: int, c: int, d: int) -> int:
    return bit(suit_of(a)) | bit(suit_of(b)) | bit(suit_of(c)) | bit(suit_of(d))


@inline
def _strength(card: int, place: int, suits: int) -> int:
    """The greatest of these wins:  bit 6: is of a winning suit | 5-2: rank | 1-0: place."""
    return (((suits >> suit_of(card)) & 1) << 6) | (rank_of(card) << 2) | place


@inline
def winning_place(a: int, b: int, c: int, d: int) -> int:
    """Of four cards in playing order."""
    suits = winning_suits(suits_present(a, b, c, d), suit_of(a))
    first_two = max(_strength(a, 0, suits), _strength(b, 1, suits))
    last_two = max(_strength(c, 2, suits), _strength(d, 3, suits))
    return max(first_two, last_two) & 3


@inline
def winning_seat(leader: int, trick: int) -> int:
    """Of a packed trick in playing order."""
    a, b, c, d = unpack_trick(trick)
    return seat_at(leader, winning_place(a, b, c, d))


@kernel
def _fill_winning_places(tricks: Array, places: Int64s) -> None:
    for row in range(len(tricks)):
        places[row] = winning_place(tricks[row, 0], tricks[row, 1], tricks[row, 2], tricks[row, 3])


def winning_places(tricks: Array) -> Array:
    """The winning place of each row of four cards."""
    places = np.empty(len(tricks), np.int64)
    _fill_winning_places(np.ascontiguousarray(tricks, np.int64), places)
    return places
