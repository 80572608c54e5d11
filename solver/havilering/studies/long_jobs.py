"""The long jobs on deals, as the API offers them."""

from collections.abc import Iterable, Iterator

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.batch.bot_jobs import Simulate
from havilering.batch.jobs import Survey
from havilering.batch.runner import Folder, run
from havilering.bots.levels import BuiltIn
from havilering.bots.names import REWARDS, Reward
from havilering.bots.players import Bots, parse_players, warn_of_other_rules
from havilering.bots.simulation import start_of
from havilering.dealing.names import STYLE_NAMES, StyleName
from havilering.errors import UsageError, require_choice
from havilering.results.analyses import Analysis
from havilering.results.games import Games
from havilering.results.goals import GoalName, goal_for_whole_hands
from havilering.rules.cards import seasonal_suit
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.position import Position
from havilering.runtime.limits import Limits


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
    play_on: bool = False,
) -> Games:
    """Games played by one bot or four: on hands 1 to `n` of the deal number `seed`, or on `deals` in turn.

    With `play_on`, an unfinished game among `deals` goes on from where it stands.
    """
    from havilering.dealing.shuffles import number_from_seed

    rules = as_rules(rules)
    listed = [deals] if isinstance(deals, Deal | Game | Position) else deals
    records = [each.as_record() if isinstance(each, Position) else each for each in listed]
    if len(records) > n:
        messages.warning(
            "Only the first %s of the deals will be played; raise %s to play more.", f"{n:,}", wording().name("n")
        )
    if play_on and not records:
        raise UsageError(f"{wording().name('play_on')} needs a game to go on from, in {wording().name('deals')}")
    if not play_on and any(isinstance(record, Game) and record.tricks and not record.complete for record in records):
        messages.warning(
            "An unfinished game is played again from its deal; the cards already played are kept only with %s.",
            wording().name("play_on"),
        )
    given = tuple(start_of(record, play_on) for record in records)
    if require_choice("the style", style, STYLE_NAMES) != "random" and given:
        raise UsageError("give deals or a dealing style, not both")
    require_choice("the reward", reward, REWARDS)
    players = parse_players(bots)
    if all(player.name == "random" for player in players) and reward != "competitive":
        messages.warning("The reward makes no difference to random bots.")
    if any(isinstance(player, BuiltIn) and player.trained for player in players) and reward != "competitive":
        messages.warning("The reward makes no difference to trained bots, which always play for their side.")
    for each in dict.fromkeys(start.rules for start in given) or [rules]:
        warn_of_other_rules(players, each)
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
    from havilering.dealing.shuffles import number_from_seed

    rules = as_rules(rules)
    style = require_choice("the style", style, STYLE_NAMES)
    job = Survey(
        number_from_seed(seed),
        goal_for_whole_hands(goal, "survey"),
        style,
        seasonal_suit(season),
        Limits(seconds, nodes),
        rules,
    )
    return (result for result in run(job, n, workers, store, scheduler) if isinstance(result, Analysis))
