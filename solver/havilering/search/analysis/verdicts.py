"""What one card gave up, with all hands open."""

from havilering.results.analyses import Analysis
from havilering.results.goals import Goal
from havilering.results.reviews import Move
from havilering.rules.position import Position
from havilering.runtime.limits import NO_LIMITS, Budget, Limits
from havilering.search.analysis.analyser import Analyser, analyser_for, limits_in_force
from havilering.search.analysis.root import Aims

_HOPE_OF_PROOF = 9  # tricks; with more, a review's duel only estimates
_ESTIMATE_LIMITS = Limits(nodes=3_000_000)


def _limits_for(goal: Goal, limits: Limits, tricks: int) -> Limits:
    if limits == NO_LIMITS and goal.has_estimate and tricks > _HOPE_OF_PROOF:
        return _ESTIMATE_LIMITS
    return limits_in_force(goal, limits, tricks)


def _best_and_played(analyser: Analyser, card: str, limits: Limits) -> tuple[Analysis, Analysis]:
    """Two estimates are made at one depth, since a difference between depths is not the player's doing."""
    best = analyser.bounds(Budget(limits))
    if best.line[0] == card and (not best.gap or best.estimate is not None):
        return best, best
    played = analyser.bounds(Budget(limits), card, Aims(depth=best.depth))
    if best.depth and played.depth and played.depth < best.depth:
        best = analyser.bounds(Budget(), aims=Aims(depth=played.depth))
    return best, played


def open_move(position: Position, card: str, goal: Goal, limits: Limits) -> Move:
    deal, seat = position.as_deal(), position.turn
    with analyser_for(deal, goal) as analyser:
        best, played = _best_and_played(analyser, card, _limits_for(goal, limits, deal.tricks_left))
    if goal.has_estimate:
        loss = goal.sign_for(seat) * (best.best_guess - played.best_guess)
    else:
        loss = best.lower - played.upper if goal.sign_for(seat) > 0 else played.lower - best.upper
    unproven = "estimated" if goal.has_estimate else "stopped"
    status = unproven if best.gap or played.gap else "proven"
    better = best.line[0] if loss > 0 else None
    trick = len(position.tricks) + 1
    return Move(trick, seat, card, status, best.best_guess, played.best_guess, max(0, loss), better)
