"""What the rules come to, for a bot."""

import functools
import math
from typing import NamedTuple

import numpy as np

from havilering.bots.kernels.heuristic import ExpectedPoints, expected_points
from havilering.bots.learning.policy_features import Frames, frames_for
from havilering.catalogue.tables import patterns
from havilering.compiled.scoring import Scoring, scoring_for
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, TRICK, Rules


class Tables(NamedTuple):
    scoring: Scoring
    expected: ExpectedPoints
    frames: Frames
    point_size: float


def _typical_points(rules: Rules) -> float:
    """The root mean square of a trick's points, with Jack Havel and Last spread over the hand."""
    points = patterns(rules).points
    tricks_by_points = np.bincount(points[points >= 0])
    extras = rules[TRICK] + (rules[LAST] + max(rules[JACK], rules[DEALERS_JACK])) / len(rules.ranks)
    return math.sqrt(np.average((np.arange(len(tricks_by_points)) + extras) ** 2, weights=tricks_by_points))


@functools.lru_cache(maxsize=256)
def point_size_of(rules: Rules) -> float:
    """How much tricks score, beside the standard rules. It is a network's unit, so trained files depend on it."""
    return 1.0 if rules == STANDARD else _typical_points(rules) / _typical_points(STANDARD) or 1.0


def coarse_point_size(rules: Rules) -> int:
    """The nearest power of two, by which the bots that were tuned by hand multiply their constants.

    It is 1 for most variants, so those bots play a variant's hands as they play the standard game's where they can.
    """
    return int(2 ** max(0, round(math.log2(point_size_of(rules)))))


def tables_for(rules: Rules, season: str) -> Tables:
    expected = expected_points(rules, coarse_point_size(rules))
    return Tables(scoring_for(rules, season), expected, frames_for(rules.trumps, season), point_size_of(rules))
