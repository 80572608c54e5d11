"""The four extremes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from havilering.errors import UsageError, require_choice
from havilering.rules.cards import RANKS, seasonal_suit
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules, rules_field
from havilering.rules.referee import position_of
from havilering.runtime.limits import NO_LIMITS, Budget, Limits
from havilering.runtime.notices import messages
from havilering.search.analysis.positions import analyse
from havilering.search.analysis.results import Analysis
from havilering.search.extremes.records import first_deal, improving_deals
from havilering.search.extremes.totals import best_points, extras, extreme_game
from havilering.search.partitions.problem import Problem

NAMES = ("min-min", "max-max", "max-min", "min-max")
_DEFAULT_DEALS = 400


@dataclass(frozen=True)
class Extreme:
    """No deal does better than `bound`. For max-min and min-max, `analysis` is that of the record deal."""

    name: str
    bound: int
    game: Game
    analysis: Analysis | None = None

    @property
    def value(self) -> int:
        return self.game.total

    @property
    def status(self) -> str:
        settled = self.analysis is None or self.analysis.status == "proven"
        return "proven" if settled and self.value == self.bound else "stopped"

    def to_json(self) -> dict[str, Any]:
        own = self.analysis
        return {
            "format": "havilering.extreme/1",
            "name": self.name,
            "status": self.status,
            "value": self.value,
            "bound": self.bound,
            **({"deal_status": own.status, "deal_bound": own.bound} if own else {}),
            "game": self.game.to_json(),
            **rules_field(self.game.rules),
        }


def extreme(
    name: str,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    start: Deal | Game | None = None,
    ranks: str = RANKS,
    season: str = "D",
    rules: Rules = STANDARD,
    workers: int | None = None,
) -> Extreme:
    """`min-min` and `max-max` are proven. `max-min` and `min-max` search deals, from `start` if it is given."""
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
    outer, goal = require_choice("the extreme", name, NAMES).split("-")
    sign, suit = 1 if outer == "max" else -1, seasonal_suit(season)
    if outer == goal:
        if start is not None:
            raise UsageError(f"{name} is found from partitions, and takes no deal to start from")
        game = extreme_game(sign, seed, suit, Budget(limits), problem)
        keep(Extreme(name, game.total, game))
        return
    if problem.ranks != RANKS:
        raise UsageError(f"{name} searches only the full deck")
    deal = first_deal(goal, seed, suit, problem.rules) if start is None else replace(position_of(start), origin={})
    if deal.tricks_left < 13 or not deal.is_whole:
        raise UsageError("the deal to start from must be a whole one, with the seat after the dealer to lead")
    # No deal's least total is above the highest total of all, nor its greatest below the lowest.
    problem = Problem(rules=deal.rules)
    bound = (best_points(problem, sign, Budget()) or 0) + (max if sign > 0 else min)(extras(problem).values())
    limits, best = Limits(nodes=_DEFAULT_DEALS) if limits == NO_LIMITS else limits, None
    try:
        for best in improving_deals(deal, goal, seed, limits, workers):  # noqa: B007
            pass
        if best and best.status != "proven":
            messages.info("Analysing the record deal.")
            best = min(analyse(best.deal, goal, seconds=limits.seconds and limits.seconds / 4), best, key=_gap)
    finally:
        if best and best.game:
            keep(Extreme(name, bound, best.game, best))


def _gap(analysis: Analysis) -> int:
    return analysis.upper - analysis.lower
