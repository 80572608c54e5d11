"""A position of the duel at the start of a trick, and what its search is given.

A value is what the leader's side gains over the other. The cards of a trick are `a`, `b`, `c` and `d`, as indices.
"""

from typing import NamedTuple

from havilering.compiled.cards import seat_at, side_of, suit_of
from havilering.runtime.bits import bit
from havilering.runtime.jit import inline
from havilering.runtime.records import Array, Record
from havilering.search.analysis.duel.deal_tables import gain_of, in_hands, legal_indices, place_of
from havilering.search.analysis.transposition import TranspositionTable


class Context(NamedTuple):
    tables: Record
    evaluation: Record
    two_tricks: Record
    merits: Array  # by tricks left, place and index: room to order the cards
    table: TranspositionTable
    meter: Record


class Node(NamedTuple):
    hands: int
    leader: int
    tricks: int


class Replies(NamedTuple):
    """What each place may play to a lead, as sets of indices."""

    seconds: int
    thirds: int
    fourths: int


@inline
def replies_to(tables: Record, node: Node, a: int) -> Replies:
    hands, leader, _ = node
    suit = suit_of(tables.card[leader, a])
    return Replies(
        legal_indices(tables, hands, seat_at(leader, 1), suit),
        legal_indices(tables, hands, seat_at(leader, 2), suit),
        legal_indices(tables, hands, seat_at(leader, 3), suit),
    )


@inline
def without_three(node: Node, a: int, b: int, c: int) -> int:
    leader = node.leader
    return (
        node.hands
        ^ in_hands(bit(a), leader)
        ^ in_hands(bit(b), seat_at(leader, 1))
        ^ in_hands(bit(c), seat_at(leader, 2))
    )


@inline
def child_of(node: Node, rest: int, d: int, outcome: int) -> Node:
    """`rest` is the hands without the trick's first three cards."""
    return Node(
        rest ^ in_hands(bit(d), seat_at(node.leader, 3)), seat_at(node.leader, place_of(outcome)), node.tricks - 1
    )


@inline
def for_leader(outcome: int, child_value: int) -> int:
    return gain_of(outcome) + child_value * (1 - 2 * side_of(place_of(outcome)))
