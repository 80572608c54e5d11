"""Bots on duplicate deals: each deal is played from both sides, so that the luck of the cards cancels."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

import numpy as np

from havilering.base.notices import messages
from havilering.batch.runner import Folder
from havilering.bots.players import BotLike, Player, parse_player
from havilering.checking.batches import GameBatch
from havilering.dealing.names import StyleName
from havilering.errors import require_range
from havilering.jit import Array
from havilering.measuring.intervals import around, margin_of
from havilering.results.comparisons import Comparison, Ranking, Standing
from havilering.results.measures import Measure
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.studies.series import Outcome, Series, both_sides

_MOST_BOTS = 32


def _margins(games: GameBatch) -> Array:
    """Of seats 0 and 2."""
    return np.asarray((games.scores * (1 - 2 * (games.winners % 2))).sum(axis=1), np.int16)


class _Pair:
    """Two bots' games, with each on either side."""

    def __init__(self, one: Player, other: Player) -> None:
        self.names = (one.name, other.name)
        self.is_one_bot = one == other
        self.same_games = True
        self._twice_the_leads: list[Array] = []
        self._points = 0

    def add(self, games: GameBatch, swapped: GameBatch) -> None:
        self._twice_the_leads.append(_margins(games) - _margins(swapped))
        self._points += int(games.totals.sum())
        self.same_games &= np.array_equal(games.cards, swapped.cards)

    @property
    def leads(self) -> Array:
        return np.asarray(np.concatenate(self._twice_the_leads) / 2)

    @property
    def surprise(self) -> float:
        """A deal that goes another way may move a lead by about a third of a hand's points."""
        deals = sum(map(len, self._twice_the_leads))
        return 0.0 if self.is_one_bot else max(1.0, self._points / deals / 3) / deals


def _lead(leads: Array, surprise: float) -> Measure:
    return around(float(leads.mean()), margin_of(leads, surprise))


def _round_robin(
    bots: Sequence[BotLike], series: Series, rules: Rules, chosen: Callable[[Ranking], Outcome]
) -> Outcome:
    players = list(map(parse_player, bots))
    pairs = {(one, other): _Pair(players[one], players[other]) for one, other in combinations(range(len(players)), 2)}

    def take(batches: list[GameBatch]) -> None:
        for pair, games, swapped in zip(pairs.values(), batches[::2], batches[1::2], strict=True):
            pair.add(games, swapped)

    def standing(bot: int) -> Standing:
        own = [(pair, 1 if bot == one else -1) for (one, other), pair in pairs.items() if bot in (one, other)]
        leads = sum(sign * pair.leads for pair, sign in own) / np.float64(len(own))
        return Standing(players[bot].name, _lead(np.asarray(leads), max(pair.surprise for pair, _ in own)))

    def conclude(deals: int) -> Outcome:
        comparisons = []
        for pair in pairs.values():
            if pair.same_games and not pair.is_one_bot:
                messages.warning("%s and %s played the very same cards in every game.", *pair.names)
            comparisons.append(Comparison(pair.names, deals, _lead(pair.leads, pair.surprise), series.seed, rules))
        standings = sorted(map(standing, range(len(players))), key=lambda each: -each.lead.mean)
        return chosen(Ranking(tuple(standings), deals, tuple(comparisons), series.seed, rules))

    seatings = [seating for one, other in pairs for seating in both_sides(players[one], players[other], rules)]
    return series.play(seatings, take, conclude)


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
