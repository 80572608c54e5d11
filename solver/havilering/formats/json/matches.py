"""A match stands for its games, once they bear out what it says."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from havilering.dealing.secret_deals import SECRET_BYTES, SecretTerms, hash_of
from havilering.errors import HavileringError, IllegalPlayError
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json import fields
from havilering.formats.json.analyses import require_stated
from havilering.formats.json.records import playable_from
from havilering.results.matches import stand_ins_of
from havilering.rules.game import Game
from havilering.rules.house import TARGET
from havilering.rules.match import as_far_as_played, match_scores
from havilering.rules.referee import as_game, checked
from havilering.rules.standing import Ending, added, standing, standing_fields


def _ending_of(match: dict[str, Any]) -> Ending:
    """A match that records no finish had its last hand played out."""
    return Ending(fields.integer(match.get("target", TARGET), "target"), match.get("finish", "hand"))


def _with_standings(games: list[Game], ending: Ending) -> Iterator[Game]:
    before = (0, 0)
    for hand, game in enumerate(games):
        if ending.winner(before, hand_is_over=True) is not None or as_far_as_played(game, before, ending) != game:
            raise IllegalPlayError(f"hand {hand + 1} goes on after the match is won")
        if hand and not (games[hand - 1].complete and game.dealer == (games[hand - 1].dealer + 1) % 4):
            raise IllegalPlayError(f"hand {hand + 1} does not follow from the one before")
        if game.match_scores not in (None, before):
            raise IllegalPlayError(f"hand {hand + 1} begins at {before[0]} to {before[1]}, which it does not say")
        yield replace(game, **standing(before, ending, game.rules))
        before = added(before, game.scores)


def _require_dealt_from_its_secret(match: dict[str, Any], games: list[Game]) -> None:
    if not re.fullmatch(f"[0-9a-f]{{{2 * SECRET_BYTES}}}", text := fields.text(match["secret"], "secret")):
        raise fields.wrong("secret", f"{2 * SECRET_BYTES} hexadecimal digits", text)
    if hash_of(secret := bytes.fromhex(text)) != match.get("secret_hash"):
        raise IllegalPlayError("the secret does not have the hash that was shown at the start")
    for hand, game in enumerate(games, 1):
        dealt = SecretTerms(secret, game.seasonal_suit, game.rules, match.get("first_dealer") == "drawn").deal(hand)
        if (dealt.dealer, *map(set, dealt.hands)) != (game.dealer, *map(set, game.hands)):
            raise IllegalPlayError(f"hand {hand} is not the one that the secret deals")


def _require_one_table(match: dict[str, Any], games: list[Game]) -> None:
    """The hands are numbered in order, and nobody changes seats.

    At a shared table, a newcomer may take a bot's seat.
    """
    for hand, game in enumerate(games, 1):
        if game.origin.get("hand", hand) != hand:
            raise IllegalPlayError(f"hand {hand} is numbered {game.origin['hand']}")
    for hand, (before, after) in enumerate(pairwise(game.players for game in games), 2):
        newcomers = {new for old, new in zip(before, after, strict=True) if new != old}
        if newcomers & set(before) or (newcomers and match.get("secret_hash") is None):
            raise IllegalPlayError(f"the players of hand {hand} do not sit where they did in hand {hand - 1}")
    if match.get("stand_ins") not in (None, stand_ins_of(games)):
        raise IllegalPlayError("its stand_ins are not those of the cards that its hands say a bot played")


def _checked_games(match: dict[str, Any], games: list[Game]) -> list[Game]:
    ending, scores = _ending_of(match), match_scores(games)
    placed = list(_with_standings(games, ending))
    _require_one_table(match, games)
    require_stated(match, "scores", list(scores))
    require_stated(match, "winner", ending.winner(scores, games[-1].complete) if games else None)
    if match.get("secret") is not None:
        _require_dealt_from_its_secret(match, games)
    elif match.get("secret_hash") is not None and match.get("winner") is not None:
        raise IllegalPlayError("the match is over, but its secret is missing")
    return placed


def match_entries(place: Place, match: dict[str, Any], defaults: Defaults) -> Iterator[RawEntry]:
    """Each game gets the score at which it began."""
    objects, fault = match["games"], None
    quiet = replace(defaults, tell=lambda _: None)
    with suppress(HavileringError):  # that game's own entry says why
        games = [checked(as_game(playable_from(game, quiet), "in a match")) for game in objects]
        try:
            objects = [
                each | standing_fields(game) for each, game in zip(objects, _checked_games(match, games), strict=True)
            ]
            if defaults.is_for_verdicts and match.get("secret") is not None:
                defaults.tell(f"this match was dealt from its secret, whose hash is {match['secret_hash']}")
        except HavileringError as error:
            fault = error
    yield from (Entry(place.inside(f"games[{index}]"), game) for index, game in enumerate(objects))
    if fault:
        yield Entry(place, fault)
