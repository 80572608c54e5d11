"""95% intervals for what is no plain mean, or is too rare for the usual interval."""

import math

import numpy as np

from havilering.jit import Array
from havilering.results.measures import TAIL, Measure, rounded, student_quantile

_FEW = 10  # samples that stand out from the rest


def ratio_samples(parts: Array, wholes: Array) -> Array:
    """Samples whose mean is the ratio of two sums, and varies as that does: the delta method."""
    if not wholes.any():
        return np.zeros(len(parts))
    ratio = parts.sum() / wholes.sum()
    return np.asarray(ratio + (parts - ratio * wholes) / wholes.mean())


def deviation_samples(sums: Array, squares: Array, counts: Array) -> Array:
    """The same for a standard deviation, from the sums of some groups of values."""
    size, mean = counts.sum(), sums.sum() / counts.sum()
    variances = ratio_samples(squares - 2 * mean * sums + mean**2 * counts, counts)
    deviation = math.sqrt(max(0.0, variances.mean()) * size / (size - 1))
    return np.asarray(deviation + (variances - variances.mean()) / (2 * deviation or 1))


def _error_of(samples: Array) -> float:
    return float(samples.std(ddof=1)) / math.sqrt(len(samples))


def margin_of(samples: Array, surprise: float = 0.0, tail: float = TAIL) -> float:
    """Half of Student's interval for the samples' mean.

    Where nearly all are alike, their spread says little about those that did not come up. Then it allows for a few more
    that differ, each of which would move the mean by `surprise`: with many samples, that is the rule of three.
    """
    are_alike = np.count_nonzero(np.abs(samples - np.median(samples)) > 1e-9) < _FEW
    return student_quantile(len(samples) - 1, tail) * (_error_of(samples) + 1.5 * surprise * are_alike)


def around(mean: float, margin: float, least: float = -math.inf, most: float = math.inf) -> Measure:
    return rounded(mean, max(least, mean - margin), min(most, mean + margin))


def proportion(share: float, trials: float) -> Measure:
    """Wilson's interval, which stays within 0 and 1 and has some width at both."""
    spread = student_quantile(math.inf) ** 2 / trials
    middle = (share + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return rounded(share, min(share, max(0.0, middle - margin)), max(share, min(1.0, middle + margin)))


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """Of the gamma distribution with this mean and variance, as far into its tail as the normal deviate `z`."""
    from scipy.special import gammaincinv, ndtr

    if mean <= 0 or variance <= 1e-12 * mean**2:
        return max(0.0, mean)
    return float(gammaincinv(mean**2 / variance, ndtr(z))) * variance / mean


def share_of(samples: Array, one_more: float) -> Measure:
    """Fay and Feuer's gamma interval, from `ratio_samples`. `one_more` is what one more event would add to the share.

    Its upper end allows for that event, so it holds even for one that never came up.
    """
    mean, error = float(samples.mean()), _error_of(samples)
    z = student_quantile(len(samples) - 1)
    low = _gamma_quantile(mean, error**2, -z)
    high = _gamma_quantile(mean + one_more, error**2 + one_more**2, z)
    return rounded(mean, min(mean, low), max(mean, min(1.0, high)))


def difference_of(first: Measure, second: Measure, first_samples: Array, second_samples: Array) -> Measure:
    """Of two paired measures with lopsided intervals: Zou and Donner's method of recovering their variances."""
    varies = first_samples.std() > 0 and second_samples.std() > 0
    correlation = float(np.corrcoef(first_samples, second_samples)[0, 1]) if varies else 0.0
    events = min(np.count_nonzero(np.abs(each - np.median(each)) > 1e-9) for each in (first_samples, second_samples))
    differing = np.count_nonzero(np.abs(first_samples - second_samples) > 1e-9)
    if min(events, differing) < _FEW:  # too few to show how closely the two go together
        correlation = min(correlation, 0.5)

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(0.0, one**2 + other**2 - 2 * correlation * one * other))

    change = first.mean - second.mean
    below = reach(first.mean - first.low, second.high - second.mean)
    above = reach(first.high - first.mean, second.mean - second.low)
    return rounded(change, change - below, change + above)
