"""A match stands for its games, once they bear out what it says."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from havilering.errors import HavileringError, IllegalPlayError
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json import fields
from havilering.formats.json.analyses import require_stated
from havilering.formats.json.records import playable_from
from havilering.rules.game import Game
from havilering.rules.house import TARGET
from havilering.rules.match import Ending, match_scores
from havilering.rules.referee import as_game


def _check(match: dict[str, Any], games: list[Game]) -> None:
    ending = Ending(fields.integer(match.get("target", TARGET), "target"), match.get("finish", "hand"))
    for hand, game in enumerate(games):
        before = match_scores(games[:hand])
        if ending.winner(before, hand_is_over=True) is not None or ending.as_far_as_played(game, before) != game:
            raise IllegalPlayError(f"hand {hand + 1} goes on after the match is won")
        if hand and not (games[hand - 1].complete and game.dealer == (games[hand - 1].dealer + 1) % 4):
            raise IllegalPlayError(f"hand {hand + 1} does not follow from the one before")
    require_stated(match, "scores", list(match_scores(games)))
    require_stated(match, "winner", ending.winner(match_scores(games), games[-1].complete) if games else None)


def match_entries(place: Place, match: dict[str, Any], defaults: Defaults) -> Iterator[RawEntry]:
    yield from (Entry(place.inside(f"games[{index}]"), game) for index, game in enumerate(match["games"]))
    quiet = replace(defaults, tell=lambda _: None)
    try:
        games = [as_game(playable_from(game, quiet), "in a match") for game in match["games"]]
    except HavileringError:
        return  # that game's own entry says why
    try:
        _check(match, games)
    except HavileringError as error:
        yield Entry(place, error)
