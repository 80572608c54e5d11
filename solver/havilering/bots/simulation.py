"""Games for studies. Each depends only on its own number, so they can be played in any order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from havilering.base.splitmix import derive
from havilering.bots.levels import BuiltIn
from havilering.bots.players import Player, all_compiled, play_on
from havilering.bots.playing import Starts, chance_key, chance_keys, play_games, starts_from
from havilering.checking.batches import GameBatch
from havilering.dealing.in_bulk import random_card_sets
from havilering.dealing.numbered import deals as deals_of
from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import LAST_NUMBER, Style, dealer_of
from havilering.errors import StoppedError, UsageError
from havilering.jit import Array
from havilering.rules.cards import deck_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.position import Position
from havilering.rules.referee import checked

_HAND_AT_A_TABLE = 3


def independent_deal(number: int, hand: int, style: str, suit: str, rules: Rules, holds: Sequence[str] = ()) -> Deal:
    """Hand `hand` of the number. Table dealing would need every hand before it, so there it is instead the
    third hand at a new table, whose own deal number it records.
    """
    if holds:
        return next(deals_of(number=number, hand=hand, season=suit, rules=rules, holds=holds))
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


class NumberedDeals(NamedTuple):
    starts: Starts
    origin: dict[str, int | str | Array]

    def played_by(self, bots: Sequence[BuiltIn], reward: str = "competitive") -> GameBatch:
        """Fewer games if the work is cancelled."""
        batch = play_games(self.starts, bots, reward)
        return replace(batch, origin={**self.origin, "reward": reward})[: len(batch)]

    def under(self, rules: Rules) -> "NumberedDeals":
        return self._replace(starts=self.starts._replace(rules=rules))


def numbered_deals(
    number: int, hands: range, style: str, suit: str, rules: Rules, holds: Sequence[str] = ()
) -> NumberedDeals:
    """As arrays: each is the `independent_deal` of its hand."""
    keys = chance_keys(number, hands)
    if holds:
        around = deals_of(len(hands), number=number, hand=hands.start, season=suit, rules=rules, holds=holds)
        return NumberedDeals(starts_from(list(map(Position, around)), keys), {})
    if style != "random":
        deals = [independent_deal(number, hand, style, suit, rules) for hand in hands]
        numbers = np.array([deal.origin["number"] for deal in deals])
        return NumberedDeals(starts_from(list(map(Position, deals)), keys), {**deals[0].origin, "number": numbers})
    hand_numbers = np.arange(hands.start, hands.stop)
    dealers = (dealer_of(1) + hand_numbers - 1) % 4
    starts = Starts(random_card_sets(number, hands, rules.ranks), dealers, keys, suit, rules)
    return NumberedDeals(starts, {"number": number, "hand": hand_numbers, "style": style})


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
    bots_by_rules: Mapping[Rules, tuple[Player, ...]],
    holds: tuple[str, ...],
) -> Iterator[Game | GameBatch]:
    """Ends early if cancelled. Random deals come as one batch, unless a user's bot plays."""
    if (compiled := all_compiled(bots)) and not deals and style == "random":
        if batch := numbered_deals(number, hands, style, suit, rules, holds).played_by(compiled, reward):
            yield batch
        return

    for hand in hands:
        start = deals[(hand - 1) % len(deals)] if deals else independent_deal(number, hand, style, suit, rules, holds)
        try:
            game = play_on(Position(start), bots_by_rules.get(start.rules, bots), chance_key(number, hand), reward)
        except StoppedError:
            return
        yield replace(game, origin={**game.origin, "reward": reward})
