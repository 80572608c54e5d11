"""Two lower bounds on a total, which add up: the flushes that suit lengths force, and the points that ranks force.

Each is an exact answer to a smaller game, so what is memoised for one deal serves all others.
"""

import functools
from itertools import permutations

import numpy as np

from havilering.catalogue.compiled import winning_suits
from havilering.catalogue.tables import patterns
from havilering.rules.house import Rules
from havilering.runtime.bits import lowest_bit, shift_down, slot_of, wide_shift, wrapping_add
from havilering.runtime.jit import Array, Record, helper, inline, layout, new_record
from havilering.search.partitions.outlines import MOST_WITH_A_RANK, fits, packed

MEMO_BITS = 19
_COSTS = layout(
    flush=np.int64,  # the least that a flush adds to its ranks' own points
    awkwardness=(np.int64, 13),  # high for a rank that fits few cheap tricks
    scarcest=np.int64,
    need=(np.int64, 13, MOST_WITH_A_RANK),  # each rank's patterns, cheapest first
    cost=(np.int64, 13, MOST_WITH_A_RANK),
    three=(np.int16, 1 << 12),  # the least points of a trick that holds three given ranks
)


@functools.lru_cache(maxsize=8)
def cost_table(rules: Rules) -> Record:
    table, every = new_record(_COSTS), patterns(rules)
    costs, needs = np.where(every.points < 0, 9999, every.points).min(axis=1), every.needs()
    flushes = every.points[:, 0]  # all diamonds
    table.flush = (flushes - costs)[flushes >= 0].min()
    for rank in range(13):
        (holding,) = needs[:, rank].nonzero()
        holding = holding[np.argsort(costs[holding], kind="stable")]
        table.need[rank], table.cost[rank] = packed(needs[holding]), costs[holding]
    cheap = (table.cost <= costs.min()).sum(axis=1) + 1
    table.awkwardness[:], table.scarcest = 16 * np.log(cheap.max() / cheap), cheap.argmin()
    by_ranks = np.full((16,) * 4, 9999)
    for order in permutations(range(4)):
        by_ranks[tuple(every.ranks[:, order].T)] = costs
    table.three[:] = by_ranks.min(axis=3).ravel()
    return table


@inline
def _known(memo: Array, key: int) -> tuple[int, int]:
    slot = 2 * slot_of(key, MEMO_BITS)
    return (memo[slot + 1] >> 16, memo[slot + 1] & 0xFFFF) if memo[slot] == key else (0, 0xFFFF)


@inline
def _note(memo: Array, key: int, lower: int, upper: int) -> None:
    slot = 2 * slot_of(key, MEMO_BITS)
    memo[slot], memo[slot + 1] = key, lower << 16 | upper


@inline
def suits_held(lengths: int) -> int:
    """Four bits for each seat."""
    held = (lengths | lengths >> 1 | lengths >> 2 | lengths >> 3) & 0x1111111111111111
    held = (held | held >> 3) & 0x0303030303030303
    return (held | held >> 6) & 0x000F000F000F000F


@inline
def playable_suits(held: int, place: int, led: int) -> int:
    suits = held >> 16 * place & 15
    return suits & 1 << led or suits


@inline
def after_trick(lengths: int, led: int, second: int, third: int, fourth: int) -> int:
    return wrapping_add(lengths, -(1 << 4 * led | 1 << 16 + 4 * second | 1 << 32 + 4 * third | 1 << 48 + 4 * fourth))


@inline
def possible_winners(led: int, second: int, third: int, fourth: int) -> int:
    suits = winning_suits(1 << led | 1 << second | 1 << third | 1 << fourth, led)
    return suits >> led & 1 | (suits >> second & 1) << 1 | (suits >> third & 1) << 2 | (suits >> fourth & 1) << 3


@inline
def led_by(lengths: int, place: int) -> int:
    return shift_down(lengths, 16 * place) | wide_shift(lengths, 64 - 16 * place) if place else lengths


@inline
def common_suits(held: int) -> int:
    return held & held >> 16 & held >> 32 & held >> 48


@helper
def _flushes_suffice(memo: Array, lengths: int, allowed: int) -> bool:
    """Can the suits be played out with at most this many flushes, if any card of the winning suit may win?"""
    held = suits_held(lengths)
    common = common_suits(held)
    if not common:
        return True
    lower, upper = _known(memo, lengths)
    if allowed < lower or allowed >= upper:
        return allowed >= upper
    # Free leads first, and discards from the suits that everyone still holds.
    leads = held & 15 & ~common | (common << 4 if allowed else 0)
    while leads:
        flush, led = lowest_bit(leads) >> 2, lowest_bit(leads) & 3
        leads &= leads - 1
        seconds = common_first(playable_suits(held, 1, led), common)
        while seconds:
            second, seconds = lowest_bit(seconds) & 3, seconds & seconds - 1
            thirds = common_first(playable_suits(held, 2, led), common)
            while thirds:
                third, thirds = lowest_bit(thirds) & 3, thirds & thirds - 1
                fourths = common_first(playable_suits(held, 3, led), common)
                while fourths:
                    fourth, fourths = lowest_bit(fourths) & 3, fourths & fourths - 1
                    rest, winners = (
                        after_trick(lengths, led, second, third, fourth),
                        possible_winners(led, second, third, fourth),
                    )
                    for place in range(4):
                        if winners >> place & 1 and _flushes_suffice(memo, led_by(rest, place), allowed - flush):
                            _note(memo, lengths, lower, allowed)
                            return True
    _note(memo, lengths, allowed + 1, upper)
    return False


@inline
def common_first(suits: int, common: int) -> int:
    return suits & common | (suits & ~common) << 4


@helper
def forced_flushes(memo: Array, lengths: int, most: int) -> int:
    """The fewest flushes, or `most` + 1 if it is more than that. The leader's lengths are the lowest bits."""
    flushes = 0 * most
    while flushes <= most and not _flushes_suffice(memo, lengths, flushes):
        flushes += 1
    return flushes


@helper
def ranks_allow(costs: Record, memo: Array, counts: int, allowed: int) -> bool:
    """Can these ranks be split into tricks worth at most `allowed`, whatever the suits and hands?"""
    if not counts:
        return True
    lower, upper = _known(memo, counts)
    if allowed < lower or allowed >= upper:
        return allowed >= upper
    pivot = costs.scarcest
    if not counts >> 4 * pivot & 7:
        for rank in range(13):
            if counts >> 4 * rank & 7 > counts >> 4 * pivot & 7:
                pivot = rank
    for index in range(MOST_WITH_A_RANK):
        cost, need = costs.cost[pivot, index], costs.need[pivot, index]
        if cost > allowed:
            break
        if fits(counts, need) and ranks_allow(costs, memo, counts - need, allowed - cost):
            _note(memo, counts, lower, allowed)
            return True
    _note(memo, counts, allowed + 1, upper)
    return False


@inline
def rank_counts(cards: int) -> int:
    pairs = cards - (cards >> 1 & 0x5555555555555)
    return (pairs & 0x3333333333333) + (pairs >> 2 & 0x3333333333333)
