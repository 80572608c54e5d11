"""What the duel looks up for one deal: the outcome of every trick, and the histories that order its cards.

Here a card is its *index* in its seat's hand at the root, so that the tables fit the processor's cache.

    hands     bits 51-39 | 38-26  | 25-13  |  12-0        a set of indices for each seat
                  seat 3 | seat 2 | seat 1 | seat 0

    outcome   bits 15-2: the trick's points, negative if the leader's side loses it | 1-0: the winning place
"""

import numpy as np

from havilering.compiled.cards import seat_at, set_of, side_of, suit_of
from havilering.compiled.play import winning_place
from havilering.compiled.scoring import trick_points
from havilering.runtime.bits import bit, bits_below
from havilering.runtime.intrinsics import as_int64, each_bit, popcount
from havilering.runtime.jit import inline, kernel
from havilering.runtime.records import Array, Record, layout
from havilering.search.analysis.root import jack_bonus

ALL_HANDS = (1 << 52) - 1
MERIT_A_POINT = 1000
HISTORY_LIMIT = 16384
ROW = 16  # indices, padded so that rows line up
DEAL_TABLES = layout(
    last=np.int64,
    horizon=np.int64,  # positions with this many tricks left are estimated; 0 in an exact search
    last_tried=(np.int64, 4),  # by place: the index that the root of the latest search tried last
    card=(np.int8, 4, ROW),  # by seat and index
    of_suit=(np.int64, 4, 4),  # by seat and suit: a set of indices
    cards=(np.int64, 4, 2**13),  # by seat and set of indices: the set of cards
    weight=(np.int32, 4, 2**13),  # the same for the sum of their `card_weights`
    outcome=(np.int16, 4, 13, 13, 13, ROW),  # by leader, and the indices in playing order
    # Within a deal, the best reply to the same start of a trick is mostly the same. So each start has its own history.
    lead_history=(np.int16, 4, 14, ROW),  # by leader and tricks left
    second_history=(np.int16, 4, 13, ROW),
    third_history=(np.int16, 4, 13, 13, ROW),
    fourth_history=(np.int16, 4, 13, 13, 13, ROW),
)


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
def legal_indices(tables: Record, hands: int, seat: int, led_suit: int) -> int:
    hand = hand_of(hands, seat)
    return int(hand & tables.of_suit[seat, led_suit]) or hand


@inline
def _index_cards(root: Record, tables: Record, weights: Array) -> None:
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
def _outcome(scoring: Record, root: Record, tables: Record, leader: int, indices: tuple[int, int, int, int]) -> int:
    a = as_int64(tables.card[leader, indices[0]])
    b = as_int64(tables.card[seat_at(leader, 1), indices[1]])
    c = as_int64(tables.card[seat_at(leader, 2), indices[2]])
    d = as_int64(tables.card[seat_at(leader, 3), indices[3]])
    place = winning_place(a, b, c, d)
    points = trick_points(scoring, a, b, c, d) + jack_bonus(scoring, root, set_of(a, b, c, d), seat_at(leader, place))
    return 4 * (-points if side_of(place) else points) + place


@inline
def _as_history(points: int) -> int:
    return max(-HISTORY_LIMIT, min(HISTORY_LIMIT, MERIT_A_POINT * points))


@inline
def _fill_lead(scoring: Record, root: Record, tables: Record, leader: int, a: int) -> None:
    """The outcomes after one lead. The histories start from a minimax of this trick alone."""
    tricks = popcount(root.hands[0])
    led_suit = suit_of(tables.card[leader, a])
    thirds = legal_indices(tables, hands_of_size(tricks), seat_at(leader, 2), led_suit)
    fourths = legal_indices(tables, hands_of_size(tricks), seat_at(leader, 3), led_suit)
    for b in range(tricks):
        best_third = -HISTORY_LIMIT
        for c in range(tricks):
            best_fourth = HISTORY_LIMIT
            for d in range(tricks):
                outcome = _outcome(scoring, root, tables, leader, (a, b, c, d))
                tables.outcome[leader, a, b, c, d] = outcome
                tables.fourth_history[leader, a, b, c, d] = 0
                if fourths & bit(d):
                    best_fourth = min(best_fourth, gain_of(outcome))
            tables.third_history[leader, a, b, c] = _as_history(best_fourth)
            if thirds & bit(c):
                best_third = max(best_third, best_fourth)
        tables.second_history[leader, a, b] = _as_history(-best_third)


@inline
def hands_of_size(tricks: int) -> int:
    """The hands at the root."""
    return bits_below(tricks) * (in_hands(1, 0) | in_hands(1, 1) | in_hands(1, 2) | in_hands(1, 3))


@kernel
def fill_tables(scoring: Record, root: Record, tables: Record, weights: Array) -> None:
    tables.last = scoring.last
    _index_cards(root, tables, weights)
    for leader in range(4):
        for a in range(popcount(root.hands[0])):
            _fill_lead(scoring, root, tables, leader, a)
            for tricks in range(14):
                tables.lead_history[leader, tricks, a] = 0
