"""A relaxed decision diagram: every way to play the hand out, if ranks are forgotten.

Its layers alternate. A node of the first sort is the sixteen suit lengths and a leader, and has a *lead* arc for each
suit that the leader holds. That goes to a node of the second sort, the same lengths and a led suit, which has an arc
for each kind of trick that can follow. Sharing those nodes among the leaders saves over half of the arcs.

    arc    bits 59-36: tail | 35-12: head | 11-0: label, which is a kind of trick, or LEAD and above

Nodes are numbered layer by layer from 0, the last is the sink, and arcs are in the order of their tails. So one loop
over the arcs, forwards or backwards, is a pass in topological order.

Each position on the search's path has a *level*: its candidates, and the part of the diagram that is still of use.
The levels' arcs and nodes lie one after another in two stacks. Level 0 is the root's whole diagram.
"""

from typing import Annotated

from havilering.jit import Int32s, Int64s, Layout, Records, bits_below, inline
from havilering.search.analysis.lagrangian.candidates import KINDS, Candidates

LEAD = KINDS
_LEAD_LABELS = 16  # so that a run of lead arcs does not wait on one memory cell, in a pass that sums by label
LABELS = LEAD + _LEAD_LABELS
# The largest diagram that hill climbing over the suit lengths finds has 5.7 million arcs and 0.9 million nodes.
MOST_ARCS = 8 * 2**20
MOST_NODES = 3 * 2**19
_STACKED_DIAGRAMS = 3
_SHRINKING = 4  # about how many times fewer arcs can be reached after one more trick
_SPARE_ARCS = 8  # a copy may run a little past its end


class Level(Layout):
    candidates: Candidates
    arc_start: int
    arc_count: int
    node_start: int
    node_count: int
    source: int  # the position's node: 0, unless the level borrows its parent's arcs and nodes
    reachable_arcs: int  # from the source; only a guess, where they are borrowed
    is_loose: int  # see bounding.py
    best_profit: Annotated[Int32s, LABELS]  # by label: the length of its arcs


class Diagram(Layout):
    levels: Annotated[Records[Level], 14]
    arcs: Annotated[Int64s, _STACKED_DIAGRAMS * MOST_ARCS]
    first_arcs: Annotated[
        Int32s, _STACKED_DIAGRAMS * MOST_NODES
    ]  # by node: its arcs run from here up to the next node's
    to_sink: Annotated[Int32s, _STACKED_DIAGRAMS * MOST_NODES]  # by node: the length of the longest path from it


@inline
def pack_arc(tail: int, head: int, label: int) -> int:
    return (tail << 36) | (head << 12) | label


@inline
def tail_of(arc: int) -> int:
    return (arc >> 36) & bits_below(24)


@inline
def head_of(arc: int) -> int:
    return (arc >> 12) & bits_below(24)


@inline
def label_of(arc: int) -> int:
    return arc & bits_below(12)


@inline
def with_tail(arc: int, tail: int) -> int:
    return (tail << 36) | (arc & bits_below(36))


@inline
def lead_label(serial: int) -> int:
    return LEAD + serial % _LEAD_LABELS


@inline
def sink_of(level: Level) -> int:
    return int(level.node_count - 1)


@inline
def stack_on(parent: Level, level: Level) -> None:
    level.arc_start = parent.arc_start + parent.arc_count
    level.node_start = parent.node_start + parent.node_count + 1


@inline
def borrow_diagram(parent: Level, level: Level, source: int) -> None:
    level.arc_start = parent.arc_start
    level.arc_count = parent.arc_count
    level.node_start = parent.node_start
    level.node_count = parent.node_count
    level.source = source
    level.reachable_arcs = parent.reachable_arcs // _SHRINKING
    level.is_loose = parent.is_loose


@inline
def require_room_above(diagram: Diagram, level: Level) -> None:
    """For a level as large as this one."""
    arcs_fit = level.arc_start + 2 * (level.arc_count + _SPARE_ARCS) < len(diagram.arcs)
    nodes_fit = level.node_start + 2 * (level.node_count + 1) < len(diagram.first_arcs)
    if not (arcs_fit and nodes_fit):
        raise MemoryError


@inline
def index_arcs(diagram: Diagram, level: Level) -> None:
    """Bring `first_arcs` up to date."""
    arcs = diagram.arcs[level.arc_start :]
    first_arcs = diagram.first_arcs[level.node_start :]
    for node in range(level.node_count + 1):
        first_arcs[node] = 0
    for index in range(level.arc_count):
        first_arcs[tail_of(arcs[index]) + 1] = index + 1
    for node in range(level.node_count):
        first_arcs[node + 1] = max(first_arcs[node + 1], first_arcs[node])
