"""The built-in bots by name: their choices, and whole games."""

import functools
import re
from typing import NamedTuple

import numpy as np

from havilering.compiled.cards import card_set
from havilering.compiled.scoring import scoring_for
from havilering.compiled.tricks import with_card
from havilering.compiled.voids import void_bit
from havilering.errors import CheckError, IllegalPlayError, StoppedError, UsageError, require_range
from havilering.play import decisions
from havilering.play.choices import REWARDS
from havilering.play.decisions import Decision, Seating, decide, play_out
from havilering.play.heuristic import expected_points
from havilering.play.pimc import EXPERT_WORLDS
from havilering.play.workspace import Tables, Workspace, new_workspace
from havilering.play.world import InformationSet, World
from havilering.rules.cards import CARD_INDEX, DECK, SUITS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.position import Position
from havilering.rules.tricks import legal_cards
from havilering.rules.view import View
from havilering.runtime.limits import Budget, new_meter
from havilering.runtime.workspace import Workspaces
from havilering.splitmix import derive

MOST_ITERATIONS = 1_000_000
# UCB's constant times the reward's scale, in points: only that product matters. See docs/bots.md.
EXPLORATION = {"competitive": 16.0, "misere": 8.0, "max": 16.0}


class BuiltIn(NamedTuple):
    kind: int
    version: int  # raise it when the bot's choices change, so that stores can tell their games apart
    playouts: int = 0  # a move, roughly; this sizes the chunks of a job
    iterations: int = 0


LEVELS = {
    "random": BuiltIn(decisions.RANDOM, version=1),
    "easy": BuiltIn(decisions.EASY, version=1),
    "standard": BuiltIn(decisions.STANDARD, version=1),
    "expert": BuiltIn(decisions.EXPERT, version=1, playouts=10 * EXPERT_WORLDS),
}
_ISMCTS = BuiltIn(decisions.ISMCTS, version=1)


@functools.cache
def built_in(name: str) -> BuiltIn:
    if name in LEVELS:
        return LEVELS[name]
    if not (parts := re.fullmatch(r"ismcts(?::([0-9]{1,12}))?", name)):
        raise UsageError(f"a bot must be {', '.join(LEVELS)}, ismcts:N or file.py:function, not {name!r}")
    iterations = require_range("the iterations of ismcts", int(parts[1] or 1000), 1, MOST_ITERATIONS)
    return _ISMCTS._replace(playouts=iterations, iterations=iterations)


def chance_key(number: int, hand: int) -> int:
    """What a bot's random choices start from. It is a hash, so the bot is not told the deal."""
    return derive("bots", number, hand)


def tables_for(rules: Rules) -> Tables:
    return Tables(scoring_for(rules), expected_points(rules))


@functools.lru_cache(maxsize=4)
def workspaces(iterations: int, reward: str, exploration: float) -> Workspaces[Workspace]:
    return Workspaces(lambda: new_workspace(iterations, REWARDS.index(reward), exploration))


def information_set(view: View) -> InformationSet:
    known = InformationSet()
    leader, trick = view.tricks[-1]
    known.hand = card_set(view.hand)
    known.left = card_set(view.hand + view.unseen)
    known.leader = leader
    known.place = len(trick)
    known.dealer = view.dealer
    known.jack = CARD_INDEX["J" + view.seasonal_suit]
    known.trick = sum(with_card(0, place, CARD_INDEX[card]) for place, card in enumerate(trick))
    known.voids = sum(void_bit(seat, SUITS.index(suit)) for seat, suits in enumerate(view.voids) for suit in suits)
    return known


def choose(name: str, view: View, key: int, reward: str = "competitive") -> str:
    bot = built_in(name)
    decision = Decision(bot.kind, bot.iterations, key, view.moves)
    with workspaces(bot.iterations, reward, EXPLORATION[reward]).borrow() as work:
        card = DECK[decide(tables_for(view.rules), information_set(view), work, new_meter(), decision)]
    if card not in legal_cards(view.hand, view.tricks[-1][1]):
        raise CheckError(f"the bot {name} chose {card}, which is not legal")
    return card


def _world_of(deal: Deal) -> World:
    world = World()
    hands = [card_set(hand) for hand in deal.hands]
    world.hands[:] = hands
    world.left = sum(hands)
    world.leader = deal.first_seat
    world.dealer = deal.dealer
    world.jack = CARD_INDEX["J" + deal.seasonal_suit]
    return world


def play_game(
    deal: Deal, names: tuple[str, ...], key: int, reward: str = "competitive", exploration: float | None = None
) -> Game:
    """A whole deal played by four bots, and replayed by the referee."""
    bots = [built_in(name) for name in names]
    line = np.zeros(4 * deal.tricks_left, np.int64)
    seating = Seating(_world_of(deal), np.array([(bot.kind, bot.iterations) for bot in bots]), key, line)
    iterations = max(bot.iterations for bot in bots)
    budget = Budget()
    pool = workspaces(iterations, reward, EXPLORATION[reward] if exploration is None else exploration)
    with pool.borrow() as work, budget.watching():
        play_out(tables_for(deal.rules), InformationSet(), work, budget.meter, seating)
    if budget.meter.halt:
        raise StoppedError("the game was cancelled")
    try:
        return Position(deal, [DECK[card] for card in line.tolist()]).as_game(names)
    except IllegalPlayError as error:
        raise CheckError(f"a bot broke the rules: {error}") from error
