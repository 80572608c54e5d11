"""Tuning the multipliers, so as to lower the bound. Nothing here can make a bound unsound.

Technique: entropic smoothing, as in Sinkhorn's algorithm, with momentum. Each path gets a chance in proportion to
exp(length / temperature). A forward-backward pass then finds how often each card is used, and each multiplier moves by
the logarithm of that. A plain subgradient does badly here, since the one longest path takes the same few candidates
again and again.

Within a kind the candidates share its use at a quarter of the temperature, or the kinds that have many would weigh too
much.
"""

import math
from typing import Annotated

from havilering.compiled.tricks import unpack_trick
from havilering.jit import Float64s, Layout, each_bit, fill, helper, inline
from havilering.search.analysis.lagrangian.candidates import (
    KINDS,
    MOST_CANDIDATES,
    UNIT,
    Candidates,
    kind_of,
    profit_of,
)
from havilering.search.analysis.lagrangian.diagram import (
    LABELS,
    LEAD,
    MOST_NODES,
    Diagram,
    Level,
    head_of,
    label_of,
    sink_of,
    tail_of,
)
from havilering.search.analysis.lagrangian.longest_paths import price_arcs

_STEP_SIZE = 0.2
_MOMENTUM = 0.6
_LARGEST_EXPONENT = 700.0
_LEAST_USE = 0.02
_MOST_USE = 13.0
_LARGEST_MULTIPLIER = 2**20  # keeps every path's length far from NO_PATH


class Tuning(Layout):
    temperature: float  # in 1/UNIT points
    candidate_weight: Annotated[Float64s, MOST_CANDIDATES]  # 1 for the best of its kind
    kind_total: Annotated[Float64s, KINDS]  # of those weights
    label_weight: Annotated[Float64s, LABELS]
    label_use: Annotated[Float64s, LABELS]  # how often it is used, divided by its weight
    card_use: Annotated[Float64s, 52]
    velocity: Annotated[Float64s, 52]


class Flows(Layout):
    """By node: the weight of all paths from the source, and to the sink."""

    forward: Annotated[Float64s, MOST_NODES]
    backward: Annotated[Float64s, MOST_NODES]


@inline
def start_tuning(tuning: Tuning, temperature: float) -> None:
    tuning.temperature = UNIT * temperature
    fill(tuning.velocity, 52, 0.0)


@inline
def _weigh_labels(tuning: Tuning, level: Level) -> None:
    candidates = level.candidates
    coldness = 1.0 / tuning.temperature
    fill(tuning.kind_total, KINDS, 0.0)
    for index in range(candidates.count):
        candidate = candidates.items[index]
        reduced_cost = level.best_profit[kind_of(candidate)] - profit_of(candidates, candidate)
        weight = math.exp(-4 * reduced_cost * coldness)
        tuning.candidate_weight[index] = weight
        tuning.kind_total[kind_of(candidate)] += weight
    fill(tuning.label_weight, LABELS, 1.0)
    fill(tuning.label_weight, LEAD, 0.0)
    for kind in range(KINDS):
        if tuning.kind_total[kind]:
            fourth_root = math.sqrt(math.sqrt(tuning.kind_total[kind]))
            tuning.label_weight[kind] = (
                math.exp(min(level.best_profit[kind] * coldness, _LARGEST_EXPONENT)) * fourth_root
            )


@inline
def _find_label_use(diagram: Diagram, level: Level, tuning: Tuning, flows: Flows) -> bool:
    """Returns False if the weights are out of a float's range."""
    arcs = diagram.arcs[level.arc_start :]
    forward = flows.forward
    backward = flows.backward
    fill(forward, level.node_count, 0.0)
    fill(backward, level.node_count, 0.0)
    fill(tuning.label_use, LABELS, 0.0)
    backward[sink_of(level)] = 1.0
    for index in range(level.arc_count - 1, -1, -1):
        arc = arcs[index]
        backward[tail_of(arc)] += tuning.label_weight[label_of(arc)] * backward[head_of(arc)]
    if not 0.0 < backward[0] < math.inf:
        return False
    forward[0] = 1.0 / backward[0]
    for index in range(level.arc_count):
        arc = arcs[index]
        to_tail = forward[tail_of(arc)]
        forward[head_of(arc)] += to_tail * tuning.label_weight[label_of(arc)]
        tuning.label_use[label_of(arc)] += to_tail * backward[head_of(arc)]
    return True


@inline
def _move_multipliers(tuning: Tuning, candidates: Candidates) -> None:
    fill(tuning.card_use, 52, 0.0)
    for index in range(candidates.count):
        candidate = candidates.items[index]
        kind = kind_of(candidate)
        share = tuning.candidate_weight[index] / tuning.kind_total[kind]
        use = share * tuning.label_weight[kind] * tuning.label_use[kind]
        for card in unpack_trick(candidate):
            tuning.card_use[card] += use
    for card in each_bit(candidates.cards):
        use = min(tuning.card_use[card], _MOST_USE) if tuning.card_use[card] > _LEAST_USE else _LEAST_USE  # or if NaN
        tuning.velocity[card] = _MOMENTUM * tuning.velocity[card] + _STEP_SIZE * tuning.temperature * math.log(use)
        moved = candidates.multipliers[card] + round(tuning.velocity[card])
        candidates.multipliers[card] = max(-_LARGEST_MULTIPLIER, min(moved, _LARGEST_MULTIPLIER))


@helper
def take_step(diagram: Diagram, level: Level, tuning: Tuning, flows: Flows) -> None:
    """The arcs must be priced, and are left so."""
    _weigh_labels(tuning, level)
    if _find_label_use(diagram, level, tuning, flows):
        _move_multipliers(tuning, level.candidates)
        price_arcs(level)
    else:
        tuning.temperature *= 2
