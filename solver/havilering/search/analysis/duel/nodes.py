"""A position of the duel at the start of a trick, and what its search is given.

A value is what the leader's side gains over the other. The cards of a trick are `a`, `b`, `c` and `d`, as indices.
"""

from typing import Annotated, NamedTuple

from havilering.compiled.cards import for_side_of, seat_at, suit_of
from havilering.jit import Int16s, Int32s, Int64s, Layout, bit, inline
from havilering.runtime.metering import Meter
from havilering.search.analysis.duel.deal_tables import ROW, DealTables, gain_of, in_hands, legal_indices, place_of
from havilering.search.analysis.duel.evaluation import Evaluator, Network
from havilering.search.analysis.duel.histories import Histories
from havilering.search.analysis.transposition import TranspositionTable

TWO_TRICKS_BITS = 22
THREE_TRICKS_BITS = 17
MOST_THREADS = 64


class Worker(Layout):
    """All that one thread changes, apart from the tables of positions."""

    horizon: int  # positions with this many tricks left are estimated; 0 in an exact search
    thread: int
    last_tried: Annotated[Int64s, 4]  # by place: the index that the root of the latest search tried last
    merits: Annotated[Int32s, 14, 4, ROW]  # by tricks left, place and index: room to order the cards
    histories: Histories
    evaluator: Evaluator


class LastTricks(Layout):
    """What the exact search knows of the shortest positions: see two_tricks.py and three_tricks.py."""

    two: Annotated[Int16s, 2**TWO_TRICKS_BITS]
    three: Annotated[Int64s, 2**THREE_TRICKS_BITS]


class Team(Layout):
    """What the threads of one search tell each other: see sharing.py."""

    threads: int
    moves: Annotated[Int64s, 14, MOST_THREADS, 8]  # by tricks left, thread and place; padded to a cache line


class Context(NamedTuple):
    tables: DealTables
    network: Network
    worker: Worker
    last_tricks: LastTricks
    team: Team
    table: TranspositionTable
    meter: Meter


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
def replies_to(tables: DealTables, node: Node, a: int) -> Replies:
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
    return gain_of(outcome) + for_side_of(place_of(outcome), child_value)
