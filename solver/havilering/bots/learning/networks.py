"""Two small sparse networks, and one step of gradient descent on either.

Each feature adds a row of weights to the first hidden layer. Both hidden layers are rectified, and both feed the
output. That is the shape of the duel's evaluation, in floats so that it can learn.
"""

from typing import Annotated

import numpy as np

from havilering.bots.learning.policy_features import POLICY_FEATURES
from havilering.compiled.open_features import FEATURE_COUNT
from havilering.jit import (
    Float32s,
    Int16s,
    Layout,
    Vector,
    add_scaled,
    dot,
    inline,
    row_of,
    scaled,
    set_row,
    where_positive,
)

POLICY_WIDTH = 64
VALUE_WIDTH = 128
SECOND_WIDTH = 16
POINTS_AN_OUTPUT = 4.0  # under the standard rules

# Beside the rate of the second layer.
_DIRECT_RATE = 0.2
_OUTPUT_RATE = 0.1


class PolicyNetwork(Layout):
    """Rates a card from one seat's view: how much better it is than the other legal ones."""

    first: Annotated[Float32s, POLICY_FEATURES, POLICY_WIDTH]
    second: Annotated[Float32s, SECOND_WIDTH + 1, POLICY_WIDTH]  # the last row goes straight to the output
    second_bias: Annotated[Float32s, SECOND_WIDTH]
    output: Annotated[Float32s, SECOND_WIDTH]


class ValueNetwork(Layout):
    """Sees all four hands at the start of a trick, and guesses the lead that the policy gives the leader's side."""

    first: Annotated[Float32s, FEATURE_COUNT, VALUE_WIDTH]
    second: Annotated[Float32s, SECOND_WIDTH + 1, VALUE_WIDTH]
    second_bias: Annotated[Float32s, SECOND_WIDTH]
    output: Annotated[Float32s, SECOND_WIDTH]


class Networks(Layout):
    """Only read, except by the one thread that fits them."""

    policy: PolicyNetwork
    value: ValueNetwork


Network = PolicyNetwork | ValueNetwork


def weight_arrays(networks: Networks) -> dict[str, Float32s]:
    """By name. They share the record's memory."""
    parts: dict[str, Network] = {"policy": networks.policy, "value": networks.value}
    layers = ("first", "second", "second_bias", "output")
    return {f"{name}_{layer}": getattr(network, layer) for name, network in parts.items() for layer in layers}


@inline
def with_rows(network: Network, sums: Vector, features: Int16s, start: int, stop: int) -> Vector:
    for index in range(start, stop):
        sums = add_scaled(sums, 1.0, row_of(network.first, features[index]))
    return sums


@inline
def sum_of_rows(network: Network, features: Int16s, count: int) -> Vector:
    return with_rows(network, row_of(network.first, features[0]), features, 1, count)


@inline
def output_of(network: Network, sums: Vector) -> float:
    hidden = where_positive(sums, sums)
    total = dot(hidden, row_of(network.second, SECOND_WIDTH))
    for unit in range(SECOND_WIDTH):
        activation = dot(hidden, row_of(network.second, unit)) + network.second_bias[unit]
        total += max(activation, np.float32(0)) * network.output[unit]
    return total


@inline
def descend(network: Network, sums: Vector, step: float) -> Vector:
    """Move the upper layers so as to raise the output by a step. Returns how `sums` should move."""
    hidden = where_positive(sums, sums)
    direct = row_of(network.second, SECOND_WIDTH)
    gradient = scaled(step, direct)
    set_row(network.second, SECOND_WIDTH, add_scaled(direct, _DIRECT_RATE * step, hidden))
    for unit in range(SECOND_WIDTH):
        weights = row_of(network.second, unit)
        activation = dot(hidden, weights) + network.second_bias[unit]
        if activation > 0:
            unit_step = step * network.output[unit]
            network.output[unit] += _OUTPUT_RATE * step * activation
            network.second_bias[unit] += unit_step
            gradient = add_scaled(gradient, unit_step, weights)
            set_row(network.second, unit, add_scaled(weights, unit_step, hidden))
    return where_positive(sums, gradient)


@inline
def move_rows(network: Network, features: Int16s, count: int, rate: float, gradient: Vector) -> None:
    for index in range(count):
        set_row(network.first, features[index], add_scaled(row_of(network.first, features[index]), rate, gradient))
