"""What the duel looks up for one deal: its cards, and the outcome of every trick.

Here a card is its *index* in its seat's hand at the root, so that the tables fit the processor's cache.

    hands     bits 51-39 | 38-26  | 25-13  |  12-0        a set of indices for each seat
                  seat 3 | seat 2 | seat 1 | seat 0

    outcome   bits 15-2: what the trick gains the leader's side | 1-0: the winning place
"""

from typing import Annotated

from havilering.compiled.cards import seat_at, side_of, suit_of
from havilering.compiled.play import winning_place
from havilering.compiled.scoring import Scoring, points_in_play
from havilering.jit import (
    Int8s,
    Int16s,
    Int32s,
    Int64s,
    Layout,
    as_int64,
    bit,
    bits_below,
    each_bit,
    inline,
    kernel,
    popcount,
)
from havilering.search.analysis.root import Root

ALL_HANDS = (1 << 52) - 1
RATIO_UNIT = 256
ROW = 16  # indices, padded so that rows line up


class DealTables(Layout):
    """Filled once for a deal, and then only read."""

    last: int
    worth: Annotated[Int64s, 2]  # by side: 1 if its points count, and 0 if it plays only to hold the other's down
    jack: int  # the card Jack Havel
    dealer: int
    mean_ratio: int  # of the stakes, which the evaluation is multiplied by; in 1/RATIO_UNIT
    card: Annotated[Int8s, 4, ROW]  # by seat and index
    of_suit: Annotated[Int64s, 4, 4]  # by seat and suit: a set of indices
    cards: Annotated[Int64s, 4, 2**13]  # by seat and set of indices: the set of cards
    weight: Annotated[Int32s, 4, 2**13]  # the same for the sum of their `card_weights`
    outcome: Annotated[Int16s, 4, 13, 13, 13, ROW]  # by leader, and the indices in playing order
    pair_number: Annotated[Int32s, 4, 2**13]  # by seat and pair of indices: see two_tricks.py


@inline
def hand_of(hands: int, seat: int) -> int:
    return (hands >> (13 * seat)) & bits_below(13)


@inline
def in_hands(indices: int, seat: int) -> int:
    """One seat's set of indices, in its place among the hands."""
    return indices << (13 * seat)


@inline
def gain_of(outcome: int) -> int:
    return int(outcome) >> 2


@inline
def place_of(outcome: int) -> int:
    return int(outcome) & 3


@inline
def leader_loses(outcome: int) -> bool:
    return side_of(place_of(outcome)) == 1


@inline
def last_gain(tables: DealTables, winner: int) -> int:
    """What Last gains the side that wins it."""
    return int(tables.last * tables.worth[side_of(winner)])


@inline
def legal_indices(tables: DealTables, hands: int, seat: int, led_suit: int) -> int:
    hand = hand_of(hands, seat)
    return int(hand & tables.of_suit[seat, led_suit]) or hand


@inline
def _index_cards(root: Root, tables: DealTables, weights: Int64s) -> None:
    for seat in range(4):
        for suit in range(4):
            tables.of_suit[seat, suit] = 0
        index = 0
        for card in each_bit(root.hands[seat]):
            tables.card[seat, index] = card
            tables.of_suit[seat, suit_of(card)] |= bit(index)
            for lower in range(bit(index)):
                tables.cards[seat, bit(index) | lower] = tables.cards[seat, lower] | bit(card)
                tables.weight[seat, bit(index) | lower] = tables.weight[seat, lower] + weights[card]
            index += 1  # noqa: SIM113 (enumerate does not compile over each_bit)


@inline
def _outcome(scoring: Scoring, root: Root, tables: DealTables, leader: int, indices: tuple[int, int, int, int]) -> int:
    a = as_int64(tables.card[leader, indices[0]])
    b = as_int64(tables.card[seat_at(leader, 1), indices[1]])
    c = as_int64(tables.card[seat_at(leader, 2), indices[2]])
    d = as_int64(tables.card[seat_at(leader, 3), indices[3]])
    place = winning_place(scoring.trumps, a, b, c, d)
    points = points_in_play(scoring, (a, b, c, d), root.jack, seat_at(leader, place) == root.dealer)
    points *= int(tables.worth[side_of(leader + place)])
    return 4 * (-points if side_of(place) else points) + place


@inline
def hands_of_size(tricks: int) -> int:
    """The hands at the root."""
    return bits_below(tricks) * (in_hands(1, 0) | in_hands(1, 1) | in_hands(1, 2) | in_hands(1, 3))


@kernel("the duel")
def fill_tables(scoring: Scoring, root: Root, tables: DealTables, weights: Int64s) -> None:
    tables.last = scoring.last
    for side in range(2):
        tables.worth[side] = abs(root.weights[side])
    tables.jack = root.jack
    tables.dealer = root.dealer
    _index_cards(root, tables, weights)
    tricks = popcount(root.hands[0])
    for leader in range(4):
        for a in range(tricks):
            for b in range(tricks):
                for c in range(tricks):
                    for d in range(tricks):
                        tables.outcome[leader, a, b, c, d] = _outcome(scoring, root, tables, leader, (a, b, c, d))
