"""What one card gave up, judged only by what its player could see.

Every legal card is played out by the heuristic policy in the same sampled deals. The best card is chosen on half of
them and measured on the rest, so that the luck which made it look best is not counted against the player.
"""

import numpy as np

from havilering.jit.decorators import kernel
from havilering.jit.intrinsics import each_bit
from havilering.jit.layouts import Int64s
from havilering.play.bots import EXPLORATION, information_set, tables_for, workspaces
from havilering.play.determinise import determinise, prepare_sampler
from havilering.play.pimc import playout_payoff
from havilering.play.workspace import Tables, Workspace
from havilering.play.world import InformationSet, legal_in
from havilering.results.measures import Z_95
from havilering.results.reviews import SeenMove
from havilering.rules.cards import CARD_INDEX
from havilering.rules.view import View
from havilering.splitmix import derive

_DEALS = 4000


@kernel
def _fill_payoffs(tables: Tables, known: InformationSet, work: Workspace, key: int, payoffs: Int64s) -> None:
    """By card, and then by sampled deal."""
    scratch = work.scratch
    scratch.generator[0] = key
    prepare_sampler(known, work.sampler)
    for sample in range(payoffs.shape[1]):
        determinise(known, work.sampler, scratch.generator, scratch.world)
        for card in each_bit(legal_in(known, known.hand)):
            payoffs[card, sample] = playout_payoff(tables, scratch, card)


def seen_move(view: View, card: str) -> SeenMove:
    payoffs = np.zeros((52, _DEALS), np.int64)
    with workspaces(0, "competitive", EXPLORATION["competitive"]).borrow() as work:
        _fill_payoffs(tables_for(view.rules), information_set(view), work, derive("seen", view.moves), payoffs)
    for_choosing, for_measuring = np.hsplit(payoffs, 2)
    rival = max(view.legal_cards, key=lambda legal: for_choosing[CARD_INDEX[legal]].sum())
    played = for_measuring[CARD_INDEX[card]]
    gains = for_measuring[CARD_INDEX[rival]] - played
    value = round(float(played.mean()), 2)
    loss = round(max(0.0, float(gains.mean())), 2)
    margin = round(float(Z_95 * gains.std(ddof=1) / np.sqrt(len(gains))), 2)
    better = rival if loss > margin else None
    return SeenMove(len(view.tricks), view.seat, card, "estimated", round(value + loss, 2), value, loss, better, margin)
