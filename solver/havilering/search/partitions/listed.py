"""Backtracking over a list of whole tricks, as the article did."""

import numpy as np

from havilering.runtime.bits import lowest_bit
from havilering.runtime.jit import Array, Record, helper, kernel, layout, new_record
from havilering.runtime.limits import ALLOWED, NODES
from havilering.search.analysis.floors import MEMO_BITS, rank_counts, ranks_allow

_LISTED = layout(
    tricks=np.int64,
    by_scarcity=np.int64,
    depth=np.int64,
    done=np.int64,
    replaying=np.int64,
    replay=(np.int64, 14),
    left=(np.int64, 14),
    must_hold=(np.int64, 14),  # the scarcest card, or any card
    length=(np.int64, 14),
    step=(np.int64, 14),
    rank_memo=(np.int64, 2 << MEMO_BITS),
    tally=(np.int64, 52),
)


def new_listed(masks: Array, free: int, *, by_scarcity: bool, lead_with_first: bool) -> tuple[Record, Array]:
    """The search's state, and a list for each level of the tricks that still fit (28 MB at the very most)."""
    search = new_record(_LISTED)
    search.tricks, search.by_scarcity, search.depth = free.bit_count() // 4, by_scarcity, -1
    search.left[0], search.length[0] = free, len(masks)
    search.must_hold[0] = masks[0] if lead_with_first and len(masks) else free
    lists = np.empty((search.tricks, len(masks) + 1), np.int64)
    lists[0, :-1] = masks
    return search, lists


@helper
def _enter(search: Record, lists: Array, level: int) -> None:
    search.depth, search.step[level] = level, 0
    if search.replaying:
        search.step[level] = search.replay[level]
        if level + 1 >= search.replaying:
            search.replaying = 0
    cards = search.left[level] if level else search.must_hold[0]
    search.must_hold[level] = cards
    if search.by_scarcity:
        for card in range(52):
            search.tally[card] = 0
        for index in range(search.length[level]):
            trick = lists[level, index]
            for _ in range(4):
                search.tally[lowest_bit(trick)] += 1
                trick &= trick - 1
        fewest = 1 << 62
        for card in range(52):
            if cards >> card & 1 and search.tally[card] < fewest:
                fewest, search.must_hold[level] = search.tally[card], 1 << card


@kernel
def fill_listed(costs: Record, search: Record, lists: Array, meter: Array, words: Array, paths: Array) -> int:
    """Write the next partitions, and return how many. A node is one trick placed.

    Picking by scarcity also turns back as soon as the ranks left cannot be split. Picking the first does not.
    """
    found = 0
    if search.depth < 0:
        _enter(search, lists, search.depth + 1)
    while found < len(words) and not search.done:
        level = search.depth
        index, size = search.step[level], search.length[level]
        while index < size and not lists[level, index] & search.must_hold[level]:
            index += 1
        if index >= size:
            search.depth, search.replaying, search.done = max(level - 1, 0), 0, level == 0
            continue
        if not search.replaying:
            if meter[NODES] >= meter[ALLOWED]:
                break
            meter[NODES] += 1
        search.step[level], trick = index + 1, lists[level, index]
        rest = search.left[level] ^ trick
        if search.by_scarcity and not ranks_allow(costs, search.rank_memo, rank_counts(rest), 0 * rest):
            search.replaying = 0
            continue
        if level + 1 < search.tricks:
            kept = 0
            for other in range(0 if search.by_scarcity else index + 1, size):
                lists[level + 1, kept] = lists[level, other]
                kept += lists[level, other] & trick == 0
            search.left[level + 1], search.length[level + 1] = rest, kept
            _enter(search, lists, level + 1)
            continue
        for above in range(search.tricks):
            trick, word = lists[above, search.step[above] - 1], 0
            for place in range(4):
                word |= lowest_bit(trick) << 8 * place
                trick &= trick - 1
            words[found, above] = word
            if len(paths):
                paths[found, above] = search.step[above] - (above < level)
        found += 1
    return found
