"""The compiled bots' choices, and their whole games."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from havilering.base.splitmix import derive
from havilering.bots.kernels.decisions import ELSEWHERE, KERNELS, GameInPlay, Games, Team
from havilering.bots.kernels.rule_tables import tables_for
from havilering.bots.kernels.workspace import Workspace, new_workspace
from havilering.bots.kernels.world import InformationSet, Public
from havilering.bots.learning.policy import new_brain
from havilering.bots.levels import BuiltIn
from havilering.bots.names import REWARDS
from havilering.checking.batches import GameBatch
from havilering.checking.checks import checked_batch
from havilering.compiled.cards import card_set
from havilering.compiled.tricks import with_card
from havilering.compiled.voids import void_bit
from havilering.errors import CheckError, StoppedError
from havilering.jit import dtype_of
from havilering.rules.cards import CARD_INDEX, DECK, SUITS
from havilering.rules.house import Rules
from havilering.rules.position import Position
from havilering.rules.tricks import legal_cards
from havilering.rules.view import View
from havilering.runtime.limits import Budget
from havilering.runtime.workspace import Workspaces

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


def _play_on(games: Games, bots: Sequence[BuiltIn], rules: Rules, suit: str, reward: str, exploration: float) -> int:
    """Each game to its end. Returns how many of the first games got there, which is fewer if the work is cancelled."""
    tables = tables_for(rules, suit)
    budget = Budget()
    seats_by_team: dict[object, list[int]] = {}
    for seat, bot in enumerate(bots):
        seats_by_team.setdefault((KERNELS[bot.kind], id(bot.networks)), []).append(seat)
    iterations = np.array([bot.iterations for bot in bots], np.int64)
    with workspaces(max(bot.tree_size for bot in bots), reward, exploration).borrow() as work, budget.watching():
        calls = []
        for seats in seats_by_team.values():
            kinds = np.array([bot.kind if seat in seats else ELSEWHERE for seat, bot in enumerate(bots)], np.int64)
            brain = new_brain(tables, bots[seats[0]].networks, work.thinking)
            calls.append((KERNELS[bots[seats[0]].kind], Team(kinds, iterations, tables, brain, work, budget.meter)))
        moves, ends = games["known"]["moves"], games["end"]
        while (moves < ends).any() and not budget.meter.halt:
            for play, team in calls:
                play(team, games)
    return int(np.append(moves < ends, True).argmax())


def _resume(game: GameInPlay, view: View) -> None:
    """Give a game all that is public in a view."""
    game.known = known = information_set(view)
    for field in dtype_of(Public).names or ():
        setattr(game.world, field, getattr(known, field))
    game.leaders[: len(view.tricks)] = [leader for leader, _ in view.tricks][:13]


def choose(bot: BuiltIn, view: View, key: int, reward: str = "competitive") -> str:
    """The game that the kernel is given holds no other hand."""
    games = GameInPlay.array(1)
    _resume(game := games[0], view)
    game.world.hands[view.seat] = card_set(view.hand)
    game.key = key
    game.end = view.moves + 1
    if not _play_on(games, [bot] * 4, view.rules, view.seasonal_suit, reward, EXPLORATION[reward]):
        raise StoppedError("the game was cancelled")
    card = DECK[int(game.known.played[view.moves])]
    if card not in legal_cards(view.hand, view.tricks[-1][1]):
        raise CheckError(f"the bot {bot.name} chose {card}, which is not legal")
    return card


def _games_from(starts: Sequence[Position], keys: Sequence[int]) -> Games:
    games = GameInPlay.array(len(starts))
    worlds = games["world"]
    worlds["hands"][:] = [[card_set(hand) for hand in start.hands] for start in starts]
    worlds["left"][:] = worlds["hands"].sum(axis=1)
    worlds["leader"][:] = games["known"]["first_leader"][:] = [start.deal.first_seat for start in starts]
    worlds["dealer"][:] = [start.deal.dealer for start in starts]
    worlds["jack"][:] = CARD_INDEX["J" + starts[0].deal.seasonal_suit]
    games["key"][:] = keys
    games["end"][:] = 4 * starts[0].deal.tricks_left
    for row, start in enumerate(starts):
        if start.line:
            _resume(games[row], start.view())
    return games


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
    games = _games_from(starts, keys)
    dealt = np.array([[card_set(hand) for hand in start.deal.hands] for start in starts])
    exploration = EXPLORATION[reward] if exploration is None else exploration
    count = _play_on(games, bots, deal.rules, deal.seasonal_suit, reward, exploration)

    cards = games["known"]["played"].reshape(-1, 13, 4)[:count, : deal.tricks_left]
    batch = checked_batch(cards, games["leaders"][:count, : deal.tricks_left], deal.seasonal_suit, deal.rules)
    if ((2 ** batch.hands.astype(np.int64)).sum(axis=2) != dealt[:count]).any():
        raise CheckError("a bot played a card that it was not dealt")
    return replace(batch, players=tuple(bot.name for bot in bots))
