"""Pointless partitions, each with exactly the same probability.

Each state of ranks left has a whole-number weight: the ways to finish with any suits, scaled down and rounded up.
A trick is chosen with probability ways × its weight / (scale × this weight), and what the rounding leaves over
starts the draw again. The weights cancel along a path, so every partition is as likely as any other. Those in
which a trick scores for its suits are drawn again too.
"""

import functools
import threading
from math import comb, factorial, prod

import numpy as np

from havilering.catalogue.compiled import scoring_table, trick_points
from havilering.errors import UsageError
from havilering.runtime.bits import below, lowest_bit, mix, popcount, slot_of, small_below, wrapping_add
from havilering.runtime.jit import Array, Record, inline, kernel, layout, new_record
from havilering.runtime.limits import ALLOWED, NODES, Budget
from havilering.runtime.splitmix import derive
from havilering.runtime.threads import interruptible
from havilering.search.partitions.outlines import MOST_WITH_A_RANK, fits, packed
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.walks import InOrder, Walk

_TAIL_STATES = 5**11  # those without the first two ranks have a slot each; the rest are hashed
_HEAD_BITS = 22
_GREATEST_WEIGHT = 1 << 44
_WEIGHTS = layout(
    overflowed=np.int64,
    head_size=np.int64,
    order=(np.int64, 13),  # of the ranks, as they are used up
    scale=(np.int64, 14),  # by tricks left
    count=(np.int64, 13),
    # For each pattern under its first rank: its counts, its move in base 5, 6 / the orders of its equal cards,
    # and for each other card its rank and how many of that rank are already taken.
    patterns=(np.int64, 13, MOST_WITH_A_RANK, 9),
    keys=(np.int32, 1 << _HEAD_BITS),
    cells=(np.int64, (1 << _HEAD_BITS) + _TAIL_STATES // 4 + 1),  # weights + 1, so that 0 is "not yet known"
)
_building = threading.Lock()


@inline
def _first_rank(weights: Record, counts: int) -> int:
    place = 0
    while not counts >> 4 * weights.order[place] & 7:
        place += 1
    return int(weights.order[place])


@inline
def _ways(pattern: Array, counts: int) -> int:
    ways = pattern[2]
    for card in (3, 5, 7):
        ways *= (counts >> 4 * pattern[card] & 7) - pattern[card + 1]
    return int(ways)


@inline
def _cell(weights: Record, state: int) -> int:
    if state < _TAIL_STATES:
        return (1 << _HEAD_BITS) + (state >> 2)
    slot = slot_of(state, _HEAD_BITS)
    while weights.keys[slot] and weights.keys[slot] != state:
        slot = slot + 1 & (1 << _HEAD_BITS) - 1
    if not weights.keys[slot]:
        weights.keys[slot] = state
        weights.head_size += 1
        weights.overflowed |= weights.head_size > 7 << _HEAD_BITS - 3
    return slot


@kernel
def _weigh(weights: Record, counts: int, state: int, tricks: int) -> int:
    rank, total = _first_rank(weights, counts), 0
    for index in range(weights.count[rank]):
        pattern = weights.patterns[rank, index]
        if fits(counts, pattern[0]) and not weights.overflowed:
            cell = _cell(weights, state - pattern[1])
            if not weights.cells[cell]:
                weights.cells[cell] = 1 + _weigh(weights, counts - pattern[0], state - pattern[1], tricks - 1)
            total += _ways(pattern, counts) * (weights.cells[cell] - 1)
    return int(-(-total // weights.scale[tricks]))


@inline
def _draw_one(scoring: Record, weights: Record, start: Array, generator: Array, row: Array) -> bool:
    cards, counts, state, weight = start[0], start[1], start[2], start[3]
    for trick in range(popcount(cards) >> 2):
        rank, ticket = _first_rank(weights, counts), below(generator, weight * weights.scale[popcount(cards) >> 2])
        pattern = weights.patterns[rank, 0]
        for index in range(weights.count[rank]):
            pattern = weights.patterns[rank, index]
            if fits(counts, pattern[0]):
                weight = weights.cells[_cell(weights, state - pattern[1])] - 1
                ticket -= _ways(pattern, counts) * weight
                if ticket < 0:
                    break
        if ticket >= 0:
            return False
        taken = 1 << 4 * rank + lowest_bit(cards >> 4 * rank)
        for card in (3, 5, 7):
            suits = (cards ^ taken) >> 4 * pattern[card] & 15
            for _ in range(small_below(generator, popcount(suits))):
                suits &= suits - 1
            taken |= 1 << 4 * pattern[card] + lowest_bit(suits)
        cards, counts, state, word = cards ^ taken, counts - pattern[0], state - pattern[1], 0
        for place in range(4):
            word, taken = word | lowest_bit(taken) << 8 * place, taken & taken - 1
        if trick_points(scoring, word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24):
            return False
        row[trick] = word
    return True


@kernel
def _fill(
    scoring: Record, weights: Record, start: Array, stream: Array, meter: Array, words: Array, paths: Array
) -> int:
    """`stream` is a generator, a key, and the number of the next attempt, which alone decides that attempt."""
    found = 0
    while found < len(words) and meter[NODES] < meter[ALLOWED]:
        meter[NODES] += 1
        stream[0] = mix(wrapping_add(stream[1], mix(stream[2])))
        stream[2] += 1
        if _draw_one(scoring, weights, start, stream, words[found]):
            if len(paths):
                paths[found, 0] = stream[2]
            found += 1
    return found


@functools.lru_cache(maxsize=1)
def _weighed(problem: Problem) -> tuple[Record, Array]:
    """The weights (150 MB at most), and the cards, counts, state and weight at the start."""
    weights, patterns = new_record(_WEIGHTS), problem.patterns()
    needs = patterns.needs()
    weights.order[:] = order = np.argsort((needs > 0).sum(axis=0), kind="stable")
    place = np.argsort(order)
    digit_values = 5 ** (12 - place)
    for ranks, need in zip(patterns.ranks.tolist(), needs, strict=True):
        first, *others = ranks = sorted(ranks, key=place.__getitem__)
        taken = [value for index, rank in enumerate(others, 1) for value in (rank, ranks[:index].count(rank))]
        orders = prod(factorial(others.count(rank)) for rank in set(others))
        weights.patterns[first, weights.count[first]] = [packed(need), need @ digit_values, 6 // orders, *taken]
        weights.count[first] += 1
    ceiling = 1 << 20  # the weight of no cards, which is large so that rounding loses little
    weights.cells[1 << _HEAD_BITS] = ceiling + 1
    for tricks in range(1, 14):
        ceiling *= 6 * comb(4 * tricks - 1, 3)
        weights.scale[tricks] = scale = -(-ceiling // _GREATEST_WEIGHT)
        ceiling = -(-ceiling // scale)
    counts, state = int(packed(problem.counts)), int(problem.counts @ digit_values)
    weight = interruptible(lambda: _weigh(weights, counts, state, problem.free_tricks))
    if weights.overflowed:
        raise UsageError("uniform draws assume that some ranks fit few pointless tricks; these rules allow too many")
    return weights, np.array([sum(1 << card for card in problem.free_cards), counts, state, weight])


class Uniform(Walk):
    """Draws are independent, so on a small deck a partition may come again."""

    slice_nodes = 4096
    path_width = 1

    def __init__(self, problem: Problem, seed: int, first_attempt: int = 0) -> None:
        any_order, found = InOrder(problem), 0
        while not (found or any_order.done):
            found = any_order.advance(problem.blank_rows(2)[:1], np.empty((0, 0), np.int64), Budget())
        self._scoring, self._done = scoring_table(problem.rules), not found
        self._stream = np.array([0, derive("uniform", seed), first_attempt])
        with _building:
            self._weights = _weighed(problem)

    def fill(self, words: Array, paths: Array, budget: Budget) -> int:
        return 0 if self._done else _fill(self._scoring, *self._weights, self._stream, budget.meter, words, paths)

    @property
    def done(self) -> bool:
        return self._done

    def path(self) -> list[int]:
        return [int(self._stream[2])]

    def follow(self, path: list[int]) -> None:
        (self._stream[2],) = path
