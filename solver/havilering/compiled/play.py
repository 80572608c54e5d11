"""What may be played to a trick, and who wins it."""

import functools
from itertools import product
from typing import Annotated

import numpy as np

from havilering.compiled.cards import in_suit, rank_of, seat_at, suit_of
from havilering.compiled.suitings import SUITINGS, suiting_of
from havilering.compiled.tricks import unpack_trick
from havilering.jit import Array, Int8s, Int64s, Layout, as_int64, bit, inline, kernel
from havilering.rules.cards import SUITS
from havilering.rules.trumps import contending_suits


@inline
def followers(hand: int, led_card: int) -> int:
    """The cards of `hand` that may be played after `led_card`."""
    following = in_suit(hand, suit_of(led_card))
    if_void = -int(following == 0)  # all ones or zero: in random playouts a branch here is mispredicted
    return following | (hand & if_void)


class Trumps(Layout):
    """Filled once for a kind of trumps and a season, and then only read."""

    suits: Annotated[Int8s, 16, 4]  # by the set of suits present and the led suit: the set that contends
    places: Annotated[Int8s, SUITINGS]  # by a suiting in playing order: the set of places that contend


@functools.cache
def trumps_for(kind: str, season: str) -> Trumps:
    trumps = Trumps()
    for suiting, suits in enumerate(product(SUITS, repeat=4)):
        contending = contending_suits(kind, season, "".join(suits))
        present = sum(bit(SUITS.index(suit)) for suit in set(suits))
        trumps.suits[present, SUITS.index(suits[0])] = sum(bit(SUITS.index(suit)) for suit in contending)
        trumps.places[suiting] = sum(bit(place) for place, suit in enumerate(suits) if suit in contending)
    return trumps


@inline
def winning_suits(trumps: Trumps, present: int, led: int) -> int:
    """The set of suits whose cards can win a trick in which the suits `present` appear."""
    return as_int64(trumps.suits[present, led])


@inline
def possible_winners(trumps: Trumps, suiting: int) -> int:
    """The set of places that could win a trick of these suits, given a high enough card."""
    return as_int64(trumps.places[suiting])


@inline
def suits_present(a: int, b: int, c: int, d: int) -> int:
    return bit(suit_of(a)) | bit(suit_of(b)) | bit(suit_of(c)) | bit(suit_of(d))


@inline
def _strength(card: int, place: int, contenders: int) -> int:
    """The greatest of these wins:  bit 6: is of a winning suit | 5-2: rank | 1-0: place."""
    return (((contenders >> place) & 1) << 6) | (rank_of(card) << 2) | place


@inline
def winning_place(trumps: Trumps, a: int, b: int, c: int, d: int) -> int:
    """Of four cards in playing order."""
    contenders = possible_winners(trumps, suiting_of(a, b, c, d))
    first_two = max(_strength(a, 0, contenders), _strength(b, 1, contenders))
    last_two = max(_strength(c, 2, contenders), _strength(d, 3, contenders))
    return max(first_two, last_two) & 3


@inline
def winning_seat(trumps: Trumps, leader: int, trick: int) -> int:
    """Of a packed trick in playing order."""
    a, b, c, d = unpack_trick(trick)
    return seat_at(leader, winning_place(trumps, a, b, c, d))


@kernel("the rebuilding of games")
def _fill_winning_places(trumps: Trumps, tricks: Array, places: Int64s) -> None:
    for row in range(len(tricks)):
        places[row] = winning_place(trumps, tricks[row, 0], tricks[row, 1], tricks[row, 2], tricks[row, 3])


def winning_places(trumps: Trumps, tricks: Array) -> Array:
    """The winning place of each row of four cards."""
    places = np.empty(len(tricks), np.int64)
    _fill_winning_places(trumps, np.ascontiguousarray(tricks, np.int64), places)
    return places
