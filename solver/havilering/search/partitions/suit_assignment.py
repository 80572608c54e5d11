"""Suits second: give each rank's free cards to the tricks of an outline that want that rank.

There is a *level* for each rank with free cards, the one with the fewest first. A *slot* is a place in a trick that
takes one of them, and a *way* is one order of handing the cards to the slots.

A trick being filled:   bits 63-32: its suits so far, as base-5 digits where 0 is "none yet" | 31-0: its word
"""

from itertools import permutations
from math import factorial
from typing import Annotated

import numpy as np

from havilering.catalogue.tables import MOST_PATTERNS, Patterns
from havilering.compiled.cards import rank_of, suit_of
from havilering.compiled.trick_bytes import WORD_BITS, card_in_word, in_word_place
from havilering.jit import Int8s, Int64s, Layout, UInt32s, bits_below, helper, inline, unsigned
from havilering.search.partitions.paths import Resumable

NO_LEVEL = -1


class _Tables(Layout):
    """Filled once for a problem, and then only read."""

    addend: Annotated[Int64s, 4, 52]  # by place and card: what the card adds to a trick being filled
    pattern_ranks: Annotated[Int8s, MOST_PATTERNS, 4]
    can_be_pointless: Annotated[Int8s, MOST_PATTERNS, 5**4]  # by pattern and suits so far


class Assignment(Resumable):
    done: int
    levels: int
    level_of: Annotated[Int64s, 13]  # by rank
    # By level.
    cards: Annotated[Int64s, 13]
    ways: Annotated[Int64s, 13]
    handed: Annotated[Int8s, 13, 24, 4]  # by way: the card for each slot
    slots_filled: Annotated[Int64s, 13]
    slot_trick: Annotated[Int64s, 13, 4]
    slot_place: Annotated[Int64s, 13, 4]
    before: Annotated[Int64s, 13, 4]  # each slot's trick before this level
    # By trick.
    trick: Annotated[Int64s, 13]
    ordering_level: Annotated[Int64s, 13]  # where it is put in order after a neighbour of the same pattern, or NO_LEVEL
    ending: Annotated[Int64s, 4, 4]  # by slot and suit: scratch space
    tables: _Tables


def _addend(place: int, card: int) -> int:
    suit_digit = (suit_of(card) + 1) * 5 ** (3 - place)
    return int(suit_digit << WORD_BITS | in_word_place(card, place))


@inline
def word_in(filling: int) -> int:
    return filling & bits_below(WORD_BITS)


@inline
def can_be_pointless(state: Assignment, pattern: int, filling: int) -> bool:
    return bool(state.tables.can_be_pointless[unsigned(pattern), unsigned(filling >> WORD_BITS)])


def new_assignment(patterns: Patterns, free_cards: list[int]) -> Assignment:
    state = Assignment()
    by_rank = [[card for card in free_cards if rank_of(card) == rank] for rank in range(13)]
    levels = sorted(filter(None, by_rank), key=len)
    state.levels = len(levels)
    state.depth = -1
    for level, cards in enumerate(levels):
        ways = factorial(len(cards))
        state.level_of[rank_of(cards[0])] = level
        state.cards[level] = len(cards)
        state.ways[level] = ways
        state.handed[level, :ways, : len(cards)] = list(permutations(cards))
    state.tables.addend[:] = [[_addend(place, card) for card in range(52)] for place in range(4)]
    count = len(patterns.ranks)
    possible = (patterns.points == 0).reshape(count, 4, 4, 4, 4)
    for axis in (1, 2, 3, 4):  # "none yet" is possible if any suit is
        possible = np.concatenate([possible.any(axis=axis, keepdims=True), possible], axis=axis)
    state.tables.pattern_ranks[:count] = patterns.ranks
    state.tables.can_be_pointless[:count] = possible.reshape(count, 5**4)
    return state


@helper
def start_outline(state: Assignment, outline: Int64s, tricks: int) -> None:
    for level in range(state.levels):
        state.slots_filled[level] = 0
    for trick in range(tricks):
        pattern = outline[trick]
        state.trick[trick] = 0
        state.ordering_level[trick] = NO_LEVEL
        if trick > 0 and pattern == outline[trick - 1]:
            state.ordering_level[trick] = state.level_of[state.tables.pattern_ranks[pattern, 0]]
        for place in range(4):
            level = unsigned(state.level_of[unsigned(state.tables.pattern_ranks[unsigned(pattern), place])])
            slot = unsigned(state.slots_filled[level])
            state.slot_trick[level, slot] = trick
            state.slot_place[level, slot] = place
            state.slots_filled[level] += 1


@inline
def hand_out(state: Assignment, outline: Int64s, level: int, way: int) -> bool:
    """Add one rank's cards to their tricks. False if a trick must score, or equal patterns are out of order."""
    at = unsigned(level)
    for slot in range(state.cards[at]):
        trick, place = unsigned(state.slot_trick[at, slot]), unsigned(state.slot_place[at, slot])
        card = state.handed[at, unsigned(way), slot]
        filling = state.trick[trick] + state.tables.addend[place, unsigned(card)]
        state.trick[trick] = filling
        if not can_be_pointless(state, outline[trick], filling):
            return False
        is_ordered_here = (state.ordering_level[trick] == level) & (place == 0)
        if is_ordered_here and card < card_in_word(state.trick[state.slot_trick[at, slot] - 1], 0):
            return False
    return True


@inline
def write_row(state: Assignment, words: UInt32s, row: int, tricks: int) -> None:
    for trick in range(tricks):
        words[row, trick] = word_in(state.trick[trick])
