"""The style `random` for many hands at once. `shuffles.py` is its plain statement, and the tests hold the two equal."""

import numpy as np

from havilering.dealing.shuffles import shuffler
from havilering.jit import Int64s, bit, draw, inline, kernel, unsigned_shift_right, wrapping_shift_left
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
    size = len(pack) // 4
    for row in range(len(hands)):
        generator[0] = wrapping_shift_left(number, 32) | (first_hand + row)
        for position in range(len(pack)):
            cards[position] = pack[position]
        for position in range(len(pack) - 1, 0, -1):
            other = _below(generator, position + 1)
            cards[position], cards[other] = cards[other], cards[position]
        for seat in range(4):
            for position in range(seat * size, (seat + 1) * size):
                hands[row, seat] |= bit(int(cards[position]))


def random_card_sets(number: int, hands: range, ranks: str) -> Int64s:
    """By hand number and seat: its cards, as a set of bits."""
    shuffler(number, hands[-1])  # which checks the range of both
    pack = np.array([CARD_INDEX[card] for card in deck_of(ranks)], np.int64)
    sets = np.zeros((len(hands), 4), np.int64)
    _deal(number, hands[0], pack, pack.copy(), np.zeros(1, np.int64), sets)
    return sets
