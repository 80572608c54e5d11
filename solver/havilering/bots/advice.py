"""The one adviser, behind `hint`, `review` and the table.

It advises the card with the best expected lead, or near the end of a match that with the best chance of winning it.
So the figures that it shows always bear out its choice.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from havilering.base.splitmix import derive
from havilering.bots.kernels.decisions import EXPERT, MASTER
from havilering.bots.levels import BuiltIn, built_in
from havilering.bots.outcomes import Prospect, lines_after, outcomes_of, prospects_of
from havilering.bots.playing import choose
from havilering.bots.races import plays_for_the_match
from havilering.bots.reasons import Study, is_clearly_behind, reason_for
from havilering.bots.suited import suited
from havilering.results.reviews import SeenMove
from havilering.rules.cards import in_hand_order
from havilering.rules.house import Rules
from havilering.rules.view import View

_DEALS = {"master": 320, "expert": 2000}  # a person can wait longer than a study


class Advice(NamedTuple):
    card: str
    study: Study | None  # of the legal cards, if the bot samples deals


def adviser_for(rules: Rules, wanted: BuiltIn | None = None, workers: int | None = None) -> BuiltIn:
    return suited(wanted or built_in("master"), rules, workers)


def samples_deals(bot: BuiltIn) -> bool:
    return bot.kind in (EXPERT, MASTER)


def _study(bot: BuiltIn, view: View, cards: Sequence[str], key: int) -> Study:
    bot = bot._replace(iterations=_DEALS.get(bot.name, bot.iterations))
    prospects = prospects_of(bot, view, cards, key) if plays_for_the_match(view) else {}
    lines = functools.cache(lambda card: lines_after(bot, view, card, key))
    return Study(view, outcomes_of(bot, view, cards, key), prospects, lines)


def _best_for_the_match(prospects: Mapping[str, Prospect]) -> list[str]:
    """Of cards that are as good, those that win it soonest."""
    merits = {card: (round(float(each.chance.mean()), 9), each.wins_now) for card, each in prospects.items()}
    return [card for card, merit in merits.items() if merit == max(merits.values())]


def advise(bot: BuiltIn, view: View, seed: int = 0) -> Advice:
    key = derive("advice", seed)
    if not samples_deals(bot):
        return Advice(choose(bot, view, key), None)
    study = _study(bot, view, in_hand_order(view.legal_cards), key)
    candidates = _best_for_the_match(study.prospects) or study.outcomes
    return Advice(max(candidates, key=lambda card: study.outcomes[card].lead.mean()), study)


def heeds_the_score(bot: BuiltIn) -> bool:
    return bot.kind == MASTER and not bot.errs


def card_of(bot: BuiltIn, view: View, key: int, reward: str = "competitive") -> str:
    """The card that a bot plays. Near the end of a match, the master plays to win that."""
    usual = choose(bot, view, key, reward)
    if len(view.legal_cards) == 1 or not (heeds_the_score(bot) and plays_for_the_match(view)):
        return usual
    best = _best_for_the_match(prospects_of(bot, view, view.legal_cards, key))
    return usual if usual in best else best[0]


def seen_move(bot: BuiltIn, view: View, card: str) -> SeenMove:
    """What a card gave up beside the very card that a hint would have given.

    The two are measured again on fresh deals, so that the luck which made one look best is not held against the player.
    """
    rival, study = advise(bot, view)
    if rival != card or not study:
        study = _study(bot, view, [rival, card], derive("review"))
    reason = reason_for(study, rival, card)
    value = round(float(study.outcomes[card].lead.mean()), 2)
    place = len(view.tricks), view.seat, card, "estimated"
    if gap := reason.chance_behind:
        better = rival if is_clearly_behind(reason.behind, gap) else None
        chances = (
            round(float(study.prospects[card].chance.mean()), 4),
            round(max(0.0, gap.mean), 4),
            round(gap.margin, 4),
        )
        return SeenMove(*place, value, value, 0.0, better, 0.0, reason if better else None, *chances)
    loss, margin = round(max(0.0, reason.behind.mean), 2), round(reason.behind.margin, 2)
    better = rival if loss > margin and is_clearly_behind(reason.behind, None) else None
    return SeenMove(*place, round(value + loss, 2), value, loss, better, margin, reason if better else None)
