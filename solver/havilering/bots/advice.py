"""The one adviser, behind `hint`, `review --goal seen` and the table.

Every legal card is tried in the same sampled deals, in several independent batches, whose means give an interval. Its
chance depends on nothing but the number of cards played, so a review finds the very card that a hint gave.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from havilering.base.notices import messages
from havilering.base.splitmix import derive
from havilering.bots.kernels.decisions import EXPERT, MASTER
from havilering.bots.kernels.determinise import prepare_sampler
from havilering.bots.kernels.pimc import find_expert_values
from havilering.bots.kernels.rule_tables import Tables, tables_for
from havilering.bots.kernels.workspace import Workspace
from havilering.bots.kernels.world import InformationSet
from havilering.bots.learning.master import find_master_values
from havilering.bots.learning.policy import Brain, new_brain
from havilering.bots.learning.trained import shipped
from havilering.bots.levels import BuiltIn, built_in
from havilering.bots.players import warn_of_other_rules
from havilering.bots.playing import EXPLORATION, choose, information_set, workspaces
from havilering.compiled.cards import card_set
from havilering.jit import Array, kernel
from havilering.results.measures import measure_of
from havilering.results.reviews import SeenMove
from havilering.rules.cards import CARD_INDEX, in_hand_order
from havilering.rules.house import Rules
from havilering.rules.view import View

_BATCHES = 8
_ADVISING = {"master": "master:320", "expert": "expert:2000"}  # a person can wait longer than a study


class Advice(NamedTuple):
    card: str
    batches: dict[str, Array]  # by card: the side's mean lead from here, in each batch


def adviser_for(rules: Rules, wanted: BuiltIn | None = None) -> BuiltIn:
    """The master where it knows the rules, and else the expert."""
    if wanted is None:
        return built_in("master" if shipped().knows(rules) else "expert")
    return wanted


def warn_of_adviser(rules: Rules, wanted: BuiltIn | None = None) -> None:
    if wanted is not None:
        warn_of_other_rules([wanted], rules)
    elif not shipped().knows(rules):
        messages.warning("No network knows these rules, so the advice is the expert's.")


def samples_deals(bot: BuiltIn) -> bool:
    return bot.kind in (EXPERT, MASTER)


@kernel("the master's advice")
def _find_master_values(brain: Brain, known: InformationSet, work: Workspace, cards: int, deals: int) -> None:
    prepare_sampler(known, work.sampler)
    find_master_values(brain, known, work, cards, deals)


@kernel("the expert's advice")
def _find_expert_values(tables: Tables, known: InformationSet, work: Workspace, cards: int, deals: int) -> None:
    prepare_sampler(known, work.sampler)
    find_expert_values(tables, known, work, cards, deals)


def _batches(bot: BuiltIn, view: View, cards: Sequence[str], key: int) -> dict[str, Array]:
    deals = built_in(_ADVISING[bot.name]).iterations if bot.name in _ADVISING else bot.iterations
    tables = tables_for(view.rules, view.seasonal_suit)
    known = information_set(view)
    values = np.zeros((_BATCHES, 52))
    with workspaces(0, "competitive", EXPLORATION["competitive"]).borrow() as work:
        brain = new_brain(tables, bot.networks, work.thinking)
        for batch in range(_BATCHES):
            work.scratch.generator[0] = derive(key, view.moves, batch)
            if bot.kind == MASTER:
                _find_master_values(brain, known, work, card_set(cards), -(-deals // _BATCHES))
            else:
                _find_expert_values(tables, known, work, card_set(cards), -(-deals // _BATCHES))
            values[batch] = work.scratch.values
    return {card: values[:, CARD_INDEX[card]] for card in cards}


def advise(bot: BuiltIn, view: View, seed: int = 0) -> Advice:
    key = derive("advice", seed)
    if not samples_deals(bot):
        return Advice(choose(bot, view, key), {})
    batches = _batches(bot, view, in_hand_order(view.legal_cards), key)
    return Advice(max(batches, key=lambda card: batches[card].mean()), batches)


def seen_move(bot: BuiltIn, view: View, card: str) -> SeenMove:
    """What a card gave up beside the advice.

    The two are measured again on fresh deals, so that the luck which made one look best is not held against the player.
    """
    rival, batches = advise(bot, view)
    if rival != card:
        batches = _batches(bot, view, [rival, card], derive("review"))
    gain = measure_of((batches[rival] - batches[card]).tolist())
    value = round(float(batches[card].mean()), 2)
    loss = round(max(0.0, gain.mean), 2)
    margin = round(gain.margin, 2)
    better = rival if loss > margin else None
    return SeenMove(len(view.tricks), view.seat, card, "estimated", round(value + loss, 2), value, loss, better, margin)
