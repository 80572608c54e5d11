"""Playing and searching for the book of numbers. Every search has a node limit, so that the book repeats."""

from collections import Counter
from contextlib import closing
from functools import partial

import numpy as np

from havilering.base.notices import progress, without_progress
from havilering.batch.bot_jobs import Simulate
from havilering.batch.runner import run
from havilering.bots.playing import Starts, play_games
from havilering.bots.simulation import numbered_deals
from havilering.bots.suited import suited_bot
from havilering.checking.batches import GameBatch
from havilering.errors import NoSolutionError, StoppedError, require_range
from havilering.jit import Array
from havilering.results.extremes import Extreme
from havilering.results.games import Games
from havilering.results.goals import GOALS, GoalName
from havilering.results.measures import Z_95
from havilering.rules.cards import CARD_INDEX
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.runtime.threads import ordered_map
from havilering.search.extremes.answers import extreme
from havilering.studies.balance.rows import POINTLESS_LIMITS
from havilering.studies.long_jobs import survey
from havilering.studies.reports.tallies import AnalysisTally, Catalogue, GameTally
from havilering.studies.solving import solve

DEFAULT_HANDS = 50_000
LEAD_DEALS_A_HAND = 0.03
_SEED = 2
_HANDS_FOR_MATCHES = 100_000
_LEAD_DEALS_AT_ONCE = 128
_SURVEYS: dict[GoalName, tuple[int, int]] = {"min": (200, 200_000), "max": (20, 200_000)}  # deals, and their nodes
_NODES_FOR_THE_HIGHEST = 300_000


class Means:
    """Running means, by a small whole number."""

    def __init__(self, size: int) -> None:
        self._counts, self._sums, self._squares = np.zeros((3, size))

    def add(self, keys: Array, values: Array) -> None:
        keys, values = (array.ravel() for array in np.broadcast_arrays(keys, values.astype(np.float64)))
        self._counts += np.bincount(keys, minlength=len(self._counts))
        self._sums += np.bincount(keys, values, len(self._counts))
        self._squares += np.bincount(keys, values**2, len(self._counts))

    def means(self, fewest: int = 2) -> dict[int, float]:
        return {int(key): float(self._sums[key] / self._counts[key]) for key in np.flatnonzero(self._counts >= fewest)}

    def margins(self) -> dict[int, float]:
        variances = {
            key: max(0.0, self._squares[key] / self._counts[key] - mean**2) for key, mean in self.means().items()
        }
        return {key: Z_95 * float(np.sqrt(variance / (self._counts[key] - 1))) for key, variance in variances.items()}


def suit_lengths(hands: Array) -> Array:
    return np.stack([(hands & 3 == suit).sum(axis=-1) for suit in range(4)], axis=-1)


class Numbers:
    """Of one set of rules. A *lead* is a side's points in a hand, less the other side's."""

    def __init__(self, rules: Rules, hands: int, suit: str, workers: int | None) -> None:
        self.rules, self.suit, self.hands = rules, suit, require_range("n", hands, 2, 10**8)
        self._workers = workers
        self.bot = suited_bot(rules, workers)
        self.catalogue = Catalogue(rules)
        self.games = GameTally(rules)
        self.lead_by_card, self.lead_by_length, self.points_by_trick = Means(52), Means(14), Means(13)
        self.jack_tricks = Counter[int]()
        self.jack_winners = Counter[int]()  # by how many seats after its holder
        self.jack_to_dealer = 0
        self.edges = Counter[int]()  # the leads of the dealer's side
        self._for_matches: list[Array] = []
        job = Simulate(_SEED, (), "random", (self.bot,) * 4, "competitive", suit, rules)
        with closing(run(job, hands, workers, None, None)) as results:
            for batch in Games(results).batches():
                self._add(batch)
        self.lead_cards, self.lead_gains = self._first_leads(max(2, round(hands * LEAD_DEALS_A_HAND)))

    def _add(self, batch: GameBatch) -> None:
        if self.games.games < _HANDS_FOR_MATCHES:
            self._for_matches.append(_points_by_side(batch))
        self.games.add(batch)
        edges = _points_by_side(batch).sum(axis=1) @ np.array([1, -1])
        leads = edges[:, None] * (1 - 2 * ((np.arange(4) - batch.dealers[:, None]) % 2))  # by game and seat
        self.edges.update(edges.tolist())
        self.lead_by_card.add(batch.hands, leads[..., None])
        self.lead_by_length.add(suit_lengths(batch.hands), leads[..., None])
        self.points_by_trick.add(np.arange(batch.scores.shape[1]), batch.scores)

        games, tricks, places = np.nonzero(batch.cards == CARD_INDEX["J" + self.suit])
        winners = batch.winners[games, tricks]
        self.jack_tricks.update((tricks + 1).tolist())
        self.jack_winners.update(((winners - batch.leaders[games, tricks] - places) % 4).tolist())
        self.jack_to_dealer += int((winners == batch.dealers[games]).sum())

    @property
    def hands_for_matches(self) -> Array:
        return np.concatenate(self._for_matches)

    def _lead_each_card(self, hands: range) -> tuple[Array, Array]:
        starts, size = numbered_deals(_SEED, hands, "random", self.suit, self.rules).starts, len(self.rules.ranks)
        held = starts.hands[np.arange(len(hands)), (starts.dealers + 1) % 4]
        cards = np.nonzero(held[:, None] >> np.arange(52) & 1)[1]
        dealt, dealers, keys = (array.repeat(size, axis=0) for array in (starts.hands, starts.dealers, starts.keys))
        batch = play_games(Starts(dealt, dealers, keys, self.suit, self.rules, first_cards=cards), [self.bot] * 4)
        if len(batch) < len(cards):
            raise StoppedError("the games were cancelled")
        leads = (_points_by_side(batch).sum(axis=1) @ np.array([-1, 1])).reshape(-1, size)
        return cards.reshape(-1, size).astype(np.int8), (leads - leads.mean(axis=1, keepdims=True)).astype(np.float32)

    def _first_leads(self, deals: int) -> tuple[Array, Array]:
        """Each deal is played once for each card of the leader. By deal: the cards, and their gains on their mean."""
        every = range(1, deals + 1)
        pieces = (every[start : start + _LEAD_DEALS_AT_ONCE] for start in range(0, deals, _LEAD_DEALS_AT_ONCE))
        progress.info("trying every first lead")
        cards, gains = zip(*ordered_map(self._lead_each_card, pieces, self._workers), strict=True)
        return np.concatenate(cards), np.concatenate(gains)

    def deal_values(self, goal: GoalName) -> AnalysisTally:
        """A deal takes as long as thousands of hands, so their number grows only as the root of the book's size."""
        deals, nodes = _SURVEYS[goal]
        tally, wanted = AnalysisTally(goal), max(2, round(deals * (self.hands / DEFAULT_HANDS) ** 0.5))
        progress.info("searching for the %s of %s deals", GOALS[goal].noun, wanted)
        with without_progress():
            for analysis in survey(
                wanted, seed=_SEED, goal=goal, nodes=nodes, season=self.suit, rules=self.rules, workers=self._workers
            ):
                tally.add(analysis)
        return tally

    def pointless_game(self) -> Game | bool | None:
        """False if there is none, and None if the search cannot tell."""
        try:
            return next(solve(nodes=POINTLESS_LIMITS.nodes, season=self.suit, rules=self.rules, workers=1))
        except NoSolutionError:
            return False
        except StoppedError:
            return None

    def ends_of_the_range(self) -> list[Extreme]:
        """The lowest total of any game, and the highest."""
        progress.info("searching for the lowest and the highest total")
        search = partial(extreme, nodes=_NODES_FOR_THE_HIGHEST, season=self.suit, rules=self.rules)
        with without_progress():
            return [search("min-min"), search("max-max")]


def _points_by_side(batch: GameBatch) -> Array:
    """By game and trick: for the dealer's side, and for the other."""
    dealers = batch.scores * ((batch.winners - batch.dealers[:, None]) % 2 == 0)
    return np.stack([dealers, batch.scores - dealers], axis=-1)
