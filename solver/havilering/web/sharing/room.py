"""One table while the server runs. Only the event loop's thread touches it.

After each change, every page is sent the table as its seat then sees it. So a page that reconnects has nothing to catch
up on.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import anyio
import msgspec

from havilering.base.notices import messages
from havilering.bots.levels import BuiltIn
from havilering.dealing.secret_deals import hash_of
from havilering.errors import HavileringError, IllegalPlayError, UsageError
from havilering.rules.cards import SEATS
from havilering.web.felt import in_the_hand, in_the_open
from havilering.web.sharing.bots import TableBots
from havilering.web.sharing.invitations import Visitor
from havilering.web.sharing.match import SharedMatch
from havilering.web.sharing.requests import SeatRequests

IDLE_SECONDS = 60.0
RELOAD_SECONDS = 3.0  # for which a browser still counts as here after its last page has closed


class Room:
    def __init__(
        self, match: SharedMatch, bot: BuiltIn, thinkers: anyio.CapacityLimiter, on_change: Callable[["Room"], None]
    ) -> None:
        self.match, self._on_change = match, on_change
        self._bots = TableBots(match, bot, thinkers, self.publish)
        self.requests = SeatRequests(self.publish)
        self._pages: Counter[str] = Counter()  # by browser, including those that have only just closed
        self._ready: set[int] = set()
        self._in_common: dict[str, Any] | None = None
        self._stage: tuple[int, int] | None = None  # the hands and cards at which the wait for a person began
        self._idle_timer: asyncio.TimerHandle | None = None
        self._is_stalled = False

    def publish(self) -> None:
        self._in_common = None
        if (stage := (len(self.match.hands), self.match.cards_played)) != self._stage:
            self._stage = stage
            self._restart_the_wait()
        self._bots.wake()
        self._on_change(self)

    # Who is here

    @property
    def is_watched(self) -> bool:
        return bool(self._pages)

    def is_away(self, place: int) -> bool:
        browsers = self.match.table.seats[place].browsers
        return bool(browsers) and browsers[-1] not in self._pages

    def arrive(self, browser: str) -> None:
        self._pages[browser] += 1
        if self._pages[browser] == 1 and (place := self.match.seat_of(browser)) is not None:
            self.requests.drop(lambda request: request.seat == place)
            if self._awaits(place):
                self._restart_the_wait()
            with suppress(HavileringError):  # They can still take over by hand, and are then told why not.
                self.match.set_stand_in(place, False)
        self.publish()

    def depart(self, browser: str) -> None:
        asyncio.get_running_loop().call_later(RELOAD_SECONDS, self._miss, browser)

    def _miss(self, browser: str) -> None:
        self._pages -= Counter([browser])
        if browser not in self._pages:
            self.requests.by_browser.pop(browser, None)
            with suppress(HavileringError):  # Whoever presses Next hand again is told.
                self._begin_hand_if_ready()
            self.publish()

    def _restart_the_wait(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._is_stalled = False
        self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._stall)

    def _stall(self) -> None:
        self._is_stalled = True
        self.publish()

    def _awaits(self, place: int) -> bool:
        """Whether the others are waiting for the person in this seat."""
        match, seat = self.match, self.match.table.seats[place]
        is_between_hands = match.turn is None and bool(self._ready) and place not in self._ready
        return (
            bool(seat.name) and not (seat.has_stand_in or match.is_over) and (match.turn == place or is_between_hands)
        )

    def is_idle(self, place: int) -> bool:
        return self._is_stalled and self._awaits(place)

    # What people do

    def own_seat(self, visitor: Visitor) -> int:
        if (place := self.match.seat_of(visitor.browser)) is None:
            raise UsageError("this browser has no seat at this table")
        return place

    def is_run_by(self, visitor: Visitor) -> bool:
        return visitor.is_host or visitor.browser == self.match.maker

    def may_start(self, visitor: Visitor) -> bool:
        is_seated = self.match.seat_of(visitor.browser) is not None
        return self.is_run_by(visitor) or (is_seated and self.match.maker not in self._pages)

    def start(self, visitor: Visitor) -> None:
        if not self.may_start(visitor):
            raise UsageError("while the table's maker is here, only they or the host can start the match")
        if not any(seat.name for seat in self.match.table.seats):
            raise UsageError("nobody has a seat yet")
        if not self.match.hands:
            self.match.begin_hand()

    def free(self, visitor: Visitor, place: int) -> None:
        if place != self.match.seat_of(visitor.browser) and not self.is_away(place):
            raise UsageError("only a seat whose owner has gone can be freed")
        self.match.free(place)
        self.requests.drop(lambda request: request.seat == place)

    def close(self, visitor: Visitor) -> None:
        if not visitor.is_host and (self.match.hands or not self.is_run_by(visitor)):
            raise UsageError("only the host can close this table")
        self.match.abandon()

    def play(self, visitor: Visitor, card: str, cards_played: int) -> None:
        """A card is meant for the position that its player saw. So it counts once, even across a restart."""
        place = self.own_seat(visitor)
        if cards_played == self.match.cards_played:
            self.match.set_stand_in(place, False)
            self.match.play(place, card)
        elif not self.match.has_played(cards_played, card):
            raise IllegalPlayError("the table had moved on, so that card was not played")

    def ask_for_next_hand(self, visitor: Visitor, after: int) -> None:
        if after == len(self.match.hands) == self.match.finished_hands > 0:
            self._ready.add(self.own_seat(visitor))
            self._begin_hand_if_ready()

    def _begin_hand_if_ready(self) -> None:
        """Begin once all who are here, and are playing for themselves, have seen how the last hand ended."""
        if (
            self._ready
            and not self.match.is_over
            and not any(self._awaits(each) and not self.is_away(each) for each in SEATS)
        ):
            self.match.begin_hand()
            self._ready.clear()

    def let_a_bot_stand_in(self, visitor: Visitor, place: int) -> None:
        is_own = place == (self.match.seat_of(visitor.browser) if visitor.is_host else self.own_seat(visitor))
        if not (is_own or self.is_away(place) or self.is_idle(place)):
            raise UsageError("a bot can stand in only for someone who is disconnected, or has been idle for a minute")
        if self.match.hands:
            self.match.set_stand_in(place, True)
            self._begin_hand_if_ready()

    def take_over(self, visitor: Visitor) -> None:
        self.match.set_stand_in(self.own_seat(visitor), False)
        self._restart_the_wait()

    def claim(self, visitor: Visitor, place: int) -> None:
        self.match.require_free_to_take(visitor.browser, place)
        if not self.is_away(place):
            raise UsageError("that player is still connected")
        code = self.requests.add(visitor.browser, place).code
        messages.warning("Someone with the code %s asks for a seat. Answer on the page Friends.", code)

    def answer_request(self, visitor: Visitor, code: str, is_granted: bool) -> None:
        if not visitor.is_host:
            raise UsageError("only the host can give a seat back")
        if not is_granted:
            return self.requests.refuse(code)
        browser, request = self.requests.with_code(code)
        self.match.give_back(browser, request.seat)
        self.requests.drop(lambda other: other.seat == request.seat)

    # What is shown

    def summary(self) -> dict[str, Any]:
        match, table = self.match, self.match.table
        seats = [
            {
                "name": seat.name,
                "is_away": self.is_away(place),
                "is_idle": self.is_idle(place),
                "has_stand_in": seat.has_stand_in,
                "is_ready": place in self._ready,
            }
            for place, seat in enumerate(table.seats)
        ]
        return {
            "table": table.id,
            "date": table.made[:10],
            "seats": seats,
            "names": match.names,
            "scores": match.scores,
            "bot": table.bot_name,
            "hands": len(match.hands),
            "is_over": match.is_over,
            "is_abandoned": table.is_abandoned,
        }

    def _seen_by_all(self) -> dict[str, Any]:
        match = self.match
        return self.summary() | {
            "season": match.table.season,
            "rules": match.table.rules,
            "secret_hash": hash_of(match.table.secret),
            "secret": match.shown_secret,
            "cards_played": match.cards_played,
            "finished_hands": match.finished_hands,
            "earlier": msgspec.to_builtins(match.table.earlier),
            "rematch": match.table.rematch,
            "problem": self._bots.problem,
            "felt": in_the_open(match.terms, match.hands) | {"turn": match.turn} if match.hands else None,
        }

    def seen_by(self, visitor: Visitor) -> dict[str, Any]:
        """The only unplayed cards in it are those of the visitor's own seat."""
        self._in_common = self._in_common or self._seen_by_all()
        match, place = self.match, self.match.seat_of(visitor.browser)
        request = self.requests.by_browser.get(visitor.browser)
        return self._in_common | {
            "seat": place,
            "own": None if place is None or not match.hands else in_the_hand(match.hands[-1], place, match.turn),
            "is_host": visitor.is_host,
            "runs_it": self.is_run_by(visitor),
            "may_start": self.may_start(visitor),
            "own_request": request and request._asdict(),
        }
