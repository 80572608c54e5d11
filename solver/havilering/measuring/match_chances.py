"""The chance of winning a match from any score.

The model: each trick that scores goes to either side as a coin falls, and its points are drawn from those of bots'
tricks. So a side needs a number of such tricks, whose distribution is a convolution; and the match is a race of coins.
`scripts/findings match_chances` holds it to bots' matches.
"""

import math

import numpy as np

from havilering.jit import Array

_MOST_HANDS = 10  # that a side may need; with more it is taken to need so many
_MOST_NEEDED = 3000  # points


class MatchModel:
    def __init__(self, trick_points: Array) -> None:
        """From the points of many hands, by hand and trick."""
        self.hand_points = float(trick_points.sum(axis=1).mean())
        self._most = min(_MOST_NEEDED, max(1, math.ceil(_MOST_HANDS * self.hand_points)))
        counts = np.bincount(trick_points[trick_points > 0], minlength=2)
        steps = counts / counts.sum() if counts.any() else np.array([0.0, 1.0])
        # By k and need: the chance that k scoring tricks fall short of it.
        short, totals = [], np.eye(1, self._most)[0]
        while totals.sum() > 1e-9:
            short.append(np.cumsum(totals))
            totals = np.convolve(totals, steps)[: self._most]
        self._tricks_needed = -np.diff([*short, np.zeros(self._most)], axis=0).T  # by need and tricks, each from 1
        self._race = _coin_race(len(short))

    def chances(self, ours: Array, theirs: Array) -> Array:
        """By the points that we still need, and by those that they do. Each is 1 or more."""
        we, they = (self._tricks_needed[np.clip(needs, 1, self._most) - 1] for needs in (ours, theirs))
        return np.asarray(np.clip(we @ self._race @ they.T, 1e-6, 1 - 1e-6))  # only the target itself is certain


def _coin_race(size: int) -> Array:
    """By how many heads and how many tails are wanted, each from 1: the chance that the heads come first."""
    race = np.zeros((size + 1, size + 1))
    race[0, 1:] = 1
    for heads in range(1, size + 1):
        for tails in range(1, size + 1):
            race[heads, tails] = (race[heads - 1, tails] + race[heads, tails - 1]) / 2
    return race[1:, 1:]
