"""What comes of each card that a seat could play, over the deals that fit what it has seen.

Every card is tried in the same deals, in several independent batches, whose means give an interval. Where the voids
leave one deal only, it is searched to the end. Chance depends on nothing but the key and the number of cards played.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from havilering.base.splitmix import derive
from havilering.bots.kernels.decisions import MASTER
from havilering.bots.kernels.rule_tables import tables_for
from havilering.bots.kernels.trials import Adviser, Trial, expert_trials, master_trials
from havilering.bots.learning.endgame import EXACT_TRICKS
from havilering.bots.learning.policy import new_brain
from havilering.bots.levels import BuiltIn
from havilering.bots.playing import information_set, workspaces
from havilering.compiled.cards import card_set
from havilering.jit import Array
from havilering.results.goals import DUEL
from havilering.rules.cards import DECK, in_deck_order
from havilering.rules.game import PlayedTrick
from havilering.rules.house import common_factor
from havilering.rules.position import finished_trick
from havilering.rules.view import View, fitting_deals
from havilering.runtime.limits import NO_LIMITS

_BATCHES = 8
_DEALS = {"master": 320, "expert": 2000}  # a person can wait longer than a study
_MOST_AT_ONCE = 2000  # deals


class Outcome(NamedTuple):
    """Of one card. The arrays hold the mean lead of its side in each batch."""

    lead: Array  # from here to the end
    now: Array  # in this trick
    tricks: Mapping[PlayedTrick, float]  # each way in which this trick ended, with its share of the deals

    @property
    def later(self) -> Array:
        return self.lead - self.now


def lead_from(trick: PlayedTrick, seat: int) -> int:
    return trick.score if (trick.winner or 0) % 2 == seat % 2 else -trick.score


def _finished(view: View, rest: Sequence[str]) -> PlayedTrick:
    leader, begun = view.tricks[-1]
    cards = (*begun, *rest)[:4]
    return finished_trick(cards, leader, view.dealer, view.seasonal_suit, len(view.hand) == 1, view.rules)


def _searched(view: View, cards: Sequence[str]) -> dict[str, Outcome] | None:
    """In the one deal that fits. None if the duel is too long to prove."""
    from havilering.search.analysis.analyser import analyse_within

    outcomes = {}
    for card in cards:
        position = view.sample(random.Random(0))
        position.play(card)
        duel = analyse_within(position.as_deal(), DUEL, NO_LIMITS)
        if duel.status != "proven":
            return None
        trick = _finished(view, (card, *duel.line))
        now = lead_from(trick, view.seat)
        lead = DUEL.sign_for(view.seat) * duel.value + (now if len(view.trick) == 3 else 0)
        outcomes[card] = Outcome(np.full(_BATCHES, float(lead)), np.full(_BATCHES, float(now)), {trick: 1.0})
    return outcomes


def _sampled(bot: BuiltIn, view: View, cards: Sequence[str], key: int) -> dict[str, Outcome]:
    deals = -(-_DEALS.get(bot.name, bot.iterations) // _BATCHES)  # in a batch
    own_rules = bot.rules_to_play(view.rules)
    scale = (common_factor(view.rules) or 1) / (common_factor(own_rules) or 1)
    tables = tables_for(own_rules, view.seasonal_suit)
    run_trials = master_trials if bot.kind == MASTER else expert_trials
    leads = {card: np.zeros(_BATCHES) for card in cards}
    endings: dict[str, list[Counter[bytes]]] = {card: [Counter() for _ in range(_BATCHES)] for card in cards}
    with workspaces(0, "competitive").borrow() as work:
        adviser = Adviser(tables, new_brain(tables, bot.networks, work.thinking), information_set(view), work)
        for batch in range(_BATCHES):
            work.scratch.generator[0] = derive(key, view.moves, batch)
            for done in range(0, deals, _MOST_AT_ONCE):
                trials = Trial.array(min(_MOST_AT_ONCE, deals - done) * len(cards))
                run_trials(adviser, card_set(cards), trials)
                for column, card in enumerate(in_deck_order(cards)):
                    leads[card][batch] += scale * trials["lead"][column :: len(cards)].sum() / deals
                    endings[card][batch].update(map(bytes, trials["trick"][column :: len(cards), len(view.trick) :]))
    return {card: _outcome(view, leads[card], endings[card]) for card in cards}


def _outcome(view: View, leads: Array, batches: Sequence[Counter[bytes]]) -> Outcome:
    """Each batch counts the ways in which the trick was finished. The referee scores them."""
    endings = sum(batches, Counter[bytes]())
    tricks = {ending: _finished(view, [DECK[card] for card in ending]) for ending in endings}
    now = [
        sum(lead_from(tricks[ending], view.seat) * count for ending, count in batch.items()) / batch.total()
        for batch in batches
    ]
    shares = {tricks[ending]: count / endings.total() for ending, count in endings.items()}
    return Outcome(leads, np.array(now), shares)


def outcomes_of(bot: BuiltIn, view: View, cards: Sequence[str], key: int) -> dict[str, Outcome]:
    is_beyond_the_kernel = len(view.hand) > EXACT_TRICKS
    exact = _searched(view, cards) if is_beyond_the_kernel and fitting_deals(view) == 1 else None
    return exact or _sampled(bot, view, cards, key)
