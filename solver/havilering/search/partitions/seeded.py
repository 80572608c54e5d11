"""Every partition once, in a seeded order that spreads over the whole space and needs no memory.

A *code* is one way to hand out the cards of every rank. A *lap* tries each code once, in the order of a keyed
permutation. The code also shuffles the search for outlines, and lap k pairs it with the k-th outline found. So each
pair of an outline and a code comes exactly once.

Cursors and puzzle numbers record positions in this order, so it must not change.
"""

import numpy as np

from havilering.jit import Int64s, Layout, UInt32s, bits_below, inline, kernel, mix, wrapping_multiply
from havilering.runtime.metering import Meter
from havilering.search.partitions.outlines import EXHAUSTED, FOUND, Outlines, next_outline
from havilering.search.partitions.suit_assignment import Assignment, hand_out, start_outline, write_row

_WAYS_OF_FOUR = 24


class Laps(Layout):
    key: int
    codes: int
    code_bits: int
    lap: int
    attempt: int  # within the lap
    last_attempt: int  # -1 to go on for ever
    outlines_passed: int


def new_laps(assignment: Assignment, key: int) -> Laps:
    laps = Laps()
    laps.key = key
    laps.codes = int(np.prod(assignment.ways[: assignment.levels]))
    laps.code_bits = int(laps.codes).bit_length()
    laps.last_attempt = -1
    return laps


@inline
def _code_of_attempt(laps: Laps) -> int:
    """A keyed permutation of [0, codes), by cycle walking: a bijection on whole bits, repeated until it is in range."""
    code = laps.attempt
    while True:
        key = laps.key
        for _ in range(4):
            key = mix(key)
            odd_multiplier = (key >> 7) | 1
            code = wrapping_multiply(code ^ key, odd_multiplier) & bits_below(laps.code_bits)
            code ^= code >> ((laps.code_bits + 1) // 2)
        if code < laps.codes:
            return int(code)


@inline
def _sort(patterns: Int64s, size: int) -> None:
    """Insertion sort, with `min` and `max` in place of branches that no processor could predict."""
    for done in range(1, size):
        carried = patterns[done]
        for index in range(done):
            patterns[index], carried = min(patterns[index], carried), max(patterns[index], carried)
        patterns[done] = carried


@inline
def _assign_by_code(state: Assignment, outline: Int64s, code: int) -> bool:
    for level in range(state.levels):
        ways = state.ways[level]
        rest = code // _WAYS_OF_FOUR if ways == _WAYS_OF_FOUR else code // ways  # a constant needs no division
        if not hand_out(state, outline, level, code - rest * ways):
            return False
        code = rest
    return True


@kernel("the search for partitions")
def fill_seeded(outlines: Outlines, state: Assignment, laps: Laps, meter: Meter, words: UInt32s, paths: Int64s) -> int:
    """Write the next partitions, and their paths if `paths` has rows. Returns how many."""
    found = 0
    while found < len(words) and not state.done:
        code = _code_of_attempt(laps)
        outlines.shuffle_seed = mix(code ^ laps.key) | 1
        status = next_outline(outlines, meter)
        if status != FOUND:
            state.done = status == EXHAUSTED
            break
        if laps.outlines_passed < laps.lap:
            laps.outlines_passed += 1
            continue
        _sort(outlines.chosen, outlines.tricks)  # so that different codes give different partitions
        start_outline(state, outlines.chosen, outlines.tricks)
        is_pointless = _assign_by_code(state, outlines.chosen, code)

        state.done = laps.attempt == laps.last_attempt
        outlines.depth = -1
        laps.outlines_passed = 0
        laps.attempt += 1
        if laps.attempt == laps.codes:
            laps.lap += 1
            laps.attempt = 0
        if is_pointless:
            write_row(state, words, found, outlines.tricks)
            if len(paths):
                paths[found, 0] = laps.lap
                paths[found, 1] = laps.attempt
                paths[found, 2] = laps.outlines_passed
            found += 1
    return found
