"""Games for studies. Each depends only on its own number, so they can be played in any order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from havilering.base.splitmix import derive
from havilering.bots.players import Player, all_compiled, play_on
from havilering.bots.playing import chance_key, play_games
from havilering.checking.batches import GameBatch
from havilering.dealing.numbered import deals as deals_of
from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import LAST_NUMBER, Style
from havilering.errors import StoppedError, UsageError
from havilering.rules.cards import deck_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.position import Position
from havilering.rules.referee import checked

_HAND_AT_A_TABLE = 3


def independent_deal(number: int, hand: int, style: str, suit: str, rules: Rules) -> Deal:
    """Hand `hand` of the number. Table dealing would need every hand before it, so there it is instead the
    third hand at a new table, whose own deal number it records.
    """
    if style != "random":
        number, hand = derive("table", number, hand) % LAST_NUMBER + 1, _HAND_AT_A_TABLE
        return next(deals_of(number=number, hand=hand, style=style, season=suit, rules=rules))
    return numbered_deal(Style.parse(style, deck_of(rules.ranks)), number, hand, None, suit, rules)


def start_of(record: Deal | Game, goes_on: bool) -> Deal | Game:
    """Where the bots begin: at the deal, or if it `goes_on` where an unfinished game stands."""
    if isinstance(record, Game):
        game = checked(record)
        return game if goes_on and game.tricks and not game.complete else game.deal
    if isinstance(record, Deal) and goes_on and record.trick:
        whole = replace(record, hands=record.hands_before_trick, trick=())
        if whole.is_whole:
            return Position(whole, record.trick).as_game()
    if not isinstance(record, Deal) or not record.is_whole:
        raise UsageError("bots play games that began as whole deals, not partitions, endings or positions in mid-trick")
    return record


def simulated_games(
    hands: range,
    *,
    number: int,
    deals: tuple[Deal | Game, ...],
    style: str,
    bots: tuple[Player, ...],
    reward: str,
    suit: str,
    rules: Rules,
) -> Iterator[Game | GameBatch]:
    """Ends early if cancelled. Numbered deals come as one batch, unless a user's bot plays."""
    keys = [chance_key(number, hand) for hand in hands]
    starts = [
        Position(deals[(hand - 1) % len(deals)] if deals else independent_deal(number, hand, style, suit, rules))
        for hand in hands
    ]
    if (compiled := all_compiled(bots)) and not deals and style == "random":
        if batch := play_games(starts, compiled, keys, reward):
            numbers = np.array(hands[: len(batch)])
            yield replace(batch, origin={**starts[0].deal.origin, "hand": numbers, "reward": reward})
        return

    for start, key in zip(starts, keys, strict=True):
        try:
            game = play_on(start, bots, key, reward)
        except StoppedError:
            return
        yield replace(game, origin={**game.origin, "reward": reward})
