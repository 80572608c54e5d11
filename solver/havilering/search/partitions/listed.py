"""Exact cover by backtracking over a list of whole tricks, as the article did.

Picking the first trick that fits is first-fit search. Picking by scarcity is Knuth's Algorithm X, which branches on the
card with the fewest tricks left; it also backtracks as soon as the rank bound shows that the rest cannot be split.
"""

from typing import Annotated

import numpy as np

from havilering.compiled.rank_counts import rank_counts
from havilering.compiled.trick_bytes import word_of
from havilering.jit import (
    Array,
    Int64s,
    UInt32s,
    bit,
    each_bit,
    helper,
    inline,
    kernel,
    lowest_bit,
    without_lowest,
)
from havilering.runtime.metering import Meter, out_of_nodes
from havilering.search.partitions.paths import Resumable, enter_level
from havilering.search.shared.rank_bound import PatternCosts, ranks_allow
from havilering.search.shared.threshold_memo import ThresholdMemo


class ListSearch(Resumable):
    tricks: int
    by_scarcity: int
    is_pointless: int  # so that the rank bound applies
    done: int
    left: Annotated[Int64s, 14]  # by level: a set of cards
    must_hold: Annotated[Int64s, 14]  # the level's trick must hold one of these cards
    length: Annotated[Int64s, 14]
    rank_memo: ThresholdMemo
    tricks_holding: Annotated[Int64s, 52]


def new_listed(tricks: Array, free: int, *, by_scarcity: bool, lead_with_first: bool) -> tuple[ListSearch, Int64s]:
    """The search's state, and a list for each level of the tricks that still fit (28 MB at the very most)."""
    search = ListSearch()
    search.tricks = free.bit_count() // 4
    search.by_scarcity = by_scarcity
    search.depth = -1
    search.left[0] = free
    search.length[0] = len(tricks)
    search.must_hold[0] = tricks[0] if lead_with_first and len(tricks) else free
    lists = np.empty((search.tricks, len(tricks) + 1), np.int64)
    lists[0, :-1] = tricks
    return search, lists


@inline
def _scarcest_card(search: ListSearch, lists: Int64s, level: int, cards: int) -> int:
    for card in range(52):
        search.tricks_holding[card] = 0
    for index in range(search.length[level]):
        trick = lists[level, index]
        for _ in range(4):
            search.tricks_holding[lowest_bit(trick)] += 1
            trick = without_lowest(trick)
    scarcest = lowest_bit(cards)
    for card in each_bit(cards):
        if search.tricks_holding[card] < search.tricks_holding[scarcest]:
            scarcest = card
    return scarcest


@helper
def _enter(search: ListSearch, lists: Int64s, level: int) -> None:
    enter_level(search, level)
    if level:
        search.must_hold[level] = search.left[level]
    if search.by_scarcity:
        search.must_hold[level] = bit(_scarcest_card(search, lists, level, search.must_hold[level]))


@inline
def _descend(search: ListSearch, lists: Int64s, level: int, index: int) -> None:
    trick = lists[level, index]
    kept = 0
    first = 0 if search.by_scarcity else index + 1  # first-fit takes its tricks in list order
    for other in range(first, search.length[level]):
        lists[level + 1, kept] = lists[level, other]
        kept += lists[level, other] & trick == 0  # kept or overwritten, without a branch
    search.left[level + 1] = search.left[level] ^ trick
    search.length[level + 1] = kept
    _enter(search, lists, level + 1)


@kernel("the search for partitions")
def fill_listed(
    costs: PatternCosts, search: ListSearch, lists: Int64s, meter: Meter, words: UInt32s, paths: Int64s
) -> int:
    """Write the next partitions, and return how many. A node is one trick placed."""
    found = 0
    if search.depth < 0:
        _enter(search, lists, 0)
    while found < len(words) and not search.done:
        level = search.depth
        index = search.step[level]
        while index < search.length[level] and not lists[level, index] & search.must_hold[level]:
            index += 1
        if index >= search.length[level]:
            search.depth = max(level - 1, 0)
            search.replaying = 0
            search.done = level == 0
            continue
        if not search.replaying:
            if out_of_nodes(meter):
                break
            meter.nodes += 1
        search.step[level] = index + 1
        rest = search.left[level] ^ lists[level, index]
        if (
            search.by_scarcity
            and search.is_pointless
            and not ranks_allow(costs, search.rank_memo, rank_counts(rest), 0)
        ):
            search.replaying = 0
        elif level + 1 < search.tricks:
            _descend(search, lists, level, index)
        else:
            for above in range(search.tricks):
                words[found, above] = word_of(lists[above, search.step[above] - 1])
                if len(paths):
                    paths[found, above] = search.step[above] - (above < level)
            found += 1
    return found
