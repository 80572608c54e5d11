"""Candidates: the tricks that a line could hold, one card from each seat, each with a seat that could win it.

    candidate    bits 63-34: points | 33-24: kind | 23-0: trick by seat

    kind         bits 9-2: suiting by seat | 1-0: winner

The kind is all that the rules of play know of a trick. One whose winner depends on the leader is listed once for each.
"""

from typing import Annotated

from havilering.compiled.cards import set_of
from havilering.compiled.play import Trumps, winning_seat
from havilering.compiled.scoring import Scoring, points_in_play
from havilering.compiled.suitings import SUITINGS, suiting_of
from havilering.compiled.tricks import TRICK_BITS, cards_in, pack_trick, rotated, unpack_trick
from havilering.jit import Int64s, Layout, bit, each_bit, helper, inline, is_subset
from havilering.search.analysis.root import Root

UNIT = 256  # multipliers are whole numbers of 1/UNIT points, so a bound loses nothing to rounding
KINDS = 4 * SUITINGS
_KIND_BITS = 10
MOST_CANDIDATES = 4 * 13**4  # without trumps, a trick of four suits has four winners


class Candidates(Layout):
    """Those of one position."""

    cards: int  # that are left to play
    weights: Annotated[Int64s, 52]  # see card_weights.py
    multipliers: Annotated[Int64s, 52]  # see longest_paths.py
    count: int
    items: Annotated[Int64s, MOST_CANDIDATES]


@inline
def kind_with(suiting: int, winner: int) -> int:
    return 4 * suiting + winner


@inline
def _pack_candidate(points: int, kind: int, trick: int) -> int:
    return (((points << _KIND_BITS) | kind) << TRICK_BITS) | trick


@inline
def points_of(candidate: int) -> int:
    return candidate >> (TRICK_BITS + _KIND_BITS)


@inline
def kind_of(candidate: int) -> int:
    return (candidate >> TRICK_BITS) & (KINDS - 1)


@inline
def winner_of(candidate: int) -> int:
    return kind_of(candidate) & 3


@inline
def points_less(candidate: int, prices: Int64s) -> int:
    """Its points, less the prices of its cards, in 1/UNIT points."""
    a, b, c, d = unpack_trick(candidate)
    return int(points_of(candidate) * UNIT - prices[a] - prices[b] - prices[c] - prices[d])


@inline
def profit_of(candidates: Candidates, candidate: int) -> int:
    return points_less(candidate, candidates.multipliers)


@inline
def _sum_over(cards: int, values: Int64s) -> int:
    total = 0
    for card in each_bit(cards):
        total += values[card]
    return total


@inline
def sum_of_multipliers(candidates: Candidates) -> int:
    return _sum_over(candidates.cards, candidates.multipliers)


@inline
def sum_of_weights(candidates: Candidates) -> int:
    return _sum_over(candidates.cards, candidates.weights)


@inline
def _winners(trumps: Trumps, trick: int) -> int:
    """The set of seats that win a trick given by seat, under some leader."""
    winners = 0
    for leader in range(4):
        winners |= bit(winning_seat(trumps, leader, rotated(trick, leader)))
    return winners


@helper
def list_candidates(scoring: Scoring, root: Root, candidates: Candidates, forced: int, sign: int) -> None:
    """One that holds a forced card must hold them all. A sign of -1 counts points as losses."""
    count = 0
    for a in each_bit(root.hands[0]):
        for b in each_bit(root.hands[1]):
            for c in each_bit(root.hands[2]):
                for d in each_bit(root.hands[3]):
                    cards = set_of(a, b, c, d)
                    if cards & forced and not is_subset(forced, cards):
                        continue
                    trick = pack_trick(a, b, c, d)
                    for winner in each_bit(_winners(root.trumps, trick)):
                        points = points_in_play(scoring, (a, b, c, d), root.jack, winner == root.dealer)
                        kind = kind_with(suiting_of(a, b, c, d), winner)
                        candidates.items[count] = _pack_candidate(sign * points, kind, trick)
                        count += 1
    candidates.cards = root.cards
    candidates.count = count


@inline
def inherit_candidates(parent: Candidates, child: Candidates, cards: int) -> None:
    """The parent's weights and multipliers, and those of its candidates that lie within `cards`."""
    count = 0
    for index in range(parent.count):
        candidate = parent.items[index]
        child.items[count] = candidate
        count += is_subset(cards_in(candidate), cards)  # kept or overwritten, without a branch
    child.count = count
    child.cards = cards
    for card in range(52):
        child.weights[card] = parent.weights[card]
        child.multipliers[card] = parent.multipliers[card]
