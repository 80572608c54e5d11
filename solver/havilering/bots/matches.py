"""Matches between bots."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from havilering.base.notices import tally
from havilering.bots.names import DEFAULT_BOT
from havilering.bots.players import Bots, Player, parse_players, play_on, players_for
from havilering.bots.playing import chance_key
from havilering.dealing.names import StyleName
from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import LAST_NUMBER, Style, new_number
from havilering.errors import UsageError, require_range
from havilering.results.matches import Match
from havilering.rules.cards import deck_of, seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.match import as_far_as_played
from havilering.rules.position import Position
from havilering.rules.standing import Ending, Finish, added, standing
from havilering.runtime.threads import interruptible

_MOST_HANDS = 10_000


def _play_match(
    number: int, players: tuple[Player, ...], style: Style, suit: str, rules: Rules, ending: Ending
) -> Match:

    games: list[Game] = []
    scores = (0, 0)
    while ending.winner(scores, hand_is_over=True) is None:
        if len(games) == _MOST_HANDS:
            raise UsageError(f"under these rules no side has won after {_MOST_HANDS:,} hands")
        hand = len(games) + 1
        deal = numbered_deal(style, number, hand, games[-1] if games else None, suit, rules)
        start = Position(replace(deal, **standing(scores, ending, rules)))
        games.append(as_far_as_played(play_on(start, players, chance_key(number, hand)), scores, ending))
        scores = added(scores, games[-1].scores)
    return Match(number, style.name, tuple(games), ending.target, ending.finish)


def matches(
    n: int = 1,
    *,
    number: int | None = None,
    bots: Bots = DEFAULT_BOT,
    style: StyleName = "random",
    season: str = "D",
    rules: RulesLike = STANDARD,
    target: int | None = None,
    finish: Finish = "trick",
) -> Iterator[Match]:
    """`n` matches of one bot or four, on deal numbers counting up from `number`, or from a new one.

    With `finish="trick"` a match ends at the trick that takes a side to `target`, by default the rules'.
    With `"hand"` the hand is played out, a side must pass the target, and a tie is played on.
    """
    require_range("n", n, 1, LAST_NUMBER)
    if number is None:
        number = min(new_number(), LAST_NUMBER - n + 1)
    require_range("the deal number", number, 1, LAST_NUMBER - n + 1)
    rules = as_rules(rules)
    ending = Ending(rules.target if target is None else target, finish)
    players = players_for(parse_players(bots), rules)
    setting = (players, Style.parse(style, deck_of(rules.ranks)), seasonal_suit(season), rules, ending)

    def played(first: int) -> Iterator[Match]:
        for done in range(n):
            yield interruptible(partial(_play_match, first + done, *setting))
            if done + 1 < n:
                tally.info("%s of %s matches", f"{done + 1:,}", f"{n:,}")

    return played(number)


def match(
    *,
    number: int | None = None,
    bots: Bots = DEFAULT_BOT,
    style: StyleName = "random",
    season: str = "D",
    rules: RulesLike = STANDARD,
    target: int | None = None,
    finish: Finish = "trick",
) -> Match:
    """One match, as `matches` plays it."""
    return next(
        matches(number=number, bots=bots, style=style, season=season, rules=rules, target=target, finish=finish)
    )
