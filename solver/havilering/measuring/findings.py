"""The measures of one set of rules, and how they differ from another's on the same deals."""

import functools
import math
from typing import NamedTuple

import numpy as np

from havilering.measuring.table import definition_of
from havilering.measuring.tally import Tally
from havilering.results.balances import NO_CHANGE
from havilering.results.measures import TAIL, Measure, rounded
from havilering.rules.house import MOST_TARGET, in_lowest_terms

_MEASURED_AFTER = 100_000  # games of training, for the table's shortfalls


class Training(NamedTuple):
    """Of a bot that had to learn the trumps or the pack, and so knows them less well than the standard ones."""

    games: int
    digest: str


class Findings:
    """Of a tally that is complete. Each measure is worked out when it is asked for."""

    def __init__(self, tally: Tally, training: Training | None = None) -> None:
        self.tally, self.rules, self.deals, self.training = tally, tally.rules, tally.deals, training
        self._sums = functools.cache(tally.sums)

    @property
    def _total(self) -> float:
        return self._sums("total").mean()

    def measure(self, key: str) -> Measure:
        definition = definition_of(key)
        least, most = definition.limits
        mean, low, high = definition.kind.measure(self._sums(key))
        return Measure(mean, max(least, low), min(most, high))

    def _cannot_differ(self, other: "Findings", key: str) -> bool:
        """It is the same game, apart from the scale of the points, and, for a measure of hands, the target."""
        kind = definition_of(key).kind
        if in_lowest_terms(self.rules) != in_lowest_terms(other.rules):
            return False
        if not np.allclose(kind.samples(self._sums(key)), kind.samples(other._sums(key)), rtol=0, atol=1e-9):
            return False
        return not kind.is_of_matches or math.isclose(
            self.rules.target * other._total, other.rules.target * self._total
        )

    def _shortfall(self, key: str) -> tuple[float, float]:
        """How far more training might move a measure, down and up. It is taken to shrink as the root of the games."""
        if self.training is None:
            return 0.0, 0.0
        definition = definition_of(key)
        scale = math.sqrt(_MEASURED_AFTER / max(1, self.training.games))
        scale *= {"points": self._total, "hands": self._sums(key).mean()}.get(definition.unit, 1)
        down, up = definition.shortfall
        return down * scale, up * scale

    def with_good_play(self, key: str) -> Measure:
        """The measure, in an interval that allows for a short training."""
        (mean, low, high), (down, up) = self.measure(key), self._shortfall(key)
        least, most = definition_of(key).limits
        return rounded(mean, max(least, low - down), min(most, high + up))

    def change(self, key: str, usual: "Findings", tail: float = TAIL, factor: float = 1) -> Measure:
        """From `factor` times the usual measure. Only one that cannot have changed has an interval of no width."""
        if factor == 1 and self._cannot_differ(usual, key):
            return NO_CHANGE
        mean, low, high = definition_of(key).kind.change(self._sums(key), usual._sums(key), tail, factor)
        if self.training == usual.training:  # the same bot falls short alike under both
            return Measure(mean, low, high)
        (down, up), (usual_down, usual_up) = self._shortfall(key), usual._shortfall(key)
        return rounded(mean, low - down - usual_up, high + up + usual_down)

    def even_target(self, usual: "Findings") -> int:
        """It starts from the ratio of the points in a hand, and is corrected for how unevenly they fall."""
        wanted = usual.tally.last_block.matches.hands.mean() - 0.5  # a match ends halfway through its last hand
        target = usual.rules.target * self._total / usual._total
        for _ in range(2):
            target = min(MOST_TARGET, max(1, round(target)))
            target *= wanted / (self.tally.last_block.matches_to(target).hands.mean() - 0.5)
        return min(MOST_TARGET, max(1, round(target)))

    def course(self) -> tuple[tuple[float, ...], ...]:
        """The quartiles of the winner's lead, by the stage of a match."""
        quartiles = np.quantile(self.tally.last_block.leads_by_stage(), (0.25, 0.5, 0.75), axis=0).round(4)
        return tuple(map(tuple, quartiles.tolist()))
