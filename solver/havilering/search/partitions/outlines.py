"""Patterns first. An outline is a multiset of pointless patterns that uses up the ranks.

The search picks a pivot rank and covers all its cards before it picks another. Within that group patterns
are taken in list order, so each outline comes once and equal patterns are neighbours.
"""

import numpy as np

from havilering.catalogue.tables import Patterns
from havilering.runtime.bits import GOLDEN, mix, shift_down, slot_of, wrapping_multiply
from havilering.runtime.cache import Array
from havilering.runtime.jit import Record, helper, inline, layout, new_record
from havilering.runtime.limits import ALLOWED, NODES

FOUND, EXHAUSTED, PAUSED = range(3)
MOST_PATTERNS, MOST_WITH_A_RANK = 1820, 455
# Counts of ranks are packed four bits each. The top bit of each catches a borrow or a carry.
ONES = 0x1111111111111
GUARDS = 8 * ONES
_DEAD_BITS = 15
_ENDING_BITS = 18
_OUTLINES = layout(
    tricks=np.int64,
    most_of_a_rank=np.int64,
    salt=np.int64,  # shuffles each group's list, unless 0
    depth=np.int64,
    replaying=np.int64,  # how many entries of `replay` are still to be followed
    replay=(np.int64, 14),
    left=(np.int64, 14),
    pivot=(np.int64, 14),
    group=(np.int64, 14),  # the level that chose this level's pivot
    previous=(np.int64, 14),  # the group's last choice, or -1
    step=(np.int64, 14),  # how many choices this level has tried
    fruitful=(np.int64, 14),
    length=(np.int64, 14),
    chosen=(np.int64, 13),
    scarcest_first=(np.int64, 13),
    holding_count=(np.int64, 13),
    holding=(np.int16, 13, MOST_WITH_A_RANK),
    options=(np.int16, 13, MOST_WITH_A_RANK + 1),
    need=(np.int64, MOST_PATTERNS),
    endings=(np.int8, 1 << _ENDING_BITS),  # a hash filter of what one or two patterns can use up
    dead=(np.int64, 1 << _DEAD_BITS),
)


def packed(counts: Array) -> Array:
    return np.asarray(counts @ (1 << 4 * np.arange(13)))


def new_outlines(patterns: Patterns, counts: Array) -> Record:
    search, needs = new_record(_OUTLINES), patterns.needs()
    search.tricks, search.most_of_a_rank = counts.sum() // 4, needs.max(initial=1)
    search.left[0], search.depth = packed(counts), -1
    search.need[: len(needs)] = packed(needs)
    endings = (packed(needs)[:, None] + np.append(packed(needs), 0)).ravel()
    search.endings[(endings * GOLDEN).view(np.uint64) >> np.uint64(64 - _ENDING_BITS)] = 1
    for rank in range(13):
        (holding,) = needs[:, rank].nonzero()
        search.holding[rank, : len(holding)], search.holding_count[rank] = holding, len(holding)
    search.scarcest_first[:] = np.argsort(search.holding_count, kind="stable")
    return search


def outline_path(search: Record) -> list[int]:
    """The choices that lead back to where a paused search stands."""
    if search.depth < 0:
        return list(search.replay[: search.replaying].tolist())
    return [*(search.step[: search.depth] - 1).tolist(), int(search.step[search.depth])]


def follow_path(search: Record, path: list[int]) -> None:
    search.replay[: len(path)], search.replaying = path, len(path)


@inline
def fits(left: int, need: int) -> bool:
    return ((left | GUARDS) - need) & GUARDS == GUARDS


@inline
def _pivot(search: Record, level: int) -> int:
    """The scarcest rank at first; then the one with the most cards left, which is the hardest to finish."""
    best, most = 0, 0
    for place in range(13):
        rank = search.scarcest_first[place]
        count = search.left[level] >> 4 * rank & 7
        if count > most and (level or not most):
            best, most = rank, count
    return best


@helper
def _enter(search: Record, level: int) -> None:
    left = search.left[level]
    search.depth, search.step[level], search.fruitful[level] = level, 0, search.replaying
    if search.replaying:
        search.step[level] = search.replay[level]
        if level + 1 >= search.replaying:
            search.replaying = 0
    if level and left >> 4 * search.pivot[level - 1] & 7:
        search.pivot[level], search.group[level] = search.pivot[level - 1], search.group[level - 1]
        return
    pivot, size = _pivot(search, level), 0
    for index in range(search.holding_count[pivot]):
        pattern = search.holding[pivot, index]
        search.options[level, size] = pattern
        size += fits(left, search.need[pattern])
    if search.salt:
        noise = mix(search.salt ^ left) | 1
        for index in range(1, size):
            noise = wrapping_multiply(noise, 0x5851F42D4C957F2D)
            other = shift_down(noise, 32) * (index + 1) >> 32
            search.options[level, index], search.options[level, other] = (
                search.options[level, other],
                search.options[level, index],
            )
    search.pivot[level], search.group[level], search.previous[level], search.length[level] = pivot, level, -1, size


@helper
def next_outline(search: Record, meter: Array) -> int:
    """Put the next outline in `chosen`. A depth of -1 starts again."""
    if search.depth < 0:
        _enter(search, np.int64(0))  # type: ignore[arg-type]
    while True:
        level = search.depth
        left, group, previous = search.left[level], search.group[level], search.previous[level]
        size = search.length[group]
        if search.step[level] >= size - max(previous, 0):
            if not level:
                return EXHAUSTED
            if group == level and not search.fruitful[level]:
                search.dead[slot_of(left, _DEAD_BITS)] = left
            search.fruitful[level - 1] |= search.fruitful[level]
            search.depth, search.replaying = level - 1, 0
            continue
        if meter[NODES] >= meter[ALLOWED] and not search.replaying:
            return PAUSED
        place = previous + 1 + search.step[level]
        place = place if place < size else previous  # the same pattern again comes last
        search.step[level] += 1
        pattern = search.options[group, place]
        if not fits(left, search.need[pattern]):
            continue
        rest = left - search.need[pattern]
        room = (search.tricks - level - 1) * search.most_of_a_rank
        if room < 4 and (rest + (7 - room) * ONES) & GUARDS:
            continue
        if rest and level + 3 >= search.tricks and not search.endings[slot_of(rest, _ENDING_BITS)]:
            continue
        meter[NODES] += not search.replaying
        search.chosen[level] = pattern
        if not rest:
            search.fruitful[level], search.replaying = 1, 0
            return FOUND
        if search.dead[slot_of(rest, _DEAD_BITS)] != rest:
            search.left[level + 1], search.previous[level + 1] = rest, place
            _enter(search, level + 1)
