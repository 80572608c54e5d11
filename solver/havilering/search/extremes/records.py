"""Record deals: the highest least total and the lowest greatest total, by simulated annealing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from math import log
from typing import NamedTuple

from havilering.base.notices import progress
from havilering.base.splitmix import SplitMix64, derive
from havilering.results.analyses import Analysis
from havilering.results.goals import MAX, MIN, Goal
from havilering.rules.cards import RANKS, SUITS, Cards, deck_of, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.house import Rules
from havilering.rules.tricks import combination_points
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import ordered_map
from havilering.search.analysis.analyser import analyser_for
from havilering.search.analysis.root import Aims

_NEIGHBOURS = 8  # weighed at each step, whatever the number of workers
_LAYOUT_STEPS = 400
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


def _dealt_round(ranks: list[str], ranks_stay_whole: bool) -> tuple[Cards, ...]:
    """4-3-3-3 hands, which force the most flushes. Whole ranks go to one seat each, all but the thirteenth."""
    hands: list[list[str]] = [[], [], [], []]
    for index, rank in enumerate(ranks):
        is_spread = not ranks_stay_whole or index == 12
        for turn, suit in enumerate(SUITS):
            hands[(index + turn * is_spread) % 4].append(rank + suit)
    return tuple(map(in_hand_order, hands))


def _hands_that_must_score(seed: int, generator: SplitMix64, ranks: list[str], rules: Rules) -> tuple[Cards, ...]:
    """Every suit is laid out to make flushes dear. Or, for an odd seed, one hand of ten-cards makes each five a 15."""
    if seed % 2 == 0:
        return _dealt_round(_costly_layout(ranks, generator, rules), ranks_stay_whole=False)
    tens = [rank for rank in ranks if rank in "TJQK"]
    others = [rank for rank in ranks if rank not in "TJQK"]
    return _dealt_round([(others if index % 4 else tens).pop() for index in range(13)], ranks_stay_whole=True)


def _hands_that_cannot_score(seed: int, generator: SplitMix64, ranks: list[str], rules: Rules) -> tuple[Cards, ...]:
    """Each hand holds three whole ranks in a row, so that there are few pairs and few runs."""
    rows = [[RANKS[(seed + 3 * row + step) % 13] for step in range(3)] for row in range(4)]
    generator.shuffle(rows)
    in_dealing_order = [rows[index % 4][index // 4] for index in range(12)]
    return _dealt_round([*in_dealing_order, RANKS[(seed + 12) % 13]], ranks_stay_whole=True)


class _Annealing(NamedTuple):
    first_hands: Callable[[int, SplitMix64, list[str], Rules], tuple[Cards, ...]]
    nodes_a_deal: int
    temperature: float


_ANNEALING = {
    MIN: _Annealing(_hands_that_must_score, 1_000_000, 0.3),
    MAX: _Annealing(_hands_that_cannot_score, 400_000, 0.4),
}


def first_deal(goal: Goal, seed: int, suit: str, rules: Rules) -> Deal:
    generator = SplitMix64(derive("ranks", goal.name, seed))
    if rules.ranks != RANKS:  # the first hands below are laid out for 13 ranks
        cards = list(deck_of(rules.ranks))
        generator.shuffle(cards)
        return Deal(tuple(in_hand_order(cards[seat::4]) for seat in range(4)), suit, rules=rules)
    ranks = list(RANKS)
    generator.shuffle(ranks)
    return Deal(_ANNEALING[goal].first_hands(seed, generator, ranks, rules), suit, rules=rules)


def _neighbour(deal: Deal, generator: SplitMix64) -> Deal:
    """Swap two whole ranks; or two cards, mostly of one suit or of one rank; or move the hands to other seats."""
    hands, deck = deal.hands, deck_of(deal.rules.ranks)
    while True:
        seat = generator.below(4)
        kind = generator.below(16)
        mine = hands[seat][generator.below(deal.tricks_left)]
        other = deck[generator.below(len(deck))]
        if kind == 15:
            return replace(deal, hands=(hands[1], hands[0], *hands[2:]) if seat % 2 else (*hands[1:], hands[0]))
        if kind < 7:
            other = other[0] + mine[1]
        elif kind < 10:
            other = mine[0] + other[1]
        if other not in hands[seat]:
            pairs = [(mine[0] + suit, other[0] + suit) for suit in SUITS] if kind < 4 else [(mine, other)]
            swaps = dict(pairs) | {second: first for first, second in pairs}
            return replace(deal, hands=tuple(in_hand_order(swaps.get(card, card) for card in hand) for hand in hands))


def improving_deals(start: Deal, goal: Goal, seed: int, limits: Limits, workers: int | None) -> Iterator[Analysis]:
    """Analyses of ever better deals, starting with `start`. A node of the limits is one deal.

    A deal counts for its proven bound, so an unfinished analysis can never flatter it.
    """
    annealing = _ANNEALING[goal]
    sign = -goal.sign_for(0)  # we want a deal on which the players do badly
    generator = SplitMix64(derive("anneal", goal.name, seed))

    def merit(analysis: Analysis) -> int:
        return min(sign * analysis.lower, sign * analysis.upper)

    def weigh(threshold: int | None, time: Budget, deal: Deal) -> Analysis:
        """Stops as soon as a line shows that the deal's merit is below the threshold."""
        enough = None if threshold is None else sign * (threshold - 1)
        with analyser_for(deal, goal, _TABLE_MEGABYTES) as analyser:
            return analyser.bounds(Budget(Limits(time.share(1).seconds, annealing.nodes_a_deal)), None, Aims(enough))

    (current,) = ordered_map(partial(weigh, None, Budget()), [start], 1)
    best = current
    yield best
    budget = Budget(limits)
    while not budget.spent:
        chance = (generator.below(2**30) + 1) / 2**30
        threshold = merit(current) + int(annealing.temperature * log(chance))  # Metropolis's rule
        neighbours = [_neighbour(current.deal, generator) for _ in range(_NEIGHBOURS)]
        fittest = max(ordered_map(partial(weigh, threshold, budget), neighbours, workers, _NEIGHBOURS), key=merit)
        budget.charge(_NEIGHBOURS)
        if merit(fittest) >= threshold:
            current = fittest
        if (merit(current), current.status == "proven") > (merit(best), best.status == "proven"):
            best = current
            yield best
        progress.info("%s deals tried; the record is %s", f"{budget.nodes:,}", sign * merit(best))
