"""Matches to 121."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from havilering.errors import IllegalPlayError, UsageError
from havilering.play.dealing import Style, new_number
from havilering.play.sequence import numbered_deal
from havilering.rules.cards import Cards, seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules, rules_field
from havilering.rules.referee import Table
from havilering.runtime.threads import interruptible

TARGET = 121
_MOST_HANDS = 1000


def match_scores(hands: Iterable[Game | Table]) -> tuple[int, int]:
    scores = [hand.scores for hand in hands]
    return sum(even for even, _ in scores), sum(odd for _, odd in scores)


def winning_side(scores: tuple[int, int]) -> int | None:
    """After a hand: 0 or 1 once a side has passed 121 and is ahead."""
    return None if max(scores) <= TARGET or scores[0] == scores[1] else scores.index(max(scores))


@dataclass(frozen=True)
class Match:
    number: int
    style: str
    games: tuple[Game, ...]

    @property
    def scores(self) -> tuple[int, int]:
        return match_scores(self.games)

    @property
    def winner(self) -> int:
        """0 for seats 0 and 2, or 1 for seats 1 and 3."""
        return self.scores.index(max(self.scores))

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.match/1",
            "number": self.number,
            "style": self.style,
            "scores": list(self.scores),
            "winner": self.winner,
            "games": [game.to_json() for game in self.games],
            **rules_field(self.games[0].rules),
        }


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


def replayed_hands(number: int, style: str, suit: str, lines: Sequence[Cards]) -> Iterator[Table]:
    """Each hand of a match, after the cards that were played in it."""
    way, tables = Style.parse(style), list[Table]()
    for hand, line in enumerate(lines, 1):
        try:
            if tables and not tables[-1].finished:
                raise IllegalPlayError("the hand before is unfinished")
            if winning_side(match_scores(tables)) is not None:
                raise IllegalPlayError("the match was already over")
            tables.append(
                Table(numbered_deal(way, number, hand, tables[-1].game() if tables else None, suit, STANDARD), line)
            )
        except IllegalPlayError as error:
            raise IllegalPlayError(f"hand {hand}: {error}") from None
        yield tables[-1]
