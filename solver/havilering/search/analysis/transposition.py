"""The transposition table: bounds on the value of positions at the start of a trick.

A bucket has two entries. The first prefers the position with more cards, and the second takes anything. Each entry
carries the generation of the search that stored it, so the table never has to be cleared.

A position's key:   bits 53-2 | 1-0
                   cards left | leader
"""

import itertools
from typing import NamedTuple

import numpy as np

from havilering.runtime.hashing import slot_of
from havilering.runtime.intrinsics import popcount
from havilering.runtime.jit import inline
from havilering.runtime.records import Array, Record, layout, new_records

INFINITY = 30_000  # beyond any total, and within 16 bits
_ENTRY = layout(key=np.int64, generation=np.int32, lower=np.int16, upper=np.int16)
_generations = itertools.count(1)


class TranspositionTable(NamedTuple):
    buckets: Array
    bits: int
    generation: int


def new_table(megabytes: int) -> TranspositionTable:
    bits = (megabytes * 2**20 // (2 * _ENTRY.itemsize)).bit_length() - 1
    return TranspositionTable(new_records((2**bits, 2), _ENTRY), bits, 0)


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
def probe(table: TranspositionTable, cards: int, leader: int) -> tuple[int, int]:
    """The lower and upper bound known for a position."""
    key = position_key(cards, leader)
    bucket = slot_of(key, table.bits)
    for way in range(2):
        entry = table.buckets[bucket, way]
        if entry.key == key and entry.generation == table.generation:
            return entry.lower, entry.upper
    return -INFINITY, INFINITY


@inline
def _fill(entry: Record, key: int, generation: int, lower: int, upper: int) -> None:
    entry.key = key
    entry.generation = generation
    entry.lower = lower
    entry.upper = upper


@inline
def store(table: TranspositionTable, cards: int, leader: int, lower: int, upper: int) -> None:
    key = position_key(cards, leader)
    bucket = slot_of(key, table.bits)
    first = table.buckets[bucket, 0]
    second = table.buckets[bucket, 1]
    if first.generation == table.generation and first.key != key:
        if popcount(cards_of_key(first.key)) > popcount(cards):
            _fill(second, key, table.generation, lower, upper)
            return
        _fill(second, first.key, first.generation, first.lower, first.upper)
    _fill(first, key, table.generation, lower, upper)
