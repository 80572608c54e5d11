"""Bounding one position of the search, the quickest bound first.

The card weights come first, and then the diagram. A level is *loose* if its diagram bounds it no better than its
weights, as when every hand has a void. Then an exact cover is tried too, and the children borrow a large diagram
without tuning it.
"""

from havilering.jit import Layout, helper, inline
from havilering.runtime.metering import Meter, must_stop
from havilering.search.analysis.lagrangian.candidates import sum_of_multipliers, sum_of_weights
from havilering.search.analysis.lagrangian.card_weights import weights_allow
from havilering.search.analysis.lagrangian.diagram import Diagram, Level, borrow_diagram, index_arcs, require_room_above
from havilering.search.analysis.lagrangian.effort import WORK_A_NODE, Effort
from havilering.search.analysis.lagrangian.exact_cover import Covers, cover_allows
from havilering.search.analysis.lagrangian.longest_paths import (
    Paths,
    drop_short_paths,
    find_longest_paths,
    inherit_arcs,
    price_arcs,
)
from havilering.search.analysis.lagrangian.multipliers import Flows, Tuning, start_tuning, take_step
from havilering.search.analysis.root import Node, Search

_ARCS_A_CANDIDATE = 10  # with more, tuning a diagram costs more than balancing the weights
_PASSES_TO_COPY = 6  # copying an arc takes as long as passing over so many


class Relaxation(Layout):
    """One thread's."""

    diagram: Diagram
    paths: Paths
    tuning: Tuning
    flows: Flows
    covers: Covers


@inline
def charge_passes(meter: Meter, level: Level, passes: int) -> None:
    meter.nodes += 1 + passes * (level.arc_count + level.candidates.count) // WORK_A_NODE


@inline
def _inherit_diagram(meter: Meter, relaxation: Relaxation, depth: int, source: int, wanted: int) -> bool:
    """Give a position's level its part of the parent's diagram, whose node `source` is the position."""
    diagram = relaxation.diagram
    parent = diagram.levels[depth]
    level = diagram.levels[depth + 1]
    require_room_above(diagram, parent)
    price_arcs(level)
    need = wanted - sum_of_multipliers(level.candidates)
    is_open = inherit_arcs(diagram, relaxation.paths, parent, level, source, need)
    charge_passes(meter, level, _PASSES_TO_COPY)
    return is_open


@inline
def _tighten(meter: Meter, relaxation: Relaxation, level: Level, wanted: int, effort: Effort) -> bool:
    """Tune the multipliers and drop short paths, by turns. Returns whether the level may still be worth `wanted`."""
    diagram = relaxation.diagram
    start_tuning(relaxation.tuning, effort.temperature)
    for _ in range(effort.rounds):
        charge_passes(meter, level, 2 * effort.steps + 2)
        for _ in range(effort.steps):
            take_step(diagram, level, relaxation.tuning, relaxation.flows)
        find_longest_paths(diagram, level)
        need = wanted - sum_of_multipliers(level.candidates)
        if diagram.to_sink[level.node_start] < need or not drop_short_paths(diagram, relaxation.paths, level, need):
            return False
        if must_stop(meter):
            break
    index_arcs(diagram, level)
    level.source = 0
    level.reachable_arcs = level.arc_count
    bound = diagram.to_sink[level.node_start] + sum_of_multipliers(level.candidates)
    level.is_loose = bound > sum_of_weights(level.candidates)
    return True


@helper
def may_reach(search: Search, relaxation: Relaxation, node: Node, source: int, wanted: int, effort: Effort) -> bool:
    """Whether the tricks to come may be worth `wanted`, in 1/UNIT points. If so, the level is ready to search."""
    parent = relaxation.diagram.levels[node.depth]
    level = relaxation.diagram.levels[node.depth + 1]
    candidates = level.candidates
    if not weights_allow(search, relaxation.covers.shares, parent.candidates, candidates, node.cards, wanted, effort):
        return False
    if node.depth and parent.is_loose and parent.reachable_arcs > _ARCS_A_CANDIDATE * candidates.count:
        borrow_diagram(parent, level, source)
    else:
        if not _inherit_diagram(search.meter, relaxation, node.depth, source, wanted):
            return False
        if not _tighten(search.meter, relaxation, level, wanted, effort):
            return False
    if not (node.depth and level.is_loose):  # at the root there is nearly always a cover, but it is slow to find
        return True
    return cover_allows(search, relaxation.covers, candidates, wanted, effort, 0)
