"""The duel's evaluation in floating point, and its training by AdamW on Huber's loss."""

import numpy as np

from havilering.compiled.cards import card_of, in_suit, rank_of, suit_of
from havilering.compiled.open_features import FEATURE_COUNT, MOST_FEATURES, Placed, find_features
from havilering.jit import as_int64, inline, kernel
from havilering.search.analysis.duel.evaluation import FIRST_UNIT, FIRST_WIDTH, SECOND_WIDTH, WEIGHT_UNIT, Weights

_OUTPUT_POINTS = 8  # the network's output is in these, so that it is near 1
_HUBER_LIMIT = 0.5
_WEIGHT_DECAY = 0.05
_LARGEST_WEIGHT = 127 / FIRST_UNIT  # so that the first layer fits a byte


@inline
def _turned(cards, turn):
    """The suit cycle has no first suit, so turning it keeps a position's value."""
    turned = 0
    for suit in range(4):
        turned |= (in_suit(cards, suit) >> suit) << ((suit + turn) % 4)
    return turned


@kernel("a study")
def _sum_rows(positions, turns, first, features, counts, sums):
    for row in range(len(positions)):
        position, turn = positions[row], turns[row]
        a, b, c, d = position.hands
        hands = (_turned(a, turn), _turned(b, turn), _turned(c, turn), _turned(d, turn))
        jack = card_of(rank_of(position.jack), suit_of(position.jack + turn))
        counts[row] = find_features(Placed(hands, jack, as_int64(position.dealer)), features[row])
        for feature in features[row, : counts[row]]:
            for unit in range(FIRST_WIDTH):
                sums[row, unit] += first[feature, unit]


@kernel("a study")
def _spread_over_rows(gradients, features, counts, first_gradient):
    for row in range(len(gradients)):
        for feature in features[row, : counts[row]]:
            for unit in range(FIRST_WIDTH):
                first_gradient[feature, unit] += gradients[row, unit]


@kernel("a study")
def _adam_step(weights, gradient, mean, mean_square, rate):
    one, single = np.float32(1), np.float32
    for index in range(len(weights)):
        mean[index] += single(0.1) * (gradient[index] - mean[index])
        mean_square[index] += single(0.01) * (gradient[index] * gradient[index] - mean_square[index]) + single(1e-14)
        if abs(mean[index]) < single(1e-20):  # smaller numbers are very slow
            mean[index] = 0
        moved = weights[index] * (one - rate * single(_WEIGHT_DECAY)) - rate * mean[index] / np.sqrt(mean_square[index])
        weights[index] = max(single(-_LARGEST_WEIGHT), min(moved, single(_LARGEST_WEIGHT)))


class Network:
    def __init__(self, generator):
        self._generator = generator
        self._first = self._random(0.05, FEATURE_COUNT, FIRST_WIDTH)
        self._second = self._random(FIRST_WIDTH**-0.5, FIRST_WIDTH, SECOND_WIDTH)
        self._bias = self._random(0, SECOND_WIDTH)
        self._output = self._random(0.2, SECOND_WIDTH)
        self._direct = self._random(0, FIRST_WIDTH)
        self._parameters = [self._first, self._second, self._bias, self._output, self._direct]
        self._moments = [np.zeros((2, each.size), np.float32) for each in self._parameters]

    def _random(self, deviation, *shape):
        return self._generator.normal(0, deviation, shape).astype(np.float32)

    def _forward(self, positions):
        features = np.empty((len(positions), MOST_FEATURES), np.int32)
        counts = np.empty(len(positions), np.int32)
        sums = np.zeros((len(positions), FIRST_WIDTH), np.float32)
        _sum_rows(positions, self._generator.integers(0, 4, len(positions)), self._first, features, counts, sums)
        first = np.maximum(sums, 0)
        second = np.maximum(first @ self._second + self._bias, 0)
        return features, counts, first, second, second @ self._output + first @ self._direct

    def guesses(self, positions):
        return _OUTPUT_POINTS * self._forward(positions)[-1]

    def learn(self, positions, rate):
        features, counts, first, second, guesses = self._forward(positions)
        errors = guesses - positions["value"].astype(np.float32) / _OUTPUT_POINTS
        at_output = errors.clip(-_HUBER_LIMIT, _HUBER_LIMIT) / len(positions)
        at_second = np.outer(at_output, self._output) * (second > 0)
        at_first = (at_second @ self._second.T + np.outer(at_output, self._direct)) * (first > 0)
        of_first = np.zeros_like(self._first)
        _spread_over_rows(at_first, features, counts, of_first)
        gradients = [of_first, first.T @ at_second, at_second.sum(axis=0), second.T @ at_output, first.T @ at_output]
        for weights, gradient, moments in zip(self._parameters, gradients, self._moments, strict=True):
            _adam_step(weights.ravel(), gradient.ravel(), *moments, np.float32(rate))

    def in_whole_numbers(self):
        second = np.vstack([self._second.T, _OUTPUT_POINTS * self._direct])
        return Weights(
            first=np.round(FIRST_UNIT * self._first).astype(np.int8),
            second=np.round(WEIGHT_UNIT * second).astype(np.int16),
            second_bias=np.round(FIRST_UNIT * self._bias).astype(np.int32),
            output=np.round(WEIGHT_UNIT * _OUTPUT_POINTS * self._output).astype(np.int32),
        )
