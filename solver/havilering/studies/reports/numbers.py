"""Playing and searching for the book of numbers. Every search has a node limit, so that the book repeats."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import numpy as np

from havilering.base.notices import progress, without_progress
from havilering.batch.bot_jobs import Simulate
from havilering.batch.runner import run
from havilering.bots.given_deals import GivenDeals
from havilering.bots.levels import BuiltIn
from havilering.bots.players import BotLike, Player, parse_player, warn_of_other_rules
from havilering.bots.playing import Starts, play_games
from havilering.bots.simulation import numbered_deals
from havilering.bots.suited import suited
from havilering.errors import StoppedError, UsageError, require_range
from havilering.jit import Array
from havilering.measuring.counters import AnalysisTally, Catalogue
from havilering.measuring.hands import Scored, hands_of
from havilering.measuring.numbers import Numbers, Play
from havilering.results.documents import Part
from havilering.results.extremes import Extreme
from havilering.results.games import Games
from havilering.results.goals import GOALS, GoalName
from havilering.rules.house import STANDARD, Rules
from havilering.runtime.threads import ordered_map
from havilering.search.extremes.answers import extreme
from havilering.studies.balance.pointless import pointless_game
from havilering.studies.long_jobs import survey
from havilering.views.charts.book import book_parts

DEFAULT_HANDS = 50_000
_LEAD_DEALS_A_HAND = 0.03
_SEED = 2
_LEAD_DEALS_AT_ONCE = 128
_SURVEYS: dict[GoalName, tuple[int, int]] = {"min": (200, 2_000_000), "max": (20, 5_000_000)}  # deals, and their nodes
_DEALS_FOR_A_CHART = 12
_NODES_FOR_THE_HIGHEST = 3_000_000


def _played(rules: Rules, hands: int, suit: str, bot: Player, workers: int | None) -> Play:
    play, job = Play(rules), Simulate(_SEED, GivenDeals(), "random", (bot,) * 4, "competitive", suit, rules)
    with closing(run(job, hands, workers, None, None)) as results:
        for batch in Games(results).batches():
            play.add(batch)
    return play


def _lead_each_card(rules: Rules, suit: str, bot: BuiltIn, hands: range) -> tuple[Array, Array]:
    starts, size = numbered_deals(_SEED, hands, "random", suit, rules).starts, len(rules.ranks)
    held = starts.hands[np.arange(len(hands)), (starts.dealers + 1) % 4]
    cards = np.nonzero(held[:, None] >> np.arange(52) & 1)[1]
    dealt, dealers, keys = (array.repeat(size, axis=0) for array in (starts.hands, starts.dealers, starts.keys))
    batch = play_games(Starts(dealt, dealers, keys, suit, rules, first_cards=cards), [bot] * 4)
    if len(batch) < len(cards):
        raise StoppedError("the games were cancelled")
    leads = -Scored(hands_of([batch]), rules, "").edges.reshape(-1, size)
    return cards.reshape(-1, size).astype(np.int8), (leads - leads.mean(axis=1, keepdims=True)).astype(np.float32)


def first_leads(rules: Rules, deals: int, suit: str, bot: BuiltIn, workers: int | None) -> tuple[Array, Array]:
    """Each deal is played once for each card of the leader. By deal: the cards, and their gains on their mean."""
    every = range(1, deals + 1)
    pieces = (every[start : start + _LEAD_DEALS_AT_ONCE] for start in range(0, deals, _LEAD_DEALS_AT_ONCE))
    progress.info("trying every first lead")
    cards, gains = zip(*ordered_map(partial(_lead_each_card, rules, suit, bot), pieces, workers), strict=True)
    return np.concatenate(cards), np.concatenate(gains)


def _deal_values(rules: Rules, goal: GoalName, hands: int, suit: str, workers: int | None) -> AnalysisTally:
    """A deal takes as long as thousands of hands, so their number grows only as the root of the book's size."""
    deals, nodes = _SURVEYS[goal]
    fewest = max(2, min(_DEALS_FOR_A_CHART, hands // 100))  # a tiny book is only a trial
    tally, wanted = AnalysisTally(goal), max(fewest, round(deals * (hands / DEFAULT_HANDS) ** 0.5))
    progress.info("searching for the %s of %s deals", GOALS[goal].noun, wanted)
    with without_progress():
        for analysis in survey(wanted, seed=_SEED, goal=goal, nodes=nodes, season=suit, rules=rules, workers=workers):
            tally.add(analysis)
    return tally


def _ends_of_the_range(rules: Rules, suit: str) -> list[Extreme]:
    progress.info("searching for the lowest and the highest total")
    search = partial(extreme, nodes=_NODES_FOR_THE_HIGHEST, season=suit, rules=rules)
    with without_progress():
        return [search("min-min"), search("max-max")]


def numbers_of(rules: Rules, hands: int, suit: str, player: BuiltIn, workers: int | None) -> Numbers:
    require_range("n", hands, 2, 10**8)
    bot = suited(player, rules, workers)
    return Numbers(
        rules,
        suit,
        hands,
        bot.name,
        Catalogue(rules),
        _played(rules, hands, suit, bot, workers),
        *first_leads(rules, max(2, round(hands * _LEAD_DEALS_A_HAND)), suit, bot, workers),
        {goal: _deal_values(rules, goal, hands, suit, workers) for goal in _SURVEYS},
        _ends_of_the_range(rules, suit),
        pointless_game(rules, suit),
    )


def book_of(rules: Rules, hands: int, suit: str, workers: int | None, bots: BotLike = "network") -> Iterator[Part]:
    """Under house rules, the standard game is worked out too."""
    if not isinstance(bot := parse_player(bots), BuiltIn):
        raise UsageError(f"the book is played by a built-in or trained bot, and {bot.name} is neither")
    warn_of_other_rules([bot], rules)
    named = {"standard rules": STANDARD} if rules == STANDARD else {"house rules": rules, "standard rules": STANDARD}
    return book_parts([(name, numbers_of(each, hands, suit, bot, workers)) for name, each in named.items()])
