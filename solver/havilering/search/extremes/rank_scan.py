"""Deals whose ranks alone force points.

A *layout* gives each hand as many whole ranks as fit, and one card of each rank that is left over. Swapping cards
between its tricks, with no regard to suits or to the play, finds how little they can score. Most layouts are soon seen
to be cheap, so the search goes in rounds, each longer and on fewer: successive halving.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from havilering.base.notices import progress
from havilering.base.splitmix import derive
from havilering.catalogue.tables import patterns
from havilering.jit import Int8s, Int16s, Int64s, draw, inline, kernel, scaled_below, wrapping_shift_left
from havilering.rules.cards import RANKS, SUITS, Cards, in_hand_order
from havilering.rules.house import Rules
from havilering.runtime.threads import ordered_map

_FIRST_SWAPS = 500
_THINNING = 4  # each round has so many times fewer layouts, and as many times more swaps
_ROUNDS = 5
_SWAPS_A_TASK = 10**7
_UPHILL = 40  # one swap in so many may cost as much more as the cheapest combination does


def _groupings(ranks: tuple[int, ...], size: int, hands: int) -> Iterator[tuple[tuple[int, ...], ...]]:
    """Into hands of one size, in no order."""
    if not hands or not size:
        yield ((),) * hands
        return
    for others in combinations(ranks[1:], size - 1):
        rest = tuple(rank for rank in ranks[1:] if rank not in others)
        yield from (((ranks[0], *others), *more) for more in _groupings(rest, size, hands - 1))


def layout_of(whole: Sequence[Sequence[str]], shared: Sequence[str]) -> Int8s:
    """By hand: the rank of each card."""
    return np.array([[RANKS.index(rank) for rank in [*ranks] * 4 + [*shared]] for ranks in whole], np.int8)


def layouts_of(pack: str) -> Int8s:
    """By layout and hand: the rank of each card."""
    ranks = tuple(map(RANKS.index, pack))
    whole, spread = divmod(len(ranks), 4)
    layouts = []
    for shared in combinations(ranks, spread):
        groups = np.array(list(_groupings(tuple(rank for rank in ranks if rank not in shared), whole, 4)), np.int8)
        one_each = np.broadcast_to(np.array(shared, np.int8), (len(groups), 4, spread))
        layouts.append(np.concatenate([groups.repeat(4, axis=2), one_each], axis=2))
    return np.concatenate(layouts)


def least_by_ranks(rules: Rules) -> Int16s:
    """By the four ranks of a trick: the least that any suits would make it score."""
    ranks, points = patterns(rules)
    least, costs = np.where(points < 0, points.max(), points).min(axis=1), np.zeros((13,) * 4, np.int16)
    for order in permutations(range(4)):
        costs[tuple(ranks[:, order].T)] = least
    return costs


@inline
def _cost(costs: Int16s, hands: Int8s, trick: int) -> int:
    return int(costs[hands[0, trick], hands[1, trick], hands[2, trick], hands[3, trick]])


@kernel("the scan by ranks")
def _cheapen(costs: Int16s, step: int, layouts: Int8s, swaps: int, generator: Int64s, least: Int64s) -> None:
    """Trick k of a layout is the k-th card of each hand. They are left as they stand, for the next round."""
    tricks = layouts.shape[2]
    for index in range(len(layouts)):
        hands, total = layouts[index], 0
        for trick in range(tricks):
            total += _cost(costs, hands, trick)
        least[index] = min(least[index], total)
        for swap in range(swaps):
            if not least[index]:
                break
            noise = draw(generator)
            hand = hands[noise & 3]
            one, other = scaled_below(noise, tricks), scaled_below(wrapping_shift_left(noise, 24), tricks)
            before = _cost(costs, hands, one) + _cost(costs, hands, other)
            hand[one], hand[other] = hand[other], hand[one]
            change = _cost(costs, hands, one) + _cost(costs, hands, other) - before
            if change <= step * (swap % _UPHILL == 0):
                total += change
                least[index] = min(least[index], total)
            else:
                hand[one], hand[other] = hand[other], hand[one]


def dearest_layouts(rules: Rules, count: int, seed: int, workers: int | None) -> Int8s:
    """The dearest first."""
    layouts, costs = layouts_of(rules.ranks), least_by_ranks(rules)
    step = int(costs[costs > 0].min(initial=costs.max()))
    least = np.full(len(layouts), 2**62)
    for done in range(_ROUNDS):
        progress.info("scanning %s layouts of the ranks", f"{len(layouts):,}")
        swaps = _FIRST_SWAPS * _THINNING**done
        size = math.ceil(_SWAPS_A_TASK / swaps)
        tasks = [
            (layouts[at : at + size], swaps, np.array([derive("scan", seed, done, at)]), least[at : at + size])
            for at in range(0, len(layouts), size)
        ]
        list(ordered_map(lambda task: _cheapen(costs, step, *task), tasks, workers))
        kept = np.argsort(-least, kind="stable")[: max(count, len(layouts) // _THINNING)]
        layouts, least = layouts[kept], least[kept]
    return layouts[:count]


def hands_of(layout: Int8s) -> tuple[Cards, ...]:
    """Each shared rank gives a hand another suit, so that the hands are as even as can be, and force flushes."""
    hands: list[list[str]] = [[], [], [], []]
    shared = [rank for rank in sorted(layout[0].tolist()) if rank in layout[1]]
    for seat, ranks in enumerate(layout.tolist()):
        hands[seat] += [RANKS[rank] + suit for rank in set(ranks) - set(shared) for suit in SUITS]
        hands[seat] += [RANKS[rank] + SUITS[(seat + turn) % 4] for turn, rank in enumerate(shared)]
    return tuple(map(in_hand_order, hands))
