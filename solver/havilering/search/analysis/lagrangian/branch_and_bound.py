"""Depth-first branch and bound over whole tricks. Each position tunes the bound again, and drops what it rules out.

A search has an *aspiration*, and misses no line that is worth so much. Deeper down it asks for less, as the bound
loses its optimism, and so it also comes upon good lines below the aspiration. Values are signed, and leave out Last.

Threads share one search by *claiming* the positions near the root. Each passes over those that another has claimed, and
so would soon run out of work. It then goes round again, and enters claimed positions one trick deeper each time, to
take a share of their children. Every position is finished by the thread that claimed it.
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
from havilering.search.analysis.transposition import INFINITY, TranspositionTable, probe, store
from havilering.search.shared.suit_lengths import suit_lengths

_DEEPEST_CLAIM = 5  # tricks
_STOPPED, _SHARED, _FINISHED = range(3)  # a shared position is finished, but for parts that other threads have claimed


class Team(NamedTuple):
    """What the threads of one search share."""

    size: int
    claims: TranspositionTable  # a position's lower bound is the most points with which it has been claimed
    best: Int64s  # one item: the value of some thread's line. A lost update only costs a little pruning


class BranchAndBound(Layout):
    """One thread's."""

    relaxation: Relaxation
    builder: Builder
    lists: RankedMoves
    line: Annotated[Int64s, 13]  # by depth: the trick being searched, in playing order
    own_value: int  # of this thread's line, which another's may have passed
    entered_depth: int  # claimed positions above this depth are entered all the same


class Question(NamedTuple):
    opening: int
    source: int  # its node of the root's diagram
    forced: int  # the cards that the first trick must hold
    aspiration: int
    easing: int  # how much less is asked with each trick, in 1/UNIT points
    enough: int  # a line worth this ends the search
    effort: Effort  # at each position below the root
    team: Team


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
        best.value = work.own_value = points
        for depth in range(tricks):
            write_trick(best, depth, work.line[depth])


@inline
def _leader_for_key(root: Root, node: Node, opening: int) -> int:
    """During the opening a value depends on the opening suit and not on the leader, so it is keyed by that."""
    return node.leader if opening_at(suit_lengths(root.hands, node.cards, 0), opening) == NO_OPENING else opening


@inline
def _is_anothers(team: Team, work: BranchAndBound, child: Node, keyed_leader: int, scored: int) -> bool:
    """Claim the position, unless another thread has. Return whether it must be left to that thread."""
    if team.size == 1 or child.depth > _DEEPEST_CLAIM:
        return False
    if probe(team.claims, child.cards, keyed_leader)[0] >= scored:
        return child.depth >= work.entered_depth
    store(team.claims, child.cards, keyed_leader, scored, INFINITY)
    return False


@helper
def _search_lines(search: Search, work: BranchAndBound, question: Question, node: Node, points: int) -> int:
    """From a position whose level is made, with `points` scored so far.

    Each line that beats the search's takes its place.
    """
    outcome, team = _FINISHED, question.team
    _, root, best, table, meter = search
    level = work.relaxation.diagram.levels[node.depth + 1]
    before_path = points * UNIT + sum_of_multipliers(level.candidates)
    for size in range(
        list_moves(root, work.lists, work.relaxation.diagram, level, node, level.source, question.forced), 0, -1
    ):
        # Step 1. Make the next move, unless it and all the rest promise too little.
        move = pop_greatest(work.lists.moves[node.depth], size)
        best.value = max(best.value, team.best[0])
        if before_path + path_length_of(move) < _wanted(best, question, node.depth):
            break
        if must_stop(meter) or best.value >= question.enough:
            return _STOPPED
        candidate = level.candidates.items[candidate_index_of(move)]
        child = _play(work, node, candidate)
        scored = points + points_of(candidate)
        if not child.cards:
            _keep_line(best, work, child.depth, scored)
            team.best[0] = max(team.best[0], best.value)
            continue

        # Step 2. Ask the table.
        keyed_leader = _leader_for_key(root, child, question.opening)
        if scored + probe(table, child.cards, keyed_leader)[1] < _least_sought(best, question):
            continue

        if _is_anothers(team, work, child, keyed_leader, scored):
            outcome = _SHARED
            continue

        # Step 3. Bound the child afresh, and search it if it survives.
        wanted = _wanted(best, question, child.depth) - scored * UNIT
        head = as_int64(work.lists.heads[node.depth, kind_of(candidate)])
        is_open = may_reach(search, work.relaxation, child, head, wanted, question.effort)
        below = _search_lines(search, work, question, child, scored) if is_open else _FINISHED
        if below == _STOPPED:
            return _STOPPED
        if below == _FINISHED:
            store(table, child.cards, keyed_leader, -INFINITY, _least_sought(best, question) - 1 - scored)
        outcome = min(outcome, below)
    return outcome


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

    On several threads, that holds once all have finished.

    It leaves its tuned multipliers in level 1.
    """
    node = Node(as_int64(0), search.root.cards, search.root.leader)
    if not may_reach(search, work.relaxation, node, question.source, question.aspiration * UNIT, effort):
        return True
    outcome = _SHARED if may_branch else _STOPPED
    for depth in range(1, _DEEPEST_CLAIM + 1):
        if outcome == _SHARED:
            work.entered_depth = depth
            outcome = _search_lines(search, work, question, node, as_int64(0))
    return outcome != _STOPPED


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
