"""Move generation: the candidates that the first arcs of the diagram allow, best first."""

from typing import Annotated

from havilering.compiled.play import winning_seat
from havilering.compiled.tricks import cards_in, rotated
from havilering.jit import Int32s, Int64s, Layout, heapify, helper, inline, is_subset
from havilering.search.analysis.lagrangian.candidates import KINDS, MOST_CANDIDATES, kind_of, profit_of, winner_of
from havilering.search.analysis.lagrangian.diagram import Diagram, Level, head_of, label_of
from havilering.search.analysis.moves import pack_ranked_move
from havilering.search.analysis.root import Node, Root

_NO_HEAD = -1


class RankedMoves(Layout):
    moves: Annotated[Int64s, 13, MOST_CANDIDATES]  # by depth: a heap of ranked moves
    heads: Annotated[Int32s, 13, KINDS]  # by depth and kind: the node that such a trick leads to


@inline
def _find_heads(diagram: Diagram, level: Level, source: int, heads: Int32s) -> None:
    arcs = diagram.arcs[level.arc_start :]
    first_arcs = diagram.first_arcs[level.node_start :]
    for kind in range(KINDS):
        heads[kind] = _NO_HEAD
    for lead in range(first_arcs[source], first_arcs[source + 1]):
        led = head_of(arcs[lead])
        for index in range(first_arcs[led], first_arcs[led + 1]):
            heads[label_of(arcs[index])] = head_of(arcs[index])


@helper
def list_moves(
    root: Root, lists: RankedMoves, diagram: Diagram, level: Level, node: Node, source: int, forced: int
) -> int:
    """Rank the candidates that can be played now by the longest path that each starts. Returns how many."""
    heads = lists.heads[node.depth]
    heap = lists.moves[node.depth]
    to_sink = diagram.to_sink[level.node_start :]
    _find_heads(diagram, level, source, heads)
    size = 0
    for index in range(level.candidates.count):
        candidate = level.candidates.items[index]
        head = heads[kind_of(candidate)]
        if head == _NO_HEAD or winning_seat(root.trumps, node.leader, rotated(candidate, node.leader)) != winner_of(
            candidate
        ):
            continue
        cards = cards_in(candidate)
        if is_subset(cards, node.cards) and is_subset(forced & node.cards, cards):
            heap[size] = pack_ranked_move(profit_of(level.candidates, candidate) + int(to_sink[head]), index)
            size += 1
    heapify(heap, size)
    return size
