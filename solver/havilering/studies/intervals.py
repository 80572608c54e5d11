"""95% intervals for what is no plain mean, or is too rare for the usual interval."""

import math

import numpy as np

from havilering.jit import Array
from havilering.results.measures import Z_95, Measure, mean_and_error, rounded, student_quantile


def deviation_samples(values: Array) -> Array:
    """Samples whose mean is the standard deviation, and varies as it does: the delta method."""
    squares = (values - values.mean()) ** 2
    deviation = values.std(ddof=1)
    return np.asarray(deviation + (squares - squares.mean()) / (2 * deviation or 1))


def ratio_samples(parts: Array, wholes: Array) -> Array:
    """The same for the ratio of two sums."""
    ratio = parts.sum() / wholes.sum()
    return np.asarray(ratio + (parts - ratio * wholes) / wholes.mean())


def proportion(share: float, trials: float) -> Measure:
    """Wilson's interval, which stays within 0 and 1 and has some width at both."""
    spread = Z_95**2 / trials
    middle = (share + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return rounded(share, min(share, max(0.0, middle - margin)), max(share, min(1.0, middle + margin)))


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube root."""
    if mean <= 0:
        return 0.0
    spread = variance / (9 * mean**2)
    return mean * max(0.0, 1 - spread + z * math.sqrt(spread)) ** 3


def share_of(samples: Array, one_more: float) -> Measure:
    """Fay and Feuer's gamma interval, from `ratio_samples`. `one_more` is what one more event would add to the share.

    Its upper end allows for that event, so it holds even for one that never came up.
    """
    mean, error = mean_and_error(samples.tolist())
    z = student_quantile(len(samples) - 1)
    low = _gamma_quantile(mean, error**2, -z)
    high = _gamma_quantile(mean + one_more, error**2 + one_more**2, z)
    return rounded(mean, min(mean, low), max(mean, min(1.0, high)))


def difference_of(first: Measure, second: Measure, first_samples: Array, second_samples: Array) -> Measure:
    """Of two paired measures with lopsided intervals: Zou and Donner's method of recovering their variances."""
    if np.allclose(first_samples, second_samples, rtol=0, atol=1e-12):
        return Measure(0.0, 0.0, 0.0)
    varies = first_samples.std() > 0 and second_samples.std() > 0
    correlation = float(np.corrcoef(first_samples, second_samples)[0, 1]) if varies else 0.0

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(0.0, one**2 + other**2 - 2 * correlation * one * other))

    change = first.mean - second.mean
    below = reach(first.mean - first.low, second.high - second.mean)
    above = reach(first.high - first.mean, second.mean - second.low)
    return rounded(change, change - below, change + above)
