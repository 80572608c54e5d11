"""Logs of the author's web app. The hands of one match share a `gameID`, and with it a season."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from havilering.base.wording import wording
from havilering.errors import IllegalPlayError, ReadError, VersionError
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry
from havilering.formats.json import fields
from havilering.rules.cards import SUIT_NAMES, SUITS
from havilering.rules.game import Game
from havilering.rules.referee import replay

Other = TypeVar("Other")
_MOST_WAITING = 200  # records held back while a hand's season may yet be settled; a match has about eight
_MOST_MATCHES = 100_000


class LoggedHand(NamedTuple):
    """A game whose season is not yet settled."""

    game: Game
    match_id: str | None
    named_suit: str | None


def is_app_log(value: dict[str, Any]) -> bool:
    return (
        "hands" in value and "format" not in value and not value.keys().isdisjoint({"tricks", "gameID", "logVersion"})
    )


def require_readable_log(value: dict[str, Any]) -> None:
    if value.get("logVersion") is not None and (version := fields.integer(value["logVersion"], "logVersion")) > 1:
        raise VersionError(f"logVersion {version} is newer than this release reads (1); upgrade havilering")
    stated = value.get("playerCount")
    players = len(fields.items(value["hands"], "hands")) if stated is None else fields.integer(stated, "playerCount")
    if players == 6:
        raise ReadError("this is a log of the six-player game, whose rules we do not have; only four can play here")
    if stated is not None and players != 4:
        raise ReadError(f"this is a log of a game for {players} players; only four can play here")


def _first_fault(game: Game, suit: str) -> float | None:
    """The first trick that is wrong in this season, or None if none is."""
    try:
        replay(replace(game, seasonal_suit=suit))
    except IllegalPlayError as error:
        return error.trick or math.inf
    return None


def _fitting_suits(game: Game) -> list[str]:
    """The scores show which jack scored. If no suit fits, the referee should name the fault that comes latest."""
    faults = {suit: _first_fault(game, suit) for suit in SUITS}
    return [suit for suit in SUITS if faults[suit] is None] or [max(SUITS, key=lambda suit: faults[suit] or 0)]


class _Match:
    """What the hands so far say of a match's season."""

    def __init__(self) -> None:
        self.named: str | None = None
        self.possible = list(SUITS)

    def learn(self, hand: LoggedHand, defaults: Defaults) -> None:
        if hand.named_suit and self.named not in (None, hand.named_suit):
            now, before = (SUIT_NAMES[str(suit)] for suit in (hand.named_suit, self.named))
            raise ReadError(f"it has {now}s in season, but an earlier hand with its gameID has {before}s")
        self.named = self.named or hand.named_suit
        if not self.named and not defaults.suit and len(self.possible) > 1:
            self.possible = [suit for suit in _fitting_suits(hand.game) if suit in self.possible] or self.possible

    @property
    def is_settled(self) -> bool:
        return bool(self.named) or len(self.possible) == 1

    def game_of(self, hand: LoggedHand, defaults: Defaults) -> Game:
        if self.named or defaults.suit:
            return replace(hand.game, seasonal_suit=defaults.suit_for(self.named))
        if len(self.possible) > 1:
            fitting = ", ".join(self.possible)
            raise ReadError(f"the scores fit the seasonal suits {fitting}; say which with {wording().name('season')}")
        return replace(hand.game, seasonal_suit=self.possible[0])


def with_own_season(hand: LoggedHand, defaults: Defaults) -> Game:
    match = _Match()
    match.learn(hand, defaults)
    return match.game_of(hand, defaults)


def with_seasons(entries: Iterator[Entry[LoggedHand | Other]], defaults: Defaults) -> Iterator[Entry[Game | Other]]:
    """Settle each logged hand's season: by its match's `seasonalSuit`, or the given season, or its match's scores."""
    matches: dict[str, _Match] = {}
    waiting: deque[tuple[Entry[LoggedHand | Other], _Match | None]] = deque()

    def settled(entry: Entry[LoggedHand | Other], match: _Match | None) -> Entry[Game | Other]:
        return entry.then(
            lambda hand: (match or _Match()).game_of(hand, defaults) if isinstance(hand, LoggedHand) else hand
        )

    def is_ready(entry: Entry[LoggedHand | Other], match: _Match | None) -> bool:
        return match is None or match.is_settled or not isinstance(entry.value, LoggedHand) or not entry.value.match_id

    for entry in entries:
        match = None
        if isinstance(hand := entry.value, LoggedHand):
            match = matches.setdefault(hand.match_id, _Match()) if hand.match_id else _Match()
            if len(matches) > _MOST_MATCHES:
                del matches[next(iter(matches))]
            try:
                match.learn(hand, defaults)
            except ReadError as error:
                entry = Entry(entry.place, entry.place.locate(error))
        waiting.append((entry, match))
        while waiting and (is_ready(*waiting[0]) or len(waiting) > _MOST_WAITING):
            yield settled(*waiting.popleft())
    for entry, match in waiting:
        yield settled(entry, match)
