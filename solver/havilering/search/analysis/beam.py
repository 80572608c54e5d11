"""Good lines for the greatest total.

Technique: beam search. At each depth it keeps the positions with the most slack: points so far, plus the Lagrangian
bound, less what is needed. It proves nothing; it only finds lines for the branch and bound to beat.
"""

import numpy as np

from havilering.compiled.cards import tricks_in
from havilering.compiled.tricks import cards_in
from havilering.runtime.hashing import slot_of
from havilering.runtime.heap import heapify, pop_greatest
from havilering.runtime.intrinsics import as_int64
from havilering.runtime.jit import inline, kernel
from havilering.runtime.metering import must_stop
from havilering.runtime.records import Record, layout
from havilering.search.analysis.lagrangian import MULTIPLIERS, copy_multipliers, expand
from havilering.search.analysis.moves import MOST_PARENTS, pack_child, parent_of
from havilering.search.analysis.root import Node, Search, outcome, write_trick
from havilering.search.analysis.transposition import position_key

WIDEST = MOST_PARENTS
_CHILDREN = 8  # that each position of a full beam offers
_LATE_TRICKS = 6
_SEEN_BITS = 16
_MEMBER = layout(cards=np.int64, child=np.int64, points=np.int32, leader=np.int32)  # `child` is how it was reached
BEAM = layout(
    members=(_MEMBER, 14, WIDEST),  # by depth
    multipliers=(np.int32, 2, WIDEST, MULTIPLIERS),  # of the members, by the parity of their depth
    children=(np.int64, _CHILDREN * WIDEST),
    child_count=np.int64,
    seen=(np.int64, 2**_SEEN_BITS),  # position keys, so that the beam is not filled with transpositions
)


@inline
def _offer_children(
    search: Search, relaxation: Record, beam: Record, at: tuple[int, int], need: int, most: int
) -> None:
    """Expand the member at (depth, index), and add its best moves to the children."""
    depth, index = at
    member = beam.members[depth, index]
    # The relaxation treats every member as a child of the root, with the multipliers of its real parent.
    node = Node(min(depth, 1), member.cards, as_int64(member.leader))
    if depth:
        copy_multipliers(beam.multipliers[(depth - 1) % 2, parent_of(member.child)], relaxation.multipliers[1])
    size = expand(search, relaxation, node, need - member.points)
    copy_multipliers(relaxation.multipliers[node.depth + 1], beam.multipliers[depth % 2, index])
    for taken in range(min(size, most)):
        move = pop_greatest(relaxation.moves[node.depth], size - taken)
        beam.children[beam.child_count] = pack_child(move, index)
        beam.child_count += 1


@inline
def _select_members(search: Search, sign: int, beam: Record, depth: int, width: int) -> int:
    """Make the best children of this depth the members of the next. Returns how many."""
    heapify(beam.children, beam.child_count)
    count = 0
    for size in range(beam.child_count, 0, -1):
        if count == width:
            break
        child = pop_greatest(beam.children, size)
        parent = beam.members[depth, parent_of(child)]
        points, winner = outcome(search.scoring, search.root, child, parent.leader)
        cards = parent.cards ^ cards_in(child)
        key = position_key(cards, winner)
        slot = slot_of(key, _SEEN_BITS)
        if cards and beam.seen[slot] == key:
            continue
        beam.seen[slot] = key
        member = beam.members[depth + 1, count]
        member.cards = cards
        member.leader = winner
        member.points = parent.points + sign * points
        member.child = child
        count += 1
    return count


@inline
def _write_best_line(root: Record, beam: Record, count: int, need: int) -> bool:
    tricks = tricks_in(root.cards)
    best = 0
    for index in range(count):
        if beam.members[tricks, index].points > beam.members[tricks, best].points:
            best = index
    if not count or beam.members[tricks, best].points < need:
        return False
    root.line_value = beam.members[tricks, best].points
    for depth in range(tricks, 0, -1):
        child = beam.members[depth, best].child
        write_trick(root, depth - 1, child)
        best = parent_of(child)
    return True


@kernel
def beam_search(search: Search, relaxation: Record, beam: Record, need: int, aspiration: int, width: int) -> bool:
    """Look for a line worth `need` or more, and leave it in the root.

    The early tricks, where lists are long, are taken only from candidates that a line worth `aspiration` could hold.
    """
    root = search.root
    tricks = tricks_in(root.cards)
    first = beam.members[0, 0]
    first.cards = root.cards
    first.leader = root.leader
    first.points = 0
    for slot in range(len(beam.seen)):
        beam.seen[slot] = 0
    count = 1
    for depth in range(tricks):
        if depth and tricks - depth == _LATE_TRICKS:  # bring back the candidates that the aspiration dropped
            expand(search, relaxation, Node(as_int64(0), root.cards, root.leader), need)
        wanted = aspiration if not depth and tricks > _LATE_TRICKS else need
        beam.child_count = 0
        for index in range(count):
            if must_stop(search.meter):
                return False
            _offer_children(search, relaxation, beam, (depth, index), wanted, _CHILDREN * width // count)
        count = _select_members(search, relaxation.sign, beam, depth, width)
    return _write_best_line(root, beam, count, need)
