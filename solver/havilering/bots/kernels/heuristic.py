"""The heuristic policy: feed a trick that our side is likely to win, starve one that it is not, and keep high cards.

It looks at one hand and at what is public, and at nothing else. A card's merit is the trick's expected points times
our *edge*, which runs from -16 (surely theirs) to 16 (surely ours), less what the card is worth keeping.
"""

import functools
from typing import Annotated

import numpy as np

from havilering.bots.kernels.world import COMPETITIVE, MISERE, Public, completed, legal_in, turn_of
from havilering.catalogue.tables import points_by_shape
from havilering.compiled.cards import above, in_suit, rank_of, seat_at, side_of, suit_of
from havilering.compiled.play import Trumps, winning_suits
from havilering.compiled.scoring import Scoring, append_rank
from havilering.compiled.tricks import card_at, with_card
from havilering.compiled.voids import is_void
from havilering.jit import (
    Array,
    Int32s,
    Layout,
    bit,
    each_bit,
    has_bit,
    has_several,
    helper,
    inline,
    lowest_bit,
    popcount,
)
from havilering.rules.cards import RANKS
from havilering.rules.house import Rules

_SURE = 16  # expected points are in sixteenths too
_KEEP_FOR_RANK = 12
_KEEP_FOR_LENGTH = 4


class ExpectedPoints(Layout):
    """Filled once for a set of rules, and then only read."""

    point_size: int  # constants that are in points are multiplied by this
    points: Annotated[Int32s, 3, 16**3]  # by the place, and the rank sequence up to and including it


@functools.lru_cache(maxsize=4)
def _suitings(pack: str) -> Array:
    """By four ranks in order: in how many ways they can be given suits."""
    ranks = np.indices((13,) * 4)
    ways = np.isin(ranks, [RANKS.index(rank) for rank in pack]).all(axis=0).astype(float)
    for place in range(1, 4):
        ways *= 4 - (ranks[:place] == ranks[place]).sum(axis=0)
    return np.asarray(ways)


@functools.lru_cache(maxsize=8)
def expected_points(rules: Rules, point_size: int) -> ExpectedPoints:
    """A trick's mean points, without suits, given its first one, two or three ranks."""
    expected = ExpectedPoints()
    expected.point_size = point_size
    points = points_by_shape(rules)[0].reshape((16,) * 4)[:13, :13, :13, :13]
    ways = _suitings(rules.ranks)
    for known in (1, 2, 3):
        later = tuple(range(known, 4))
        means = np.pad(_SURE * (points * ways).sum(axis=later) / ways.sum(axis=later).clip(min=1), (0, 3))
        expected.points[known - 1, : means.size] = means.ravel().round()
    return expected


@inline
def winning_so_far(trumps: Trumps, trick: int, last_place: int) -> tuple[int, int]:
    """The card that is winning an unfinished trick, and its place."""
    present = 0
    for place in range(last_place + 1):
        present |= bit(suit_of(card_at(trick, place)))
    suits = winning_suits(trumps, present, suit_of(card_at(trick, 0)))
    top = -1
    holder = 0
    for place in range(last_place + 1):
        card = card_at(trick, place)
        if has_bit(suits, suit_of(card)) and card > top:
            top = card
            holder = place
    return top, holder


@inline
def _edge(trumps: Trumps, state: Public, hand: int, trick: int) -> int:
    """For a trick that now holds our card and is not yet full."""
    led = suit_of(card_at(trick, 0))
    top, holder = winning_so_far(trumps, trick, state.place)
    ours = side_of(holder) == side_of(state.place)
    unseen_higher = popcount(above(in_suit(state.left & ~hand, led), top)) if suit_of(top) == led else 0
    next_is_void = is_void(state.voids, seat_at(turn_of(state), 1), led)
    last_is_void = is_void(state.voids, seat_at(state.leader, 3), led)
    if state.place == 1:  # our partner plays last
        if ours:
            return 12 - 6 * next_is_void
        return -8 + 4 * min(unseen_higher, 3) + 4 * last_is_void
    if not ours:
        return -_SURE
    edge = 13 - 10 * min(unseen_higher, 1) - 4 * min(unseen_higher, 4)
    if (next_is_void or last_is_void) and unseen_higher < 2:
        edge -= 14
    return edge


@helper
def heuristic_card(scoring: Scoring, expected: ExpectedPoints, state: Public, hand: int, reward: int) -> int:
    legal = legal_in(state, hand)
    if not has_several(legal):
        return lowest_bit(legal)
    ranks = 0
    has_jack = False
    for place in range(state.place):
        ranks = append_rank(ranks, card_at(state.trick, place))
        has_jack |= card_at(state.trick, place) == state.jack
    best = -(2**60)  # merit * 64 + card, so that one comparison without a branch keeps both
    for card in each_bit(legal):
        if state.place == 3:
            points, winner = completed(scoring, state, card)
            stake = _SURE * points
            edge = _SURE if side_of(winner) == side_of(turn_of(state)) else -_SURE
        else:
            stake = expected.points[state.place, append_rank(ranks, card)]
            stake += _SURE * (scoring.each_trick + scoring.jack * (has_jack or card == state.jack))
            edge = _edge(scoring.trumps, state, hand, with_card(state.trick, state.place, card))
        if reward != COMPETITIVE:
            edge = -_SURE if reward == MISERE else _SURE
        worth_keeping = _KEEP_FOR_RANK * rank_of(card) + _KEEP_FOR_LENGTH * popcount(in_suit(hand, suit_of(card)))
        best = max(best, 64 * (edge * stake - worth_keeping * expected.point_size) + card)
    return best % 64
