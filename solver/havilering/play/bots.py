"""Bots by name: their choices, and whole games."""

import functools
import re
from collections.abc import Iterable

import numpy as np

from havilering.catalogue.compiled import mask_of, scoring_table
from havilering.errors import CheckError, IllegalPlayError, StoppedError, UsageError, require_choice, require_range
from havilering.play.habits import promise_table
from havilering.play.minds import EXPERT, EXPERT_WORLDS, ISMCTS, Mind, decide, new_mind, play_out
from havilering.play.view import View
from havilering.play.world import SIGHT, WORLD
from havilering.rules.cards import CARD_INDEX, DECK, SUITS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.referee import Table
from havilering.rules.tricks import legal_cards
from havilering.runtime.jit import Record, new_record
from havilering.runtime.limits import HALT, Budget
from havilering.runtime.splitmix import derive
from havilering.runtime.workspace import Workspaces

LEVELS = ("random", "easy", "standard", "expert")
REWARDS = ("competitive", "misere", "max")
MOST_ITERATIONS = 1_000_000
# UCB's constant times the reward's scale, in points: only that product matters. See docs/bots.md.
EXPLORATION = {"competitive": 16.0, "misere": 8.0, "max": 16.0}


@functools.cache
def _kind(bot: str) -> tuple[int, int]:
    if bot in LEVELS:
        return LEVELS.index(bot), 0
    if not (parts := re.fullmatch(r"ismcts(?::([0-9]{1,12}))?", bot)):
        raise UsageError(f"a bot must be {', '.join(LEVELS)} or ismcts:N, not {bot!r}")
    return ISMCTS, require_range("the iterations of ismcts", int(parts[1] or 1000), 1, MOST_ITERATIONS)


def parse_bots(bots: str | Iterable[str], reward: str = "competitive") -> tuple[str, ...]:
    require_choice("the reward", reward, REWARDS)
    names = tuple(name.strip().lower() for name in (bots.split(",") if isinstance(bots, str) else bots))
    if len(names) not in (1, 4):
        raise UsageError(f"give one bot or four, not {len(names)}")
    for name in names:
        _kind(name)
    return names * (4 // len(names))


def playouts_a_move(bot: str) -> int:
    kind, iterations = _kind(bot)
    return 10 * EXPERT_WORLDS if kind == EXPERT else iterations


def chance_key(number: int, hand: int) -> int:
    """What a bot's random choices start from. It is a hash, so the bot is not told the deal."""
    return derive("bots", number, hand)


@functools.lru_cache(maxsize=4)
def _minds(iterations: int, reward: str, exploration: float) -> Workspaces[Mind]:
    return Workspaces(lambda: new_mind(iterations, REWARDS.index(reward), exploration))


def sight_of(view: View) -> Record:
    sight, (leader, trick) = new_record(SIGHT), view.tricks[-1]
    sight.hand, sight.left = mask_of(view.hand), mask_of(view.hand + view.unseen)
    sight.leader, sight.place, sight.dealer, sight.jack = (
        leader,
        len(trick),
        view.dealer,
        CARD_INDEX["J" + view.seasonal_suit],
    )
    sight.trick = sum(CARD_INDEX[card] << 6 * place for place, card in enumerate(trick))
    for first, cards in view.tricks:
        for place, card in enumerate(cards):
            sight.voids |= (card[1] != cards[0][1]) << 4 * ((first + place) % 4) + SUITS.index(cards[0][1])
    return sight


def choose(bot: str, view: View, key: int, reward: str = "competitive") -> str:
    kind, iterations = _kind(bot)
    with _minds(iterations, reward, EXPLORATION[reward]).borrow() as mind:
        tables = (scoring_table(view.rules), promise_table(view.rules))
        card = DECK[decide(*tables, sight_of(view), mind, Budget().meter, kind, iterations, key, view.moves)]
    if card not in legal_cards(view.hand, view.tricks[-1][1]):
        raise CheckError(f"the bot {bot} chose {card}, which is not legal")
    return card


def table_of(deal: Deal) -> Record:
    table = new_record(WORLD)
    table.hands[:] = hands = [mask_of(hand) for hand in deal.hands]
    table.left, table.leader, table.dealer, table.jack = (
        sum(hands),
        deal.first_seat,
        deal.dealer,
        CARD_INDEX["J" + deal.seasonal_suit],
    )
    return table


def play_game(
    deal: Deal, bots: tuple[str, ...], key: int, reward: str = "competitive", exploration: float | None = None
) -> Game:
    """A whole deal played by four bots, and replayed by the referee."""
    kinds, table, budget = np.array([_kind(bot) for bot in bots]), table_of(deal), Budget()
    line = np.zeros(4 * deal.tricks_left, np.int64)
    minds = _minds(int(kinds[:, 1].max()), reward, EXPLORATION[reward] if exploration is None else exploration)
    with minds.borrow() as mind, budget.watching():
        play_out(
            scoring_table(deal.rules),
            promise_table(deal.rules),
            table,
            new_record(SIGHT),
            mind,
            budget.meter,
            kinds,
            key,
            line,
        )
    if budget.meter[HALT]:
        raise StoppedError("the game was cancelled")
    try:
        return Table(deal, [DECK[card] for card in line.tolist()]).game(bots)
    except IllegalPlayError as error:
        raise CheckError(f"a bot broke the rules: {error}") from error
