"""Matches to 121."""

from collections.abc import Iterable
from functools import partial

from havilering.errors import UsageError
from havilering.play.dealing import Style, new_number
from havilering.play.sequence import numbered_deal
from havilering.results.matches import Match, match_scores
from havilering.rules.cards import seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.runtime.threads import interruptible

TARGET = 121
_MOST_HANDS = 1000


def winning_side(scores: tuple[int, int]) -> int | None:
    """After a hand: 0 or 1 once a side has passed 121 and is ahead."""
    return None if max(scores) <= TARGET or scores[0] == scores[1] else scores.index(max(scores))


def match(
    *,
    number: int | None = None,
    bots: str | Iterable[str] = "standard",
    style: str = "random",
    season: str = "D",
    rules: Rules = STANDARD,
) -> Match:
    """One bot or four play a match on a deal number, or on a new one."""
    from havilering.play.bots import chance_key, parse_bots, play_game

    number, players = new_number() if number is None else number, parse_bots(bots)
    way, suit = Style.parse(style), seasonal_suit(season)
    games: list[Game] = []
    while winning_side(match_scores(games)) is None:
        if len(games) == _MOST_HANDS:
            raise UsageError(f"under these rules no side has won after {_MOST_HANDS:,} hands")
        deal = numbered_deal(way, number, len(games) + 1, games[-1] if games else None, suit, rules)
        games.append(interruptible(partial(play_game, deal, players, chance_key(number, len(games) + 1))))
    return Match(number, style, tuple(games))
