"""Bounding one position of the search: making its level, and tuning that until it is ruled out or worth searching."""

from havilering.runtime.jit import helper, inline
from havilering.runtime.metering import must_stop
from havilering.runtime.records import Record, layout
from havilering.search.analysis.greatest.candidates import (
    inherit_candidates,
    sum_of_multipliers,
)
from havilering.search.analysis.greatest.card_weights import SHARES, balance_weights, weights_allow
from havilering.search.analysis.greatest.diagram import (
    DIAGRAM,
    index_arcs,
    require_room_above,
)
from havilering.search.analysis.greatest.lagrangian import (
    PATHS,
    drop_short_paths,
    find_longest_paths,
    inherit_arcs,
    price_arcs,
)
from havilering.search.analysis.greatest.multipliers import (
    FLOWS,
    TUNING,
    Effort,
    start_tuning,
    take_step,
)
from havilering.search.analysis.root import Node, Search

_WORK_A_NODE = 1000  # arcs and candidates passed over
RELAXATION = layout(diagram=DIAGRAM, paths=PATHS, tuning=TUNING, flows=FLOWS, shares=SHARES)


@inline
def charge_passes(meter: Record, level: Record, passes: int) -> None:
    meter.nodes += 1 + passes * (level.arc_count + level.candidates.count) // _WORK_A_NODE


@inline
def _enter(search: Search, relaxation: Record, node: Node, source: int, wanted: int) -> bool:
    """Give a position's level its part of the parent's diagram, whose node `source` is the position."""
    parent = relaxation.diagram.levels[node.depth]
    level = relaxation.diagram.levels[node.depth + 1]
    require_room_above(relaxation.diagram, parent)
    price_arcs(level)
    is_open = inherit_arcs(
        relaxation.diagram, relaxation.paths, parent, level, source, wanted - sum_of_multipliers(level.candidates)
    )
    charge_passes(search.meter, level, 6)
    return is_open


@inline
def _tighten(meter: Record, relaxation: Record, level: Record, wanted: int, effort: Effort) -> bool:
    """Tune the multipliers and drop short paths, by turns. Returns whether the level may still be worth `wanted`."""
    start_tuning(relaxation.tuning, effort.temperature)
    for _ in range(effort.rounds):
        charge_passes(meter, level, 2 * effort.steps + 2)
        for _ in range(effort.steps):
            take_step(relaxation.diagram, level, relaxation.tuning, relaxation.flows)
        find_longest_paths(relaxation.diagram, level)
        need = wanted - sum_of_multipliers(level.candidates)
        if relaxation.diagram.to_sink[level.node_start] < need or not drop_short_paths(
            relaxation.diagram, relaxation.paths, level, need
        ):
            return False
        if must_stop(meter):
            break
    index_arcs(relaxation.diagram, level)
    return True


@helper
def may_reach(search: Search, relaxation: Record, node: Node, source: int, wanted: int, effort: Effort) -> bool:
    """Whether the tricks to come may be worth `wanted`, in 1/UNIT points. If so, the level is ready to search."""
    parent = relaxation.diagram.levels[node.depth]
    level = relaxation.diagram.levels[node.depth + 1]
    candidates = level.candidates
    inherit_candidates(parent.candidates, candidates, node.cards)
    search.meter.nodes += 1 + (parent.candidates.count + 4 * effort.sweeps * candidates.count) // _WORK_A_NODE
    balance_weights(search.root, candidates, relaxation.shares, effort.weights_temperature, effort.sweeps)
    return (
        weights_allow(candidates, wanted)
        and _enter(search, relaxation, node, source, wanted)
        and _tighten(search.meter, relaxation, level, wanted, effort)
    )
