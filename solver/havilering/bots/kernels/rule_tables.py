"""What the rules come to, for a bot."""

from typing import NamedTuple

from havilering.bots.kernels.heuristic import ExpectedPoints, expected_points
from havilering.bots.learning.policy_features import Frames, frames_for
from havilering.compiled.scoring import Scoring, scoring_for
from havilering.rules.house import Rules


class Tables(NamedTuple):
    scoring: Scoring
    expected: ExpectedPoints
    frames: Frames


def tables_for(rules: Rules, season: str) -> Tables:
    return Tables(scoring_for(rules, season), expected_points(rules), frames_for(rules.trumps, season))
