"""What comes of each card that a seat could play, over the deals that fit what it has seen.

Every card is tried in the same deals, in several independent batches, whose means give an interval. Where the voids
leave one deal only, it is searched to the end. Chance depends on nothing but the key and the number of cards played.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from havilering.base.splitmix import derive
from havilering.bots.kernels.decisions import MASTER
from havilering.bots.kernels.playouts import Playout, Race, expert_playouts, master_playouts
from havilering.bots.kernels.rule_tables import tables_for
from havilering.bots.kernels.sampled_deals import Adviser
from havilering.bots.kernels.trials import Trial, expert_trials, master_trials
from havilering.bots.learning.endgame import EXACT_TRICKS
from havilering.bots.learning.policy import new_brain
from havilering.bots.levels import BuiltIn
from havilering.bots.playing import information_set, workspaces
from havilering.bots.races import NO_RACE, race_for, scores_now
from havilering.checking.batches import card_names
from havilering.compiled.cards import card_set
from havilering.jit import Array
from havilering.results.goals import DUEL
from havilering.rules.cards import DECK, Cards, in_deck_order
from havilering.rules.game import PlayedTrick
from havilering.rules.house import common_factor
from havilering.rules.position import finished_trick
from havilering.rules.standing import added, ending_of
from havilering.rules.view import View, fitting_deals
from havilering.runtime.limits import NO_LIMITS

_BATCHES = 8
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


def finished_with(view: View, rest: Sequence[str]) -> PlayedTrick:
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
        trick = finished_with(view, (card, *duel.line))
        now = lead_from(trick, view.seat)
        lead = DUEL.sign_for(view.seat) * duel.value + (now if len(view.trick) == 3 else 0)
        outcomes[card] = Outcome(np.full(_BATCHES, float(lead)), np.full(_BATCHES, float(now)), {trick: 1.0})
    return outcomes


def _scale(bot: BuiltIn, view: View) -> float:
    """What one of the bot's own points is worth."""
    return common_factor(view.rules) / common_factor(bot.rules_to_play(view.rules))


def _deals_a_batch(bot: BuiltIn) -> int:
    return -(-bot.iterations // _BATCHES)


def _samplings(bot: BuiltIn, view: View, key: int) -> Iterator[tuple[int, Adviser, int]]:
    """Each is a batch's number, an adviser whose chance is ready, and how many deals it is to sample next."""
    deals, tables = _deals_a_batch(bot), tables_for(bot.rules_to_play(view.rules), view.seasonal_suit)
    with workspaces(0, "competitive").borrow() as work:
        adviser = Adviser(tables, new_brain(tables, bot.networks, work.thinking), information_set(view), work)
        for batch in range(_BATCHES):
            work.scratch.generator[0] = derive(key, view.moves, batch)
            yield from ((batch, adviser, min(_MOST_AT_ONCE, deals - done)) for done in range(0, deals, _MOST_AT_ONCE))


def _sampled(bot: BuiltIn, view: View, cards: Sequence[str], key: int) -> dict[str, Outcome]:
    run_trials = master_trials if bot.kind == MASTER else expert_trials
    weight = _scale(bot, view) / _deals_a_batch(bot)
    leads = {card: np.zeros(_BATCHES) for card in cards}
    endings: dict[str, list[Counter[bytes]]] = {card: [Counter() for _ in range(_BATCHES)] for card in cards}
    for batch, adviser, deals in _samplings(bot, view, key):
        run_trials(adviser, card_set(cards), trials := Trial.array(deals * len(cards)))
        for column, card in enumerate(in_deck_order(cards)):
            leads[card][batch] += weight * trials["lead"][column :: len(cards)].sum()
            endings[card][batch].update(map(bytes, trials["trick"][column :: len(cards), len(view.trick) :]))
    return {card: _outcome(view, leads[card], endings[card]) for card in cards}


def _playouts(bot: BuiltIn, view: View, cards: Sequence[str], key: int, race: Race) -> dict[str, Array]:
    """By card: its playouts, batch after batch."""
    run_playouts, parts = master_playouts if bot.kind == MASTER else expert_playouts, []
    for _, adviser, deals in _samplings(bot, view, key):
        run_playouts(adviser, race, card_set(cards), playouts := Playout.array(deals * len(cards)))
        parts.append(np.asarray(playouts).reshape(deals, len(cards)))
    return dict(zip(in_deck_order(cards), np.concatenate(parts).T, strict=True))


def lines_after(bot: BuiltIn, view: View, card: str, key: int) -> list[Cards]:
    """The rest of the hand from this card on, in each of the sampled deals."""
    (playouts,) = _playouts(bot, view, [card], key, NO_RACE).values()
    return list(map(tuple, card_names(playouts["line"][:, : len(view.hand + view.unseen)])))


class Prospect(NamedTuple):
    """Of one card, for the match."""

    chance: Array  # by batch: that its side wins
    wins_now: float  # the share of the deals in which this very trick wins the match
    loses_now: float


def decided_by(view: View, trick: PlayedTrick) -> int:
    """1 if the trick wins the match for the view's side, -1 if it loses it, and otherwise 0."""
    gains = (trick.score, 0) if (trick.winner or 0) % 2 == 0 else (0, trick.score)
    winner = ending_of(view, view.rules).winner(added(scores_now(view) or (0, 0), gains), len(view.hand) == 1)
    return 0 if winner is None else 1 if winner == view.seat % 2 else -1


def prospects_of(bot: BuiltIn, view: View, cards: Sequence[str], key: int) -> dict[str, Prospect]:
    if fitting_deals(view) == 1:
        bot = bot._replace(iterations=1)
    prospects = {}
    for card, playouts in _playouts(bot, view, cards, key, race_for(view, _scale(bot, view))).items():
        even = playouts["chance"].reshape(_BATCHES, -1).mean(axis=1)
        verdicts = Counter[int]()
        for ending, count in Counter(map(bytes, playouts["line"][:, : 4 - len(view.trick)])).items():
            verdicts[decided_by(view, finished_with(view, [DECK[each] for each in ending]))] += count
        prospects[card] = Prospect(
            1 - even if view.seat % 2 else even, verdicts[1] / len(playouts), verdicts[-1] / len(playouts)
        )
    return prospects


def _outcome(view: View, leads: Array, batches: Sequence[Counter[bytes]]) -> Outcome:
    """Each batch counts the ways in which the trick was finished. The referee scores them."""
    endings = sum(batches, Counter[bytes]())
    tricks = {ending: finished_with(view, [DECK[card] for card in ending]) for ending in endings}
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
