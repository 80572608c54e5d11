"""The driver of the branch and bound. It maximises, so its values are signed; they leave out Last.

Each opening suit is a problem of its own, and the work always goes to the one with the highest bound. Its multipliers
are tuned at falling temperatures. Then each search aspires to a little less than its bound, until a line is close.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from havilering.base.notices import progress
from havilering.jit import Array, Int64s
from havilering.rules.house import LAST, Rules
from havilering.runtime.limits import UNLIMITED, Budget, new_meter
from havilering.runtime.metering import must_stop
from havilering.runtime.threads import ordered_map, worker_count
from havilering.search.analysis.lagrangian.branch_and_bound import (
    BranchAndBound,
    Question,
    Team,
    build_root,
    find_greedy_line,
    relax_root,
    search_root,
)
from havilering.search.analysis.lagrangian.builder import source_node
from havilering.search.analysis.lagrangian.candidates import UNIT
from havilering.search.analysis.lagrangian.card_weights import weigh_cards
from havilering.search.analysis.lagrangian.effort import Effort
from havilering.search.analysis.lagrangian.openings import opening_suits
from havilering.search.analysis.root import Aims, Bounds, Line, Search, forced_cards, found_line
from havilering.search.analysis.stakes import Stakes, stakes_of
from havilering.search.analysis.transposition import INFINITY, TranspositionTable, cleared, new_table


class Stage(NamedTuple):
    """One tuning of the root, on the paths that come within `width` of its bound."""

    temperature: float
    width: int
    steps: int


class Schedule(NamedTuple):
    """In points under the standard rules; where tricks score more, these grow to match."""

    sign: int  # -1 finds the greatest of minus the total, and so the least total
    stages: tuple[Stage, ...]
    temperature: float  # of the search
    steps: int  # in each round of tuning
    easing: float  # how much less the search asks with each trick
    reach: int  # with a line so near the aspiration, the search asks only to beat it
    weights_temperature: float
    sweeps: int  # of the card weights, at each position


_CLAIMS_MEGABYTES = 8
_ROUNDS = 3  # of tuning, at each position below the root
_ROOT_ROUNDS = 10
_TUNINGS = 2  # through all the stages, for a bound that is wanted with its fraction


def _stages_for(schedule: Schedule, stakes: Stakes) -> list[Stage]:
    """Where a few tricks score far more than most, the multipliers have far to go, and the tuning starts hotter."""
    stages = list(schedule.stages)
    for _ in range(round(math.log2(stakes.peak_ratio / stakes.mean_ratio))):
        stages.insert(0, Stage(2 * stages[0].temperature, 2 * stages[0].width, stages[0].steps))
    return stages


@dataclass
class _Opening:
    suit: int
    source: int
    multipliers: Int64s
    upper: int
    stride: int  # how far the next search tries to lower the bound
    stages_done: int = 0
    last_cost: int = 0  # the nodes that the latest search took


class _Problem:
    """One position's search. The best line is kept in the search."""

    def __init__(
        self,
        search: Search,
        work: BranchAndBound,
        rules: Rules,
        schedule: Schedule,
        enough: int,
        helpers: "_Helpers | None" = None,
    ) -> None:
        self._helpers = helpers
        self._team = Team(1, _claims(), np.full(1, -INFINITY))
        self._search = search
        self._work = work
        self._schedule = schedule
        self._stakes = stakes_of(rules)
        self._stages = _stages_for(self._schedule, self._stakes)
        self._forced = forced_cards(search.root)
        self._enough = enough
        candidates = work.relaxation.diagram.levels[0].candidates
        weigh_cards(search, candidates, work.relaxation.covers.shares, self._stakes, self._forced, schedule.sign)
        suits = opening_suits(search.root)
        build_root(search, work, np.array(suits))
        self._openings = [self._new_opening(index, suit) for index, suit in enumerate(suits)]
        search.line.value = -INFINITY
        self._turn_to(self._highest)

    @property
    def lower(self) -> int:
        return int(self._search.line.value)

    @property
    def upper(self) -> int:
        return max(self.lower, self._highest.upper)

    @property
    def _highest(self) -> _Opening:
        return max(self._openings, key=lambda opening: opening.upper)

    def advance(self) -> None:
        opening = self._highest
        self._turn_to(opening)
        if opening.upper <= self.lower:
            return
        if opening.stages_done < len(self._stages):
            self._tune(opening)
        else:
            self._lower_bound(opening)

    def tuned_bound(self) -> float:
        """The root's bound once it is tuned, with its fraction, and with no branching."""
        bounds = []
        for opening in self._openings:
            for stage in self._stages * _TUNINGS:
                self._turn_to(opening)
                floor = opening.upper - math.ceil(stage.width * self._stakes.mean_ratio)
                effort = self._effort(stage.temperature, 1, stage.steps)
                search_root(self._search, self._work, self._question(opening, floor), effort, False)
                opening.multipliers = self._multipliers(1).copy()
            self._multipliers(0)[:] = opening.multipliers
            bounds.append(relax_root(self._search, self._work, opening.source) / UNIT)
        return max(bounds)

    def _multipliers(self, level: int) -> Array:
        multipliers: Int64s = self._work.relaxation.diagram.levels[level].candidates.multipliers
        return multipliers

    def _new_opening(self, index: int, suit: int) -> _Opening:
        source = source_node(self._search.root, index, suit)
        upper = relax_root(self._search, self._work, source) // UNIT
        return _Opening(suit, source, self._multipliers(0).copy(), upper, max(1, round(self._stakes.mean_ratio)))

    def _effort(self, temperature: float, rounds: int, steps: int) -> Effort:
        mean_ratio = self._stakes.mean_ratio
        return Effort(
            temperature * mean_ratio,
            rounds,
            steps,
            self._schedule.weights_temperature * mean_ratio,
            self._schedule.sweeps,
        )

    def _question(self, opening: _Opening, aspiration: int) -> Question:
        schedule = self._schedule
        easing = round(schedule.easing * self._stakes.mean_ratio * UNIT)
        effort = self._effort(schedule.temperature, _ROUNDS, schedule.steps)
        return Question(
            opening.suit, opening.source, self._forced, aspiration, easing, self._enough, effort, self._team
        )

    def _turn_to(self, opening: _Opening) -> None:
        """Bound the whole diagram at this opening's multipliers, and try the line that they suggest."""
        self._multipliers(0)[:] = opening.multipliers
        opening.upper = min(opening.upper, relax_root(self._search, self._work, opening.source) // UNIT)
        find_greedy_line(self._search, self._work, self._question(opening, 0))

    def take_part(self, question: Question, effort: Effort, multipliers: Int64s, budget: Budget) -> bool:
        """Search beside another thread, from that thread's multipliers."""
        search = self._search._replace(meter=budget.meter)
        budget.allow(UNLIMITED)
        self._multipliers(0)[:] = multipliers
        with budget.watching():
            relax_root(search, self._work, question.source)
            return search_root(search, self._work, question, effort, True)

    def _search_together(self, helpers: "_Helpers", question: Question, effort: Effort, multipliers: Int64s) -> bool:
        team = Team(1 + len(helpers.works), cleared(_claims()), np.full(1, self.lower))
        question, budgets = (
            question._replace(team=team),
            [Budget(helpers.budget.share(team.size)) for _ in range(team.size)],
        )

        def take_part(index: int) -> bool:
            return (helpers.problem(index - 1) if index else self).take_part(
                question, effort, multipliers, budgets[index]
            )

        finished = list(ordered_map(take_part, range(team.size), team.size))
        helpers.budget.charge(sum(budget.nodes for budget in budgets))
        best = max([self, *helpers.problems.values()], key=lambda problem: problem._work.own_value)
        self._search.line.cards[:] = best._search.line.cards
        self._search.line.value = self._work.own_value = best._work.own_value
        if not all(finished):  # it was stopped, or one thread used up its share of the nodes
            helpers.budget.give_up()
        return all(finished)

    def _ask(self, opening: _Opening, aspiration: int, effort: Effort, may_branch: bool) -> None:
        question = self._question(opening, aspiration)
        if may_branch and self._helpers:
            is_finished = self._search_together(self._helpers, question, effort, opening.multipliers)
        else:
            is_finished = search_root(self._search, self._work, question, effort, may_branch)
        if is_finished:
            opening.upper = min(opening.upper, aspiration - 1)
        opening.multipliers = self._multipliers(1).copy()

    def _tune(self, opening: _Opening) -> None:
        stage = self._stages[opening.stages_done]
        opening.stages_done += 1
        aspiration = max(self.lower + 1, opening.upper - math.ceil(stage.width * self._stakes.mean_ratio))
        self._ask(opening, aspiration, self._effort(stage.temperature, 1, stage.steps), may_branch=False)

    def _lower_bound(self, opening: _Opening) -> None:
        search, schedule = self._search, self._schedule
        nodes_before = int(search.meter.nodes)
        aspiration = opening.upper + 1 - opening.stride
        if aspiration - self.lower <= schedule.reach * self._stakes.mean_ratio:
            aspiration = self.lower + 1
        effort = self._effort(schedule.temperature, _ROOT_ROUNDS, schedule.steps)
        self._ask(opening, aspiration, effort, may_branch=True)

        # Each search repeats the work of the one before, so they should grow dearer about threefold.
        cost = int(search.meter.nodes) - nodes_before
        if cost < 1.5 * opening.last_cost:
            opening.stride += 1 + opening.stride // 2
        elif cost > 6 * opening.last_cost:
            opening.stride = max(1, opening.stride // 2)
        opening.last_cost = cost


@functools.cache
def _claims() -> TranspositionTable:
    """Searches on different threads may share it, since each has a generation of its own."""
    return new_table(_CLAIMS_MEGABYTES)


class _Helpers:
    """The other threads of one search. Each builds its own diagram, when it is first needed."""

    def __init__(self, works: list[BranchAndBound], make: Callable[[BranchAndBound], _Problem], budget: Budget) -> None:
        self.works, self._make, self.budget = works, make, budget
        self.problems: dict[int, _Problem] = {}

    def problem(self, index: int) -> _Problem:
        if index not in self.problems:
            self.problems[index] = self._make(self.works[index])
        return self.problems[index]


class Lagrangian:
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._work = BranchAndBound()
        self._helpers_work: list[BranchAndBound] = []

    def solve(self, search: Search, rules: Rules, budget: Budget, aims: Aims, nodes: int = UNLIMITED) -> Bounds:
        """It takes at most so many nodes of the budget."""
        sign = self._schedule.sign
        last = rules[LAST]
        enough = INFINITY if aims.enough is None else sign * (aims.enough - last)
        budget.allow(nodes)
        others = worker_count(aims.threads) - 1
        self._helpers_work += [BranchAndBound() for _ in range(others - len(self._helpers_work))]

        def helpers_problem(work: BranchAndBound) -> _Problem:
            return _Problem(search._replace(line=Line(), meter=new_meter()), work, rules, self._schedule, enough)

        helpers = _Helpers(self._helpers_work[:others], helpers_problem, budget) if others else None
        problem = _Problem(search, self._work, rules, self._schedule, enough, helpers)
        while problem.lower < min(problem.upper, enough) and not (budget.spent or must_stop(search.meter)):
            problem.advance()
            progress.info(
                "a line scores %s, and the bound is %s", last + sign * problem.lower, last + sign * problem.upper
            )
        value = last + sign * problem.lower
        bound = last + sign * problem.upper
        return Bounds(min(value, bound), max(value, bound), value, found_line(search)[1])

    def bound(self, search: Search, rules: Rules) -> float:
        """On the total. It tells apart deals whose true totals are the same."""
        return (
            rules[LAST]
            + self._schedule.sign * _Problem(search, self._work, rules, self._schedule, INFINITY).tuned_bound()
        )
