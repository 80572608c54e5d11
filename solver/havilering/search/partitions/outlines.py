"""Patterns first. An *outline* is a multiset of pointless patterns that uses up the ranks.

Technique: resumable backtracking for an exact multicover, with a cache of nogoods. The search picks a pivot rank and
covers all its cards before it picks another; the levels that do so are a *group*. Within a group, patterns are taken in
list order, so each outline comes once and equal patterns are neighbours.

An *option* is a pattern in one word:   bits 62-52: its number | 51-0: the rank counts that it needs

Cursors record positions in this order, so it must not change.
"""

from itertools import combinations
from typing import Annotated

import numpy as np

from havilering.catalogue.tables import MOST_WITH_A_RANK, Patterns
from havilering.compiled.rank_counts import any_count_above, count_among, count_of, covers, pack_counts
from havilering.jit import (
    Array,
    Int8s,
    Int64s,
    Layout,
    bits_below,
    helper,
    inline,
    mix,
    scaled_below,
    slot_of,
    slots_of,
    unsigned,
    wrapping_multiply,
)
from havilering.runtime.metering import Meter, out_of_nodes
from havilering.search.partitions.paths import Resumable, enter_level

FOUND, EXHAUSTED, PAUSED = range(3)
_NEED_BITS = 52
_NOGOOD_BITS = 15
_ENDING_BITS = 18
_PAIRS_OF_RANKS = 78
_SHUFFLE_MULTIPLIER = 0x5851F42D4C957F2D


class _Patterns(Layout):
    """Filled once for a problem, and then only read."""

    scarcest_first: Annotated[Int64s, 13]
    holding_count: Annotated[Int64s, 13]
    holding: Annotated[Int64s, 13, MOST_WITH_A_RANK]  # by rank: the options that hold it
    clash_count: int
    clashes: Annotated[Int64s, _PAIRS_OF_RANKS]  # two ranks of which no pattern holds two cards, such as 7 and 8
    endings: Annotated[Int8s, 2**_ENDING_BITS]  # a hash filter of the rank counts that one or two patterns use up


class Outlines(Resumable):
    tricks: int
    most_of_a_rank: int  # in any one pattern
    shuffle_seed: int  # shuffles each group's list, unless 0
    # By level.
    left: Annotated[Int64s, 14]  # rank counts
    pivot: Annotated[Int64s, 14]
    group: Annotated[Int64s, 14]  # the level that chose this level's pivot
    previous: Annotated[Int64s, 14]  # the index of the group's last choice, or -1
    has_solution: Annotated[Int64s, 14]
    length: Annotated[Int64s, 14]
    options: Annotated[Int64s, 13, MOST_WITH_A_RANK + 1]
    chosen: Annotated[Int64s, 13]
    patterns: _Patterns
    nogoods: Annotated[Int64s, 2**_NOGOOD_BITS]  # rank counts that cannot be split


def new_outlines(patterns: Patterns, counts: Array) -> Outlines:
    search = Outlines()
    needs = patterns.needs()
    packed_needs = pack_counts(needs)
    search.depth = -1
    search.tricks = counts.sum() // 4
    search.most_of_a_rank = needs.max(initial=1)
    search.left[0] = pack_counts(counts)
    endings = (packed_needs[:, None] + np.append(packed_needs, 0)).ravel()
    search.patterns.endings[slots_of(endings, _ENDING_BITS)] = 1
    pairs = np.eye(13, dtype=np.int64)[list(combinations(range(13), 2))].sum(axis=1)
    clashes = pack_counts(pairs[(needs @ pairs.T <= 1).all(axis=0)])
    search.patterns.clash_count = len(clashes)
    search.patterns.clashes[: len(clashes)] = clashes
    for rank in range(13):
        (holding,) = needs[:, rank].nonzero()
        search.patterns.holding[rank, : len(holding)] = holding << _NEED_BITS | packed_needs[holding]
        search.patterns.holding_count[rank] = len(holding)
    search.patterns.scarcest_first[:] = np.argsort(search.patterns.holding_count, kind="stable")
    return search


@inline
def _need_of(option: int) -> int:
    return option & bits_below(_NEED_BITS)


@inline
def _pattern_of(option: int) -> int:
    return option >> _NEED_BITS


@inline
def _choose_pivot(search: Outlines, level: int) -> int:
    """The scarcest rank at first; then the one with the most cards left, which is the hardest to finish."""
    best = 0  # its count, how early it comes, and its rank: a maximum of those needs no branch
    for index in range(13):
        rank = search.patterns.scarcest_first[index]
        count = count_of(search.left[unsigned(level)], rank)
        best = max(best, (count if level else min(count, 1)) << 8 | (15 - index) << 4 | rank)
    return best & 15 if best >> 8 else 0


@inline
def _shuffle(options: Int64s, size: int, seed: int) -> None:
    noise = mix(seed) | 1
    for place in range(1, size):
        noise = wrapping_multiply(noise, _SHUFFLE_MULTIPLIER)
        index, other = unsigned(place), unsigned(scaled_below(noise, place + 1))
        options[index], options[other] = options[other], options[index]


@helper
def _enter(search: Outlines, level: int) -> None:
    left = search.left[level]
    search.has_solution[level] = search.replaying  # a resumed level has skipped choices, so it can be no nogood
    enter_level(search, level)
    if level and count_of(left, search.pivot[level - 1]):
        search.pivot[level] = search.pivot[level - 1]
        search.group[level] = search.group[level - 1]
        return
    pivot = _choose_pivot(search, level)
    size = 0
    options, holding = search.options[level], search.patterns.holding[pivot]
    for index in range(search.patterns.holding_count[pivot]):
        option = holding[unsigned(index)]
        options[unsigned(size)] = option
        size += covers(left, option)  # kept or overwritten, without a branch; its number is above the counts
    if search.shuffle_seed:
        _shuffle(options, size, search.shuffle_seed ^ left)
    search.pivot[level] = pivot
    search.group[level] = level
    search.previous[level] = -1
    search.length[level] = size


@inline
def _backtrack(search: Outlines, level: int) -> None:
    if search.group[level] == level and not search.has_solution[level]:
        search.nogoods[slot_of(search.left[level], _NOGOOD_BITS)] = search.left[level]
    search.has_solution[level - 1] |= search.has_solution[level]
    search.depth = level - 1
    search.replaying = 0


@inline
def _option(search: Outlines, level: int, step: int) -> int:
    """Which of its group's options a level tries at this step: those after the last choice, then that one again."""
    index = search.previous[level] + 1 + step
    return int(index if index < search.length[search.group[level]] else search.previous[level])


@inline
def _next_promising(search: Outlines, level: int, steps: int) -> int:
    """The level's next step whose pattern fits, and leaves counts that might be split; `steps` if there is none.

    Nearly every option fails, so this loop is most of the search, and its tests are joined to save branches.
    """
    left = search.left[level]
    tricks_after = search.tricks - level - 1
    most = min(tricks_after * search.most_of_a_rank, 4)
    options = search.options[search.group[level]]
    for step in range(search.step[level], steps):
        need = _need_of(options[unsigned(_option(search, level, step))])
        rest = left - need
        fits = covers(left, need) & (not any_count_above(rest, most))
        if fits and (tricks_after > 2 or not rest or search.patterns.endings[unsigned(slot_of(rest, _ENDING_BITS))]):
            return step
    return steps


@inline
def _has_clash(search: Outlines, counts: int, tricks: int) -> bool:
    """Whether cards that each need a trick of their own outnumber the tricks. Most dead ends begin so."""
    most = 0
    for index in range(search.patterns.clash_count):
        most = max(most, count_among(counts, search.patterns.clashes[index]))
    return most > tricks


@helper
def next_outline(search: Outlines, meter: Meter) -> int:
    """Put the next outline in `chosen`. A depth of -1 starts again."""
    if search.depth < 0:
        _enter(search, 0)
    while True:
        level = search.depth
        group = search.group[level]
        steps = search.length[group] - max(search.previous[level], 0)
        if search.step[level] < steps and out_of_nodes(meter) and not search.replaying:
            return PAUSED
        step = _next_promising(search, level, steps)
        search.step[level] = min(step + 1, steps)
        if step == steps:
            if not level:
                return EXHAUSTED
            _backtrack(search, level)
            continue
        if not search.replaying:
            meter.nodes += 1
        index = _option(search, level, step)
        option = search.options[group, index]
        rest = search.left[level] - _need_of(option)
        search.chosen[level] = _pattern_of(option)
        if not rest:
            search.has_solution[level] = 1
            search.replaying = 0
            return FOUND
        is_nogood = search.nogoods[slot_of(rest, _NOGOOD_BITS)] == rest
        if not (is_nogood or _has_clash(search, rest, search.tricks - level - 1)):
            search.left[level + 1] = rest
            search.previous[level + 1] = index
            _enter(search, level + 1)
