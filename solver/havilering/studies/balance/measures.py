"""What `balance` and `tune` measure of one set of rules, and how that differs from another's on the same deals.

A measure's key is its name, or `shares.CATEGORY` or `frequencies.CATEGORY`. Each is the mean of independent *samples*,
so that the samples of two sets of rules can be subtracted in pairs. docs/balance.md names the methods.
"""

import functools
import math

import numpy as np

from havilering.jit import Array
from havilering.results.balances import MEASURES, NO_CHANGE
from havilering.results.measures import Measure
from havilering.rules.house import MOST_TARGET, categories_of, in_lowest_terms
from havilering.studies.balance.tally import Tally
from havilering.studies.intervals import (
    around,
    deviation_samples,
    difference_of,
    margin_of,
    proportion,
    ratio_samples,
    share_of,
)

_MOST_BATCHES = 20
_FEWEST_IN_A_BATCH = 25  # deals
_MATCHES_IN_A_BATCH = 4


class Findings:
    """Of a tally that is complete. Each measure is worked out when it is asked for."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.rules, self.deals = tally, tally.rules, tally.deals
        self._sums = functools.cache(tally.sums)

    def _mean(self, key: str) -> float:
        return float(self._sums(key).sum()) / self.deals

    def _match_length(self, key: str) -> float:
        return self._mean("uneven_match_hands" if key == "skill_wins" else "match_hands")

    def _batches(self, key: str) -> int:
        """Matches that start at neighbouring hands overlap, but runs of several matches are as good as independent."""
        size = max(_FEWEST_IN_A_BATCH, _MATCHES_IN_A_BATCH * self._match_length(key))
        return min(_MOST_BATCHES, max(2, int(self.deals / size)))

    def _samples(self, key: str, batches: int = 0) -> Array:
        deals = self._sums("deals")
        if key == "swing":
            return deviation_samples(self._sums("margin"), self._sums("squared_margin"), deals)
        if batches:
            parts, wholes = (
                np.array([run.sum() for run in np.array_split(sums, batches)]) for sums in (self._sums(key), deals)
            )
            return ratio_samples(parts, wholes)
        if key.startswith("shares."):
            return ratio_samples(self._sums(key), self._sums("total"))
        return ratio_samples(
            self._sums(key), deals * len(self.rules.ranks) if key.startswith("frequencies.") else deals
        )

    def _surprise(self, key: str) -> float:
        """How far one deal that is unlike those seen might move a measure."""
        unit = MEASURES[key].unit
        return (
            self._mean("total") / 3 if unit == "points" else 1 if key.endswith(("wins", "hands")) else 1 / 3
        ) / self.deals

    def _least_margin(self, key: str) -> float:
        """Of a measure of matches. With under two matches' worth of hands, the batches are all but the same match."""
        apart = self.deals / self._match_length(key)
        if key != "match_hands":
            return 1.0 if apart < 2 else 0.0
        total = self.measure("total")  # its error, and any luck of one side, is repeated with every lap of the hands
        luck = 2 * self.measure("swing").mean / math.sqrt(self.deals) * (apart < 2)
        return self._mean(key) * (total.margin + luck) / total.mean if apart < _MATCHES_IN_A_BATCH else 0.0

    def _of_category(self, key: str) -> Measure:
        table, _, category = key.partition(".")
        worth = self.rules[category] if category in categories_of(self.rules) else 0
        one_more = worth / self._mean("total") if table == "shares" else bool(worth) / len(self.rules.ranks)
        return share_of(self._samples(key), one_more / self.deals)

    def measure(self, key: str) -> Measure:
        if key not in MEASURES:
            return self._of_category(key)
        kind = MEASURES[key]
        if key in ("skill_wins", "comebacks"):  # only as many count as could be played with no hand used twice
            return proportion(self._mean(key), max(1.0, self.deals / self._match_length(key)))
        if key == "dealer_wins":
            return proportion(self._mean(key), self.deals)
        if kind.is_of_matches:
            samples = self._samples(key, self._batches(key))
            margin = max(margin_of(samples), self._least_margin(key))
        else:
            samples = self._samples(key)
            margin = margin_of(samples, self._surprise(key))
        return around(float(samples.mean()), margin, *kind.limits)

    def _is_the_same_game(self, other: "Findings", key: str) -> bool:
        """Apart from the scale of the points, and, for a measure of hands, the target."""
        if in_lowest_terms(self.rules) != in_lowest_terms(other.rules):
            return False
        if key not in MEASURES or not MEASURES[key].is_of_matches:
            return True
        return math.isclose(self.rules.target / self._mean("total"), other.rules.target / other._mean("total"))

    def change(self, key: str, usual: "Findings") -> Measure:
        """Only a measure that cannot have changed has an interval of no width."""
        is_of_matches = key in MEASURES and MEASURES[key].is_of_matches
        batches = min(self._batches(key), usual._batches(key)) if is_of_matches else 0
        own, theirs = self._samples(key, batches), usual._samples(key, batches)
        if np.allclose(own, theirs, rtol=0, atol=1e-9) and self._is_the_same_game(usual, key):
            return NO_CHANGE
        if key not in MEASURES:
            return difference_of(self.measure(key), usual.measure(key), own, theirs)
        change = self.measure(key).mean - usual.measure(key).mean
        if not is_of_matches:
            return around(change, margin_of(own - theirs, max(self._surprise(key), usual._surprise(key))))
        one_match = max(self._match_length(key), usual._match_length(key)) / self.deals
        is_a_share = key in ("skill_wins", "comebacks")  # near 0 or 1, every batch may be alike
        margin = max(margin_of(own - theirs), one_match * (3 if is_a_share else 0) * (np.ptp(own - theirs) == 0))
        return around(change, max(margin, self._least_margin(key), usual._least_margin(key)))

    def even_target(self, usual: "Findings") -> int:
        """It starts from the ratio of the points in a hand, and is corrected for how unevenly they fall."""
        wanted = usual.tally.last_block.matches.hands.mean() - 0.5  # a match ends halfway through its last hand
        target = usual.rules.target * self._mean("total") / usual._mean("total")
        for _ in range(2):
            target = min(MOST_TARGET, max(1, round(target)))
            target *= wanted / (self.tally.last_block.matches_to(target).hands.mean() - 0.5)
        return min(MOST_TARGET, max(1, round(target)))

    def course(self) -> tuple[tuple[float, ...], ...]:
        """The quartiles of the winner's lead, by the stage of a match."""
        quartiles = np.quantile(self.tally.last_block.leads_by_stage(), (0.25, 0.5, 0.75), axis=0).round(4)
        return tuple(map(tuple, quartiles.tolist()))
