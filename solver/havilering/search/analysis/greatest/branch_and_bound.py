"""Depth-first branch and bound over whole tricks. Each position tunes the bound again, and drops what it rules out.

A search has an *aspiration*, and misses no line that is worth so much. Deeper down it asks for less, as the bound
loses its optimism, and so it also comes upon good lines below the aspiration. Values are signed, and leave out Last.
"""

from typing import NamedTuple

import numpy as np

from havilering.compiled.play import winning_seat
from havilering.compiled.tricks import cards_in, rotated
from havilering.runtime.bits import is_subset
from havilering.runtime.heap import heapify, pop_greatest
from havilering.runtime.intrinsics import as_int64
from havilering.runtime.jit import helper, inline, kernel
from havilering.runtime.metering import must_stop
from havilering.runtime.records import Array, Record, layout
from havilering.search.analysis.greatest.builder import BUILDER, build_diagram
from havilering.search.analysis.greatest.candidates import (
    KINDS,
    MOST_CANDIDATES,
    UNIT,
    inherit_candidates,
    kind_of,
    points_of,
    profit_of,
    sum_of_multipliers,
    winner_of,
)
from havilering.search.analysis.greatest.diagram import (
    DIAGRAM,
    head_of,
    index_arcs,
    label_of,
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
from havilering.search.analysis.greatest.openings import NO_OPENING, opening_at
from havilering.search.analysis.moves import candidate_index_of, pack_ranked_move, path_length_of
from havilering.search.analysis.root import Node, Search, write_trick
from havilering.search.analysis.transposition import INFINITY, probe, store
from havilering.search.suit_lengths import suit_lengths

_WORK_A_NODE = 1000  # arcs and candidates passed over
_NO_HEAD = -1
WORKSPACE = layout(
    diagram=DIAGRAM,
    builder=BUILDER,
    paths=PATHS,
    tuning=TUNING,
    flows=FLOWS,
    moves=(np.int64, 13, MOST_CANDIDATES),  # by depth: a heap of ranked moves
    heads=(np.int32, 13, KINDS),  # by depth and kind: the node that such a trick leads to
    line=(np.int64, 13),  # by depth: the trick being searched, in playing order
)


class Question(NamedTuple):
    opening: int
    source: int  # its node of the root's diagram
    forced: int  # the cards that the first trick must hold
    aspiration: int
    easing: int  # how much less is asked with each trick, in 1/UNIT points
    enough: int  # a line worth this ends the search
    effort: Effort  # at each position below the root


@inline
def _charge(meter: Record, level: Record, passes: int) -> None:
    meter.nodes += 1 + passes * (level.arc_count + level.candidates.count) // _WORK_A_NODE


@inline
def _wanted(root: Record, question: Question, depth: int) -> int:
    """What a whole line must promise at this depth, in 1/UNIT points."""
    return int(max((root.line_value + 1) * UNIT, question.aspiration * UNIT - question.easing * depth))


@inline
def _least_sought(root: Record, question: Question) -> int:
    """No line that is worth this much is missed."""
    return int(max(root.line_value + 1, question.aspiration))


@inline
def _enter(search: Search, work: Record, node: Node, source: int, wanted: int) -> bool:
    """Make a position's level from its parent's. Returns whether the tricks to come may be worth `wanted`."""
    parent = work.diagram.levels[node.depth]
    level = work.diagram.levels[node.depth + 1]
    require_room_above(work.diagram, parent)
    inherit_candidates(parent.candidates, level.candidates, node.cards)
    price_arcs(level)
    is_open = inherit_arcs(
        work.diagram, work.paths, parent, level, source, wanted - sum_of_multipliers(level.candidates)
    )
    _charge(search.meter, level, 6)
    return is_open


@inline
def _tighten(meter: Record, work: Record, level: Record, wanted: int, effort: Effort) -> bool:
    """Tune the multipliers and drop short paths, by turns. Returns whether the level may still be worth `wanted`."""
    start_tuning(work.tuning, effort.temperature)
    for _ in range(effort.rounds):
        _charge(meter, level, 2 * effort.steps + 2)
        for _ in range(effort.steps):
            take_step(work.diagram, level, work.tuning, work.flows)
        find_longest_paths(work.diagram, level)
        need = wanted - sum_of_multipliers(level.candidates)
        if work.diagram.to_sink[level.node_start] < need or not drop_short_paths(work.diagram, work.paths, level, need):
            return False
        if must_stop(meter):
            break
    index_arcs(work.diagram, level)
    return True


@helper
def _may_reach(search: Search, work: Record, node: Node, source: int, wanted: int, effort: Effort) -> bool:
    level = work.diagram.levels[node.depth + 1]
    return _enter(search, work, node, source, wanted) and _tighten(search.meter, work, level, wanted, effort)


@inline
def _find_heads(diagram: Record, level: Record, source: int, heads: Array) -> None:
    arcs = diagram.arcs[level.arc_start :]
    first_arcs = diagram.first_arcs[level.node_start :]
    for kind in range(KINDS):
        heads[kind] = _NO_HEAD
    for lead in range(first_arcs[source], first_arcs[source + 1]):
        led = head_of(arcs[lead])
        for index in range(first_arcs[led], first_arcs[led + 1]):
            heads[label_of(arcs[index])] = head_of(arcs[index])


@helper
def _list_moves(work: Record, level: Record, node: Node, source: int, forced: int) -> int:
    """Rank the candidates that can be played now by the longest path that each starts. Returns how many."""
    heads = work.heads[node.depth]
    heap = work.moves[node.depth]
    to_sink = work.diagram.to_sink[level.node_start :]
    _find_heads(work.diagram, level, source, heads)
    size = 0
    for index in range(level.candidates.count):
        candidate = level.candidates.items[index]
        head = heads[kind_of(candidate)]
        if head == _NO_HEAD or winning_seat(node.leader, rotated(candidate, node.leader)) != winner_of(candidate):
            continue
        cards = cards_in(candidate)
        if is_subset(cards, node.cards) and is_subset(forced & node.cards, cards):
            heap[size] = pack_ranked_move(profit_of(level.candidates, candidate) + to_sink[head], index)
            size += 1
    heapify(heap, size)
    return size


@inline
def _play(work: Record, node: Node, candidate: int) -> Node:
    work.line[node.depth] = rotated(candidate, node.leader)
    return Node(node.depth + 1, node.cards ^ cards_in(candidate), winner_of(candidate))


@inline
def _keep_line(root: Record, work: Record, tricks: int, points: int) -> None:
    if points > root.line_value:
        root.line_value = points
        for depth in range(tricks):
            write_trick(root, depth, work.line[depth])


@inline
def _leader_for_key(root: Record, node: Node, opening: int) -> int:
    """During the opening a value depends on the opening suit and not on the leader, so it is keyed by that."""
    return node.leader if opening_at(suit_lengths(root, node.cards, 0), opening) == NO_OPENING else opening


@helper
def _search_lines(search: Search, work: Record, question: Question, node: Node, points: int) -> bool:
    """From a position whose level is made, with `points` scored so far. Returns whether it finished.

    Each line that beats the root's takes its place.
    """
    _, root, table, meter = search
    level = work.diagram.levels[node.depth + 1]
    before_path = points * UNIT + sum_of_multipliers(level.candidates)
    for size in range(_list_moves(work, level, node, as_int64(0), question.forced), 0, -1):
        # Step 1. Make the next move, unless it and all the rest promise too little.
        move = pop_greatest(work.moves[node.depth], size)
        if before_path + path_length_of(move) < _wanted(root, question, node.depth):
            break
        if must_stop(meter) or root.line_value >= question.enough:
            return False
        candidate = level.candidates.items[candidate_index_of(move)]
        child = _play(work, node, candidate)
        scored = points + points_of(candidate)
        if not child.cards:
            _keep_line(root, work, child.depth, scored)
            continue

        # Step 2. Ask the table.
        keyed_leader = _leader_for_key(root, child, question.opening)
        if scored + probe(table, child.cards, keyed_leader)[1] < _least_sought(root, question):
            continue

        # Step 3. Bound the child afresh, and search it if it survives.
        wanted = _wanted(root, question, child.depth) - scored * UNIT
        head = as_int64(work.heads[node.depth, kind_of(candidate)])
        is_open = _may_reach(search, work, child, head, wanted, question.effort)
        if is_open and not _search_lines(search, work, question, child, scored):
            return False
        store(table, child.cards, keyed_leader, -INFINITY, _least_sought(root, question) - 1 - scored)
    return True


@kernel
def build_root(search: Search, work: Record, openings: Array) -> None:
    build_diagram(search.root, work.builder, work.diagram, openings)
    _charge(search.meter, work.diagram.levels[0], 6)


@kernel
def relax_root(search: Search, work: Record, source: int) -> int:
    """The bound at the multipliers of level 0, in 1/UNIT points."""
    level = work.diagram.levels[0]
    price_arcs(level)
    find_longest_paths(work.diagram, level)
    _charge(search.meter, level, 1)
    return int(work.diagram.to_sink[source] + sum_of_multipliers(level.candidates))


@kernel
def search_root(search: Search, work: Record, question: Question, effort: Effort, may_branch: bool) -> bool:
    """After `relax_root`. Returns whether it finished, so that no line that reaches the aspiration was missed.

    It leaves its tuned multipliers in level 1.
    """
    node = Node(as_int64(0), search.root.cards, search.root.leader)
    if not _may_reach(search, work, node, question.source, question.aspiration * UNIT, effort):
        return True
    return may_branch and _search_lines(search, work, question, node, as_int64(0))


@kernel
def find_greedy_line(search: Search, work: Record, question: Question) -> None:
    """After `relax_root`, follow the longest path that the cards left allow. It cannot get stuck."""
    root = search.root
    level = work.diagram.levels[0]
    node = Node(as_int64(0), root.cards, root.leader)
    source = question.source
    points = 0
    while node.cards:
        size = _list_moves(work, level, node, source, question.forced)
        candidate = level.candidates.items[candidate_index_of(pop_greatest(work.moves[node.depth], size))]
        source = as_int64(work.heads[node.depth, kind_of(candidate)])
        points += points_of(candidate)
        node = _play(work, node, candidate)
    _keep_line(root, work, node.depth, points)
