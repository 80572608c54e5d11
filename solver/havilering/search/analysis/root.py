"""What every goal's search is given: the root position, the scoring, the transposition table and the meter.

A search starts at the beginning of a trick. Cards already played to it are put back in the hands, and forced.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from havilering.compiled.cards import ALL_CARDS, card_set, seat_at
from havilering.compiled.play import winning_seat
from havilering.compiled.scoring import jack_points, scoring_for, trick_points
from havilering.compiled.tricks import card_at, cards_in, unpack_trick
from havilering.rules.cards import CARD_INDEX
from havilering.rules.deal import Deal
from havilering.rules.house import Rules
from havilering.runtime.bits import has_bit
from havilering.runtime.jit import inline
from havilering.runtime.limits import Budget
from havilering.runtime.records import Record, layout, new_record
from havilering.search.analysis.transposition import TranspositionTable

_ROOT = layout(
    hands=(np.int64, 4),
    cards=np.int64,
    leader=np.int64,
    dealer=np.int64,
    jack=np.int64,  # the card Jack Havel
    choices=(np.int64, 4),  # the cards that each place of the first trick may take
    line=(np.int64, 52),  # where a search leaves the line that it found
    line_value=np.int64,
)


class Search(NamedTuple):
    scoring: Record
    root: Record
    table: TranspositionTable
    meter: Record


class Node(NamedTuple):
    """A position at the start of a trick, `depth` tricks after the root."""

    depth: int
    cards: int
    leader: int


class Bounds(NamedTuple):
    """The true value lies from `lower` to `upper`. `line` starts with the forced cards and scores `value`."""

    lower: int
    upper: int
    value: int
    line: list[int]
    estimate: int | None = None
    depth: int | None = None  # how many tricks the estimate looked ahead


class Aims(NamedTuple):
    """What lets a search end before it has the true value."""

    enough: int | None = None  # a value that makes any better line of no interest
    depth: int | None = None  # how many tricks to look ahead, for a goal that has an estimate


THE_TRUE_VALUE = Aims()


class Solver(Protocol):
    """One goal's search, with its working memory. It serves one thread at a time."""

    def solve(self, search: Search, rules: Rules, budget: Budget, aims: Aims) -> Bounds: ...


def new_search(deal: Deal, forced: Sequence[str], table: TranspositionTable, meter: Record) -> Search:
    root = new_record(_ROOT)
    hands = [card_set(hand) for hand in deal.hands_before_trick]
    root.hands[:] = hands
    root.cards = sum(hands)
    root.leader = deal.first_seat
    root.dealer = deal.dealer
    root.jack = CARD_INDEX["J" + deal.seasonal_suit]
    root.choices[:] = [card_set([card]) for card in forced] + [ALL_CARDS] * (4 - len(forced))
    return Search(scoring_for(deal.rules), root, table, meter)


def root_node(root: Record) -> Node:
    return Node(0, int(root.cards), int(root.leader))


def tricks_at(root: Record) -> int:
    return int(root.cards).bit_count() // 4


def forced_cards(root: Record) -> int:
    return sum(choice for choice in root.choices.tolist() if choice != ALL_CARDS)


def found_line(root: Record) -> tuple[int, list[int]]:
    """The value and the cards of the line that a search left."""
    return int(root.line_value), root.line[: 4 * tricks_at(root)].tolist()


@inline
def hand_at(root: Record, node: Node, place: int) -> int:
    """The cards that this place of the node's trick holds and is not barred from by a forced card."""
    hand = root.hands[seat_at(node.leader, place)] & node.cards
    if node.cards == root.cards:
        hand &= root.choices[place]
    return int(hand)


@inline
def jack_bonus(scoring: Record, root: Record, cards: int, winner: int) -> int:
    """What Jack Havel adds to a trick of these cards."""
    return jack_points(scoring, winner == root.dealer) if has_bit(cards, root.jack) else 0


@inline
def outcome(scoring: Record, root: Record, trick: int, leader: int) -> tuple[int, int]:
    """The points, without Last, and the winner of a packed trick in playing order."""
    a, b, c, d = unpack_trick(trick)
    winner = winning_seat(leader, trick)
    return trick_points(scoring, a, b, c, d) + jack_bonus(scoring, root, cards_in(trick), winner), winner


@inline
def write_trick(root: Record, depth: int, trick: int) -> None:
    for place in range(4):
        root.line[4 * depth + place] = card_at(trick, place)
