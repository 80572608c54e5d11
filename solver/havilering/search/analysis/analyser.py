"""Analysing one position, for any goal. The referee replays every line."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from havilering.base.notices import messages
from havilering.base.release import release
from havilering.base.wording import wording
from havilering.errors import CheckError, IllegalPlayError, StoppedError, UsageError, require_range
from havilering.files.atomic import replacing
from havilering.proofs.least_total import LeastTotalFormula
from havilering.results.analyses import Analysis
from havilering.results.goals import DUEL, MAX, MIN, SIDE, Goal, GoalName, goal_named
from havilering.rules.cards import DECK, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.position import Position
from havilering.rules.referee import deal_to_play
from havilering.runtime.limits import NO_LIMITS, Budget, Limits, new_meter
from havilering.runtime.threads import interruptible
from havilering.runtime.workspace import Workspaces
from havilering.search.analysis.card_values import merged, with_cards
from havilering.search.analysis.duel.nodes import MOST_THREADS
from havilering.search.analysis.duel.oracle import Oracle
from havilering.search.analysis.duel.solver import Duel
from havilering.search.analysis.greatest.solver import Greatest
from havilering.search.analysis.least.solver import Least
from havilering.search.analysis.root import THE_TRUE_VALUE, Aims, Solver, new_search
from havilering.search.analysis.transposition import TranspositionTable, cleared, new_table
from havilering.search.shared.exports import ExportPath, export_suffix

TABLE_MEGABYTES = 64
SOLVER_MEGABYTES = 130  # for `max` on the largest diagrams; a third of that is usual
ALWAYS_PROVEN = 7  # with this many tricks or fewer there is no default limit
_CARDS_LIMIT_FACTOR = 4
_SOLVERS: dict[Goal, Callable[[], Solver]] = {MIN: Least, MAX: Greatest, DUEL: Duel}
_solvers = {goal: Workspaces(new_solver) for goal, new_solver in _SOLVERS.items()}
_solvers[SIDE] = _solvers[DUEL]


@functools.lru_cache(maxsize=2)
def _tables(megabytes: int) -> Workspaces[TranspositionTable]:
    return Workspaces(lambda: new_table(megabytes))


@dataclass(frozen=True)
class Analyser:
    """Questions about one position, which share a transposition table."""

    deal: Deal
    goal: Goal
    solver: Solver
    table: TranspositionTable

    def bounds(self, budget: Budget, card: str | None = None, aims: Aims = THE_TRUE_VALUE) -> Analysis:
        """The position's value if `card`, when given, is played now."""
        deal = self.deal
        forced = deal.trick if card is None else (*deal.trick, card)
        with budget.watching():
            found = self.solver.solve(
                new_search(deal, forced, self.table, budget.meter, self.goal), deal.rules, budget, aims
            )
        line = tuple(DECK[index] for index in found.line[len(deal.trick) :])
        analysis = Analysis(deal, self.goal.name, int(found.value), int(found.lower), int(found.upper), line)
        if analysis.gap and self.goal.has_estimate:
            analysis = replace(analysis, estimate=found.estimate, depth=found.depth)
        try:
            analysis.check_line()
        except IllegalPlayError as error:
            raise CheckError(f"the search made a wrong line: {error}") from error
        if card not in (None, line[0]):
            raise CheckError(f"the line {' '.join(line)} does not start with {card}")
        return analysis

    def with_card_values(self, budget: Budget, aims: Aims) -> Analysis:
        """The position's value and that of each legal card, which share the budget."""
        legal = in_hand_order(Position(self.deal).legal_cards)

        def within_share(card: str | None, parts: int) -> Analysis:
            share = Budget(budget.share(parts))
            answer = self.bounds(share, card, aims)
            budget.charge(share.nodes)
            return answer

        whole = within_share(None, min(len(legal), _CARDS_LIMIT_FACTOR))
        by_card = {whole.line[0]: whole} if whole.status == "proven" or len(legal) == 1 else {}
        for _ in range(2):  # the second pass gives what is left of the budget to the cards that are still open
            waiting = [card for card in legal if card not in by_card or by_card[card].status != "proven"]
            for done, card in enumerate(waiting):
                if card not in by_card:
                    by_card[card] = within_share(card, len(waiting) - done)
                elif not budget.spent and aims.depth is None:
                    by_card[card] = merged(within_share(card, len(waiting) - done), by_card[card])
        return with_cards(whole, {card: by_card[card] for card in legal})


@contextmanager
def analyser_for(deal: Deal, goal: Goal, megabytes: int = TABLE_MEGABYTES) -> Iterator[Analyser]:
    with _solvers[goal].borrow() as solver, _tables(megabytes).borrow() as table:
        yield Analyser(deal, goal, solver, cleared(table))


@contextmanager
def oracle_for(deal: Deal, megabytes: int = 8) -> Iterator[Oracle]:
    """For an ending that stands at the start of a trick."""
    with analyser_for(deal, SIDE, megabytes) as analyser:
        assert isinstance(analyser.solver, Duel)
        context = analyser.solver.prepare(new_search(deal, (), analyser.table, new_meter(), SIDE), deal.rules)
        yield Oracle(deal, context)


def limits_in_force(goal: Goal, limits: Limits, tricks: int = 13, cards: bool = False) -> Limits:
    """The given limits, or else the default ones."""
    if limits != NO_LIMITS or tricks <= ALWAYS_PROVEN:
        return limits
    return Limits(nodes=goal.default_nodes * (_CARDS_LIMIT_FACTOR if cards else 1))


def analyse_within(
    deal: Deal,
    goal: Goal,
    limits: Limits,
    cards: bool = False,
    megabytes: int = TABLE_MEGABYTES,
    depth: int | None = None,
    threads: int = 1,
) -> Analysis:
    """A depth replaces the default limit."""
    with analyser_for(deal, goal, megabytes) as analyser:
        limits = limits if depth else limits_in_force(goal, limits, deal.tricks_left, cards)
        budget, aims = Budget(limits), Aims(depth=depth, threads=1 if goal == MIN else threads)
        found = analyser.with_card_values(budget, aims) if cards else analyser.bounds(budget, aims=aims)
    return replace(found, seconds=limits.seconds, nodes=limits.nodes, release=release())


def require_depth(goal: Goal, depth: int | None) -> int | None:
    if depth is not None and not goal.has_estimate:
        raise UsageError(f"the goal {goal.name} has no estimate, so it takes no depth")
    return None if depth is None else require_range("the depth", depth, 1)


def require_threads(goal: Goal, threads: int) -> None:
    if require_range("threads", threads, 1, MOST_THREADS) > 1 and goal == MIN:
        messages.warning("%s makes no difference to the goal %s.", wording().name("threads"), goal.name)


def export_least_total(deal: Deal, goal: Goal, path: Path, at_most: int | None, least: Callable[[], Analysis]) -> int:
    """Write the formula for a total of `at_most`, or by default for one less than the least, and return that total."""
    if goal != MIN:
        raise UsageError(f"only the goal min has a formula to export, not {goal.name}")
    export_suffix(path, [".cnf"])
    with replacing(path) as file:
        if at_most is None:
            if (found := least()).gap:
                limit = wording().name("at_most")
                raise StoppedError(
                    f"the least total lies from {found.lower} to {found.upper}; raise the limit, or give {limit}"
                )
            at_most = found.value - 1
        file.write(LeastTotalFormula(deal, require_range("the total", at_most, -(10**6), 10**6)).dimacs().encode())
    return at_most


def analyse(
    position: Deal | Game | Position,
    goal: GoalName = "min",
    *,
    cards: bool = False,
    seconds: float | None = None,
    nodes: int | None = None,
    table_megabytes: int = TABLE_MEGABYTES,
    depth: int | None = None,
    threads: int = 1,
    export: ExportPath = None,
    at_most: int | None = None,
) -> Analysis:
    """The least (`min`) or greatest (`max`) total still to come, the difference at best play (`duel`), or the
    most that the side to play can make sure of (`side`). All but the first can search on several `threads`.

    A finished game stands for its deal, and an unfinished one for the position that it has reached. A duel that
    is not proven has an `estimate`, and `depth` makes it look only so many tricks ahead.

    For `min`, `export` also writes a formula in DIMACS CNF that is satisfiable just if some line totals `at_most` or
    less. By default that is one less than the least total, so that "unsatisfiable" is the proof.
    """
    chosen = goal_named(goal)
    limits = Limits(seconds, nodes)
    megabytes = require_range("the table's size", table_megabytes, 1, 4096)
    depth = require_depth(chosen, depth)
    require_threads(chosen, threads)
    deal = deal_to_play(position)
    if export is None and at_most is not None:
        raise UsageError("at_most is the total of an exported formula, so it needs export")
    found = interruptible(lambda: analyse_within(deal, chosen, limits, cards, megabytes, depth, threads))
    if export is not None:
        export_least_total(deal, chosen, Path(export), at_most, lambda: found)
    return found
