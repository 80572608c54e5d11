"""The four extremes."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from havilering.base.notices import messages
from havilering.errors import UsageError, require_choice
from havilering.results.extremes import Extreme, ExtremeName
from havilering.results.goals import goal_named
from havilering.rules.cards import seasonal_suit
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.referee import deal_to_play
from havilering.runtime.limits import NO_LIMITS, Budget, Limits
from havilering.search.analysis.analyser import analyse
from havilering.search.extremes.records import improving_deals
from havilering.search.extremes.starts import first_deals
from havilering.search.extremes.totals import best_points, extras, extreme_game
from havilering.search.partitions.problem import Problem

_DEFAULT_DEALS = 200
_DEFAULT_NODES = 200_000


def extreme(
    name: ExtremeName,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    start: Deal | Game | None = None,
    ranks: str | None = None,
    season: str = "D",
    rules: RulesLike = STANDARD,
    workers: int | None = None,
) -> Extreme:
    """`min-min` and `max-max` are proven, unless a limit comes first.

    `max-min` and `min-max` search deals, from `start` if it is given."""
    rules = as_rules(rules)
    found: list[Extreme] = []
    find_extreme(
        name, Limits(seconds, nodes), seed, start, season, Problem.parse(ranks, (), rules), workers, found.append
    )
    return found[0]


def find_extreme(
    name: str,
    limits: Limits,
    seed: int,
    start: Deal | Game | None,
    season: str,
    problem: Problem,
    workers: int | None,
    keep: Callable[[Extreme], None],
) -> None:
    """Hands the answer to `keep`, and on Ctrl-C the best so far."""
    chosen: ExtremeName = require_choice("the extreme", name, get_args(ExtremeName))
    outer, goal = map(goal_named, chosen.split("-"))
    sign = outer.sign_for(0)
    suit = seasonal_suit(season)
    if outer == goal:
        if start is not None:
            raise UsageError(f"{name} is found from partitions, and takes no deal to start from")
        budget = Budget(Limits(nodes=_DEFAULT_NODES) if limits == NO_LIMITS else limits)
        game, bound = extreme_game(goal, seed, suit, budget, problem)
        keep(Extreme(chosen, bound, game))
        return
    if problem.ranks != problem.rules.ranks:
        raise UsageError(f"{name} searches only the full deck, or the pack that a rules file sets")
    if start is None:
        starts = first_deals(goal, seed, suit, problem.rules, workers)
    else:
        starts = [replace(deal_to_play(start), origin={})]
    deal = starts[0]
    if deal.tricks_left < len(deal.rules.ranks) or not deal.is_whole:
        raise UsageError("the deal to start from must be a whole one, with the seat after the dealer to lead")
    # No deal's least total is above the highest total of all, nor its greatest below the lowest.
    problem = Problem(deal.rules.ranks, rules=deal.rules)
    bound = (best_points(problem, sign, Budget()) or 0) + (max if sign > 0 else min)(extras(problem).values())
    limits, best = Limits(nodes=_DEFAULT_DEALS) if limits == NO_LIMITS else limits, None
    try:
        for best in improving_deals(starts, goal, seed, limits, workers):  # noqa: B007
            pass
        if best and best.status != "proven":
            messages.info("Analysing the record deal.")
            best = min(
                analyse(best.deal, goal.name, seconds=limits.seconds and limits.seconds / 4),
                best,
                key=lambda each: each.gap,
            )
    finally:
        if best and best.game:
            keep(Extreme(chosen, bound, best.game, best))
