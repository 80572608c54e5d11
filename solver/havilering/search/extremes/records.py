"""Record deals: the highest least total and the lowest greatest total, by annealing with the analysis inside."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from math import log

from havilering.rules.cards import DECK, RANKS, SUITS, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.house import Rules
from havilering.rules.tricks import combination_points
from havilering.runtime.limits import NODES, Budget, Limits
from havilering.runtime.notices import progress
from havilering.runtime.splitmix import SplitMix64, derive
from havilering.runtime.threads import ordered_map
from havilering.search.analysis.positions import analyst_for
from havilering.search.analysis.results import Analysis

_BROOD = 8  # neighbours weighed at each step, whatever the number of workers
_NODES_A_DEAL = {"min": 1_000_000, "max": 60_000}
_LAYOUT_STEPS = 400
_HEAT = {"min": 0.3, "max": 0.4}
_TABLE_MEGABYTES = 4


def _flush_costs(ranks: list[str], rules: Rules) -> int:
    """The least that two and three flushes cost, added up, when one suit's ranks are dealt round in this order."""
    tricks = product(*(ranks[seat::4] for seat in range(4)))
    costs = {frozenset(trick): combination_points([rank + "D" for rank in trick], rules) for trick in tricks}
    pairs = [(a | b, costs[a] + costs[b]) for a, b in combinations(costs, 2) if a.isdisjoint(b)]
    everything, longest = frozenset(ranks), ranks[::4]
    triples = (
        cost + costs[everything - used - {spare}] for used, cost in pairs for spare in longest if spare not in used
    )
    return min(cost for _, cost in pairs) + 2 * min(triples)


def _costly_layout(ranks: list[str], generator: SplitMix64, rules: Rules) -> list[str]:
    best = _flush_costs(ranks, rules)
    for _ in range(_LAYOUT_STEPS):
        trial, first, second = ranks.copy(), generator.below(13), generator.below(13)
        trial[first], trial[second] = trial[second], trial[first]
        if (first - second) % 4 and (cost := _flush_costs(trial, rules)) >= best:
            ranks, best = trial, cost
    return ranks


def first_deal(goal: str, seed: int, suit: str, rules: Rules) -> Deal:
    """4-3-3-3 hands, which force the most flushes.

    For a low greatest total each holds three whole ranks in a row, so that there are few pairs and few runs. For a
    high least total, every suit is laid out to make flushes dear; or, for an odd seed, one hand holds only
    ten-cards, so each five makes a 15.
    """
    ranks, whole_ranks = list(RANKS), goal == "max" or seed % 2 == 1
    (generator := SplitMix64(derive("ranks", goal, seed))).shuffle(ranks)
    if not whole_ranks:
        ranks = _costly_layout(ranks, generator, rules)
    elif goal == "min":
        tens, others = ([rank for rank in ranks if (rank in "TJQK") == kind] for kind in (True, False))
        ranks = [(others if place % 4 else tens).pop() for place in range(13)]
    else:
        rows = [[RANKS[(seed + 3 * row + step) % 13] for step in range(3)] for row in range(4)]
        generator.shuffle(rows)
        ranks = [rows[place % 4][place // 4] for place in range(12)] + [RANKS[(seed + 12) % 13]]
    hands: list[list[str]] = [[], [], [], []]
    for place, rank in enumerate(ranks):
        for turn, each in enumerate(SUITS):
            hands[(place + turn * (not whole_ranks or place == 12)) % 4].append(rank + each)
    return Deal(tuple(map(in_hand_order, hands)), suit, rules=rules)


def _neighbour(deal: Deal, generator: SplitMix64) -> Deal:
    """Swap two cards, mostly of one suit or of one rank; or two whole ranks; or turn the table."""
    swaps: dict[str, str] = {}
    hands = deal.hands
    while not swaps:
        seat, kind = generator.below(4), generator.below(16)
        mine, other = hands[seat][generator.below(13)], DECK[generator.below(52)]
        other = other[0] + mine[1] if kind < 7 else mine[0] + other[1] if kind < 10 else other
        if kind == 15:
            return replace(deal, hands=(hands[1], hands[0], *hands[2:]) if seat % 2 else (*hands[1:], hands[0]))
        if other not in hands[seat]:
            pairs = [(mine[0] + each, other[0] + each) for each in SUITS] if kind < 4 else [(mine, other)]
            swaps = dict(pairs) | {second: first for first, second in pairs}
    return replace(deal, hands=tuple(in_hand_order(swaps.get(card, card) for card in hand) for hand in hands))


def improving_deals(start: Deal, goal: str, seed: int, limits: Limits, workers: int | None) -> Iterator[Analysis]:
    """Analyses of ever better deals, starting with `start`. A node of the limits is one deal.

    A deal counts for its proven bound, so an unfinished analysis can never flatter it.
    """
    sign, generator = 1 if goal == "min" else -1, SplitMix64(derive("anneal", goal, seed))

    def merit(analysis: Analysis) -> int:
        return analysis.lower if goal == "min" else -analysis.upper

    def weigh(deal: Deal, floor: int | None, seconds: float | None = None) -> Analysis:
        with analyst_for(deal, goal, _TABLE_MEGABYTES) as analyst:
            return analyst.bounds(Budget(Limits(seconds, _NODES_A_DEAL[goal])), None, floor and sign * (floor - 1))

    (current,) = ordered_map(lambda deal: weigh(deal, None), [start], 1)
    yield (best := current)
    budget = Budget(limits)
    while not budget.spent:
        floor = merit(current) + int(_HEAT[goal] * log((generator.below(1 << 30) + 1) / (1 << 30)))
        brood = [_neighbour(current.deal, generator) for _ in range(_BROOD)]
        weighed = ordered_map(lambda deal: weigh(deal, floor, budget.share(1).seconds), brood, workers, _BROOD)  # noqa: B023
        leader = max(weighed, key=merit)
        budget.meter[NODES] += _BROOD
        if merit(leader) >= floor:
            current = leader
        if merit(current) > merit(best) or (merit(current) == merit(best) and best.status > current.status):
            yield (best := current)
        progress.info("%s deals tried; the record is %s", f"{budget.nodes:,}", sign * merit(best))
