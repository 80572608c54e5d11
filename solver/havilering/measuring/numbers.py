"""What the book of numbers says of one set of rules. A *lead* is a side's points in a hand, less the other side's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.jit import Array
from havilering.measuring.counters import AnalysisTally, Catalogue, GameTally
from havilering.measuring.findings import Findings
from havilering.measuring.hands import Scored, hands_of
from havilering.measuring.table import category_keys
from havilering.measuring.tally import Tally
from havilering.results.extremes import Extreme
from havilering.results.goals import GoalName
from havilering.results.measures import Measure, student_quantile
from havilering.rules.cards import CARD_INDEX
from havilering.rules.game import Game
from havilering.rules.house import Rules, categories_of

_HANDS_FOR_MATCHES = 100_000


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
        return {
            key: student_quantile(self._counts[key] - 1) * float(np.sqrt(variance / (self._counts[key] - 1)))
            for key, variance in variances.items()
        }


def suit_lengths(hands: Array) -> Array:
    return np.stack([(hands & 3 == suit).sum(axis=-1) for suit in range(4)], axis=-1)


class Play:
    """Running figures of hands that one bot played in every seat."""

    def __init__(self, rules: Rules) -> None:
        self.games = GameTally(rules)
        self.tally = Tally("", rules, ["total", "dealer_edge", "dealer_wins", *category_keys(categories_of(rules))])
        self.lead_by_card, self.lead_by_length, self.points_by_trick = Means(52), Means(14), Means(13)
        self.jack_tricks = Counter[int]()
        self.jack_winners = Counter[int]()  # by how many seats after its holder
        self.jack_to_dealer = 0
        self._for_matches: list[Array] = []

    def add(self, batch: GameBatch) -> None:
        scored = Scored(hands_of([batch]), batch.rules, "")
        if self.games.games < _HANDS_FOR_MATCHES:
            self._for_matches.append(scored.points_by_side)
        self.games.add(batch)
        self.tally.add(scored.hands)
        leads = scored.margins[:, None] * np.array([1, -1, 1, -1])  # by game and seat
        self.lead_by_card.add(batch.hands, leads[..., None])
        self.lead_by_length.add(suit_lengths(batch.hands), leads[..., None])
        self.points_by_trick.add(np.arange(batch.scores.shape[1]), batch.scores)

        games, tricks, places = np.nonzero(batch.cards == CARD_INDEX["J" + batch.seasonal_suit])
        winners = batch.winners[games, tricks]
        self.jack_tricks.update((tricks + 1).tolist())
        self.jack_winners.update(((winners - batch.leaders[games, tricks] - places) % 4).tolist())
        self.jack_to_dealer += int((winners == batch.dealers[games]).sum())

    def measure(self, key: str) -> Measure:
        return Findings(self.tally).measure(key)

    def by_category(self, table: str) -> dict[str, Measure]:
        return {category: self.measure(f"{table}.{category}") for category in categories_of(self.tally.rules)}

    @property
    def hands_for_matches(self) -> Array:
        return np.concatenate(self._for_matches)


@dataclass(frozen=True)
class Numbers:
    rules: Rules
    suit: str
    hands: int
    bot: str
    catalogue: Catalogue
    play: Play
    lead_cards: Array  # by deal: the leader's cards
    lead_gains: Array  # the same: what leading each gains on their mean
    deal_values: Mapping[GoalName, AnalysisTally]
    ends_of_the_range: Sequence[Extreme]  # the lowest total of any game, and the highest
    pointless_game: Game | bool | None  # False if there is none, and None if the search could not tell
