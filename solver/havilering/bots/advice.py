"""The one adviser, behind `hint`, `review --goal seen` and the table.

It advises the card with the best expected lead, so the figures that it shows always bear out its choice.
"""

from typing import NamedTuple

from havilering.base.splitmix import derive
from havilering.bots.kernels.decisions import EXPERT, MASTER
from havilering.bots.levels import BuiltIn, built_in
from havilering.bots.outcomes import Outcome, outcomes_of
from havilering.bots.playing import choose
from havilering.bots.reasons import reason_for
from havilering.bots.suited import suited
from havilering.results.reviews import SeenMove
from havilering.rules.cards import in_hand_order
from havilering.rules.house import Rules
from havilering.rules.view import View


class Advice(NamedTuple):
    card: str
    outcomes: dict[str, Outcome]  # by legal card, if the bot samples deals


def adviser_for(rules: Rules, wanted: BuiltIn | None = None, workers: int | None = None) -> BuiltIn:
    return suited(wanted or built_in("master"), rules, workers)


def samples_deals(bot: BuiltIn) -> bool:
    return bot.kind in (EXPERT, MASTER)


def advise(bot: BuiltIn, view: View, seed: int = 0) -> Advice:
    key = derive("advice", seed)
    if not samples_deals(bot):
        return Advice(choose(bot, view, key), {})
    outcomes = outcomes_of(bot, view, in_hand_order(view.legal_cards), key)
    return Advice(max(outcomes, key=lambda card: outcomes[card].lead.mean()), outcomes)


def seen_move(bot: BuiltIn, view: View, card: str) -> SeenMove:
    """What a card gave up beside the very card that a hint would have given.

    The two are measured again on fresh deals, so that the luck which made one look best is not held against the player.
    """
    rival, outcomes = advise(bot, view)
    if rival != card:
        outcomes = outcomes_of(bot, view, [rival, card], derive("review"))
    reason = reason_for(view, outcomes, rival, card)
    value = round(float(outcomes[card].lead.mean()), 2)
    loss = round(max(0.0, reason.behind.mean), 2)
    margin = round(reason.behind.margin, 2)
    better = rival if loss > margin else None
    figures = round(value + loss, 2), value, loss
    return SeenMove(
        len(view.tricks), view.seat, card, "estimated", *figures, better, margin, reason if better else None
    )
