"""Legal games from partitions."""

import functools
from collections.abc import Sequence

import numpy as np

from havilering.checking.batches import card_names
from havilering.errors import (
    CheckError,
    IllegalPlayError,
    StoppedError,
)
from havilering.rules.cards import CARD_INDEX, SEATS, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.partition import Partition
from havilering.rules.position import Position
from havilering.runtime.bits import bit
from havilering.runtime.limits import UNLIMITED, Budget, Limits
from havilering.runtime.records import Array
from havilering.runtime.workspace import Workspaces
from havilering.search.methods import NO, STOPPED, YES
from havilering.search.rebuild.backtracking import JACK_WINNERS, JackWinner, Rebuilt, new_search, rebuild_rows
from havilering.search.rebuild.domains import domains_of
from havilering.search.rebuild.orders import order_tables
from havilering.search.rebuild.plays import plays_of

_searches = Workspaces(new_search)


def rebuild_array(
    rows: Array, suit: str, winners: int, budget: Budget, method: str = "backtrack", voids: int = 0
) -> Rebuilt:
    """`winners` has a bit for each seat that may win Jack Havel; `voids` are those of a game already begun."""
    rows = np.ascontiguousarray(rows, np.int64)
    result = Rebuilt(
        np.zeros(rows.shape, np.int8), np.zeros(rows.shape[:2], np.int8), np.full(len(rows), STOPPED, np.int8)
    )
    jack = CARD_INDEX["J" + suit]
    if method == "backtrack":
        budget.allow(UNLIMITED)
        with _searches.borrow() as search, budget.watching():
            search.first_voids = voids
            search.guarded = bit(jack)
            search.guard_winners = winners
            rebuild_rows(order_tables(), search, rows, budget.meter, result)
        return result
    from havilering.search.rebuild.model import RebuildModel

    for row, tricks in enumerate(rows):
        try:
            play = next(RebuildModel(plays_of(tricks, domains_of(()), jack, winners), 0, voids).games(budget), None)
        except StoppedError:
            break
        result.statuses[row] = YES if play else NO
        if play:
            result.cards[row], result.leaders[row] = play
    return result


def as_array(tricks: tuple[tuple[str, ...], ...]) -> Array:
    return np.array([[[CARD_INDEX[card] for card in trick] for trick in tricks]], np.int8)


@functools.cache
def warm_up(method: str) -> None:
    """Compile and import before any clock starts."""
    rebuild_array(np.arange(4).reshape(1, 1, 4), "D", JACK_WINNERS["any"], Budget(), method)


def any_game(partition: Partition, jack: JackWinner, suit: str, dealer: int, limits: Limits) -> Game | None:
    """None if it is proven that there is none."""
    if jack == "dealer" and "J" not in partition.ranks:
        return None
    warm_up("backtrack")
    budget = Budget(limits)
    (cards,), (leaders,), (status,) = rebuild_array(as_array(partition.tricks), suit, JACK_WINNERS[jack], budget)
    if status == NO:
        return None
    if status == STOPPED:
        raise StoppedError(f"stopped after {budget.nodes:,} nodes, with no game and no proof that there is none")
    game = refereed_game(card_names(cards), (leaders + dealer + 1).tolist(), suit, dealer, partition)
    jack_winner = [trick.winner for trick in game.tricks if "J" + suit in trick.cards]
    if jack != "any" and (jack_winner == [dealer]) != (jack == "dealer"):
        raise CheckError("the search gave Jack Havel to the wrong seat")
    return game


def refereed_game(
    tricks: Sequence[Sequence[str]], leaders: list[int], suit: str, dealer: int, partition: Partition
) -> Game:
    hands = tuple(
        in_hand_order(trick[(seat - leader) % 4] for trick, leader in zip(tricks, leaders, strict=True))
        for seat in SEATS
    )
    try:
        game = Position(
            Deal(hands, suit, dealer, rules=partition.rules), (card for trick in tricks for card in trick)
        ).as_game()
    except IllegalPlayError as error:
        raise CheckError(f"the search made an illegal game: {error}") from error
    if set(map(frozenset, tricks)) != set(map(frozenset, partition.tricks)):
        raise CheckError("the search played other tricks than it was given")
    return game
