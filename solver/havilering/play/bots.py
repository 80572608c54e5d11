"""The compiled bots' choices, and their whole games."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.checks import checked_batch
from havilering.compiled.cards import card_set
from havilering.compiled.tricks import with_card
from havilering.compiled.voids import void_bit
from havilering.errors import CheckError
from havilering.play.choices import REWARDS
from havilering.play.decisions import Decision, Hands, Seats, decide, play_out
from havilering.play.learning.policy import new_brain
from havilering.play.levels import BuiltIn
from havilering.play.tables import tables_for
from havilering.play.workspace import Workspace, new_workspace
from havilering.play.world import InformationSet, World
from havilering.rules.cards import CARD_INDEX, DECK, SUITS
from havilering.rules.position import Position
from havilering.rules.tricks import legal_cards
from havilering.rules.view import View
from havilering.runtime.limits import Budget, new_meter
from havilering.runtime.workspace import Workspaces
from havilering.splitmix import derive

# UCB's constant times the reward's scale, in points: only that product matters. See docs/bots.md.
EXPLORATION = {"competitive": 16.0, "misere": 8.0, "max": 16.0}


def chance_key(number: int, hand: int) -> int:
    """What a bot's random choices start from. It is a hash, so the bot is not told the deal."""
    return derive("bots", number, hand)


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
    known.first_leader = view.tricks[0][0]
    known.moves = view.moves
    known.played[: view.moves] = [CARD_INDEX[card] for _, cards in view.tricks for card in cards]
    return known


def choose(bot: BuiltIn, view: View, key: int, reward: str = "competitive") -> str:
    tables = tables_for(view.rules, view.seasonal_suit)
    with workspaces(bot.tree_size, reward, EXPLORATION[reward]).borrow() as work:
        decision = Decision(bot.kind, bot.iterations, key, new_brain(tables, bot.networks, work.thinking))
        card = DECK[decide(tables, information_set(view), work, new_meter(), decision)]
    if card not in legal_cards(view.hand, view.tricks[-1][1]):
        raise CheckError(f"the bot {bot.name} chose {card}, which is not legal")
    return card


def _hands_of(starts: Sequence[Position], keys: Sequence[int]) -> Hands:
    deals = [start.deal for start in starts]
    tricks = deals[0].tricks_left
    worlds = World.array(len(deals))
    worlds["hands"][:] = [[card_set(hand) for hand in deal.hands] for deal in deals]
    worlds["left"][:] = worlds["hands"].sum(axis=1)
    worlds["leader"][:] = [deal.first_seat for deal in deals]
    worlds["dealer"][:] = [deal.dealer for deal in deals]
    worlds["jack"][:] = CARD_INDEX["J" + deals[0].seasonal_suit]
    lines = np.zeros((len(deals), 4 * tricks), np.int8)
    given = np.array([len(start.line) for start in starts])
    for row in given.nonzero()[0].tolist():
        lines[row, : given[row]] = [CARD_INDEX[card] for card in starts[row].line]
    return Hands(worlds, np.array(keys, np.int64), given, lines, np.zeros((len(deals), tricks), np.int8))


def play_games(
    starts: Sequence[Position],
    bots: Sequence[BuiltIn],
    keys: Sequence[int],
    reward: str = "competitive",
    exploration: float | None = None,
) -> GameBatch:
    """Play on to the end, and have the checker replay each game. There are fewer if the work is cancelled.

    The positions must have begun as whole deals, with the same pack, season and rules.
    """
    deal = starts[0].deal
    hands = _hands_of(starts, keys)
    dealt = hands.worlds["hands"].copy()
    tables = tables_for(deal.rules, deal.seasonal_suit)
    budget = Budget()
    tree_size = max(bot.tree_size for bot in bots)
    pool = workspaces(tree_size, reward, EXPLORATION[reward] if exploration is None else exploration)
    with pool.borrow() as work, budget.watching():
        first, second, third, fourth = (new_brain(tables, bot.networks, work.thinking) for bot in bots)
        seats = Seats(np.array([(bot.kind, bot.iterations) for bot in bots]), (first, second, third, fourth))
        count = play_out(tables, InformationSet(), work, budget.meter, seats, hands)

    cards = hands.lines.reshape(len(starts), -1, 4)
    batch = checked_batch(cards[:count], hands.leaders[:count], deal.seasonal_suit, deal.rules)
    if ((2 ** batch.hands.astype(np.int64)).sum(axis=2) != dealt[:count]).any():
        raise CheckError("a bot played a card that it was not dealt")
    return replace(batch, players=tuple(bot.name for bot in bots))
