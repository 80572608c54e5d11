"""The compiled bots' choices, and their whole games."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from havilering.base.splitmix import derive, derive_each
from havilering.bots.kernels.decisions import ELSEWHERE, KERNELS, GameInPlay, Games, Team
from havilering.bots.kernels.rule_tables import coarse_point_size, tables_for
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
from havilering.jit import Int64s, dtype_of
from havilering.rules.cards import CARD_INDEX, DECK, SUITS
from havilering.rules.house import Rules, in_lowest_terms
from havilering.rules.position import Position
from havilering.rules.tricks import legal_cards
from havilering.rules.view import View
from havilering.runtime.limits import Budget
from havilering.runtime.metering import Meter
from havilering.runtime.workspace import Workspaces

# UCB's constant times the size of the rewards, in points: only that product matters. See docs/bots.md.
EXPLORATION = {"competitive": 16.0, "misere": 8.0, "max": 16.0}


def chance_key(number: int, hand: int) -> int:
    """What a bot's random choices start from. It is a hash, so the bot is not told the deal."""
    return derive("bots", number, hand)


def chance_keys(number: int, hands: range) -> Int64s:
    return np.asarray(np.frombuffer(derive_each("bots", number, lasts=hands), ">u8") >> 1, np.int64)


@functools.lru_cache(maxsize=4)
def workspaces(iterations: int, reward: str) -> Workspaces[Workspace]:
    return Workspaces(lambda: new_workspace(iterations, REWARDS.index(reward)))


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


def _teams(bots: Sequence[BuiltIn], rules: Rules, suit: str, work: Workspace, meter: Meter) -> Iterator[Team]:
    """Seats share a team if they share a kernel and networks."""
    iterations = np.array([bot.iterations for bot in bots], np.int64)
    errs = np.array([bot.errs for bot in bots])
    keys = [(KERNELS[bot.kind], id(bot.networks)) for bot in bots]
    for team, captain in dict(zip(keys, bots, strict=True)).items():
        kinds = np.array(
            [bot.kind if key == team else ELSEWHERE for key, bot in zip(keys, bots, strict=True)], np.int64
        )
        tables = tables_for(captain.rules_to_play(rules), suit)
        yield Team(kinds, iterations, errs, tables, new_brain(tables, captain.networks, work.thinking), work, meter)


def _play_on(games: Games, bots: Sequence[BuiltIn], rules: Rules, suit: str, reward: str, exploration: float) -> int:
    """Each game to its end. Returns how many of the first games got there, which is fewer if the work is cancelled."""
    budget = Budget()
    moves, ends = games["known"]["moves"], games["end"]
    with workspaces(max(bot.tree_size for bot in bots), reward).borrow() as work, budget.watching():
        work.scratch.exploration = exploration * coarse_point_size(in_lowest_terms(rules))
        calls = [(KERNELS[int(team.kinds.max())], team) for team in _teams(bots, rules, suit, work, budget.meter)]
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


class Starts(NamedTuple):
    """Whole deals of one pack, season and rules, a row each."""

    hands: Int64s  # by seat, as sets of cards
    dealers: Int64s
    keys: Int64s  # of the bots' chance
    suit: str
    rules: Rules
    begun: Mapping[int, Position] = MappingProxyType({})  # by row, those in which some cards are played already
    first_cards: Int64s | None = None  # that the leaders must play


def starts_from(positions: Sequence[Position], keys: Sequence[int] | Int64s) -> Starts:
    deals = [position.deal for position in positions]
    hands = np.array([[card_set(hand) for hand in deal.hands] for deal in deals], np.int64)
    dealers = np.array([deal.dealer for deal in deals], np.int64)
    begun = {row: position for row, position in enumerate(positions) if position.line}
    return Starts(hands, dealers, np.array(keys, np.int64), deals[0].seasonal_suit, deals[0].rules, begun)


def _new_games(starts: Starts) -> Games:
    games = GameInPlay.array(len(starts.keys))
    worlds, pack = games["world"], int(starts.hands[0].sum())
    worlds["hands"][:] = starts.hands
    worlds["left"][:] = pack
    worlds["leader"][:] = games["known"]["first_leader"][:] = (starts.dealers + 1) % 4
    worlds["dealer"][:] = starts.dealers
    worlds["jack"][:] = CARD_INDEX["J" + starts.suit]
    games["key"][:] = starts.keys
    games["end"][:] = pack.bit_count()
    if starts.first_cards is not None:
        leaders, led = worlds["leader"], 1 << starts.first_cards
        worlds["hands"][np.arange(len(games)), leaders] ^= led
        worlds["left"][:] ^= led
        worlds["place"][:] = games["known"]["moves"][:] = 1
        worlds["trick"][:] = games["known"]["played"][:, 0] = starts.first_cards
        games["leaders"][:, 0] = leaders
    for row, position in starts.begun.items():
        _resume(games[row], position.view())
        games[row].world.hands[:] = [card_set(hand) for hand in position.hands]
    return games


def play_games(
    starts: Starts, bots: Sequence[BuiltIn], reward: str = "competitive", exploration: float | None = None
) -> GameBatch:
    """Play on to the end, and have the checker replay each game. There are fewer if the work is cancelled."""
    games, rules, suit = _new_games(starts), starts.rules, starts.suit
    count = _play_on(games, bots, rules, suit, reward, EXPLORATION[reward] if exploration is None else exploration)
    tricks = int(starts.hands[0, 0]).bit_count()
    cards = games["known"]["played"].reshape(-1, 13, 4)[:count, :tricks]
    batch = checked_batch(cards, games["leaders"][:count, :tricks], suit, rules, dealt=starts.hands[:count])
    return replace(batch, players=tuple(bot.name for bot in bots))
