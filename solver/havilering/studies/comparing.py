"""Bots on duplicate deals: each deal is played from both sides, so that the luck of the cards cancels."""

import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TypeVar

import numpy as np

from havilering.base.notices import messages
from havilering.batch.jobs import Duplicate, Seating
from havilering.batch.runner import Folder, run
from havilering.bots.players import BotLike, Player, parse_player, warn_of_other_rules
from havilering.dealing.names import STYLE_NAMES, StyleName
from havilering.dealing.shuffles import number_from_seed
from havilering.errors import BotError, require_choice, require_range
from havilering.results.comparisons import Comparison, Ranking, Standing
from havilering.results.games import Games
from havilering.results.measures import measure_of
from havilering.rules.cards import seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules

_MOST_DEALS = 1_000_000
_MOST_BOTS = 32

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Series:
    """Hands 1 to `n` of a deal number, and where to play them."""

    n: int
    seed: int
    style: str
    season: str
    workers: int | None
    store: Folder | None
    scheduler: str | None

    def __post_init__(self) -> None:
        require_range("n", self.n, 2, _MOST_DEALS)  # an interval needs two deals
        require_choice("the style", self.style, STYLE_NAMES)
        seasonal_suit(self.season)

    def play(
        self, seatings: Sequence[Seating], take: Callable[[Sequence[Game]], None], conclude: Callable[[int], Outcome]
    ) -> Outcome:
        """Give `take` each deal's games, one for each seating, and then `conclude` the number of deals.

        If Ctrl-C or a bot's error comes first, the exception's `partial` is the outcome of the deals that were done.
        """
        for rules in dict.fromkeys(seating.rules for seating in seatings):
            warn_of_other_rules([seating.even for seating in seatings if seating.rules == rules], rules)
        job = Duplicate(number_from_seed(self.seed), tuple(seatings), self.style, seasonal_suit(self.season))
        done = 0
        try:
            with closing(run(job, self.n * len(seatings), self.workers, self.store, self.scheduler)) as results:
                games = Games(results)
                while deal := list(islice(games, len(seatings))):
                    take(deal)
                    done += 1
        except (KeyboardInterrupt, BotError) as error:
            vars(error)["partial"] = conclude(done) if done >= 2 else None
            if done >= 2:
                messages.warning("This is the result of the first %s of the %s deals.", f"{done:,}", f"{self.n:,}")
            raise
        return conclude(done)


def both_sides(first: Player, second: Player, rules: Rules) -> list[Seating]:
    return [Seating(first, second, rules), Seating(second, first, rules)]


def margin(game: Game) -> int:
    even, odd = game.scores
    return even - odd


def _round_robin(
    bots: Sequence[BotLike], series: Series, rules: Rules, chosen: Callable[[Ranking], Outcome]
) -> Outcome:
    players = list(map(parse_player, bots))
    pairs = list(combinations(range(len(players)), 2))
    margins = array.array("h")

    def conclude(deals: int) -> Outcome:
        by_side = np.array(margins[: 2 * len(pairs) * deals], np.int32).reshape(deals, len(pairs), 2)
        mean_leads = np.zeros((len(players), deals))
        comparisons = []
        for index, (one, other) in enumerate(pairs):
            leads = (by_side[:, index, 0] - by_side[:, index, 1]) / 2
            mean_leads[one] += leads / (len(players) - 1)
            mean_leads[other] -= leads / (len(players) - 1)
            names = (players[one].name, players[other].name)
            comparisons.append(Comparison(names, deals, measure_of(leads.tolist()), series.seed, rules))
        standings = [Standing(bot.name, measure_of(own.tolist())) for bot, own in zip(players, mean_leads, strict=True)]
        standings.sort(key=lambda standing: -standing.lead.mean)
        return chosen(Ranking(tuple(standings), deals, tuple(comparisons), series.seed, rules))

    seatings = [seating for one, other in pairs for seating in both_sides(players[one], players[other], rules)]
    return series.play(seatings, lambda games: margins.extend(map(margin, games)), conclude)


def tournament(
    bots: Iterable[BotLike],
    n: int = 1000,
    *,
    seed: int = 1,
    style: StyleName = "random",
    season: str = "D",
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    scheduler: str | None = None,
    store: Folder | None = None,
) -> Ranking:
    """Each pair of bots on the same `n` duplicate deals. The ranking also holds the pairs' `comparisons`."""
    listed = bots.split(",") if isinstance(bots, str) else list(bots)
    require_range("the number of bots", len(listed), 2, _MOST_BOTS)
    series = Series(n, seed, style, season, workers, store, scheduler)
    return _round_robin(listed, series, as_rules(rules), lambda ranking: ranking)


def compare(
    first: BotLike,
    second: BotLike,
    n: int = 1000,
    *,
    seed: int = 1,
    style: StyleName = "random",
    season: str = "D",
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    scheduler: str | None = None,
    store: Folder | None = None,
) -> Comparison:
    """The first bot's lead over the second, a hand, on `n` deals that are each played from both sides."""
    series = Series(n, seed, style, season, workers, store, scheduler)
    return _round_robin([first, second], series, as_rules(rules), lambda ranking: ranking.comparisons[0])
