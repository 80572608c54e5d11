"""The measures of one set of rules, and how they differ from another's on the same deals."""

import functools
import math

import numpy as np

from havilering.measuring.table import definition_of
from havilering.measuring.tally import Tally
from havilering.results.balances import NO_CHANGE
from havilering.results.measures import TAIL, Measure
from havilering.rules.house import MOST_TARGET, in_lowest_terms


class Findings:
    """Of a tally that is complete. Each measure is worked out when it is asked for."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.rules, self.deals = tally, tally.rules, tally.deals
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

    def change(self, key: str, usual: "Findings", tail: float = TAIL) -> Measure:
        """Only a measure that cannot have changed has an interval of no width."""
        if self._cannot_differ(usual, key):
            return NO_CHANGE
        return definition_of(key).kind.change(self._sums(key), usual._sums(key), tail)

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
