"""Fit the weights of the duel's evaluation to solved endings, by ridge regression."""

import argparse
import json
import random
import threading
from pathlib import Path

import numpy as np

from havilering.compiled.cards import seat_at, suit_of
from havilering.rules.house import STANDARD
from havilering.runtime.bits import bit
from havilering.runtime.hashing import small_below
from havilering.runtime.intrinsics import as_int64, nth_bit, popcount
from havilering.runtime.jit import inline, kernel
from havilering.runtime.limits import new_meter
from havilering.runtime.threads import ordered_map
from havilering.search.analysis.duel import evaluation
from havilering.search.analysis.duel.alpha_beta import Node, null_window
from havilering.search.analysis.duel.deal_tables import (
    ALL_HANDS,
    hand_of,
    hands_of_size,
    in_hands,
    legal_indices,
    place_of,
)
from havilering.search.analysis.duel.evaluation import FEATURE_COUNT, FEATURES_A_POSITION, WEIGHT_UNIT, find_features
from havilering.search.analysis.duel.solver import Duel
from havilering.search.analysis.root import new_search
from havilering.search.analysis.transposition import cleared, new_table
from research.endings import played_endings

_DEAL_NUMBER = 2000  # the benchmarks and tests use others
_START_TRICKS = 9
# Random tricks are played from each ending down to each of these sizes, so the samples are like a search's leaves.
_SIZES = np.array([2, 3, 3, *[4] * 8, *[5] * 12, 6, 6])
_FITTED_SIZES = (4, 5, 6)
_RIDGE = 30.0
_workspace = threading.local()


@inline
def _random_index(indices, generator):
    return nth_bit(indices, small_below(generator, popcount(indices)))


@inline
def _after_a_random_trick(tables, node, generator):
    hands, leader, tricks = node
    a = _random_index(hand_of(hands, leader), generator)
    suit = suit_of(tables.card[leader, a])
    b = _random_index(legal_indices(tables, hands, seat_at(leader, 1), suit), generator)
    c = _random_index(legal_indices(tables, hands, seat_at(leader, 2), suit), generator)
    d = _random_index(legal_indices(tables, hands, seat_at(leader, 3), suit), generator)
    for place, index in enumerate((a, b, c, d)):
        hands ^= in_hands(bit(index), seat_at(leader, place))
    return Node(hands, seat_at(leader, place_of(tables.outcome[leader, a, b, c, d])), tricks - 1)


@kernel
def _solve_samples(context, start, sizes, generator, features, values):
    for row in range(len(sizes)):
        node = start
        while node.tricks > sizes[row]:
            node = _after_a_random_trick(context.tables, node, generator)
        lower = -1000
        upper = 1000
        guess = 0
        while lower < upper:
            need = max(guess, lower + 1)
            guess = null_window(context, node, need, as_int64(ALL_HANDS))
            if guess >= need:
                lower = guess
            else:
                upper = guess
        values[row] = lower
        find_features(context.evaluation, context.tables, node.hands, node.leader)
        for index in range(FEATURES_A_POSITION):
            features[row, index] = context.evaluation.features[index]


def _samples(numbered_ending):
    number, ending = numbered_ending
    if not hasattr(_workspace, "duel"):
        _workspace.duel = Duel()
        _workspace.table = new_table(2)
    context = _workspace.duel.prepare(new_search(ending, (), cleared(_workspace.table), new_meter()), STANDARD)
    sizes = np.append(_SIZES, [7] * (number % 8 == 0) + [8] * (number % 64 == 0)).astype(np.int64)
    features = np.zeros((len(sizes), FEATURES_A_POSITION), np.int16)
    values = np.zeros(len(sizes))
    start = Node(hands_of_size(_START_TRICKS), ending.first_seat, _START_TRICKS)
    _solve_samples(context, start, sizes, np.array([random.Random(number).getrandbits(62)]), features, values)
    return sizes, features, values


def _ridge_regression(features, values):
    """By conjugate gradients on the normal equations. Each row of `features` lists the columns that are 1."""

    def transposed(residuals):
        return np.bincount(features.ravel(), residuals.repeat(FEATURES_A_POSITION), FEATURE_COUNT)

    weights = np.zeros(FEATURE_COUNT)
    residual = transposed(values)
    direction = residual
    for _ in range(100):
        moved = transposed(direction[features].sum(axis=1)) + _RIDGE * direction
        step = (residual @ residual) / (direction @ moved)
        weights += step * direction
        next_residual = residual - step * moved
        direction = next_residual + (next_residual @ next_residual) / (residual @ residual) * direction
        residual = next_residual
    return weights


def fit(endings):
    numbered = enumerate(played_endings(_DEAL_NUMBER, endings, _START_TRICKS))
    sizes, features, values = map(np.concatenate, zip(*ordered_map(_samples, numbered, None, ahead=16), strict=True))
    fitted = np.isin(sizes, _FITTED_SIZES)
    weights = np.round(WEIGHT_UNIT * _ridge_regression(features[fitted].astype(np.intp), values[fitted]))
    guesses = weights[features].sum(axis=1) / WEIGHT_UNIT
    lines = [(1.0, 0.0)] * 2
    for size in range(2, 14):  # a line for each size; larger endings take too long to solve, and use the last line
        if (chosen := sizes == size).sum() > 2:
            line = np.polyfit(guesses[chosen], values[chosen], 1)
            error = np.abs(np.polyval(line, guesses[chosen]) - values[chosen]).mean()
            without = np.abs(values[chosen]).mean()
            print(f"{size} tricks: {chosen.sum():,} samples, mean error {error:.2f}, and {without:.2f} for 0")
        lines.append(tuple(line.round(3).tolist()))
    scale, offset = zip(*lines, strict=True)
    return {"scale": scale, "offset": offset, "weights": weights.astype(int).tolist()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser("scripts/fit_evaluation", description=__doc__)
    parser.add_argument("--endings", type=int, default=12_000, help="each gives 25 samples")
    parser.add_argument("--out", type=Path, default=Path(evaluation.__file__).with_name("weights.json"))
    arguments = parser.parse_args()
    arguments.out.write_text(json.dumps(fit(arguments.endings), separators=(",", ":")) + "\n")
