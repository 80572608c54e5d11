"""The kinds of measure: how each gets its interval, and that of its change. docs/balance.md names the methods.

A measure is the mean of independent *samples*, so that those of two sets of rules can be subtracted in pairs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from havilering.jit import Array
from havilering.measuring.hands import Scored
from havilering.measuring.intervals import (
    around,
    deviation_samples,
    difference_of,
    margin_of,
    proportion,
    ratio_samples,
    share_of,
)
from havilering.measuring.match_courses import Courses
from havilering.results.measures import Measure

_MOST_BATCHES = 20
_FEWEST_IN_A_BATCH = 25  # deals
_MATCHES_IN_A_BATCH = 4


class Sums(NamedTuple):
    """By group of deals: its size, and the sum of each of a kind's columns. The first column is the figure."""

    sizes: Array
    columns: Array

    @property
    def deals(self) -> int:
        return int(self.sizes.sum())

    def mean(self, column: int = 0) -> float:
        return float(self.columns[column].sum()) / self.deals


@dataclass(frozen=True)
class Mean:
    """Of independent deals. `reach` is how far the figure of a deal that is unlike those seen might be from theirs."""

    is_of_matches: ClassVar[bool] = False
    reach: float = 1 / 3

    def columns(self, scored: Scored, figure: Array) -> list[Array]:
        """What must be summed over the deals."""
        return [figure]

    def samples(self, sums: Sums) -> Array:
        return ratio_samples(sums.columns[0], sums.sizes)

    def surprise(self, sums: Sums) -> float:
        return self.reach / sums.deals

    def measure(self, sums: Sums) -> Measure:
        samples = self.samples(sums)
        return around(float(samples.mean()), margin_of(samples, self.surprise(sums)))

    def change(self, own: Sums, usual: Sums, tail: float, factor: float) -> Measure:
        surprise = max(self.surprise(own), self.surprise(usual))
        margin = margin_of(self.samples(own) - factor * self.samples(usual), surprise, tail)
        return around(self.measure(own).mean - factor * self.measure(usual).mean, margin)


class Proportion(Mean):
    """Of deals, each of which is a win, a loss or a tie."""

    def measure(self, sums: Sums) -> Measure:
        return proportion(sums.mean(), sums.deals)


class Points(Mean):
    """Its reach is a share of a hand's total."""

    def columns(self, scored: Scored, figure: Array) -> list[Array]:
        return [figure, scored.totals]

    def surprise(self, sums: Sums) -> float:
        return self.reach * sums.mean(1) / sums.deals


class Deviation(Points):
    """The standard deviation of the figure."""

    def columns(self, scored: Scored, figure: Array) -> list[Array]:
        return [figure, scored.totals, figure.astype(np.float64) ** 2]

    def samples(self, sums: Sums) -> Array:
        return deviation_samples(sums.columns[0], sums.columns[2], sums.sizes)


@dataclass(frozen=True)
class MatchMean(Mean):
    """Matches that start at neighbouring hands overlap, but runs of several matches are as good as independent."""

    is_of_matches: ClassVar[bool] = True
    courses: Callable[[Scored], Courses] = lambda scored: scored.matches

    def columns(self, scored: Scored, figure: Array) -> list[Array]:
        return [figure, self.courses(scored).hands.mean(axis=0)]

    def apart(self, sums: Sums) -> float:
        """How many matches could be played with no hand used twice."""
        return sums.deals / sums.mean(1)

    def _batches(self, sums: Sums) -> int:
        size = max(_FEWEST_IN_A_BATCH, _MATCHES_IN_A_BATCH * sums.mean(1))
        return min(_MOST_BATCHES, max(2, int(sums.deals / size)))

    def _batch_means(self, sums: Sums, batches: int) -> Array:
        parts, wholes = (
            np.array([run.sum() for run in np.array_split(each, batches)]) for each in (sums.columns[0], sums.sizes)
        )
        return ratio_samples(parts, wholes)

    def least_margin(self, sums: Sums) -> float:
        """With under two matches' worth of hands, the batches are all but the same match."""
        return 1.0 if self.apart(sums) < 2 else 0.0

    def margin_if_alike(self, sums: Sums) -> float:
        """Of a change that is the same in every batch."""
        return 0.0

    def measure(self, sums: Sums) -> Measure:
        samples = self._batch_means(sums, self._batches(sums))
        return around(sums.mean(), max(margin_of(samples), self.least_margin(sums)))

    def change(self, own: Sums, usual: Sums, tail: float, factor: float) -> Measure:
        batches = min(self._batches(own), self._batches(usual))
        gaps = self._batch_means(own, batches) - factor * self._batch_means(usual, batches)
        margins = [margin_of(gaps, tail=tail), *map(self.least_margin, (own, usual))]
        if np.ptp(gaps) == 0:
            margins += map(self.margin_if_alike, (own, usual))
        return around(self.measure(own).mean - factor * self.measure(usual).mean, max(margins))


class MatchProportion(MatchMean):
    def margin_if_alike(self, sums: Sums) -> float:
        return 3 / self.apart(sums)  # the rule of three

    def measure(self, sums: Sums) -> Measure:
        return proportion(sums.mean(), max(1.0, self.apart(sums)))


class MatchLength(MatchMean):
    def columns(self, scored: Scored, figure: Array) -> list[Array]:
        return [figure, figure, *Deviation().columns(scored, scored.margins)]

    def least_margin(self, sums: Sums) -> float:
        """With few matches, the total's error and any luck of one side are repeated with every lap of the hands."""
        if (apart := self.apart(sums)) >= _MATCHES_IN_A_BATCH:
            return 0.0
        total = Points().measure(Sums(sums.sizes, sums.columns[[3, 3]]))
        swing = Deviation().measure(Sums(sums.sizes, sums.columns[2:]))
        luck = 2 * swing.mean / math.sqrt(sums.deals) * (apart < 2)
        return sums.mean() * (total.margin + luck) / total.mean


@dataclass(frozen=True, kw_only=True)
class Part(Mean):
    """A share of some whole, made of events that may be rare. `event` is what one of them adds to the figure."""

    whole: Callable[[Scored], Array]
    event: Callable[[Scored], int]

    def columns(self, scored: Scored, figure: Array) -> list[Array]:
        return [figure, self.whole(scored), np.full(len(figure), self.event(scored))]

    def samples(self, sums: Sums) -> Array:
        return ratio_samples(sums.columns[0], sums.columns[1])

    def measure(self, sums: Sums) -> Measure:
        return share_of(self.samples(sums), sums.mean(2) / max(1.0, sums.columns[1].sum()))

    def change(self, own: Sums, usual: Sums, tail: float, factor: float) -> Measure:
        """Always a 95% interval of the plain difference: no verdict rests on it, and no want scales a share."""
        return difference_of(self.measure(own), self.measure(usual), self.samples(own), self.samples(usual))
