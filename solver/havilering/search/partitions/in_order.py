"""Every partition once: all the suit assignments of one outline after another, by backtracking."""

from havilering.compiled.cards import suit_of
from havilering.jit import Array, Int64s, UInt32s, helper, inline, kernel
from havilering.runtime.metering import Meter, out_of_nodes
from havilering.search.partitions.outlines import EXHAUSTED, FOUND, Outlines, next_outline
from havilering.search.partitions.paths import enter_level
from havilering.search.partitions.suit_assignment import (
    Assignment,
    can_be_pointless,
    hand_out,
    start_outline,
    word_in,
    write_row,
)

_WAYS = 24  # to hand out four cards
_SCORES = -1


@inline
def _enter(state: Assignment, level: int) -> None:
    enter_level(state, level)
    for slot in range(state.cards[level]):
        state.before[level, slot] = state.trick[state.slot_trick[level, slot]]


@inline
def _is_plain(state: Assignment, level: int) -> bool:
    """Whether a level has four cards, for four different tricks that need no ordering."""
    if state.cards[level] != 4:
        return False
    for slot in range(4):
        trick = state.slot_trick[level, slot]
        if state.ordering_level[trick] == level or trick == state.slot_trick[level, (slot + 1) % 4]:
            return False
    return True


@helper
def _write_all_ways(state: Assignment, outline: Int64s, level: int, words: UInt32s, found: int, tricks: int) -> int:
    """All the ways of a plain last level at once. Nearly all the time of a long run goes here."""
    for slot in range(4):
        trick = state.slot_trick[level, slot]
        for suit in range(4):
            filling = (
                state.trick[trick] + state.tables.addend[state.slot_place[level, slot], state.handed[level, 0, suit]]
            )
            state.ending[slot, suit] = word_in(filling) if can_be_pointless(state, outline[trick], filling) else _SCORES
    first = state.slot_trick[level, 0]
    second = state.slot_trick[level, 1]
    third = state.slot_trick[level, 2]
    fourth = state.slot_trick[level, 3]
    handed = state.handed[level]
    for way in range(_WAYS):
        a = state.ending[0, suit_of(handed[way, 0])]
        b = state.ending[1, suit_of(handed[way, 1])]
        c = state.ending[2, suit_of(handed[way, 2])]
        d = state.ending[3, suit_of(handed[way, 3])]
        if (a | b | c | d) == _SCORES:
            continue
        row = words[found]
        for trick in range(13):  # a fixed length, so that it unrolls
            if trick < tricks:
                row[trick] = word_in(state.trick[trick])
        row[first] = a
        row[second] = b
        row[third] = c
        row[fourth] = d
        found += 1
    return found


@inline
def _write_path(outlines: Outlines, state: Assignment, path: Array) -> None:
    """The path to just after the partition that was written."""
    for level in range(outlines.tricks):
        path[level] = outlines.step[level] - 1
    for level in range(state.levels):
        path[outlines.tricks + level] = state.step[level] - (level < state.depth)


@kernel("the search for partitions")
def fill_in_order(outlines: Outlines, state: Assignment, meter: Meter, words: UInt32s, paths: Int64s) -> int:
    """Write the next partitions, and their paths if `paths` has rows. Returns how many."""
    found = 0
    tricks = outlines.tricks
    outline = outlines.chosen
    while found < len(words) and not state.done:
        # Step 1. Between outlines, find the next.
        level = state.depth
        if level < 0:
            status = next_outline(outlines, meter)
            if status != FOUND:
                state.done = status == EXHAUSTED
                break
            start_outline(state, outline, tricks)
            _enter(state, 0)
            continue

        # Step 2. Undo this level's last way, and go back up if it has no more.
        for slot in range(state.cards[level]):
            state.trick[state.slot_trick[level, slot]] = state.before[level, slot]
        way = state.step[level]
        if way >= state.ways[level]:
            state.depth = level - 1
            state.replaying = 0
            continue

        # Step 3. Take the short cut at the last level, if nothing can interrupt it.
        is_last = level + 1 == state.levels
        if is_last and way == 0 and not len(paths) and not state.replaying:
            room = min(len(words) - found, meter.allowed - meter.nodes)
            if room >= _WAYS and _is_plain(state, level):
                found = _write_all_ways(state, outline, level, words, found, tricks)
                state.depth = level - 1
                meter.nodes += _WAYS
                continue

        # Step 4. Try the next way.
        if not state.replaying:
            if out_of_nodes(meter):
                break
            meter.nodes += 1
        state.step[level] = way + 1
        if not hand_out(state, outline, level, way):
            continue
        if not is_last:
            _enter(state, level + 1)
            continue
        write_row(state, words, found, tricks)
        if len(paths):
            _write_path(outlines, state, paths[found])
        found += 1
    return found
