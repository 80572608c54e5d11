"""The greatest total of a short ending, by trying every line and remembering each position's value.

The Lagrangian bound is weakest where following suit leaves few choices, and just there the positions are few.
It shares the branch and bound's table: only this search stores a lower bound, so an entry that has one is exact.
"""

from havilering.compiled.cards import seat_at
from havilering.compiled.play import followers
from havilering.compiled.tricks import cards_in, pack_trick
from havilering.runtime.intrinsics import as_int64, each_bit
from havilering.runtime.jit import inline, kernel
from havilering.runtime.metering import must_stop
from havilering.runtime.records import Record
from havilering.search.analysis.root import Node, Search, hand_at, outcome, write_trick
from havilering.search.analysis.transposition import INFINITY, probe, store


@inline
def _legal(root: Record, node: Node, place: int, led: int) -> int:
    return followers(root.hands[seat_at(node.leader, place)] & node.cards, led) & hand_at(root, node, place)


@kernel
def _best_trick(search: Search, node: Node) -> tuple[int, int]:
    """The position's value, without Last, and a trick that reaches it. If the meter stops, they mean nothing."""
    scoring, root, table, meter = search
    best = as_int64(-INFINITY)
    best_trick = as_int64(0)
    for a in each_bit(hand_at(root, node, 0)):
        meter.nodes += 1
        for b in each_bit(_legal(root, node, 1, a)):
            for c in each_bit(_legal(root, node, 2, a)):
                for d in each_bit(_legal(root, node, 3, a)):
                    trick = pack_trick(a, b, c, d)
                    points, winner = outcome(scoring, root, trick, node.leader)
                    child = Node(node.depth + 1, node.cards ^ cards_in(trick), winner)
                    rest = as_int64(probe(table, child.cards, winner)[0] if child.cards else 0)
                    if rest == -INFINITY:
                        rest = _best_trick(search, child)[0]
                        if must_stop(meter):
                            return best, best_trick
                        store(table, child.cards, winner, rest, rest)
                    if points + rest > best:
                        best = points + rest
                        best_trick = trick
        if must_stop(meter):
            break
    return best, best_trick


@kernel
def search_exhaustively(search: Search, start: Node) -> bool:
    """Whether it finished. If so, a best line is left in the root."""
    node = start
    while node.cards:
        value, trick = _best_trick(search, node)
        if must_stop(search.meter):
            return False
        if node.depth == 0:
            search.root.line_value = value
        write_trick(search.root, node.depth, trick)
        winner = outcome(search.scoring, search.root, trick, node.leader)[1]
        node = Node(node.depth + 1, node.cards ^ cards_in(trick), winner)
    return True
