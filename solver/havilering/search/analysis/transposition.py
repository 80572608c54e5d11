"""The transposition table: bounds on the value of positions at the start of a trick.

A bucket has two entries. The first prefers the position with more cards, and the second takes anything. Each entry
carries the generation of the search that stored it, so the table never has to be cleared.

A position's key:   bits 53-2 | 1-0          An entry keeps a best move, from 0 to 14, in the bits above the key.
                   cards left | leader
"""

import itertools
from typing import NamedTuple, cast

import numpy as np

from havilering.jit.bits import bits_below
from havilering.jit.decorators import inline
from havilering.jit.hashing import slot_of
from havilering.jit.intrinsics import popcount, prefetch
from havilering.jit.layouts import Int16, Int32, Layout, Records, dtype_of

INFINITY = 30_000  # beyond any total, and within 16 bits
NO_MOVE = 15
_KEY_BITS = 54


class _Entry(Layout):
    key: int
    generation: Int32
    lower: Int16
    upper: Int16


_BUCKET_BYTES = 2 * dtype_of(_Entry).itemsize
_generations = itertools.count(1)


class TranspositionTable(NamedTuple):
    buckets: Records[_Entry]
    bits: int
    generation: int


def new_table(megabytes: int) -> TranspositionTable:
    bits = (megabytes * 2**20 // _BUCKET_BYTES).bit_length() - 1
    memory = np.zeros((2**bits + 1) * _BUCKET_BYTES, np.uint8)
    start = -memory.ctypes.data % _BUCKET_BYTES  # so that no bucket straddles two cache lines
    buckets = memory[start:][: 2**bits * _BUCKET_BYTES].view(dtype_of(_Entry)).reshape(-1, 2)
    return TranspositionTable(cast(Records[_Entry], buckets), bits, 0)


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
def _key_in(entry: _Entry) -> int:
    return int(entry.key & bits_below(_KEY_BITS))


@inline
def probe_with_move(table: TranspositionTable, cards: int, leader: int) -> tuple[int, int, int]:
    """The lower and upper bound known for a position, and its best move."""
    key = position_key(cards, leader)
    bucket = slot_of(key, table.bits)
    for way in range(2):
        entry = table.buckets[bucket, way]
        if _key_in(entry) == key and entry.generation == table.generation:
            return entry.lower, entry.upper, entry.key >> _KEY_BITS
    return -INFINITY, INFINITY, NO_MOVE


@inline
def probe(table: TranspositionTable, cards: int, leader: int) -> tuple[int, int]:
    lower, upper, _ = probe_with_move(table, cards, leader)
    return lower, upper


@inline
def prefetch_position(table: TranspositionTable, cards: int, leader: int) -> None:
    prefetch(table.buckets[slot_of(position_key(cards, leader), table.bits), 0])


@inline
def _fill(entry: _Entry, key_and_move: int, generation: int, lower: int, upper: int) -> None:
    entry.key = key_and_move
    entry.generation = generation
    entry.lower = lower
    entry.upper = upper


@inline
def store(table: TranspositionTable, cards: int, leader: int, lower: int, upper: int, move: int = NO_MOVE) -> None:
    key = position_key(cards, leader)
    key_and_move = (move << _KEY_BITS) | key
    bucket = slot_of(key, table.bits)
    first = table.buckets[bucket, 0]
    second = table.buckets[bucket, 1]
    if first.generation == table.generation and _key_in(first) != key:
        if popcount(cards_of_key(_key_in(first))) > popcount(cards):
            _fill(second, key_and_move, table.generation, lower, upper)
            return
        _fill(second, first.key, first.generation, first.lower, first.upper)
    _fill(first, key_and_move, table.generation, lower, upper)
