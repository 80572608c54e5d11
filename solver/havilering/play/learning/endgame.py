"""Best play with open hands for a world's last few tricks, by plain alpha-beta.

The duel's solver is far quicker on long endings, but it makes tables for each deal, and the master has hundreds.
"""

from typing import NamedTuple

from havilering.compiled.cards import seat_at, side_of
from havilering.compiled.play import followers
from havilering.compiled.scoring import Scoring
from havilering.compiled.tricks import card_at, with_card
from havilering.jit import as_int64, bit, each_bit, helper, inline
from havilering.play.world import World, outcome_of, turn_of

_INFINITY = 2**20


class _Turn(NamedTuple):
    """What changes of a world's public fields."""

    left: int
    leader: int
    place: int
    trick: int


@inline
def _for_side_of(seat: int, points: int) -> int:
    return points * (1 - 2 * side_of(seat))


@helper
def _even_lead(scoring: Scoring, world: World, turn: _Turn, card: int, alpha: int, beta: int) -> int:
    """The lead that seats 0 and 2 gain from this card on. It is exact if it lies between `alpha` and `beta`."""
    left, leader, place, trick = turn
    left ^= bit(card)
    gain = 0
    if place == 3:
        cards = (card_at(trick, 0), card_at(trick, 1), card_at(trick, 2), card)
        points, leader = outcome_of(scoring, world, leader, cards)
        if not left:
            return _for_side_of(leader, points + scoring.last)
        gain = _for_side_of(leader, points)
        place = trick = 0
    else:
        trick = with_card(trick, place, card)
        place += 1

    seat = seat_at(leader, place)
    hand = world.hands[seat] & left
    alpha -= gain
    beta -= gain
    for reply in each_bit(followers(hand, card_at(trick, 0)) if place else hand):
        lead = _even_lead(scoring, world, _Turn(left, leader, place, trick), reply, alpha, beta)
        if side_of(seat):
            beta = min(beta, lead)
        else:
            alpha = max(alpha, lead)
        if alpha >= beta:
            break
    return gain + (beta if side_of(seat) else alpha)


@inline
def exact_lead(scoring: Scoring, world: World, card: int) -> int:
    """The lead in points that a card brings its side, if all four then play their best."""
    turn = _Turn(world.left, world.leader, world.place, world.trick)
    lead = _even_lead(scoring, world, turn, card, as_int64(-_INFINITY), as_int64(_INFINITY))
    return _for_side_of(turn_of(world), lead)
