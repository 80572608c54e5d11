"""Matches pieced together from hands that were played apart.

The hands go in a ring and the sides deal in turn. A match starts at every hand, and ends at the trick that takes a side
to the target. So all the hands count, and the matches of two sets of rules can be compared in pairs.
"""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from havilering.jit import Array

STAGES = np.linspace(0, 1, 11)  # of a match
_NEVER = 2**62


class Courses(NamedTuple):
    """By the side that deals first, and then by the first hand."""

    hands: Array
    winners: Array
    margins: Array  # as shares of the target
    comebacks: Array
    leads: Array  # the same for the winner's lead, by stage


class _Ring:
    def __init__(self, points: Array) -> None:
        """`points` are by hand, trick and side. Tricks are numbered on from lap to lap."""
        self._running = np.vstack([[0, 0], points.reshape(-1, 2).cumsum(axis=0)])
        self._tricks = len(self._running) - 1

    def scores_before(self, tricks: Array) -> Array:
        laps, rest = np.divmod(tricks, self._tricks)
        return np.asarray(laps[..., None] * self._running[-1] + self._running[rest])

    def tricks_until(self, starts: Array, points: int) -> Array:
        """By side and start: the number of the trick after the one with which it has gained so many points."""
        ends = np.full((2, len(starts)), _NEVER)
        for side, running in enumerate(self._running.T):
            if running[-1]:
                laps, rest = np.divmod(running[starts] + points - 1, running[-1])
                ends[side] = laps * self._tricks + np.searchsorted(running, rest + 1)
        return ends


def _courses_in(ring: _Ring, hands: int, tricks: int, target: int) -> Courses:
    starts = np.arange(hands) * tricks
    ends = ring.tricks_until(starts, target)
    winners = ends.argmin(axis=0)
    lengths = ends.min(axis=0) - starts
    first_to_half = ring.tricks_until(starts, -(-target // 2)).argmin(axis=0)
    stages = starts[:, None] + (lengths[:, None] * STAGES).round().astype(np.int64)
    scores = ring.scores_before(stages) - ring.scores_before(starts)[:, None]
    leads = (scores[..., 0] - scores[..., 1]) * (1 - 2 * winners)[:, None] / target
    return Courses(-(-lengths // tricks), winners, leads[:, -1], first_to_half != winners, leads.astype(np.float32))


def match_courses(by_dealing_side: Array, target: int) -> Courses:
    """From points by the side that dealt, the hand, the trick and the side that won them. Some must be above 0."""
    _, hands, tricks, _ = by_dealing_side.shape
    places = np.arange(2 * hands)  # twice round, so that the ring has an even length
    rings = (_Ring(by_dealing_side[(places + first) % 2, places % hands]) for first in (0, 1))
    courses = [_courses_in(ring, hands, tricks, target) for ring in rings]
    return Courses(*map(np.stack, zip(*courses, strict=True)))


def chances_of_winning(points: Array, needs: Iterable[tuple[int, int]]) -> list[float]:
    """For the side that is about to deal, by the points that it and the other still need.

    `points` are by hand and trick, for the dealer's side and the other.
    """
    points = points[: len(points) // 2 * 2].copy()
    points[1::2] = points[1::2, :, ::-1]  # the sides deal in turn
    ring, starts = _Ring(points), np.arange(len(points)) * points.shape[1]
    ends = functools.cache(lambda need: ring.tricks_until(starts, need))
    dealing, hands = np.arange(len(points)) % 2, np.arange(len(points))
    return [float((ends(ours)[dealing, hands] < ends(theirs)[1 - dealing, hands]).mean()) for ours, theirs in needs]
