"""Testing a claim that no line or game does better. Each test raises IllegalPlayError if the claim is false."""

from typing import Literal

from havilering.base.clock import clock
from havilering.base.notices import without_progress
from havilering.errors import IllegalPlayError, StoppedError
from havilering.proofs.card_weights import bound_proven_by
from havilering.proofs.least_total import LeastTotalFormula
from havilering.results.analyses import Analysis, goal_of
from havilering.results.extremes import Extreme, aim_of
from havilering.rules.cards import Cards
from havilering.rules.position import Position
from havilering.rules.requests import Request
from havilering.rules.wants import FigureWant
from havilering.runtime.limits import Budget, Limits

Finding = tuple[Literal["confirmed", "unsettled", "stopped"] | None, str]  # with a note for the verdict

# Each takes up to about a tenth of a second, or two seconds for an extreme, of which a file has few.
_BRIEF_NODES = {"min": 300_000, "max": 30_000, "extreme": 600_000}
_TABLE_MEGABYTES = 8


def line_that_totals(formula: LeastTotalFormula, budget: Budget) -> Cards | None:
    """Return a line that satisfies the formula, or None if CP-SAT proves that there is none."""
    with clock.paused():
        from havilering.search.shared.cpsat import model_of_clauses, solved

    model = model_of_clauses(len(formula.variables), formula.clauses)
    quick = {"cp_model_presolve": False, "linearization_level": 0, "symmetry_level": 0, "cp_model_probing_level": 0}
    if not (solver := solved(model, budget, None, **quick)):
        return None
    return formula.line_in({number for number, value in enumerate(solver.response_proto.solution, 1) if value})


def _refuted(analysis: Analysis, line: Cards) -> IllegalPlayError:
    """The referee replays the line, so that the verdict rests on no search."""
    total = sum(Position(analysis.deal, line).scores)
    claim = f"its {goal_of(analysis).noun} is {'not' if analysis.gap == 0 else 'beyond its bound of'} {analysis.bound}"
    return IllegalPlayError(f"{claim}: the line {' '.join(line)} scores {total}")


def _by_formula(analysis: Analysis, limits: Limits) -> Finding:
    try:
        line = line_that_totals(LeastTotalFormula(analysis.deal, analysis.lower - 1), Budget(limits))
    except StoppedError:
        return "stopped", f"a limit stopped the proof that no line totals less than {analysis.lower}"
    if line is not None:
        raise _refuted(analysis, line)
    return "confirmed", f"confirmed by a formula that no line totals less than {analysis.lower}"


def _by_brief_analysis(analysis: Analysis) -> Finding:
    from havilering.search.analysis.analyser import analyse_within

    goal, bound = goal_of(analysis), analysis.bound
    with without_progress():
        found = analyse_within(analysis.deal, goal, Limits(nodes=_BRIEF_NODES[goal.name]), megabytes=_TABLE_MEGABYTES)
    assert bound is not None
    assert found.bound is not None
    sign, claim = goal.sign_for(0), f"no line totals {'less' if goal.name == 'min' else 'more'} than {bound}"
    if sign * found.value > sign * bound:
        raise _refuted(analysis, found.line)
    if sign * found.bound <= sign * bound:
        return "confirmed", f"confirmed by a new search that {claim}"
    return "unsettled", f"a brief search found no better line, but ran out before it could confirm that {claim}"


def _tested_analysis(analysis: Analysis, proof_limits: Limits | None) -> Finding:
    if goal_of(analysis).is_contested:
        return None, "the analysis's figures agree with a replay, but its search was not repeated"
    if analysis.goal == "min" and proof_limits is not None:
        return _by_formula(analysis, proof_limits)
    return _by_brief_analysis(analysis)


def _by_brief_search(extreme: Extreme, request: Request) -> Finding:
    from havilering.search.constrained.portfolio import Portfolio, checked_plays
    from havilering.search.constrained.search import NoMoreGames

    figure, sign = aim_of(extreme.name, request.rules)
    better = request.wanting(FigureWant(figure, ">" if sign > 0 else "<", extreme.bound))
    claim = f"no such game has {figure} {'above' if sign > 0 else 'below'} {extreme.bound}"
    try:
        with without_progress():
            plays = Portfolio(better, 0).next_plays(Budget(Limits(nodes=_BRIEF_NODES["extreme"])))
    except NoMoreGames:
        return "confirmed", f"confirmed by a new search that {claim}"
    except StoppedError:
        return "unsettled", f"a brief search found no better game, but ran out before it could confirm that {claim}"
    game = checked_plays(better, plays).first
    raise IllegalPlayError(
        f"its bound of {extreme.bound} is false: the game {' '.join(game.line)} has {figure} {figure.of(game)}"
    )


def _tested_extreme(extreme: Extreme, request: Request) -> Finding:
    figure, sign = aim_of(extreme.name, request.rules)
    unchecked = "; its condition is SQL from a file, so it was not checked" * (request.where is not None)
    if extreme.certificate:
        if figure.name != "total" or (bound := bound_proven_by(extreme.certificate, request, sign)) != extreme.bound:
            given = f"a bound of {bound}, not {extreme.bound}" if figure.name == "total" else f"no bound on {figure}"
            raise IllegalPlayError(f"its certificate gives {given}")
        return "confirmed", f"confirmed by its card weights, on every trick, that no total passes {bound}{unchecked}"
    if unchecked:
        return None, f"the extreme's figures agree with a replay{unchecked}, and its search was not repeated"
    return _by_brief_search(extreme, request)


def tested(best: Analysis | Extreme, proof_limits: Limits | None) -> Finding:
    if isinstance(best, Analysis):
        return _tested_analysis(best, proof_limits)
    assert best.request is not None
    if best.analysis is None:
        return _tested_extreme(best, best.request)
    if best.status == "proven" or best.certificate:  # its bound, which is on every game, is then a claim too
        outcome, note = _tested_extreme(best, best.request)
        if outcome != "confirmed":
            return outcome, note
    return _tested_analysis(best.analysis, proof_limits)
