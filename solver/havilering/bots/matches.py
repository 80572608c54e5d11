"""Matches between bots."""

from collections.abc import Iterator
from functools import partial

from havilering.base.notices import tally
from havilering.bots.names import DEFAULT_BOT
from havilering.bots.players import Bots, Player, parse_players, play_on, players_for
from havilering.bots.playing import chance_key
from havilering.dealing.names import StyleName
from havilering.dealing.shuffles import LAST_NUMBER, Style, new_number
from havilering.dealing.table_matches import NumberedTerms, next_hand, winning_side
from havilering.errors import UsageError, require_range
from havilering.results.matches import Match
from havilering.rules.cards import deck_of, seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.match import as_far_as_played
from havilering.rules.standing import Ending, Finish
from havilering.runtime.threads import interruptible

_MOST_HANDS = 10_000


def _play_match(terms: NumberedTerms, players: tuple[Player, ...]) -> Match:
    games: list[Game] = []
    while winning_side(terms, games) is None:
        if len(games) == _MOST_HANDS:
            raise UsageError(f"under these rules no side has won after {_MOST_HANDS:,} hands")
        game = play_on(next_hand(terms, games), players, chance_key(terms.number, len(games) + 1))
        games.append(as_far_as_played(game, game.match_scores or (0, 0), terms.ending))
    return Match(terms.number, terms.style, tuple(games), terms.ending.target, terms.ending.finish)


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
    terms = NumberedTerms(number, seasonal_suit(season), Style.parse(style, deck_of(rules.ranks)).name, rules, ending)

    def played(first: int) -> Iterator[Match]:
        for done in range(n):
            yield interruptible(partial(_play_match, terms._replace(number=first + done), players))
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
