"""A guess at what the leader's side will gain from a position at the start of a trick.

Technique: a small neural network in whole numbers, like a chess engine's NNUE. Each feature adds a row of weights to
the first hidden layer. Both hidden layers are rectified, and both feed the output. `scripts/fit_evaluation` trains it.
"""

import functools
from importlib import resources
from typing import NamedTuple

import numpy as np

from havilering.compiled.cards import seat_at
from havilering.runtime.bits import bits_below
from havilering.runtime.hashing import slot_of
from havilering.runtime.intrinsics import dot_with_row, rectified_sum_of_rows, unsigned_shift_right, wrapping_shift_left
from havilering.runtime.jit import helper, inline
from havilering.runtime.records import Array, Record, layout, new_record
from havilering.search.analysis.duel.deal_tables import hand_of
from havilering.search.analysis.duel.features import FEATURE_COUNT, MOST_FEATURES, Placed, find_features
from havilering.search.analysis.transposition import position_key

FIRST_WIDTH = 128
SECOND_WIDTH = 32
FIRST_UNIT = 128  # the first layer's weights, and both layers' outputs, are whole numbers of 1/128
WEIGHT_UNIT = 1024  # the same for the other weights
_SCALE_UNIT = 256
_NODES_AN_EVALUATION = 6
_CACHE_BITS = 16
_VALUE_BITS = 10  # a cached value is in 1/4 points, below its position's key
_VALUE_LIMIT = 2 ** (_VALUE_BITS - 1) - 1
EVALUATION = layout(
    first=(np.int8, FEATURE_COUNT, FIRST_WIDTH),
    second=(np.int16, SECOND_WIDTH + 1, FIRST_WIDTH),  # the last row goes straight to the output
    hidden=(np.int16, FIRST_WIDTH),
    second_bias=(np.int32, SECOND_WIDTH),
    output=(np.int32, SECOND_WIDTH),
    scale=np.int64,
    jack=np.int64,
    dealer=np.int64,
    features=(np.int64, MOST_FEATURES),
    cache=(np.int64, 2**_CACHE_BITS),
)


class Weights(NamedTuple):
    first: Array
    second: Array
    second_bias: Array
    output: Array


@functools.cache
def fitted_weights() -> Weights:
    with resources.files(__package__).joinpath("weights.npz").open("rb") as file:
        return Weights(**np.load(file))


def new_evaluation(weights: Weights) -> Record:
    evaluation = new_record(EVALUATION)
    evaluation.first[:] = weights.first
    evaluation.second[:] = weights.second
    evaluation.second_bias[:] = weights.second_bias
    evaluation.output[:] = weights.output
    return evaluation


def turn_to_deal(evaluation: Record, root: Record, scale: float) -> None:
    """The fit is to the standard rules. Under others it is only scaled."""
    evaluation.scale = round(_SCALE_UNIT * scale)
    evaluation.jack = root.jack
    evaluation.dealer = root.dealer
    evaluation.cache[:] = 0


@helper
def network_output(evaluation: Record, position: Placed) -> int:
    """In 1/4 points, rounded down."""
    count = find_features(position, evaluation.features)
    rectified_sum_of_rows(evaluation.first, evaluation.features, count, evaluation.hidden)
    total = dot_with_row(evaluation.hidden, evaluation.second, SECOND_WIDTH)
    for unit in range(SECOND_WIDTH):
        activation = dot_with_row(evaluation.hidden, evaluation.second, unit) // WEIGHT_UNIT
        total += max(0, activation + int(evaluation.second_bias[unit])) * int(evaluation.output[unit])
    return int(4 * total // (FIRST_UNIT * WEIGHT_UNIT))


@inline
def _rounded(value: int, unit: int) -> int:
    return int((value + unit // 2) // unit)


@inline
def placed_hands(tables: Record, hands: int, leader: int) -> tuple[int, int, int, int]:
    return (
        tables.cards[leader, hand_of(hands, leader)],
        tables.cards[seat_at(leader, 1), hand_of(hands, seat_at(leader, 1))],
        tables.cards[seat_at(leader, 2), hand_of(hands, seat_at(leader, 2))],
        tables.cards[seat_at(leader, 3), hand_of(hands, seat_at(leader, 3))],
    )


@inline
def evaluate(evaluation: Record, tables: Record, meter: Record, hands: int, leader: int) -> int:
    """In whole points."""
    key = position_key(hands, leader)
    slot = slot_of(key, _CACHE_BITS)
    if unsigned_shift_right(evaluation.cache[slot], _VALUE_BITS) != key:
        meter.nodes += _NODES_AN_EVALUATION
        position = Placed(placed_hands(tables, hands, leader), evaluation.jack, seat_at(evaluation.dealer, -leader))
        output = max(-_VALUE_LIMIT, min(network_output(evaluation, position), _VALUE_LIMIT))
        evaluation.cache[slot] = wrapping_shift_left(key, _VALUE_BITS) | (output + _VALUE_LIMIT)
    quarters = (evaluation.cache[slot] & bits_below(_VALUE_BITS)) - _VALUE_LIMIT
    return _rounded(quarters * evaluation.scale, 4 * _SCALE_UNIT)
