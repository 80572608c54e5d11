"""A mean with its interval."""

import math
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

TAIL = 0.025  # the chance on each side of a 95% interval


class Measure(NamedTuple):
    """An estimate, `mean`, with its 95% interval from `low` to `high`."""

    mean: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0

    @property
    def margin(self) -> float:
        """Half of the interval's width."""
        return (self.high - self.low) / 2

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


def student_quantile(freedom: float, tail: float = TAIL) -> float:
    """With infinite freedom it is the normal quantile."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - tail))


def mean_and_error(samples: Sequence[float]) -> tuple[float, float]:
    """Of two or more independent samples: their mean and its standard error."""
    return statistics.fmean(samples), statistics.stdev(samples) / math.sqrt(len(samples))


def rounded(mean: float, low: float, high: float) -> Measure:
    return Measure(*(round(float(value), 5) for value in (mean, low, high)))


def measure_of(samples: Sequence[float]) -> Measure:
    """The mean of two or more independent samples."""
    mean, error = mean_and_error(samples)
    margin = student_quantile(len(samples) - 1) * error
    return rounded(mean, mean - margin, mean + margin)
