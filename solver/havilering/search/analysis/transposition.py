"""The transposition table: bounds on the value of positions at the start of a trick.

A bucket has two entries. The first prefers the position with more cards, and the second takes anything. Each entry
carries the generation of the search that stored it, so the table never has to be cleared.

An entry is two words, which are read and written in one atomic step. So threads can share a table without locks: one
may overwrite what another has just stored, but every entry that is read is one that was written.

    first word    bits 57-54: a best move, from 0 to 14 | 53-2: cards left | 1-0: leader
    second word   bits 63-32: generation | 31-16: lower bound | 15-0: upper bound, each plus INFINITY
"""

import itertools
from typing import NamedTuple

import numpy as np

from havilering.jit import Int64s, aligned_zeros, bits_below, inline, load_pair, popcount, prefetch, slot_of, store_pair

INFINITY = 30_000  # beyond any total, and within 16 bits
NO_MOVE = 15
KEY_BITS = 54


_BUCKET_BYTES = 32
_generations = itertools.count(1)


class TranspositionTable(NamedTuple):
    buckets: Int64s  # by bucket, entry and word
    bits: int
    generation: int


def new_table(megabytes: int) -> TranspositionTable:
    bits = (megabytes * 2**20 // _BUCKET_BYTES).bit_length() - 1
    return TranspositionTable(aligned_zeros((2**bits, 2, 2), np.dtype(np.int64)), bits, 0)


def cleared(table: TranspositionTable) -> TranspositionTable:
    """The same memory, in which no earlier entry is seen."""
    return table._replace(generation=next(_generations))


@inline
def position_key(cards: int, leader: int) -> int:
    return (cards << 2) | leader


@inline
def cards_of_key(key: int) -> int:
    return key >> 2


@inline
def leader_of_key(key: int) -> int:
    return key & 3


@inline
def _key_in(first_word: int) -> int:
    return first_word & bits_below(KEY_BITS)


@inline
def _is_current(table: TranspositionTable, second_word: int) -> bool:
    return second_word >> 32 == table.generation


@inline
def probe_with_move(table: TranspositionTable, cards: int, leader: int) -> tuple[int, int, int]:
    """The lower and upper bound known for a position, and its best move."""
    key = position_key(cards, leader)
    bucket = slot_of(key, table.bits)
    for way in range(2):
        first, second = load_pair(table.buckets[bucket, way])
        if _key_in(first) == key and _is_current(table, second):
            return ((second >> 16) & 0xFFFF) - INFINITY, (second & 0xFFFF) - INFINITY, first >> KEY_BITS
    return -INFINITY, INFINITY, NO_MOVE


@inline
def probe(table: TranspositionTable, cards: int, leader: int) -> tuple[int, int]:
    lower, upper, _ = probe_with_move(table, cards, leader)
    return lower, upper


@inline
def prefetch_position(table: TranspositionTable, cards: int, leader: int) -> None:
    prefetch(table.buckets[slot_of(position_key(cards, leader), table.bits), 0], 0)


@inline
def store(table: TranspositionTable, cards: int, leader: int, lower: int, upper: int, move: int = NO_MOVE) -> None:
    key = position_key(cards, leader)
    bucket = table.buckets[slot_of(key, table.bits)]
    way = 0
    old_first, old_second = load_pair(bucket[0])
    if _is_current(table, old_second) and _key_in(old_first) != key:
        if popcount(cards_of_key(_key_in(old_first))) > popcount(cards):
            way = 1
        else:
            store_pair(bucket[1], old_first, old_second)
    bounds = ((max(lower, -INFINITY) + INFINITY) << 16) | (min(upper, INFINITY) + INFINITY)
    store_pair(bucket[way], (move << KEY_BITS) | key, (table.generation << 32) | bounds)
