"""The style `random` for many hands at once. `shuffles.py` is its plain statement, and the tests hold the two equal."""

from collections.abc import Collection, Sequence

import numpy as np

from havilering.compiled.cards import card_set, in_suit
from havilering.dealing.shuffles import shuffler
from havilering.jit import (
    Int8s,
    Int64s,
    bit,
    draw,
    each_bit,
    inline,
    kernel,
    popcount,
    unsigned_shift_right,
    wrapping_shift_left,
)
from havilering.rules.cards import CARD_INDEX, deck_of


@inline
def _unsigned_remainder(value: int, limit: int) -> int:
    return (unsigned_shift_right(value, 1) % limit * 2 + (value & 1)) % limit


@inline
def _below(generator: Int64s, limit: int) -> int:
    """As `SplitMix64.below`. It draws again after the highest outputs, which as signed words are just below 0."""
    while True:
        value = draw(generator)
        if not (-limit <= value < 0 and value >= -_unsigned_remainder(-limit, limit)):
            return _unsigned_remainder(value, limit)


@kernel("the dealer")
def _deal(number: int, first_hand: int, pack: Int64s, cards: Int64s, generator: Int64s, hands: Int64s) -> None:
    """Shuffle `pack` for each row, and fill up each seat's hand from it in turn. All rows start alike."""
    size = (len(pack) + popcount(hands[0, 0] | hands[0, 1] | hands[0, 2] | hands[0, 3])) // 4
    for row in range(len(hands)):
        generator[0] = wrapping_shift_left(number, 32) | (first_hand + row)
        for position in range(len(pack)):
            cards[position] = pack[position]
        for position in range(len(pack) - 1, 0, -1):
            other = _below(generator, position + 1)
            cards[position], cards[other] = cards[other], cards[position]
        dealt = 0
        for seat in range(4):
            for _ in range(size - popcount(hands[row, seat])):
                hands[row, seat] |= bit(int(cards[dealt]))
                dealt += 1


def random_card_sets(number: int, hands: range, ranks: str, given: Sequence[Collection[str]] = ((),) * 4) -> Int64s:
    """By hand number and seat: its cards, as a set of bits. `given` has the cards that each seat must hold."""
    shuffler(number, hands[-1])  # which checks the range of both
    pack = np.array([CARD_INDEX[card] for card in deck_of(ranks) if not any(card in held for held in given)], np.int64)
    sets = np.tile(np.array([card_set(held) for held in given], np.int64), (len(hands), 1))
    _deal(number, hands[0], pack, pack.copy(), np.zeros(1, np.int64), sets)
    return sets


@kernel("the dealer")
def _list_hands(sets: Int64s, hands: Int8s) -> None:
    for row in range(len(sets)):
        for seat in range(4):
            filled = 0
            for suit in range(4):
                for card in each_bit(in_suit(sets[row, seat], suit)):
                    hands[row, seat, filled] = card
                    filled += 1


def listed_hands(sets: Int64s) -> Int8s:
    """Return the same hands as arrays of cards, by suit and then by rank."""
    hands = np.zeros((len(sets), 4, int(sets[0, 0]).bit_count()), np.int8)
    _list_hands(sets, hands)
    return hands
