"""Games for studies. Each depends only on its own number, so they can be played in any order."""

from collections.abc import Iterator
from dataclasses import replace

from havilering.errors import StoppedError, UsageError
from havilering.play.dealing import LAST_NUMBER
from havilering.play.players import Player, play_deal
from havilering.play.sequence import deals as deals_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.referee import checked
from havilering.splitmix import derive

_HAND_AT_A_TABLE = 3


def independent_deal(number: int, hand: int, style: str, suit: str, rules: Rules) -> Deal:
    """Hand `hand` of the number. Table dealing would need every hand before it, so there it is instead the
    third hand at a new table, whose own deal number it records.
    """
    if style != "random":
        number, hand = derive("table", number, hand) % LAST_NUMBER + 1, _HAND_AT_A_TABLE
    return next(deals_of(number=number, hand=hand, style=style, season=suit, rules=rules))


def whole_deal(record: Deal | Game) -> Deal:
    if isinstance(record, Game):
        return checked(record).deal
    if not isinstance(record, Deal) or not record.is_whole:
        raise UsageError("bots play whole deals, not partitions, endings or positions in mid-trick")
    return record


def simulated_games(
    hands: range,
    *,
    number: int,
    deals: tuple[Deal, ...],
    style: str,
    bots: tuple[Player, ...],
    reward: str,
    suit: str,
    rules: Rules,
) -> Iterator[Game]:
    """Ends early if cancelled."""
    from havilering.play.bots import chance_key

    for hand in hands:
        deal = deals[(hand - 1) % len(deals)] if deals else independent_deal(number, hand, style, suit, rules)
        try:
            yield play_deal(
                replace(deal, origin={**deal.origin, "reward": reward}), bots, chance_key(number, hand), reward
            )
        except StoppedError:
            return
