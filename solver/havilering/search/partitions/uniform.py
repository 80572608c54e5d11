"""Pointless partitions, each with exactly the same probability.

Technique: sequential sampling with rejection. Each state of ranks left has a whole-number weight: the ways to finish
with any suits, scaled down and rounded up. A trick is chosen with probability ways × its weight / (scale × this
weight), and what the rounding leaves over starts the draw again. The weights cancel along a path, so every partition is
as likely as any other. Those in which a trick scores for its suits are drawn again too.

A *state* is the rank counts as a number in base 5, with the rank that is used up first as the top digit.
"""

import functools
import threading
from math import comb, factorial, prod
from typing import Annotated

import numpy as np

from havilering.base.splitmix import derive
from havilering.catalogue.tables import MOST_WITH_A_RANK
from havilering.compiled.cards import card_of, in_rank, suits_in_rank, tricks_in
from havilering.compiled.rank_counts import count_of, covers, pack_counts
from havilering.compiled.scoring import Scoring, scoring_for, trick_points
from havilering.compiled.trick_bytes import card_in_word, word_of
from havilering.errors import UsageError
from havilering.jit import (
    Array,
    Int32s,
    Int64s,
    Layout,
    Records,
    UInt32s,
    below,
    bit,
    inline,
    kernel,
    lowest_bit,
    mix,
    nth_bit,
    popcount,
    slot_of,
    small_below,
    wrapping_add,
)
from havilering.runtime.limits import Budget
from havilering.runtime.metering import Meter, out_of_nodes
from havilering.runtime.threads import interruptible
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.walks import NO_PATHS, InOrder, Walk

_DENSE_STATES = 5**11  # those without the first two ranks have a cell each; the rest are hashed
_HASH_BITS = 22
_HASHED_CELLS = 1 << _HASH_BITS
_GREATEST_WEIGHT = 2**44
_EMPTY_WEIGHT = 2**20  # of the state with no cards; it is large so that rounding loses little


class _Pattern(Layout):
    """It is filed under its rank that is used up first. The arrays describe its other three cards."""

    need: int
    state_step: int
    orders: int  # 6, divided by the orders of its equal cards
    ranks: Annotated[Int64s, 3]
    taken_before: Annotated[Int64s, 3]  # how many cards of that rank the pattern has already taken


class _Weights(Layout):
    """Filled once for a problem, and then only read."""

    overflowed: int
    hashed_count: int
    # The free cards, and their rank counts, state and weight.
    cards: int
    counts: int
    state: int
    weight: int
    rank_order: Annotated[Int64s, 13]
    scale: Annotated[Int64s, 14]  # by tricks left
    pattern_count: Annotated[Int64s, 13]
    patterns: Annotated[Records[_Pattern], 13, MOST_WITH_A_RANK]
    keys: Annotated[Int32s, _HASHED_CELLS]
    cells: Annotated[Int64s, _HASHED_CELLS + _DENSE_STATES // 4 + 1]  # weights + 1, so that 0 is "not yet known"


class _Stream(Layout):
    """One walk's."""

    generator: Annotated[Int64s, 1]
    key: int
    attempt: int


_building = threading.Lock()


@inline
def _first_rank(weights: _Weights, counts: int) -> int:
    index = 0
    while not count_of(counts, weights.rank_order[index]):
        index += 1
    return int(weights.rank_order[index])


@inline
def _ways(pattern: _Pattern, counts: int) -> int:
    """Six times the ways to choose the suits of the pattern's other three cards."""
    ways = pattern.orders
    for card in range(3):
        ways *= count_of(counts, pattern.ranks[card]) - pattern.taken_before[card]
    return int(ways)


@inline
def _cell(weights: _Weights, state: int) -> int:
    if state < _DENSE_STATES:
        return _HASHED_CELLS + state // 4  # only multiples of 4 occur
    slot = slot_of(state, _HASH_BITS)
    while weights.keys[slot] and weights.keys[slot] != state:
        slot = (slot + 1) % _HASHED_CELLS
    if not weights.keys[slot]:
        weights.keys[slot] = state
        weights.hashed_count += 1
        if weights.hashed_count > _HASHED_CELLS * 7 // 8:
            weights.overflowed = True
    return slot


@kernel("uniform drawing")
def _weigh(weights: _Weights, counts: int, state: int, tricks: int) -> int:
    rank = _first_rank(weights, counts)
    total = 0
    for index in range(weights.pattern_count[rank]):
        pattern = weights.patterns[rank, index]
        if covers(counts, pattern.need) and not weights.overflowed:
            after = state - pattern.state_step
            cell = _cell(weights, after)
            if not weights.cells[cell]:
                weights.cells[cell] = 1 + _weigh(weights, counts - pattern.need, after, tricks - 1)
            total += _ways(pattern, counts) * (weights.cells[cell] - 1)
    return int((total + weights.scale[tricks] - 1) // weights.scale[tricks])


@inline
def _pattern_of_ticket(weights: _Weights, rank: int, counts: int, state: int, ticket: int) -> int:
    """Its index, or -1 if the ticket falls in what rounding left over."""
    for index in range(weights.pattern_count[rank]):
        pattern = weights.patterns[rank, index]
        if covers(counts, pattern.need):
            ticket -= _ways(pattern, counts) * (weights.cells[_cell(weights, state - pattern.state_step)] - 1)
            if ticket < 0:
                return index
    return -1


@inline
def _draw_cards(pattern: _Pattern, first_rank: int, cards: int, generator: Int64s) -> int:
    taken = bit(lowest_bit(in_rank(cards, first_rank)))
    for card in range(3):
        suits = suits_in_rank(cards ^ taken, pattern.ranks[card])
        taken |= bit(card_of(pattern.ranks[card], nth_bit(suits, small_below(generator, popcount(suits)))))
    return taken


@inline
def _draw_partition(scoring: Scoring, weights: _Weights, generator: Int64s, row: UInt32s) -> bool:
    """False if the draw is rejected."""
    cards = weights.cards
    counts = weights.counts
    state = weights.state
    weight = weights.weight
    for trick in range(tricks_in(cards)):
        rank = _first_rank(weights, counts)
        ticket = below(generator, weight * weights.scale[tricks_in(cards)])
        index = _pattern_of_ticket(weights, rank, counts, state, ticket)
        if index < 0:
            return False
        pattern = weights.patterns[rank, index]
        taken = _draw_cards(pattern, rank, cards, generator)
        word = word_of(taken)
        if trick_points(
            scoring, card_in_word(word, 0), card_in_word(word, 1), card_in_word(word, 2), card_in_word(word, 3)
        ):
            return False
        row[trick] = word
        cards ^= taken
        counts -= pattern.need
        state -= pattern.state_step
        weight = weights.cells[_cell(weights, state)] - 1
    return True


@kernel("uniform drawing")
def _fill(scoring: Scoring, weights: _Weights, stream: _Stream, meter: Meter, words: UInt32s, paths: Int64s) -> int:
    """The stream's key and the attempt's number alone decide each attempt."""
    found = 0
    while found < len(words) and not out_of_nodes(meter):
        meter.nodes += 1
        stream.generator[0] = mix(wrapping_add(stream.key, mix(stream.attempt)))
        stream.attempt += 1
        if _draw_partition(scoring, weights, stream.generator, words[found]):
            if len(paths):
                paths[found, 0] = stream.attempt
            found += 1
    return found


def _file_pattern(weights: _Weights, ranks: list[int], need: Array, digit_values: Array) -> None:
    first, *others = ranks
    pattern = weights.patterns[first, weights.pattern_count[first]]
    weights.pattern_count[first] += 1
    pattern.need = int(pack_counts(need))
    pattern.state_step = int(need @ digit_values)
    pattern.orders = 6 // prod(factorial(others.count(rank)) for rank in set(others))
    pattern.ranks[:] = others
    pattern.taken_before[:] = [ranks[:index].count(rank) for index, rank in enumerate(others, 1)]


def _choose_scales(weights: _Weights) -> None:
    """Scale each number of tricks by just enough that no weight can pass the greatest."""
    ceiling = _EMPTY_WEIGHT
    for tricks in range(1, 14):
        ceiling *= 6 * comb(4 * tricks - 1, 3)
        scale = -(-ceiling // _GREATEST_WEIGHT)
        weights.scale[tricks] = scale
        ceiling = -(-ceiling // scale)


@functools.lru_cache(maxsize=1)
def _weights_for(problem: Problem) -> _Weights:
    """They take 150 MB at most."""
    weights = _Weights()
    patterns = problem.patterns()
    needs = patterns.needs()
    weights.rank_order[:] = np.argsort((needs > 0).sum(axis=0), kind="stable")
    index_of_rank = np.argsort(weights.rank_order)
    digit_values = 5 ** (12 - index_of_rank)
    for ranks, need in zip(patterns.ranks.tolist(), needs, strict=True):
        _file_pattern(weights, sorted(ranks, key=index_of_rank.__getitem__), need, digit_values)
    _choose_scales(weights)
    weights.cells[_HASHED_CELLS] = _EMPTY_WEIGHT + 1
    weights.cards = problem.free_set
    weights.counts = int(pack_counts(problem.counts))
    weights.state = int(problem.counts @ digit_values)
    weights.weight = interruptible(lambda: _weigh(weights, weights.counts, weights.state, problem.free_tricks))
    if weights.overflowed:
        raise UsageError("uniform draws assume that some ranks fit few pointless tricks; these rules allow too many")
    return weights


def _has_a_partition(problem: Problem) -> bool:
    walk = InOrder(problem)
    while not walk.done:
        if walk.advance(problem.blank_rows(2)[:1], NO_PATHS, Budget()):
            return True
    return False


class Uniform(Walk):
    """Draws are independent, so on a small deck a partition may come again."""

    slice_nodes = 4096
    path_width = 1

    def __init__(self, problem: Problem, seed: int, first_attempt: int = 0) -> None:
        self._scoring = scoring_for(problem.rules, "D")
        self._done = not _has_a_partition(problem)
        self._stream = _Stream()
        self._stream.key = derive("uniform", seed)
        self._stream.attempt = first_attempt
        with _building:
            self._weights = _weights_for(problem)

    def fill(self, words: UInt32s, paths: Int64s, budget: Budget) -> int:
        return 0 if self._done else _fill(self._scoring, self._weights, self._stream, budget.meter, words, paths)

    @property
    def done(self) -> bool:
        return self._done

    def path(self) -> list[int]:
        return [int(self._stream.attempt)]

    def follow(self, path: list[int]) -> None:
        (self._stream.attempt,) = path
