"""A guess at what the leader's side will gain from a position at the start of a trick.

Technique: a small neural network in whole numbers, like a chess engine's NNUE. Each feature adds a row of weights to
the first hidden layer. Both hidden layers are rectified, and both feed the output. `scripts/fit_evaluation` trains it.
"""

import functools
from importlib import resources
from typing import Annotated, NamedTuple

import numpy as np

from havilering.compiled.cards import seat_at, side_of, tricks_in
from havilering.compiled.open_features import FEATURE_COUNT, MOST_FEATURES, Placed, find_features
from havilering.jit import (
    Array,
    Int8s,
    Int16s,
    Int32s,
    Int64s,
    Layout,
    bits_below,
    dot_with_row,
    helper,
    inline,
    rectified_sum_of_rows,
    slot_of,
    unsigned_shift_right,
    wrapping_shift_left,
)
from havilering.runtime.metering import Meter
from havilering.search.analysis.duel.deal_tables import RATIO_UNIT, DealTables, hand_of
from havilering.search.analysis.transposition import position_key

FIRST_WIDTH = 128
SECOND_WIDTH = 32
FIRST_UNIT = 128  # the first layer's weights, and both layers' outputs, are whole numbers of 1/128
WEIGHT_UNIT = 1024  # the same for the other weights
_NODES_AN_EVALUATION = 6
_QUARTERS_A_TRICK = 10  # of a point, under the standard rules
_CACHE_BITS = 16
_VALUE_BITS = 10  # a cached value is in 1/4 points, below its position's key
_VALUE_LIMIT = 2 ** (_VALUE_BITS - 1) - 1


class Network(Layout):
    """Filled once, and then only read."""

    first: Annotated[Int8s, FEATURE_COUNT, FIRST_WIDTH]
    second: Annotated[Int16s, SECOND_WIDTH + 1, FIRST_WIDTH]  # the last row goes straight to the output
    second_bias: Annotated[Int32s, SECOND_WIDTH]
    output: Annotated[Int32s, SECOND_WIDTH]


class Evaluator(Layout):
    """One thread's."""

    hidden: Annotated[Int16s, FIRST_WIDTH]
    features: Annotated[Int64s, MOST_FEATURES]
    cache: Annotated[Int64s, 2**_CACHE_BITS]


class Weights(NamedTuple):
    first: Array
    second: Array
    second_bias: Array
    output: Array


@functools.cache
def fitted_weights() -> Weights:
    with resources.files(__package__).joinpath("weights.npz").open("rb") as file:
        return Weights(**np.load(file))


def new_network(weights: Weights) -> Network:
    network = Network()
    network.first[:] = weights.first
    network.second[:] = weights.second
    network.second_bias[:] = weights.second_bias
    network.output[:] = weights.output
    return network


@helper
def network_output(network: Network, evaluator: Evaluator, position: Placed) -> int:
    """In 1/4 points, rounded down."""
    count = find_features(position, evaluator.features)
    rectified_sum_of_rows(network.first, evaluator.features, count, evaluator.hidden)
    total = dot_with_row(evaluator.hidden, network.second, SECOND_WIDTH)
    for unit in range(SECOND_WIDTH):
        activation = dot_with_row(evaluator.hidden, network.second, unit) // WEIGHT_UNIT
        total += max(0, activation + int(network.second_bias[unit])) * int(network.output[unit])
    return int(4 * total // (FIRST_UNIT * WEIGHT_UNIT))


@inline
def _rounded(value: int, unit: int) -> int:
    return int((value + unit // 2) // unit)


@inline
def placed_hands(tables: DealTables, hands: int, leader: int) -> tuple[int, int, int, int]:
    return (
        tables.cards[leader, hand_of(hands, leader)],
        tables.cards[seat_at(leader, 1), hand_of(hands, seat_at(leader, 1))],
        tables.cards[seat_at(leader, 2), hand_of(hands, seat_at(leader, 2))],
        tables.cards[seat_at(leader, 3), hand_of(hands, seat_at(leader, 3))],
    )


@inline
def evaluate(network: Network, evaluator: Evaluator, tables: DealTables, meter: Meter, hands: int, leader: int) -> int:
    """In whole points."""
    key = position_key(hands, leader)
    slot = slot_of(key, _CACHE_BITS)
    if unsigned_shift_right(evaluator.cache[slot], _VALUE_BITS) != key:
        meter.nodes += _NODES_AN_EVALUATION
        position = Placed(placed_hands(tables, hands, leader), tables.jack, seat_at(tables.dealer, -leader))
        output = max(-_VALUE_LIMIT, min(network_output(network, evaluator, position), _VALUE_LIMIT))
        evaluator.cache[slot] = wrapping_shift_left(key, _VALUE_BITS) | (output + _VALUE_LIMIT)
    quarters = (evaluator.cache[slot] & bits_below(_VALUE_BITS)) - _VALUE_LIMIT
    # The network guesses the difference. A side's own points are half of that and half of the total.
    own, other = tables.worth[side_of(leader)], tables.worth[side_of(leader + 1)]
    eighths = (own + other) * quarters + (own - other) * _QUARTERS_A_TRICK * tricks_in(hands)
    return _rounded(eighths * tables.mean_ratio, 8 * RATIO_UNIT)
