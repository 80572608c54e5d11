"""Running totals over games and analyses, in constant memory."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from havilering.catalogue.tables import patterns
from havilering.checking.batches import GameBatch
from havilering.checking.labels import without_extras
from havilering.checking.tables import checker_tables
from havilering.jit import Array
from havilering.results.analyses import Analysis
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, TRICK, Rules


@dataclass
class GameTally:
    rules: Rules = STANDARD
    totals: Counter[int] = field(default_factory=Counter)
    reduced: Counter[int] = field(default_factory=Counter)
    categories: Counter[str] = field(default_factory=Counter)
    extremes: dict[str, Game] = field(default_factory=dict)
    _points: Array = field(default_factory=lambda: np.zeros(13))
    _cards: Array = field(default_factory=lambda: np.zeros(13))

    def add(self, batch: GameBatch) -> None:
        lookup, categories = checker_tables(self.rules)
        combinations = lookup.points[without_extras(batch._labels)] - self.rules[TRICK]
        totals, reduced = batch.totals, combinations.sum(axis=1)
        for name, values, counts in (("total", totals, self.totals), ("reduced total", reduced, self.reduced)):
            for end, row, sign in (("Lowest", values.argmin(), -1), ("Highest", values.argmax(), 1)):
                if not counts or sign * values[row] > max(sign * value for value in counts):
                    (self.extremes[f"{end} {name}"],) = batch[row : row + 1]
            counts.update(values.tolist())
        for label, times in enumerate(np.bincount(batch._labels.ravel()).tolist()):
            for category in categories[label] if times else ():
                self.categories[category] += times
        ranks = batch.cards.ravel() // 4
        self._points += np.bincount(ranks, combinations.repeat(4), 13)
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
    stopped: Counter[int] = field(default_factory=Counter)  # by the best line found
    gaps: Counter[int] = field(default_factory=Counter)

    def add(self, analysis: Analysis) -> None:
        gap = analysis.gap
        (self.stopped if gap else self.proven)[analysis.value] += 1
        self.gaps[gap] += 1
