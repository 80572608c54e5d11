"""A lower bound on combination points from the ranks alone.

Technique: a relaxation, solved exactly by memoised depth-first search. Forget the suits and who holds each card, and
charge each trick the least that its pattern can score.

It is sound because every real game splits the ranks into patterns, and pays at least that for each. The answer does
not depend on the deal, so one memo serves all deals under the same rules.
"""

import functools
from itertools import permutations
from typing import Annotated

import numpy as np

from havilering.catalogue.tables import MOST_WITH_A_RANK, patterns
from havilering.compiled.rank_counts import count_of, covers, pack_counts
from havilering.jit import Int16s, Int64s, Layout, helper, inline
from havilering.rules.cards import RANKS
from havilering.rules.house import Rules
from havilering.search.shared.threshold_memo import ThresholdMemo, probe_threshold, store_threshold

_IMPOSSIBLE = 9999


class PatternCosts(Layout):
    """Filled once for a set of rules, and then only read."""

    flush: int  # the least that a flush adds to its pattern's cost
    unit: int  # the least that a scoring pattern costs: 1 under the standard rules
    scarcity: Annotated[Int64s, 13]  # high for a rank that fits few cheap tricks
    scarcest: int  # under the standard rules, the five
    need: Annotated[
        Int64s, 13, MOST_WITH_A_RANK
    ]  # by rank: the rank counts of each pattern that holds it, cheapest first
    cost: Annotated[Int64s, 13, MOST_WITH_A_RANK]
    after_three: Annotated[Int16s, 16**3]  # by a sequence of three ranks: the least that a trick with them costs


@functools.lru_cache(maxsize=8)
def pattern_costs(rules: Rules) -> PatternCosts:
    result = PatternCosts()
    every = patterns(rules)
    needs = every.needs()
    costs = np.where(every.points < 0, _IMPOSSIBLE, every.points).min(axis=1)
    as_flush = every.points[:, 0]  # all diamonds
    result.flush = (as_flush - costs)[as_flush >= 0].min() if len(rules.ranks) >= 4 else 0
    result.unit = costs.min(where=costs > 0, initial=_IMPOSSIBLE)
    result.cost[:] = _IMPOSSIBLE  # a smaller pack leaves room over
    for rank in range(13):
        (holding,) = needs[:, rank].nonzero()
        holding = holding[np.argsort(costs[holding], kind="stable")]
        result.need[rank, : len(holding)] = pack_counts(needs[holding])
        result.cost[rank, : len(holding)] = costs[holding]
    cheap_patterns = (result.cost <= costs.min()).sum(axis=1) + 1
    result.scarcity[:] = 16 * np.log(cheap_patterns.max() / cheap_patterns)
    result.scarcest = min(map(RANKS.index, rules.ranks), key=lambda rank: cheap_patterns[rank])
    by_ranks = np.full((16,) * 4, _IMPOSSIBLE)
    for order in permutations(range(4)):
        by_ranks[tuple(every.ranks[:, order].T)] = costs
    result.after_three[:] = by_ranks.min(axis=3).ravel()
    return result


@inline
def _branching_rank(costs: PatternCosts, counts: int) -> int:
    """The scarcest rank while any is left, and then the one with the most cards: those are the hardest to place."""
    chosen = costs.scarcest
    if not count_of(counts, chosen):
        for rank in range(13):
            if count_of(counts, rank) > count_of(counts, chosen):
                chosen = rank
    return int(chosen)


@helper
def ranks_allow(costs: PatternCosts, memo: ThresholdMemo, counts: int, allowed: int) -> bool:
    """Can these rank counts be split into patterns that cost at most `allowed`?"""
    if not counts:
        return True
    lower, upper = probe_threshold(memo, counts)
    if allowed < lower:
        return False
    if allowed >= upper:
        return True
    rank = _branching_rank(costs, counts)
    for index in range(MOST_WITH_A_RANK):
        cost = costs.cost[rank, index]
        if cost > allowed:
            break
        need = costs.need[rank, index]
        if covers(counts, need) and ranks_allow(costs, memo, counts - need, allowed - cost):
            store_threshold(memo, counts, lower, allowed)
            return True
    store_threshold(memo, counts, allowed + 1, upper)
    return False
