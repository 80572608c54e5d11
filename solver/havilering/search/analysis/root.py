"""What every goal's search is given: the root position, the scoring, the transposition table and the meter.

A search starts at the beginning of a trick. Cards already played to it are put back in the hands, and forced.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, Protocol

from havilering.compiled.cards import ALL_CARDS, card_set, seat_at
from havilering.compiled.play import Trumps, trumps_for
from havilering.compiled.scoring import Scoring, scoring_for
from havilering.compiled.tricks import card_at
from havilering.jit import Int64s, Layout, inline
from havilering.results.goals import DUEL, Goal
from havilering.rules.cards import CARD_INDEX
from havilering.rules.deal import Deal
from havilering.rules.house import Rules
from havilering.runtime.limits import Budget
from havilering.runtime.metering import Meter
from havilering.search.analysis.transposition import TranspositionTable


class Root(Layout):
    """Filled once for a search, and then only read."""

    hands: Annotated[Int64s, 4]
    cards: int
    leader: int
    dealer: int
    jack: int  # the card Jack Havel
    trumps: Trumps
    weights: Annotated[Int64s, 2]  # as the goal has them
    choices: Annotated[Int64s, 4]  # the cards that each place of the first trick may take


class Line(Layout):
    """Where a search leaves the line that it found."""

    cards: Annotated[Int64s, 52]
    value: int


class Search(NamedTuple):
    scoring: Scoring
    root: Root
    line: Line
    table: TranspositionTable
    meter: Meter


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
    """What lets a search end before it has the true value, and how many threads it may use."""

    enough: int | None = None  # a value that makes any better line of no interest
    depth: int | None = None  # how many tricks to look ahead, for a goal that has an estimate
    threads: int = 1


THE_TRUE_VALUE = Aims()


class Solver(Protocol):
    """One goal's search, with its working memory. It serves one thread at a time."""

    def solve(self, search: Search, rules: Rules, budget: Budget, aims: Aims) -> Bounds: ...


def new_search(deal: Deal, forced: Sequence[str], table: TranspositionTable, meter: Meter, goal: Goal = DUEL) -> Search:
    root = Root()
    hands = [card_set(hand) for hand in deal.hands_before_trick]
    root.hands[:] = hands
    root.cards = sum(hands)
    root.leader = deal.first_seat
    root.dealer = deal.dealer
    root.jack = CARD_INDEX["J" + deal.seasonal_suit]
    root.trumps = trumps_for(deal.rules.trumps, deal.seasonal_suit)
    root.weights[:] = goal.for_turn(deal.turn).weights
    root.choices[:] = [card_set([card]) for card in forced] + [ALL_CARDS] * (4 - len(forced))
    return Search(scoring_for(deal.rules, deal.seasonal_suit), root, Line(), table, meter)


def root_node(root: Root) -> Node:
    return Node(0, int(root.cards), int(root.leader))


def tricks_at(root: Root) -> int:
    return int(root.cards).bit_count() // 4


def forced_cards(root: Root) -> int:
    return sum(choice for choice in root.choices.tolist() if choice != ALL_CARDS)


def found_line(search: Search) -> tuple[int, list[int]]:
    """The value and the cards of the line that a search left."""
    return int(search.line.value), search.line.cards[: 4 * tricks_at(search.root)].tolist()


@inline
def hand_at(root: Root, node: Node, place: int) -> int:
    """The cards that this place of the node's trick holds and is not barred from by a forced card."""
    hand = root.hands[seat_at(node.leader, place)] & node.cards
    if node.cards == root.cards:
        hand &= root.choices[place]
    return int(hand)


@inline
def write_trick(line: Line, depth: int, trick: int) -> None:
    for place in range(4):
        line.cards[4 * depth + place] = card_at(trick, place)
