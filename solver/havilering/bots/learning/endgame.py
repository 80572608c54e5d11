"""Best play with open hands for a world's last few tricks, by plain alpha-beta.

The duel's solver is far quicker on long endings, but it makes tables for each deal, and the master has hundreds.
"""

from havilering.bots.kernels.world import Public, Turn, World, after_card, legal_in, turn_in, turn_of
from havilering.compiled.cards import for_side_of, side_of
from havilering.compiled.scoring import Scoring
from havilering.jit import each_bit, helper, inline, popcount

_INFINITY = 2**20
EXACT_TRICKS = 4


@helper
def _even_lead(scoring: Scoring, world: World, before: Turn, card: int, alpha: int, beta: int) -> int:
    """The lead that seats 0 and 2 gain from this card on. It is exact if it lies between `alpha` and `beta`."""
    turn, points = after_card(scoring, world, before, card)
    gain = for_side_of(turn.leader, points)
    if not turn.left:
        return gain

    seat = turn_of(turn)
    alpha -= gain
    beta -= gain
    for reply in each_bit(legal_in(turn, world.hands[seat] & turn.left)):
        lead = _even_lead(scoring, world, turn, reply, alpha, beta)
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
    return for_side_of(turn_of(world), _even_lead(scoring, world, turn_in(world), card, -_INFINITY, _INFINITY))


@inline
def is_near_the_end(state: Public) -> bool:
    return popcount(state.left) <= 4 * EXACT_TRICKS


@helper
def best_open_card(scoring: Scoring, world: World) -> int:
    best, most = 0, -_INFINITY
    for card in each_bit(legal_in(world, world.hands[turn_of(world)])):
        lead = exact_lead(scoring, world, card)
        if lead > most:
            best, most = card, lead
    return best
