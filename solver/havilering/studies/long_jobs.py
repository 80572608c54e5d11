"""The long jobs on deals, as the API offers them."""

from collections.abc import Iterable, Iterator, Sized

from havilering.base.iterators import Results, as_made
from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.batch.bot_jobs import Simulate
from havilering.batch.jobs import Survey
from havilering.batch.runner import Folder, run
from havilering.bots.given_deals import GivenDeals
from havilering.bots.levels import BuiltIn
from havilering.bots.names import REWARDS, Reward, default_bot
from havilering.bots.players import Bots, Player, parse_players, players_for
from havilering.dealing.names import STYLE_NAMES, StyleName
from havilering.dealing.shuffles import number_from_seed
from havilering.dealing.to_order import parse_order
from havilering.errors import UsageError, require_choice
from havilering.results.analyses import Analysis
from havilering.results.games import Games
from havilering.results.goals import GoalName, goal_for_whole_hands
from havilering.rules.cards import seasonal_suit
from havilering.rules.constraints import Given
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.position import Position
from havilering.rules.wants import WantTexts
from havilering.runtime.limits import Limits


def _require_heeded(reward: str, players: Iterable[Player]) -> None:
    """Each game records its reward, so it must be what the bots played for."""
    for player in players:
        if isinstance(player, BuiltIn) and player.trained:
            raise UsageError(
                f"the bot {player.name} always plays for its side, so it cannot play for the reward {reward}; "
                "standard, expert and ismcts can"
            )
    if all(player.name == "random" for player in players):
        messages.warning("The reward makes no difference to random bots.")


def _first_records(records: Iterable[object], count: int) -> Iterator[object]:
    """Yield records or whole batches, until there are at least so many."""
    for each in records:
        yield each
        if (count := count - (len(each) if isinstance(each, Sized) else 1)) <= 0:
            return


def simulate(
    n: int | None = None,
    *,
    seed: int = 1,
    deals: Deal | Game | Position | Iterable[Deal | Game | Position] = (),
    style: StyleName = "random",
    holds: Given = (),
    want: WantTexts = (),
    bots: Bots | None = None,
    reward: Reward = "competitive",
    season: str = "D",
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    store: Folder | None = None,
    scheduler: str | None = None,
    play_on: bool | None = None,
) -> Games:
    """Games played by one bot or four: on hands 1 to `n` of the deal number `seed`, or on `deals` in turn.

    The default bot is `network`, or `ismcts:1000` for a reward other than `competitive`.
    By default there is one game, or one of each deal. An unfinished game among `deals` goes on from where it stands,
    unless `play_on` is False. `holds` and `want` choose among the numbered deals, as they do in `deals`.
    """
    rules = as_rules(rules)
    listed = [deals] if isinstance(deals, Deal | Game | Position) else deals
    records = as_made(listed) if isinstance(listed, Results) else listed
    # A store records every deal, so that a larger n can extend it. Otherwise one more than n shows if any is left.
    given = GivenDeals(records if store or n is None else _first_records(records, n + 1), play_on is not False)
    if n is None:
        n = len(given) or 1
    if len(given) > n:
        messages.warning(
            "Only the first %s of the deals will be played; raise %s to play more.", f"{n:,}", wording().name("n")
        )
    if play_on and not given:
        raise UsageError(f"{wording().name('play_on')} needs a game to go on from, in {wording().name('deals')}")
    if require_choice("the style", style, STYLE_NAMES) != "random" and given:
        raise UsageError("give deals or a dealing style, not both")
    if (order := parse_order(holds, want, rules.ranks, rules, style == "random")) and given:
        raise UsageError(f"give deals or {wording().name('want' if order.wants else 'holds')}, not both")
    require_choice("the reward", reward, REWARDS)
    players = parse_players(default_bot(reward) if bots is None else bots)
    if reward != "competitive":
        _require_heeded(reward, players)
    number, suit = number_from_seed(seed), seasonal_suit(season)
    in_play = given.rules or [rules]
    ready = {each: players_for(players, each, workers) for each in in_play}
    job = Simulate(number, given, style, next(iter(ready.values())), reward, suit, rules, ready, order)
    return Games(run(job, n, workers, store, scheduler))


def survey(
    n: int = 1,
    *,
    goal: GoalName = "min",
    seed: int = 1,
    style: StyleName = "random",
    holds: Given = (),
    want: WantTexts = (),
    season: str = "D",
    seconds: float | None = None,
    nodes: int | None = None,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    store: Folder | None = None,
    scheduler: str | None = None,
) -> Results[Analysis]:
    """Analyses of hands 1 to `n` of the deal number `seed`: the deals that `simulate` plays."""
    rules = as_rules(rules)
    style = require_choice("the style", style, STYLE_NAMES)
    job = Survey(
        number_from_seed(seed),
        goal_for_whole_hands(goal, "survey"),
        style,
        seasonal_suit(season),
        Limits(seconds, nodes),
        rules,
        parse_order(holds, want, rules.ranks, rules, style == "random"),
    )
    return Results(run(job, n, workers, store, scheduler))
