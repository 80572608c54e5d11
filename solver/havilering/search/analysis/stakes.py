"""How much tricks score under some rules, beside the standard rules, for which the searches are tuned."""

import functools
from typing import NamedTuple

from havilering.catalogue.tables import patterns
from havilering.rules.house import DEALERS_JACK, JACK, STANDARD, Rules

_LEAST_RATIO = 0.05


class Stakes(NamedTuple):
    mean_ratio: float  # a trick's mean points, as a multiple of the standard
    peak_ratio: float  # the same for its most, or `mean_ratio` if that is greater


def _mean_and_most(rules: Rules) -> tuple[float, int]:
    points = patterns(rules).points
    return float(points[points >= 0].mean()), int(points.max()) + max(rules[JACK], rules[DEALERS_JACK])


@functools.lru_cache(maxsize=8)
def stakes_of(rules: Rules) -> Stakes:
    mean, most = _mean_and_most(rules)
    standard_mean, standard_most = _mean_and_most(STANDARD)
    mean_ratio = max(_LEAST_RATIO, mean / standard_mean)
    return Stakes(mean_ratio, max(mean_ratio, most / standard_most))
