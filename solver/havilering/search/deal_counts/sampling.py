"""An unbiased estimate of the games of each total, from one population of lines.

Each line has a weight: the product of its choices, as in Knuth's estimate of a tree's size. After every trick the
population is drawn again, and the weights are corrected for that. Half of the draws go by weight. The other half are
shared equally among the scores so far, which is how totals are met that random play would never show.
"""

from typing import NamedTuple

import numpy as np

from havilering.base.splitmix import SplitMix64
from havilering.compiled.cards import random_card
from havilering.compiled.play import followers
from havilering.compiled.scoring import Scoring
from havilering.jit import Array, Float64s, Int64s, inline, kernel, popcount
from havilering.search.analysis.root import Node, Root, Search, hand_at, tricks_at
from havilering.search.analysis.transposition import cards_of_key, leader_of_key, position_key
from havilering.search.deal_counts.tricks import step_of


class _Lines(NamedTuple):
    keys: Int64s
    points: Int64s
    weights: Float64s


@inline
def _follow(hand: int, led: int, generator: Int64s) -> tuple[int, int]:
    """A random card, and how many could have been played."""
    legal = followers(hand, led)
    return random_card(legal, generator), popcount(legal)


@kernel("the count of a deal's games")
def _play_a_trick(scoring: Scoring, root: Root, lines: _Lines, generator: Int64s) -> None:
    for index in range(len(lines.keys)):
        node = Node(0, cards_of_key(lines.keys[index]), leader_of_key(lines.keys[index]))
        leads = hand_at(root, node, 0)
        a = random_card(leads, generator)
        b, seconds = _follow(hand_at(root, node, 1), a, generator)
        c, thirds = _follow(hand_at(root, node, 2), a, generator)
        d, fourths = _follow(hand_at(root, node, 3), a, generator)
        step = step_of(scoring, root, node, (a, b, c, d))
        lines.keys[index] = step.key
        lines.points[index] += step.points
        lines.weights[index] *= popcount(leads) * seconds * thirds * fourths


def _drawn_again(lines: _Lines, offset: float) -> _Lines:
    """By systematic resampling, from an offset between 0 and 1."""
    size, by_score = len(lines.keys), np.bincount(lines.points, lines.weights)
    rate = size / 2 * (1 / by_score.sum() + 1 / (np.count_nonzero(by_score) * by_score[lines.points]))
    copies = np.diff(np.floor(np.cumsum(lines.weights * rate) + offset), prepend=0).astype(np.int64)
    return _Lines(lines.keys.repeat(copies), lines.points.repeat(copies), (1 / rate).repeat(copies))


def sampled_totals(search: Search, size: int, seed: int) -> Array:
    """By total."""
    root, chance = search.root, SplitMix64(seed)
    key, generator = position_key(root.cards, root.leader), np.array([chance.next() >> 1], np.int64)
    lines = _Lines(np.full(size, key, np.int64), np.zeros(size, np.int64), np.full(size, 1 / size))
    for trick in range(tricks_at(root)):
        lines = _drawn_again(lines, chance.below(2**53) / 2**53) if trick else lines
        _play_a_trick(search.scoring, root, lines, generator)
    return np.bincount(lines.points, lines.weights)
