"""Depth-first branch and bound over whole tricks. Each position tunes the bound again, and drops what it rules out.

A search has an *aspiration*, and misses no line that is worth so much. Deeper down it asks for less, as the bound
loses its optimism, and so it also comes upon good lines below the aspiration. Values are signed, and leave out Last.
"""

from typing import Annotated, NamedTuple

from havilering.compiled.tricks import cards_in, rotated
from havilering.jit import Int64s, Layout, as_int64, helper, inline, kernel, pop_greatest
from havilering.runtime.metering import must_stop
from havilering.search.analysis.lagrangian.bounding import Relaxation, charge_passes, may_reach
from havilering.search.analysis.lagrangian.builder import Builder, build_diagram
from havilering.search.analysis.lagrangian.candidates import UNIT, kind_of, points_of, sum_of_multipliers, winner_of
from havilering.search.analysis.lagrangian.effort import Effort
from havilering.search.analysis.lagrangian.longest_paths import find_longest_paths, price_arcs
from havilering.search.analysis.lagrangian.move_lists import RankedMoves, list_moves
from havilering.search.analysis.lagrangian.openings import NO_OPENING, opening_at
from havilering.search.analysis.moves import candidate_index_of, path_length_of
from havilering.search.analysis.root import Line, Node, Root, Search, write_trick
from havilering.search.analysis.transposition import INFINITY, probe, store
from havilering.search.shared.suit_lengths import suit_lengths


class BranchAndBound(Layout):
    """One thread's."""

    relaxation: Relaxation
    builder: Builder
    lists: RankedMoves
    line: Annotated[Int64s, 13]  # by depth: the trick being searched, in playing order


class Question(NamedTuple):
    opening: int
    source: int  # its node of the root's diagram
    forced: int  # the cards that the first trick must hold
    aspiration: int
    easing: int  # how much less is asked with each trick, in 1/UNIT points
    enough: int  # a line worth this ends the search
    effort: Effort  # at each position below the root


@inline
def _wanted(best: Line, question: Question, depth: int) -> int:
    """What a whole line must promise at this depth, in 1/UNIT points."""
    return int(max((best.value + 1) * UNIT, question.aspiration * UNIT - question.easing * depth))


@inline
def _least_sought(best: Line, question: Question) -> int:
    """No line that is worth this much is missed."""
    return int(max(best.value + 1, question.aspiration))


@inline
def _play(work: BranchAndBound, node: Node, candidate: int) -> Node:
    work.line[node.depth] = rotated(candidate, node.leader)
    return Node(node.depth + 1, node.cards ^ cards_in(candidate), winner_of(candidate))


@inline
def _keep_line(best: Line, work: BranchAndBound, tricks: int, points: int) -> None:
    if points > best.value:
        best.value = points
        for depth in range(tricks):
            write_trick(best, depth, work.line[depth])


@inline
def _leader_for_key(root: Root, node: Node, opening: int) -> int:
    """During the opening a value depends on the opening suit and not on the leader, so it is keyed by that."""
    return node.leader if opening_at(suit_lengths(root.hands, node.cards, 0), opening) == NO_OPENING else opening


@helper
def _search_lines(search: Search, work: BranchAndBound, question: Question, node: Node, points: int) -> bool:
    """From a position whose level is made, with `points` scored so far. Returns whether it finished.

    Each line that beats the search's takes its place.
    """
    _, root, best, table, meter = search
    level = work.relaxation.diagram.levels[node.depth + 1]
    before_path = points * UNIT + sum_of_multipliers(level.candidates)
    for size in range(
        list_moves(root, work.lists, work.relaxation.diagram, level, node, level.source, question.forced), 0, -1
    ):
        # Step 1. Make the next move, unless it and all the rest promise too little.
        move = pop_greatest(work.lists.moves[node.depth], size)
        if before_path + path_length_of(move) < _wanted(best, question, node.depth):
            break
        if must_stop(meter) or best.value >= question.enough:
            return False
        candidate = level.candidates.items[candidate_index_of(move)]
        child = _play(work, node, candidate)
        scored = points + points_of(candidate)
        if not child.cards:
            _keep_line(best, work, child.depth, scored)
            continue

        # Step 2. Ask the table.
        keyed_leader = _leader_for_key(root, child, question.opening)
        if scored + probe(table, child.cards, keyed_leader)[1] < _least_sought(best, question):
            continue

        # Step 3. Bound the child afresh, and search it if it survives.
        wanted = _wanted(best, question, child.depth) - scored * UNIT
        head = as_int64(work.lists.heads[node.depth, kind_of(candidate)])
        is_open = may_reach(search, work.relaxation, child, head, wanted, question.effort)
        if is_open and not _search_lines(search, work, question, child, scored):
            return False
        store(table, child.cards, keyed_leader, -INFINITY, _least_sought(best, question) - 1 - scored)
    return True


@kernel("the search for the greatest total")
def build_root(search: Search, work: BranchAndBound, openings: Int64s) -> None:
    build_diagram(search.root, work.builder, work.relaxation.diagram, openings)
    charge_passes(search.meter, work.relaxation.diagram.levels[0], 6)


@kernel("the search for the greatest total")
def relax_root(search: Search, work: BranchAndBound, source: int) -> int:
    """The bound at the multipliers of level 0, in 1/UNIT points."""
    level = work.relaxation.diagram.levels[0]
    price_arcs(level)
    find_longest_paths(work.relaxation.diagram, level)
    charge_passes(search.meter, level, 1)
    return int(work.relaxation.diagram.to_sink[source] + sum_of_multipliers(level.candidates))


@kernel("the search for the greatest total")
def search_root(search: Search, work: BranchAndBound, question: Question, effort: Effort, may_branch: bool) -> bool:
    """After `relax_root`. Returns whether it finished, so that no line that reaches the aspiration was missed.

    It leaves its tuned multipliers in level 1.
    """
    node = Node(as_int64(0), search.root.cards, search.root.leader)
    if not may_reach(search, work.relaxation, node, question.source, question.aspiration * UNIT, effort):
        return True
    return may_branch and _search_lines(search, work, question, node, 0)


@kernel("the search for the greatest total")
def find_greedy_line(search: Search, work: BranchAndBound, question: Question) -> None:
    """After `relax_root`, follow the longest path that the cards left allow. It cannot get stuck."""
    root = search.root
    level = work.relaxation.diagram.levels[0]
    node = Node(as_int64(0), root.cards, root.leader)
    source = question.source
    points = 0
    while node.cards:
        size = list_moves(root, work.lists, work.relaxation.diagram, level, node, source, question.forced)
        candidate = level.candidates.items[candidate_index_of(pop_greatest(work.lists.moves[node.depth], size))]
        source = as_int64(work.lists.heads[node.depth, kind_of(candidate)])
        points += points_of(candidate)
        node = _play(work, node, candidate)
    _keep_line(search.line, work, node.depth, points)
