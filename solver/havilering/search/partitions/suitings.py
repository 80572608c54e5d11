"""Suits second: give each rank's free cards to the tricks of an outline that want that rank."""

from itertools import permutations
from math import factorial

import numpy as np

from havilering.catalogue.tables import Patterns
from havilering.runtime.bits import mix, wrapping_multiply
from havilering.runtime.jit import Array, Record, helper, inline, kernel, layout, new_record
from havilering.runtime.limits import ALLOWED, NODES
from havilering.search.partitions.outlines import EXHAUSTED, FOUND, MOST_PATTERNS, next_outline

# A trick being filled is its four card bytes, and above them its suits so far in base 5, where 0 is "none yet".
_SUITINGS = layout(
    levels=np.int64,  # one for each rank with free cards, fewest cards first
    depth=np.int64,  # -1 between outlines
    replaying=np.int64,
    done=np.int64,
    key=np.int64,
    codes=np.int64,  # how many ways there are to hand out the cards
    code_bits=np.int64,
    lap=np.int64,
    attempt=np.int64,
    last_attempt=np.int64,
    passed=np.int64,
    level_of=(np.int64, 13),
    cards=(np.int64, 13),
    ways=(np.int64, 13),
    step=(np.int64, 13),
    replay=(np.int64, 13),
    filled=(np.int64, 13),
    twin=(np.int64, 13),  # the level that orders this trick after its equal neighbour, or -1
    trick=(np.int64, 13),
    slot_trick=(np.int64, 13, 4),
    slot_place=(np.int64, 13, 4),
    before=(np.int64, 13, 4),
    ending=(np.int64, 4, 4),  # by slot and suit: the finished trick, or -1 if it scores
    addend=(np.int64, 4, 52),  # by place in the trick and card
    handed=(np.int8, 13, 24, 4),  # each level's cards in each order
    pattern_ranks=(np.int8, MOST_PATTERNS, 4),
    alive=(np.int8, MOST_PATTERNS, 625),  # can these suits still end as a pointless trick?
)


def new_suitings(patterns: Patterns, free_cards: list[int]) -> Record:
    state, count = new_record(_SUITINGS), len(patterns.ranks)
    by_rank = [[card for card in free_cards if card // 4 == rank] for rank in range(13)]
    levels = sorted(filter(None, by_rank), key=len)
    state.levels, state.depth, state.codes, state.last_attempt = len(levels), -1, 1, -1
    for level, cards in enumerate(levels):
        ways = factorial(len(cards))
        state.level_of[cards[0] // 4], state.cards[level], state.ways[level] = level, len(cards), ways
        state.handed[level, :ways, : len(cards)] = list(permutations(cards))
        state.codes *= ways
    state.code_bits = int(state.codes).bit_length()
    state.addend[:] = [[card << 8 * i | (card % 4 + 1) * 5 ** (3 - i) << 32 for card in range(52)] for i in range(4)]
    alive = (patterns.points == 0).reshape(count, 4, 4, 4, 4)
    for axis in (1, 2, 3, 4):
        alive = np.concatenate([alive.any(axis=axis, keepdims=True), alive], axis=axis)
    state.pattern_ranks[:count], state.alive[:count] = patterns.ranks, alive.reshape(count, 625)
    return state


@helper
def lay_out(state: Record, chosen: Array, tricks: int) -> None:
    """Start on a new outline."""
    for level in range(state.levels):
        state.filled[level] = 0
    for trick in range(tricks):
        pattern = chosen[trick]
        state.trick[trick] = 0
        equal = trick > 0 and pattern == chosen[trick - 1]
        state.twin[trick] = state.level_of[state.pattern_ranks[pattern, 0]] if equal else -1
        for place in range(4):
            level = state.level_of[state.pattern_ranks[pattern, place]]
            state.slot_trick[level, state.filled[level]], state.slot_place[level, state.filled[level]] = trick, place
            state.filled[level] += 1


@inline
def hand_out(state: Record, chosen: Array, level: int, way: int) -> bool:
    """Add one rank's cards to their tricks. False if a trick must score, or equal patterns are out of order."""
    for slot in range(state.cards[level]):
        trick, place, card = (
            state.slot_trick[level, slot],
            state.slot_place[level, slot],
            state.handed[level, way, slot],
        )
        grown = state.trick[trick] + state.addend[place, card]
        state.trick[trick] = grown
        if not state.alive[chosen[trick], grown >> 32]:
            return False
        if state.twin[trick] == level and place == 0 and card < state.trick[trick - 1] & 255:
            return False
    return True


@inline
def write_row(state: Record, words: Array, row: int, tricks: int) -> None:
    for trick in range(tricks):
        words[row, trick] = state.trick[trick] & 0xFFFFFFFF


@inline
def _enter(state: Record, level: int) -> None:
    state.depth, state.step[level] = level, 0
    if state.replaying:
        state.step[level] = state.replay[level]
        if level + 1 >= state.replaying:
            state.replaying = 0
    for slot in range(state.cards[level]):
        state.before[level, slot] = state.trick[state.slot_trick[level, slot]]


@inline
def _is_plain(state: Record, level: int) -> bool:
    """Whether a level has four cards, for four tricks that need no ordering."""
    plain = state.cards[level] == 4
    for slot in range(4):
        trick = state.slot_trick[level, slot]
        plain &= state.twin[trick] != level and trick != state.slot_trick[level, slot - 1 & 3]
    return bool(plain)


@helper
def _write_endings(state: Record, chosen: Array, level: int, words: Array, found: int, tricks: int) -> int:
    """All 24 ways of a plain last level at once. Nearly all the time of a long run goes here."""
    first, second, third, fourth = (
        state.slot_trick[level, 0],
        state.slot_trick[level, 1],
        state.slot_trick[level, 2],
        state.slot_trick[level, 3],
    )
    for slot in range(4):
        trick = state.slot_trick[level, slot]
        for suit in range(4):
            grown = state.trick[trick] + state.addend[state.slot_place[level, slot], state.handed[level, 0, suit]]
            state.ending[slot, suit] = grown & 0xFFFFFFFF if state.alive[chosen[trick], grown >> 32] else -1
    handed = state.handed[level]
    for way in range(24):
        a, b = state.ending[0, handed[way, 0] & 3], state.ending[1, handed[way, 1] & 3]
        c, d = state.ending[2, handed[way, 2] & 3], state.ending[3, handed[way, 3] & 3]
        if a | b | c | d >= 0:
            row = words[found]
            for trick in range(13):  # a fixed length, so that it unrolls
                if trick < tricks:
                    row[trick] = state.trick[trick] & 0xFFFFFFFF
            row[first], row[second], row[third], row[fourth] = a, b, c, d
            found += 1
    return found


@kernel
def fill_in_order(outlines: Record, state: Record, meter: Array, words: Array, paths: Array) -> int:
    """Write the next partitions, every suiting of one outline after another. Returns how many."""
    found, tricks, chosen = 0, outlines.tricks, outlines.chosen
    while found < len(words) and not state.done:
        level = state.depth
        if level < 0:
            status = next_outline(outlines, meter)
            if status != FOUND:
                state.done = status == EXHAUSTED
                break
            lay_out(state, chosen, tricks)
            _enter(state, level + 1)
            continue
        for slot in range(state.cards[level]):
            state.trick[state.slot_trick[level, slot]] = state.before[level, slot]
        way = state.step[level]
        if way >= state.ways[level]:
            state.depth, state.replaying = level - 1, 0
            continue
        at_once = level + 1 == state.levels and not (way or len(paths) or state.replaying)
        if at_once and min(len(words) - found, meter[ALLOWED] - meter[NODES]) >= 24 and _is_plain(state, level):
            found, state.depth = _write_endings(state, chosen, level, words, found, tricks), level - 1
            meter[NODES] += 24
            continue
        if not state.replaying:
            if meter[NODES] >= meter[ALLOWED]:
                break
            meter[NODES] += 1
        state.step[level] = way + 1
        if not hand_out(state, chosen, level, way):
            continue
        if level + 1 < state.levels:
            _enter(state, level + 1)
            continue
        write_row(state, words, found, tricks)
        if len(paths):
            for above in range(tricks):
                paths[found, above] = outlines.step[above] - 1
            for above in range(state.levels):
                paths[found, tricks + above] = state.step[above] - (above < level)
        found += 1
    return found


@inline
def _scrambled(state: Record, attempt: int) -> int:
    """A keyed permutation of [0, codes): a bijection on `code_bits` bits, repeated until it lands in range."""
    mask, code = (1 << state.code_bits) - 1, attempt
    while True:
        key = state.key
        for _ in range(4):
            key = mix(key)
            code = wrapping_multiply(code ^ key, key >> 7 | 1) & mask
            code ^= code >> (state.code_bits + 1) // 2
        if code < state.codes:
            return code


@kernel
def fill_spread(outlines: Record, state: Record, meter: Array, words: Array, paths: Array) -> int:
    """Write the next partitions of a seeded order that never repeats and needs no memory.

    Each attempt of a lap has its own way to hand out the cards. That code also shuffles the search for
    outlines, and lap k pairs it with the k-th outline found. So each pair of outline and code comes once.
    """
    found, chosen = 0, outlines.chosen
    while found < len(words) and not state.done:
        code = _scrambled(state, state.attempt)
        outlines.salt = mix(code ^ state.key) | 1
        status = next_outline(outlines, meter)
        if status != FOUND:
            state.done = status == EXHAUSTED
            break
        if state.passed < state.lap:
            state.passed += 1
            continue
        for done in range(1, outlines.tricks):  # in a fixed order, so that different codes are different partitions
            pattern, place = chosen[done], done
            while place and chosen[place - 1] > pattern:
                chosen[place], place = chosen[place - 1], place - 1
            chosen[place] = pattern
        lay_out(state, chosen, outlines.tricks)
        level = 0
        while level < state.levels and hand_out(state, chosen, level, code % state.ways[level]):
            code //= state.ways[level]
            level += 1
        state.done = state.attempt == state.last_attempt
        outlines.depth, state.passed = -1, 0
        state.attempt += 1
        if state.attempt == state.codes:
            state.lap, state.attempt = state.lap + 1, 0
        if level == state.levels:
            write_row(state, words, found, outlines.tricks)
            if len(paths):
                paths[found, 0], paths[found, 1], paths[found, 2] = state.lap, state.attempt, 0
            found += 1
    return found
