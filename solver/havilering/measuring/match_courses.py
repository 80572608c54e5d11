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


class _Ring:
    def __init__(self, points: Array) -> None:
        """`points` are by hand, trick and side. Tricks are numbered on from lap to lap."""
        hands, self.tricks_a_hand, _ = points.shape
        self._tricks = hands * self.tricks_a_hand
        self._running = np.zeros((2, self._tricks + 1), np.int64)  # by side
        for side, running in enumerate(self._running):
            np.cumsum(points[..., side], out=running[1:])

    def lead_gained(self, starts: Array, ends: Array) -> Array:
        """By side 0 over side 1. The starts are in the first lap."""
        laps, rest = np.divmod(ends, self._tricks)
        ours, theirs = (laps * running[-1] + running.take(rest) - running.take(starts) for running in self._running)
        return np.asarray(ours - theirs)

    def tricks_until(self, starts: Array, points: int) -> Array:
        """By side and start: the number of the trick after the one with which it has gained so many points."""
        ends = np.full((2, len(starts)), _NEVER)
        for side, running in enumerate(self._running):
            if running[-1]:
                laps, rest = np.divmod(running[starts] + points - 1, running[-1])
                ends[side] = laps * self._tricks + np.searchsorted(running, rest + 1)
        return ends


class _Matches:
    """One from each hand, with a given side dealing the first hand of all."""

    def __init__(self, by_dealing_side: Array, first_dealer: int, target: int) -> None:
        hands = by_dealing_side.shape[1]
        places = np.arange(2 * hands if hands % 2 else hands)  # the ring must have an even length
        self._ring = _Ring(by_dealing_side[(places + first_dealer) % 2, places % hands])
        self._target = target
        self._starts = np.arange(hands) * self._ring.tricks_a_hand
        ends = self._ring.tricks_until(self._starts, target)
        self._winners = ends.argmin(axis=0)
        self._lengths = ends.min(axis=0) - self._starts

    def winners_lead(self, stage: float) -> Array:
        ends = self._starts + (self._lengths * stage).round().astype(np.int64)
        return np.asarray(self._ring.lead_gained(self._starts, ends) * (1 - 2 * self._winners) / self._target)

    def courses(self) -> Courses:
        first_to_half = self._ring.tricks_until(self._starts, -(-self._target // 2)).argmin(axis=0)
        hands = -(-self._lengths // self._ring.tricks_a_hand)
        return Courses(hands, self._winners, self.winners_lead(1.0), first_to_half != self._winners)


def match_courses(by_dealing_side: Array, target: int) -> Courses:
    """From points by the side that dealt, the hand, the trick and the side that won them. Some must be above 0."""
    courses = [_Matches(by_dealing_side, first_dealer, target).courses() for first_dealer in (0, 1)]
    return Courses(*map(np.stack, zip(*courses, strict=True)))


def leads_by_stage(by_dealing_side: Array, target: int) -> Array:
    """By the first hand and the stage: the lead of the side that goes on to win, as a share of the target."""
    matches = _Matches(by_dealing_side, 0, target)
    return np.stack([matches.winners_lead(stage) for stage in STAGES], axis=1).astype(np.float32)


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
