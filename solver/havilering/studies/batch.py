"""The three long jobs, as the API offers them."""

from collections.abc import Iterable, Iterator
from itertools import chain

from havilering.checking.batches import GameBatch
from havilering.errors import UsageError, require_choice, require_range
from havilering.play.choices import REWARDS, STYLE_NAMES, Reward, StyleName
from havilering.play.players import Bots, parse_players
from havilering.results.analyses import Analysis
from havilering.results.goals import GoalName, goal_named
from havilering.rules.cards import seasonal_suit
from havilering.rules.constraints import Given, Pinned, parse_constraints
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.position import Position
from havilering.runtime.limits import Limits
from havilering.runtime.notices import messages
from havilering.search.methods import METHODS, Method
from havilering.studies.jobs import JobResult, Simulate, Solve, Survey
from havilering.studies.runner import MOST_RESULTS, Folder, run


class Games(Iterator[Game]):
    """An iterator of games. `batches()` gives the same games as NumPy arrays instead, which is far quicker."""

    def __init__(self, results: Iterator[JobResult]) -> None:
        self._results = (result for result in results if not isinstance(result, Analysis))
        self._games = chain.from_iterable([each] if isinstance(each, Game) else each for each in self._results)

    def __next__(self) -> Game:
        return next(self._games)

    def batches(self) -> Iterator[GameBatch]:
        from havilering.checking.checks import as_batch

        return (as_batch(result) if isinstance(result, Game) else result for result in self._results)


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

        for name, is_given in (
            ("--uniform", uniform),
            ("--store", store is not None),
            ("--scheduler", scheduler is not None),
        ):
            if is_given:
                raise UsageError(f"a search under constraints cannot take {name}")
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


def simulate(
    n: int = 1,
    *,
    seed: int = 1,
    deals: Deal | Game | Position | Iterable[Deal | Game | Position] = (),
    style: StyleName = "random",
    bots: Bots = "ismcts:1000",
    reward: Reward = "competitive",
    season: str = "D",
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    store: Folder | None = None,
    scheduler: str | None = None,
) -> Games:
    """Games played by one bot or four: on hands 1 to `n` of the deal number `seed`, or on `deals` in turn."""
    from havilering.play.dealing import number_from_seed
    from havilering.play.simulation import whole_deal

    rules = as_rules(rules)
    listed = [deals] if isinstance(deals, Deal | Game | Position) else deals
    records = [each.as_record() if isinstance(each, Position) else each for each in listed]
    if len(records) > n:
        messages.warning("Only the first %s of the deals will be played; raise -n to play more.", f"{n:,}")
    if any(isinstance(record, Game) and record.tricks and not record.complete for record in records):
        messages.warning("An unfinished game is played again from its deal; the cards already played are not kept.")
    given = tuple(map(whole_deal, records))
    if require_choice("the style", style, STYLE_NAMES) != "random" and given:
        raise UsageError("give deals or a dealing style, not both")
    require_choice("the reward", reward, REWARDS)
    players = parse_players(bots)
    if all(player == "random" for player in players) and reward != "competitive":
        messages.warning("The reward makes no difference to random bots.")
    job = Simulate(number_from_seed(seed), given, style, players, reward, seasonal_suit(season), rules)
    return Games(run(job, n, workers, store, scheduler))


def survey(
    n: int = 1,
    *,
    goal: GoalName = "min",
    seed: int = 1,
    style: StyleName = "random",
    season: str = "D",
    seconds: float | None = None,
    nodes: int | None = None,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    store: Folder | None = None,
    scheduler: str | None = None,
) -> Iterator[Analysis]:
    """Analyses of hands 1 to `n` of the deal number `seed`: the deals that `simulate` plays."""
    from havilering.play.dealing import number_from_seed

    rules = as_rules(rules)
    style = require_choice("the style", style, STYLE_NAMES)
    job = Survey(number_from_seed(seed), goal_named(goal), style, seasonal_suit(season), Limits(seconds, nodes), rules)
    return (result for result in run(job, n, workers, store, scheduler) if isinstance(result, Analysis))
