"""Record deals: the highest least total and the lowest greatest total, by simulated annealing.

Totals are whole numbers, so very many deals tie. The Lagrangian bound tells them apart: the nearer it is to a deal's
total, the nearer that deal is to forcing one more point.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import ceil, inf, log
from typing import NamedTuple

from havilering.base.notices import progress, without_progress
from havilering.base.splitmix import SplitMix64, derive
from havilering.results.analyses import Analysis
from havilering.results.goals import MAX, MIN, Goal
from havilering.rules.cards import SUITS, deck_of, in_hand_order
from havilering.rules.deal import Deal
from havilering.runtime.limits import Budget, Limits, new_meter
from havilering.runtime.threads import ordered_map
from havilering.runtime.workspace import Workspaces
from havilering.search.analysis.analyser import analyser_for
from havilering.search.analysis.greatest.solver import GREATEST_SCHEDULE
from havilering.search.analysis.lagrangian.solver import Lagrangian
from havilering.search.analysis.least.solver import LEAST_SCHEDULE
from havilering.search.analysis.root import Aims, new_search

_NEIGHBOURS = 8  # weighed at each step, whatever the number of workers
_TABLE_MEGABYTES = 4
_WEIGHT_OF_THE_BOUND = 0.5
_WIDEST_GAP = 6  # points; a looser bound says nothing of the deal


class _Annealing(NamedTuple):
    nodes_a_deal: int
    temperature: float
    relaxations: Workspaces[Lagrangian]


_ANNEALING = {
    MIN: _Annealing(1_000_000, 0.3, Workspaces(lambda: Lagrangian(LEAST_SCHEDULE))),
    MAX: _Annealing(400_000, 0.6, Workspaces(lambda: Lagrangian(GREATEST_SCHEDULE))),
}


class _Weighed(NamedTuple):
    """Both figures rise as the players do worse. `merit` is the proven bound, so no stopped analysis can flatter it."""

    analysis: Analysis
    merit: int
    fitness: float  # at most the merit

    @property
    def standing(self) -> tuple[int, bool]:
        return self.merit, self.analysis.status == "proven"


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


def _weigh(goal: Goal, threshold: float | None, time: Budget, deal: Deal) -> _Weighed:
    """Stops as soon as a line shows that the deal's fitness is below the threshold."""
    annealing, sign = _ANNEALING[goal], -goal.sign_for(0)
    enough = None if threshold is None else sign * (ceil(threshold) - 1)
    with analyser_for(deal, goal, _TABLE_MEGABYTES) as analyser, without_progress():
        analysis = analyser.bounds(Budget(Limits(time.share(1).seconds, annealing.nodes_a_deal)), None, Aims(enough))
        merit = min(sign * analysis.lower, sign * analysis.upper)
        if time.spent or (threshold is not None and merit < threshold):
            return _Weighed(analysis, merit, -inf)
        with annealing.relaxations.borrow() as relaxation:
            bound = relaxation.bound(new_search(deal, (), analyser.table, new_meter(), goal), deal.rules)
    gap = min(max(0.0, merit - sign * bound), _WIDEST_GAP)
    return _Weighed(analysis, merit, merit - _WEIGHT_OF_THE_BOUND * gap)


def improving_deals(
    starts: Sequence[Deal], goal: Goal, seed: int, limits: Limits, workers: int | None
) -> Iterator[Analysis]:
    """Analyses of ever better deals, from the best of the starts on. A node of the limits is one deal."""
    generator = SplitMix64(derive("anneal", goal.name, seed))
    weighed = ordered_map(partial(_weigh, goal, None, Budget()), starts, workers)
    current = best = max(weighed, key=lambda each: (each.standing, each.fitness))
    yield best.analysis
    budget = Budget(limits)
    while not budget.spent:
        chance = (generator.below(2**30) + 1) / 2**30
        threshold = current.fitness + _ANNEALING[goal].temperature * log(chance)  # Metropolis's rule
        neighbours = [_neighbour(current.analysis.deal, generator) for _ in range(_NEIGHBOURS)]
        tried = list(ordered_map(partial(_weigh, goal, threshold, budget), neighbours, workers, _NEIGHBOURS))
        budget.charge(_NEIGHBOURS)
        if (fittest := max(tried, key=lambda each: each.fitness)).fitness >= threshold:
            current = fittest
        if (leading := max(tried, key=lambda each: each.standing)).standing > best.standing:
            best = leading
            yield best.analysis
        progress.info("%s deals tried; the record is %s", f"{budget.nodes:,}", abs(best.merit))
