"""Games for studies. Each depends only on its own number, so they can be played in any order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from havilering.base.splitmix import derive
from havilering.bots.given_deals import GivenDeals, Start
from havilering.bots.levels import BuiltIn
from havilering.bots.players import Player, all_compiled, play_on
from havilering.bots.playing import Starts, chance_key, chance_keys, play_games, starts_from
from havilering.checking.batches import DealBatch, GameBatch, Origins
from havilering.dealing.in_bulk import random_card_sets
from havilering.dealing.numbered import deals as deals_of
from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import LAST_NUMBER, Style, dealer_of
from havilering.dealing.to_order import DealOrder
from havilering.errors import StoppedError
from havilering.jit import Array
from havilering.rules.cards import deck_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.position import Position

_HAND_AT_A_TABLE = 3


def independent_deal(
    number: int, hand: int, style: str, suit: str, rules: Rules, order: DealOrder | None = None
) -> Deal:
    """Hand `hand` of the number. Table dealing would need every hand before it, so there it is instead the
    third hand at a new table, whose own deal number it records.
    """
    if order:
        return next(iter(order.deals(number, range(hand, hand + 1), suit, rules)))
    if style != "random":
        number, hand = derive("table", number, hand) % LAST_NUMBER + 1, _HAND_AT_A_TABLE
        return next(deals_of(number=number, hand=hand, style=style, season=suit, rules=rules))
    return numbered_deal(Style.parse(style, deck_of(rules.ranks)), number, hand, None, suit, rules)


class NumberedDeals(NamedTuple):
    starts: Starts
    origin: Origins

    @classmethod
    def of(cls, deals: DealBatch, keys: Array) -> "NumberedDeals":
        sets = (1 << deals.hands.astype(np.int64)).sum(axis=2)
        return cls(Starts(sets, deals.dealers.astype(np.int64), keys, deals.seasonal_suit, deals.rules), deals.origin)

    def played_by(self, bots: Sequence[BuiltIn], reward: str = "competitive") -> GameBatch:
        """Fewer games if the work is cancelled."""
        batch = play_games(self.starts, bots, reward)
        return replace(batch, origin={**self.origin, "reward": reward})[: len(batch)]

    def under(self, rules: Rules) -> "NumberedDeals":
        return self._replace(starts=self.starts._replace(rules=rules))


def numbered_deals(
    number: int, hands: range, style: str, suit: str, rules: Rules, order: DealOrder | None = None
) -> NumberedDeals:
    """As arrays: each is the `independent_deal` of its hand."""
    keys = chance_keys(number, hands)
    if order:
        return NumberedDeals.of(order.deals(number, hands, suit, rules), keys)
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
    deals: GivenDeals,
    style: str,
    bots: tuple[Player, ...],
    reward: str,
    suit: str,
    rules: Rules,
    bots_by_rules: Mapping[Rules, tuple[Player, ...]],
    order: DealOrder | None,
) -> Iterator[Game | GameBatch]:
    """Ends early if cancelled. The games come in batches, unless a user's bot plays or a game is already begun."""

    def one_by_one(numbers: range, starts: Iterable[Deal | Game]) -> Iterator[Game]:
        for hand, start in zip(numbers, starts, strict=False):
            game = play_on(Position(start), bots_by_rules.get(start.rules, bots), chance_key(number, hand), reward)
            yield replace(game, origin={**game.origin, "reward": reward})

    def of_given(numbers: range, start: Start) -> Iterator[Game | GameBatch]:
        if not isinstance(start, DealBatch):
            yield from one_by_one(numbers, repeat(start))
        elif compiled := all_compiled(bots_by_rules.get(start.rules, bots)):
            batch = NumberedDeals.of(start, chance_keys(number, numbers)).played_by(compiled, reward)
            if batch:
                yield replace(batch, hands=start.hands[: len(batch)])
            if len(batch) < len(numbers):
                raise StoppedError("the games were cancelled")
        else:
            yield from one_by_one(numbers, start)

    with suppress(StoppedError):
        if deals:
            for numbers, start in deals.for_hands(hands):
                yield from of_given(numbers, start)
        elif (compiled := all_compiled(bots)) and style == "random":
            if batch := numbered_deals(number, hands, style, suit, rules, order).played_by(compiled, reward):
                yield batch
        else:
            yield from one_by_one(hands, (independent_deal(number, hand, style, suit, rules, order) for hand in hands))
