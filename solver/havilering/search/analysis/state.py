"""What the three goals share: a position as kernels see it, and the transposition table.

Kernels search from the start of a trick. Cards already played to it are back in the hands, and forced.
"""

from typing import NamedTuple

import numpy as np

from havilering.catalogue.compiled import DIAMONDS, jack_points, mask_of, trick_winner
from havilering.rules.cards import CARD_INDEX
from havilering.rules.deal import Deal
from havilering.runtime.bits import popcount, slot_of, wide_shift
from havilering.runtime.jit import Array, Record, inline, layout, new_record
from havilering.runtime.limits import ALLOWED, HALT, NODES

NO, YES, STOPPED = range(3)
FAR = 30_000  # beyond any total
MOST_TRICKS = 13**4  # that one position can offer
MOVES_A_NODE = 32  # a position counts as one node, and one more for every so many tricks that it weighs
_POSITION = layout(
    hands=(np.int64, 4),
    cards=np.int64,
    leader=np.int64,
    dealer=np.int64,
    jack=np.int64,
    choices=(np.int64, 4),  # the cards that each place in the first trick may take
    generation=np.int64,  # marks this deal's entries in the table, which is never cleared
    table_bits=np.int64,
    line=(np.int64, 52),
    found=np.int64,  # what `line` scores
)


class Bounds(NamedTuple):
    """The true value lies from `lower` to `upper`. `line` starts with the forced cards and scores `value`."""

    lower: int
    upper: int
    value: int
    line: list[int]


class Board:
    """A position and a table. Each bucket of the table is two entries, and an entry is a key and its bounds."""

    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self.position = new_record(_POSITION)
        self.position.table_bits = bits = (megabytes << 15).bit_length() - 1
        self.table = np.zeros(4 << bits, np.int64)

    def start(self, deal: Deal) -> None:
        position = self.position
        position.hands[:] = hands = [mask_of(hand) for hand in deal.hands_before_trick]
        position.cards, position.leader, position.dealer = sum(hands), deal.first_seat, deal.dealer
        position.jack = CARD_INDEX["J" + deal.seasonal_suit]
        position.generation += 1

    def force(self, cards: list[int]) -> None:
        self.position.choices[:] = [1 << card for card in cards] + [-1] * (4 - len(cards))

    @property
    def tricks(self) -> int:
        return int(self.position.cards).bit_count() // 4

    def line(self) -> list[int]:
        return list(self.position.line[: 4 * self.tricks].tolist())


@inline
def must_stop(meter: Array) -> bool:
    return bool(meter[NODES] >= meter[ALLOWED] or meter[HALT])


@inline
def recall(position: Record, table: Array, cards: int, leader: int) -> tuple[int, int]:
    """The lower and upper bound known for a position."""
    key = cards << 2 | leader
    bucket = 4 * slot_of(key, position.table_bits)
    for slot in (bucket, bucket + 2):
        entry = table[slot + 1]
        if table[slot] == key and entry >> 32 == position.generation:
            return (entry >> 16 & 0xFFFF) - FAR, (entry & 0xFFFF) - FAR
    return -FAR, FAR


@inline
def remember(position: Record, table: Array, cards: int, leader: int, lower: int, upper: int) -> None:
    """A bucket's first entry keeps the position with more cards; its second takes anything."""
    key = cards << 2 | leader
    slot = 4 * slot_of(key, position.table_bits)
    if table[slot + 1] >> 32 == position.generation and table[slot] != key:
        if popcount(table[slot] >> 2) > popcount(cards):
            slot += 2
        else:
            table[slot + 2], table[slot + 3] = table[slot], table[slot + 1]
    table[slot], table[slot + 1] = key, position.generation << 32 | lower + FAR << 16 | upper + FAR


@inline
def jack_bonus(scoring: Record, position: Record, trick: int, winner: int) -> int:
    """What Jack Havel adds to a trick, given as a mask."""
    return jack_points(scoring, winner == position.dealer) if trick >> position.jack & 1 else 0


@inline
def winning_seat(leader: int, a: int, b: int, c: int, d: int) -> int:
    return (leader + trick_winner(a, b, c, d)) & 3


@inline
def suit_lengths(position: Record, cards: int, first_seat: int) -> int:
    """Sixteen lengths of four bits each: by seat from `first_seat`, then by suit."""
    lengths = 0
    for place in range(4):
        hand = position.hands[(first_seat + place) & 3] & cards
        for suit in range(4):
            lengths |= wide_shift(popcount(hand & DIAMONDS << suit), 16 * place + 4 * suit)
    return lengths


@inline
def packed_trick(a: int, b: int, c: int, d: int) -> int:
    return a | b << 6 | c << 12 | d << 18


@inline
def cards_of(move: int) -> tuple[int, int, int, int]:
    return move & 63, move >> 6 & 63, move >> 12 & 63, move >> 18 & 63


@inline
def write_trick(position: Record, level: int, move: int) -> None:
    for place in range(4):
        position.line[4 * level + place] = move >> 6 * place & 63


@inline
def _sift(heap: Array, size: int, place: int) -> None:
    item = heap[place]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and heap[child + 1] > heap[child]
        if heap[child] <= item:
            break
        heap[place], place = heap[child], child
    heap[place] = item


@inline
def heapify(heap: Array, size: int) -> None:
    for place in range(size // 2 - 1, -1, -1):
        _sift(heap, size, place)


@inline
def pop_greatest(heap: Array, size: int) -> int:
    greatest, heap[0] = heap[0], heap[size - 1]
    _sift(heap, size - 1, 0)
    return int(greatest)
