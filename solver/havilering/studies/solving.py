"""`solve`: pointless games in bulk, games under constraints, and games with a given total."""

from havilering.base.wording import wording
from havilering.batch.jobs import Solve
from havilering.batch.runner import MOST_RESULTS, Folder, run
from havilering.errors import UsageError, require_choice, require_range
from havilering.results.games import Games
from havilering.rules.cards import seasonal_suit
from havilering.rules.constraints import Given, Pinned, parse_constraints
from havilering.rules.house import STANDARD
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.limits import Limits
from havilering.search.shared.methods import METHODS, Method


def solve(
    n: int = 1,
    *,
    seed: int = 0,
    method: Method = "backtrack",
    uniform: bool = False,
    total: int | None = None,
    season: str = "D",
    seconds: float | None = None,
    nodes: int | None = None,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    store: Folder | None = None,
    scheduler: str | None = None,
    pinned: Pinned = (),
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
) -> Games:
    """Pointless games, each from a different partition; or, with `total`, games that score just that.

    Constraints are written as on the command line, `holds="0:AS KS"`, or as mappings, `wins={0: range(1, 14)}`. Under
    them the games differ, but their partitions may not.
    Raises NoSolutionError if there are none, and StoppedError at a limit.
    """
    rules = as_rules(rules)
    suit, limits = seasonal_suit(season), Limits(seconds, nodes)
    if require_choice("the method", method, METHODS) == "cpsat" and uniform:
        raise UsageError("the method cpsat cannot draw uniformly; use backtrack")
    if constraints := parse_constraints(pinned=pinned, holds=holds, play=play, at=at, wins=wins):
        from havilering.search.constrained.games import constrained_games
        from havilering.search.constrained.plan import Wish

        for name, is_given in {
            "uniform": uniform,
            "store": store is not None,
            "scheduler": scheduler is not None,
        }.items():
            if is_given:
                raise UsageError(f"a search under constraints cannot take {wording().name(name)}")
        wish = Wish(
            constraints, None if total is None else require_range("the total", total, -(10**6), 10**6), suit, rules
        )
        return Games(constrained_games(wish, require_range("n", n, 1, MOST_RESULTS), seed, method, limits))
    if total is None:
        return Games(run(Solve(seed, method, uniform, suit, limits, rules), n, workers, store, scheduler))
    if uniform or store is not None or scheduler is not None:
        raise UsageError("a search for a total cannot draw uniformly, or use a store or a scheduler")
    from havilering.search.extremes.totals import games_with_total

    return Games(games_with_total(total, n, seed, suit, limits, rules))
