"""One table while the server runs. Only the event loop's thread touches it.

Each change is numbered, and every page is sent the table as its seat then sees it. So a page that reconnects has
nothing to catch up on.
"""

import asyncio
import json
import secrets
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, NamedTuple

import anyio

from havilering.bots.advice import card_of
from havilering.bots.levels import BuiltIn
from havilering.bots.suited import suited
from havilering.dealing.secret_deals import hash_of
from havilering.errors import HavileringError, UsageError
from havilering.rules.view import View
from havilering.web.felt import in_the_hand, in_the_open
from havilering.web.sharing.invitations import Visitor
from havilering.web.sharing.match import SharedMatch

_SILENT_SECONDS = 25  # a page speaks every ten, and a locked phone may never close its connection
_RELOAD_SECONDS = 3
_STREAMS_OF_A_BROWSER = 4  # a newer one ends the oldest
_MOST_CLAIMS = 8
_CARD_PAUSE, _TRICK_PAUSE = 0.6, 1.5  # seconds before a bot's card, so that people can follow


class Claim(NamedTuple):
    """A request for a lost seat. The host checks the code against the person's screen."""

    seat: int
    code: str


class Room:
    def __init__(self, match: SharedMatch, bot: BuiltIn, thinkers: anyio.CapacityLimiter) -> None:
        self.match, self._bot, self._thinkers = match, bot, thinkers
        self._run, self._event = secrets.token_hex(4), 0
        self._changed = asyncio.Event()
        self._in_common: dict[str, Any] | None = None
        self._timers: dict[str, asyncio.TimerHandle] = {}  # of the browsers that are here
        self._streams: dict[str, deque[object]] = defaultdict(lambda: deque(maxlen=_STREAMS_OF_A_BROWSER))
        self._opened = time.monotonic()
        self._ready: set[int] = set()
        self._claims: dict[str, Claim] = {}
        self._bots_task: asyncio.Task[None] | None = None
        self._problem: str | None = None

    @property
    def streams(self) -> int:
        return sum(map(len, self._streams.values()))

    def publish(self) -> None:
        self._event += 1
        self._in_common = None
        self._changed.set()
        self._changed = asyncio.Event()
        self._wake_bots()

    # Who is here

    def is_away(self, place: int) -> bool:
        browsers = self.match.table.seats[place].browsers
        return bool(browsers) and browsers[-1] not in self._timers

    def greet(self, browser: str) -> None:
        """Whatever its page does shows that it is here."""
        is_new = browser not in self._timers
        self._expect_within(browser, _SILENT_SECONDS)
        if is_new:
            if (place := self.match.seat_of(browser)) is not None:
                self.match.set_stand_in(place, False)
            self.publish()
        self._wake_bots()

    def _expect_within(self, browser: str, seconds: float) -> None:
        if browser in self._timers:
            self._timers[browser].cancel()
        self._timers[browser] = asyncio.get_running_loop().call_later(seconds, self._miss, browser)

    def _miss(self, browser: str) -> None:
        del self._timers[browser]
        self._streams.pop(browser, None)
        self._claims.pop(browser, None)
        with suppress(HavileringError):  # whoever presses Next hand again is told
            self._begin_hand_if_ready()
        self.publish()

    async def events(self, visitor: Visitor) -> AsyncIterator[str]:
        self.greet(visitor.browser)
        streams = self._streams[visitor.browser]
        streams.append(own := object())
        try:
            while own in streams and visitor.browser in self._timers:
                changed = self._changed
                yield json.dumps(self.seen_by(visitor))
                await changed.wait()
        finally:
            with suppress(ValueError):
                streams.remove(own)
            if not self._streams.get(visitor.browser) and visitor.browser in self._timers:
                self._expect_within(visitor.browser, _RELOAD_SECONDS)

    # What people do

    def own_seat(self, visitor: Visitor) -> int:
        if (place := self.match.seat_of(visitor.browser)) is None:
            raise UsageError("this browser has no seat at this table")
        return place

    def is_run_by(self, visitor: Visitor) -> bool:
        return visitor.is_host or visitor.browser == self.match.table.maker

    def start(self, visitor: Visitor) -> None:
        if not self.is_run_by(visitor):
            raise UsageError("only the table's maker, or the host, can start the match")
        if not any(seat.name for seat in self.match.table.seats):
            raise UsageError("nobody has a seat yet")
        if not self.match.hands:
            self.match.begin_hand()

    def close(self, visitor: Visitor) -> None:
        if not visitor.is_host and (self.match.hands or not self.is_run_by(visitor)):
            raise UsageError("only the host can close this table")
        self.match.abandon()

    def ask_for_next_hand(self, visitor: Visitor, after: int) -> None:
        if after == len(self.match.hands) == self.match.finished_hands > 0:
            self._ready.add(self.own_seat(visitor))
            self._begin_hand_if_ready()

    def _begin_hand_if_ready(self) -> None:
        """Once all who are here have seen how the last one ended."""
        here = {place for place, seat in enumerate(self.match.table.seats) if seat.name and not self.is_away(place)}
        if here and here <= self._ready and not self.match.is_over:
            self.match.begin_hand()
            self._ready.clear()

    def let_a_bot_stand_in(self, visitor: Visitor, place: int) -> None:
        if not visitor.is_host:
            self.own_seat(visitor)
        if not self.is_away(place) or time.monotonic() - self._opened < _RELOAD_SECONDS:
            raise UsageError("a bot can stand in only for someone who is disconnected")
        self.match.set_stand_in(place, True)

    def claim(self, visitor: Visitor, place: int) -> None:
        self.match.require_free_to_take(visitor.browser, place)
        if not self.is_away(place):
            raise UsageError("that player is still connected")
        if len(self._claims) >= _MOST_CLAIMS:
            raise UsageError("too many people are asking for seats here")
        taken = {claim.code for claim in self._claims.values()}
        code = secrets.choice([text for number in range(1000, 10_000) if (text := str(number)) not in taken])
        self._claims[visitor.browser] = Claim(place, code)

    def give_back(self, visitor: Visitor, code: str) -> None:
        if not visitor.is_host:
            raise UsageError("only the host can give a seat back")
        browser = next((browser for browser, claim in self._claims.items() if claim.code == code), None)
        if browser is None or not self.is_away(place := self._claims[browser].seat):
            raise UsageError("that request no longer stands")
        self.match.give_back(browser, place)
        self._claims = {other: claim for other, claim in self._claims.items() if claim.seat != place}

    # The bots

    def _wake_bots(self) -> None:
        if self.match.awaits_a_bot and (not self._bots_task or self._bots_task.done()):
            self._bots_task = asyncio.create_task(self._play_for_bots())

    def _bots_card(self, view: View) -> str:
        return card_of(suited(self._bot, view.rules), view, secrets.randbits(62))

    async def _play_for_bots(self) -> None:
        """After a failure they wait for the next word from any page."""
        match = self.match
        while match.awaits_a_bot:
            view, played = match.hands[-1].view(), match.cards_played
            await asyncio.sleep(match.table.is_paced * (_CARD_PAUSE if played % 4 else _TRICK_PAUSE))
            try:
                card = await anyio.to_thread.run_sync(
                    self._bots_card, view, limiter=self._thinkers, abandon_on_cancel=True
                )
                if match.awaits_a_bot and match.cards_played == played:  # or else the person has come back
                    match.play(view.seat, card)
                self._problem = None
            except HavileringError as error:
                self._problem = str(error)
                return
            finally:
                self.publish()

    # What is shown

    def summary(self) -> dict[str, Any]:
        match, table = self.match, self.match.table
        seats = [
            {
                "name": seat.name,
                "is_away": self.is_away(place),
                "has_stand_in": seat.has_stand_in,
                "is_ready": place in self._ready,
            }
            for place, seat in enumerate(table.seats)
        ]
        return {
            "table": table.id,
            "seats": seats,
            "bot": table.bot_name,
            "hands": len(match.hands),
            "is_over": match.is_over,
            "is_abandoned": table.is_abandoned,
        }

    def _seen_by_all(self) -> dict[str, Any]:
        match = self.match
        return self.summary() | {
            "run": self._run,
            "event": self._event,
            "season": match.table.season,
            "rules": match.table.rules,
            "secret_hash": hash_of(match.table.secret),
            "secret": match.shown_secret,
            "cards_played": match.cards_played,
            "finished_hands": match.finished_hands,
            "problem": self._problem,
            "felt": in_the_open(match.terms, match.hands) | {"turn": match.turn} if match.hands else None,
        }

    def seen_by(self, visitor: Visitor) -> dict[str, Any]:
        """The only unplayed cards in it are those of the visitor's own seat."""
        self._in_common = self._in_common or self._seen_by_all()
        match, place = self.match, self.match.seat_of(visitor.browser)
        claims = [claim for browser, claim in self._claims.items() if visitor.is_host or browser == visitor.browser]
        return self._in_common | {
            "seat": place,
            "own": None if place is None or not match.hands else in_the_hand(match.hands[-1], place, match.turn),
            "is_host": visitor.is_host,
            "runs_it": self.is_run_by(visitor),
            "claims": [claim._asdict() for claim in claims],
        }
