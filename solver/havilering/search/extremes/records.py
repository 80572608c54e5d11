"""Record deals: the highest least total and the lowest greatest total, by annealing with the analysis inside."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import log

from havilering.rules.cards import DECK, RANKS, SUITS, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.house import Rules
from havilering.runtime.limits import NODES, Budget, Limits
from havilering.runtime.notices import progress
from havilering.runtime.splitmix import SplitMix64, derive
from havilering.runtime.threads import ordered_map
from havilering.search.analysis.positions import analyst_for
from havilering.search.analysis.results import Analysis

_BROOD = 8  # neighbours weighed at each step, whatever the number of workers
_NODES_A_DEAL = {"min": 100_000, "max": 60_000}
_HEAT = {"min": 0.3, "max": 0.4}
_TABLE_MEGABYTES = 4


def first_deal(goal: str, seed: int, suit: str, rules: Rules) -> Deal:
    """Hands made of whole ranks, which leave the players the least choice over what a trick scores."""
    ranks = list(RANKS)
    SplitMix64(derive("ranks", goal, seed)).shuffle(ranks)
    cards = [rank + each for rank in ranks for each in SUITS]
    hands = [[*cards[12 * seat : 12 * seat + 12], cards[48 + seat]] for seat in range(4)]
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
            pairs = [(mine[0] + each, other[0] + each) for each in SUITS] if kind in (0, 1) else [(mine, other)]
            swaps = dict(pairs) | {second: first for first, second in pairs}
    return replace(deal, hands=tuple(in_hand_order(swaps.get(card, card) for card in hand) for hand in hands))


def improving_deals(start: Deal, goal: str, seed: int, limits: Limits, workers: int | None) -> Iterator[Analysis]:
    """Analyses of ever better deals, starting with `start`. A node of the limits is one deal.

    A deal counts for its proven bound, so an unfinished analysis can never flatter it.
    """
    sign, generator = 1 if goal == "min" else -1, SplitMix64(derive("anneal", goal, seed))

    def merit(analysis: Analysis) -> int:
        return analysis.lower if goal == "min" else -analysis.upper

    def weigh(deal: Deal, floor: int | None) -> Analysis:
        with analyst_for(deal, goal, _TABLE_MEGABYTES) as analyst:
            return analyst.bounds(Budget(Limits(nodes=_NODES_A_DEAL[goal])), None, floor and sign * (floor - 1))

    (current,) = ordered_map(lambda deal: weigh(deal, None), [start], 1)
    yield (best := current)
    budget = Budget(limits)
    while not budget.spent:
        floor = merit(current) + int(_HEAT[goal] * log((generator.below(1 << 30) + 1) / (1 << 30)))
        brood = [_neighbour(current.deal, generator) for _ in range(_BROOD)]
        leader = max(ordered_map(partial(weigh, floor=floor), brood, workers, ahead=_BROOD), key=merit)
        budget.meter[NODES] += _BROOD
        if merit(leader) >= floor:
            current = leader
        if merit(current) > merit(best) or (merit(current) == merit(best) and best.status > current.status):
            yield (best := current)
        progress.info("%s deals tried; the record is %s", f"{budget.nodes:,}", sign * merit(best))
