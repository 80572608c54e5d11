"""Running totals over games and analyses, in constant memory."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, combinations

import numpy as np

from havilering.catalogue.tables import patterns
from havilering.checking.batches import GameBatch
from havilering.checking.tables import checker_tables, combination_points, labels_of
from havilering.jit import Array
from havilering.results.analyses import Analysis
from havilering.rules.cards import CARD_INDEX, RANKS, deck_of
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, TRICK, Rules


def mean_of(counts: Counter[int]) -> float:
    return sum(value * times for value, times in counts.items()) / counts.total()


class Catalogue:
    """Exact counts over every set of four cards in the pack."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        categories = checker_tables(rules).categories
        pack = [CARD_INDEX[card] for card in deck_of(rules.ranks)]
        cards = np.fromiter(chain.from_iterable(combinations(pack, 4)), np.int8).reshape(-1, 4)
        labels = labels_of(cards, rules)
        points = combination_points(labels, rules)
        self.tricks = len(cards)
        self.trick_scores = Counter(points.tolist())  # combination points
        self.tricks_with = Counter[str]()
        for label, times in Counter(labels.tolist()).items():
            self.tricks_with.update(dict.fromkeys(set(categories[label]) - {TRICK}, times))
        has_rank = {rank: (cards // 4 == RANKS.index(rank)).any(axis=1) for rank in rules.ranks}
        self.pointless_by_rank = {rank: float((points[rows] == 0).mean()) for rank, rows in has_rank.items()}


@dataclass
class GameTally:
    rules: Rules = STANDARD
    totals: Counter[int] = field(default_factory=Counter)
    reduced: Counter[int] = field(default_factory=Counter)
    categories: Counter[str] = field(default_factory=Counter)
    trick_scores: Counter[int] = field(default_factory=Counter)
    extremes: dict[str, Game] = field(default_factory=dict)
    _points: Array = field(default_factory=lambda: np.zeros(13))
    _cards: Array = field(default_factory=lambda: np.zeros(13))

    def add(self, batch: GameBatch) -> None:
        categories = checker_tables(self.rules).categories
        points = combination_points(batch.labels, self.rules)
        totals, reduced = batch.totals, points.sum(axis=1)
        for name, values, counts in (("total", totals, self.totals), ("reduced total", reduced, self.reduced)):
            for end, row, sign in (("Lowest", values.argmin(), -1), ("Highest", values.argmax(), 1)):
                if not counts or sign * values[row] > max(sign * value for value in counts):
                    (self.extremes[f"{end} {name}"],) = batch[row : row + 1]
            counts.update(values.tolist())
        for label, times in enumerate(np.bincount(batch.labels.ravel()).tolist()):
            if times:
                self.trick_scores[int(checker_tables(self.rules).lookup.points[label])] += times
                for category in categories[label]:
                    self.categories[category] += times
        ranks = batch.cards.ravel() // 4
        self._points += np.bincount(ranks, points.repeat(4), 13)
        self._cards += np.bincount(ranks, minlength=13)

    @property
    def games(self) -> int:
        return self.totals.total()

    @property
    def points_by_rank(self) -> list[float]:
        """The mean combination points of the trick that holds a card of each rank."""
        return list((self._points / self._cards.clip(1)).tolist())

    @property
    def patterns_by_rank(self) -> list[int]:
        return list((patterns(self.rules).pointless().needs() > 0).sum(axis=0).tolist())


@dataclass
class AnalysisTally:
    goal: str
    proven: Counter[int] = field(default_factory=Counter)
    stopped: Counter[tuple[int, int]] = field(default_factory=Counter)  # by their lower and upper bounds

    def add(self, analysis: Analysis) -> None:
        if analysis.gap:
            self.stopped[analysis.lower, analysis.upper] += 1
        else:
            self.proven[analysis.value] += 1

    @property
    def deals(self) -> int:
        return self.proven.total() + self.stopped.total()
