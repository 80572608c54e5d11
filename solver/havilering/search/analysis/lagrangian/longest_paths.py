"""An upper bound on a total, by Lagrangian relaxation, and dropping what that bound rules out.

A line is a path through the diagram with a candidate for each of its tricks, such that each card is used once. That
last condition is relaxed. Each card has a multiplier of any sign, and a candidate's *profit* is its points less the
multipliers of its cards. An arc's length is the greatest profit of its kind. The bound is the longest path plus the sum
of the multipliers.

It is sound for any multipliers, because a real line uses each card once, and so scores exactly that sum plus its own
profits. Reduced-cost fixing follows: an arc or a candidate whose longest path falls short is in no line that is wanted.

Here `need` is always the length that a path needs, in 1/UNIT points.
"""

from typing import Annotated

from havilering.compiled.tricks import cards_in
from havilering.jit import Int32s, Layout, fill, helper, inline
from havilering.search.analysis.lagrangian.candidates import KINDS, kind_of, profit_of
from havilering.search.analysis.lagrangian.diagram import (
    LABELS,
    MOST_NODES,
    Diagram,
    Level,
    head_of,
    label_of,
    pack_arc,
    sink_of,
    stack_on,
    tail_of,
    with_tail,
)

NO_PATH = -(2**29)
_USUAL_DEGREE = 4


class Paths(Layout):
    """Room for one pass over a level."""

    from_source: Annotated[Int32s, MOST_NODES]  # by node: the length of the longest path to it
    through: Annotated[Int32s, LABELS]  # the same for the whole paths that have an arc with this label
    parent_node: Annotated[Int32s, MOST_NODES]  # by node of a new level
    new_node: Annotated[Int32s, MOST_NODES]  # the other way round; 0 except while a level is made


@helper
def price_arcs(level: Level) -> None:
    """Set their lengths from the multipliers."""
    candidates = level.candidates
    fill(level.best_profit, KINDS, NO_PATH)
    for index in range(candidates.count):
        candidate = candidates.items[index]
        kind = kind_of(candidate)
        level.best_profit[kind] = max(level.best_profit[kind], profit_of(candidates, candidate))


@helper
def find_longest_paths(diagram: Diagram, level: Level) -> None:
    """From each node to the sink."""
    arcs = diagram.arcs[level.arc_start :]
    to_sink = diagram.to_sink[level.node_start :]
    fill(to_sink, level.node_count, NO_PATH)
    to_sink[sink_of(level)] = 0
    for index in range(level.arc_count - 1, -1, -1):
        arc = arcs[index]
        length = level.best_profit[label_of(arc)] + to_sink[head_of(arc)]
        to_sink[tail_of(arc)] = max(to_sink[tail_of(arc)], length)


@inline
def _drop_candidates(paths: Paths, level: Level, need: int) -> bool:
    """Returns whether each card still has a candidate."""
    candidates = level.candidates
    count = 0
    covered = 0
    for index in range(candidates.count):
        candidate = candidates.items[index]
        kind = kind_of(candidate)
        is_kept = paths.through[kind] - level.best_profit[kind] + profit_of(candidates, candidate) >= need
        candidates.items[count] = candidate
        count += is_kept  # kept or overwritten, without a branch
        covered |= cards_in(candidate) * is_kept
    candidates.count = count
    return bool(covered == candidates.cards)


@helper
def drop_short_paths(diagram: Diagram, paths: Paths, level: Level, need: int) -> bool:
    """Reduced-cost fixing, after `find_longest_paths`. Returns whether a line may be left."""
    arcs = diagram.arcs[level.arc_start :]
    to_sink = diagram.to_sink[level.node_start :]
    from_source = paths.from_source
    fill(from_source, level.node_count, NO_PATH)
    fill(paths.through, LABELS, NO_PATH)
    from_source[0] = 0
    count = 0
    for index in range(level.arc_count):
        arc = arcs[index]
        to_head = from_source[tail_of(arc)] + level.best_profit[label_of(arc)]
        whole = to_head + to_sink[head_of(arc)]
        from_source[head_of(arc)] = max(from_source[head_of(arc)], to_head)
        paths.through[label_of(arc)] = max(paths.through[label_of(arc)], whole)
        arcs[count] = arc
        count += whole >= need
    level.arc_count = count
    return _drop_candidates(paths, level, need)


@inline
def _copy_arcs(diagram: Diagram, paths: Paths, parent: Level, level: Level, first_tail: int) -> None:
    """Add the parent's arcs from the level's newest nodes. Their heads are still the parent's nodes."""
    parent_arcs = diagram.arcs[parent.arc_start :]
    first_arcs = diagram.first_arcs[parent.node_start :]
    arcs = diagram.arcs[level.arc_start :]
    count = level.arc_count
    for tail in range(first_tail, level.node_count):
        first = first_arcs[paths.parent_node[tail]]
        degree = first_arcs[paths.parent_node[tail] + 1] - first
        for offset in range(_USUAL_DEGREE):  # too many does no harm, and is quicker than a mispredicted loop
            arcs[count + offset] = with_tail(parent_arcs[first + offset], tail)
        for offset in range(_USUAL_DEGREE, degree):
            arcs[count + offset] = with_tail(parent_arcs[first + offset], tail)
        count += degree
    level.arc_count = count


@inline
def _keep_long_arcs(diagram: Diagram, paths: Paths, parent: Level, level: Level, first_arc: int, need: int) -> None:
    arcs = diagram.arcs[level.arc_start :]
    to_sink = diagram.to_sink[parent.node_start :]
    count = first_arc
    for index in range(first_arc, level.arc_count):
        arc = arcs[index]
        arcs[count] = arc
        count += paths.from_source[tail_of(arc)] + level.best_profit[label_of(arc)] + to_sink[head_of(arc)] >= need
    level.arc_count = count


@inline
def _number_heads(diagram: Diagram, paths: Paths, parent: Level, level: Level, first_arc: int) -> None:
    """Give the newest arcs nodes of this level for heads."""
    arcs = diagram.arcs[level.arc_start :]
    to_sink = diagram.to_sink[parent.node_start :]
    from_source = paths.from_source
    node_count = level.node_count
    for index in range(first_arc, level.arc_count):
        arc = arcs[index]
        old_head = head_of(arc)
        from_source[node_count] = NO_PATH
        is_new = paths.new_node[old_head] == 0
        head = paths.new_node[old_head] + node_count * is_new
        node_count += is_new
        paths.new_node[old_head] = head
        paths.parent_node[head] = old_head
        arcs[index] = pack_arc(tail_of(arc), head, label_of(arc))
        to_head = from_source[tail_of(arc)] + level.best_profit[label_of(arc)]
        from_source[head] = max(from_source[head], to_head)
        paths.through[label_of(arc)] = max(paths.through[label_of(arc)], to_head + to_sink[old_head])
    level.node_count = node_count


@helper
def inherit_arcs(diagram: Diagram, paths: Paths, parent: Level, level: Level, source: int, need: int) -> bool:
    """Copy what is of use from one node of the parent, a layer at a time. Returns whether a line may be left.

    The level's arcs must be priced, at the parent's multipliers. Then the parent's paths to the sink bound its own.
    """
    stack_on(parent, level)
    fill(paths.through, LABELS, NO_PATH)
    paths.parent_node[0] = source
    paths.from_source[0] = 0
    level.node_count = 1
    level.arc_count = 0
    first_tail = 0
    while first_tail < level.node_count:
        first_arc = level.arc_count
        _copy_arcs(diagram, paths, parent, level, first_tail)
        first_tail = level.node_count
        _keep_long_arcs(diagram, paths, parent, level, first_arc, need)
        _number_heads(diagram, paths, parent, level, first_arc)
    for node in range(level.node_count):
        paths.new_node[paths.parent_node[node]] = 0
    return paths.parent_node[sink_of(level)] == sink_of(parent) and _drop_candidates(paths, level, need)
