"""All the shared tables, and the questions that pages ask of them."""

import datetime
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import anyio
import segno
from msgspec.structs import replace as changed

from havilering.bots.advice import adviser_for
from havilering.bots.levels import built_in
from havilering.dealing.secret_deals import hash_of, new_secret
from havilering.errors import UsageError
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD
from havilering.web.asking import Question, Setting
from havilering.web.felt import reviewed
from havilering.web.sharing.invitations import Invitations, Visitor
from havilering.web.sharing.match import SharedMatch
from havilering.web.sharing.names import checked_name
from havilering.web.sharing.room import Room
from havilering.web.sharing.sockets import Answers, Page
from havilering.web.sharing.store import Description, Result, Seat, Store
from havilering.web.table import level_labels

MOST_TABLES = 50  # in play
MOST_TABLES_OF_A_GUEST = 5
_FINISHED_TABLES_LISTED = 20
_MAX_PAGES, _MAX_PAGES_OF_A_BROWSER = 300, 20
_BOTS_AT_ONCE = 2
_WITH_NEW_PARTNERS = (0, 3, 1, 2)  # Three rematches in a row give everyone each partner once.


def _seat(question: Question) -> int:
    return question.number("seat", 0, 3)


_ACTIONS: dict[str, Callable[[Room, Question, Visitor], None]] = {
    "sit": lambda room, asked, visitor: room.match.sit(visitor.browser, _seat(asked), checked_name(asked.text("name"))),
    "free": lambda room, asked, visitor: room.free(visitor, _seat(asked)),
    "start": lambda room, _, visitor: room.start(visitor),
    "play": lambda room, asked, visitor: room.play(
        visitor, "".join(asked.cards("card")), asked.number("cards_played", 0, 2**31)
    ),
    "next": lambda room, asked, visitor: room.ask_for_next_hand(visitor, asked.number("hands", 0, 2**31)),
    "stand-in": lambda room, asked, visitor: room.let_a_bot_stand_in(visitor, _seat(asked)),
    "take-over": lambda room, _, visitor: room.take_over(visitor),
    "claim": lambda room, asked, visitor: room.claim(visitor, _seat(asked)),
    "give-back": lambda room, asked, visitor: room.answer_request(visitor, asked.text("code"), is_granted=True),
    "refuse": lambda room, asked, visitor: room.answer_request(visitor, asked.text("code"), is_granted=False),
    "close": lambda room, _, visitor: room.close(visitor),
}


def _new_identity() -> dict[str, Any]:
    secret = new_secret()
    return {"id": hash_of(secret)[:12], "made": datetime.datetime.now().strftime("%Y-%m-%d-%H%M%S"), "secret": secret}


class Lobby:
    def __init__(self, store: Store, invitations: Invitations, setting: Setting) -> None:
        self._store, self.invitations, self.setting = store, invitations, setting
        self.answers = Answers()
        self._thinkers = anyio.CapacityLimiter(_BOTS_AT_ONCE)
        self._qr_code = segno.make_qr(invitations.link).svg_data_uri(scale=6, light="white")
        self._pages: set[Page] = set()
        self._rooms: dict[str, Room] = {}
        for table in store.ids(_FINISHED_TABLES_LISTED):
            self._room(table)

    def _room(self, table: str) -> Room:
        if table not in self._rooms:
            if not table.isascii() or not (stored := self._store.table(table)):
                raise UsageError("there is no such table")
            description, is_filed = stored
            match = SharedMatch(self._store, description)
            if not is_filed:  # the server may have been killed between a hand's last card and its file
                match.export()
            bot = self._store.bot(description.level) or built_in(description.level)
            self._forget_finished_rooms()
            self._rooms[table] = Room(match, bot, self._thinkers, self._tell_pages)
        return self._rooms[table]

    def _forget_finished_rooms(self) -> None:
        idle = [table for table, room in self._rooms.items() if room.match.is_over and not room.is_watched]
        for table in idle[:-_FINISHED_TABLES_LISTED]:
            del self._rooms[table]

    # Making tables

    def _open(self, table: Description, visitor: Visitor) -> str:
        makers = [room.match.maker for room in self._rooms.values() if not room.match.is_over]
        if len(makers) >= MOST_TABLES:
            raise UsageError(f"there are {MOST_TABLES} tables in play already; the host can close some")
        if not visitor.is_host and makers.count(visitor.browser) >= MOST_TABLES_OF_A_GUEST:
            raise UsageError(f"you have made {MOST_TABLES_OF_A_GUEST} tables that are still in play; finish one first")
        self._store.keep(table)
        self._room(table.id).publish()
        return table.id

    def make_table(self, question: Question, visitor: Visitor) -> dict[str, str]:
        labels = level_labels(self.setting)
        level = question.choice("level", tuple(labels))
        table = Description(
            **_new_identity(),
            maker=visitor.browser,
            season=seasonal_suit(question.text("season"), question.date("today")),
            rules=(self.setting.rules or STANDARD).to_json(),
            level=level,
            bot_name=labels[level],
            is_paced=question.choice("pace", ("steady", "instant")) == "steady",
            seats=(Seat(checked_name(question.text("name")), (visitor.browser,)), Seat(), Seat(), Seat()),
            draws_dealer=True,
        )
        if level in self.setting.bots:
            self._store.keep_bot(level, self.setting.bots[level])
        return {"table": self._open(table, visitor)}

    def _make_rematch(self, room: Room, question: Question, visitor: Visitor) -> None:
        """A table has one rematch, so two people who ask at once meet there."""
        match = room.match
        room.own_seat(visitor)
        if not match.is_over or match.table.is_abandoned:
            raise UsageError("a rematch follows a finished match")
        if match.table.rematch is None:
            order = _WITH_NEW_PARTNERS if question.choice("partners", ("same", "new")) == "new" else range(4)
            rematch = changed(
                match.table,
                **_new_identity(),
                maker=visitor.browser,
                seats=tuple(Seat(seat.name, seat.browsers[-1:]) for seat in map(match.table.seats.__getitem__, order)),
                hands=0,
                draws_dealer=True,
                earlier=(*match.table.earlier, Result(match.names, match.scores)),
            )
            match.set_rematch(self._open(rematch, visitor))

    # What pages do

    def act(self, table: str, question: Question, visitor: Visitor) -> None:
        """The action `look` does nothing. Its ack shows a page that its socket is alive."""
        if (action := question.choice("action", ("look", "rematch", *_ACTIONS))) != "look":
            room = self._room(table)
            try:
                (self._make_rematch if action == "rematch" else _ACTIONS[action])(room, question, visitor)
            finally:
                room.publish()

    def record(self, question: Question) -> dict[str, Any]:
        match = self._room(question.text("table")).match
        if not match.finished_hands:
            raise UsageError("no hand is finished yet")
        return match.record().to_json()

    def review(self, question: Question, visitor: Visitor) -> Callable[[], dict[str, Any]]:
        """The work, for a thread."""
        room = self._room(question.text("table"))
        place, hand = room.own_seat(visitor), question.number("hand", 1, 2**31)
        if hand > room.match.finished_hands:
            raise UsageError("a hand can be reviewed once it is over")
        if hand < room.match.table.seats[place].first_hand:
            raise UsageError("a bot played that hand, before you sat down")
        game = room.match.game(hand)
        return lambda: reviewed(game, place, adviser_for(game.rules), workers=1) | {"hand": hand}

    # What pages are shown

    @contextmanager
    def attended_by(self, page: Page) -> Iterator[None]:
        browser = page.visitor.browser
        own_pages = sum(other.visitor.browser == browser for other in self._pages)
        if len(self._pages) >= _MAX_PAGES or own_pages >= _MAX_PAGES_OF_A_BROWSER:
            raise UsageError("too many pages are open at the shared tables; close some")
        room = self._room(page.table) if page.table else None
        self._pages.add(page)
        try:
            if room:
                room.arrive(browser)
            yield
        finally:
            self._pages.remove(page)
            if room:
                room.depart(browser)

    def _tell_pages(self, room: Room) -> None:
        """The host hears of requests for seats at every table."""
        for page in self._pages:
            if page.table in ("", room.match.table.id) or page.visitor.is_host:
                page.is_stale.set()

    def _listing(self, visitor: Visitor) -> dict[str, Any]:
        rooms = sorted(
            self._rooms.values(), key=lambda room: (not room.match.is_over, room.match.table.made), reverse=True
        )
        shown = [room for room in rooms if room.match.hands or not room.match.is_over]
        invitation = {"link": self.invitations.link, "qr_code": self._qr_code, "others": self.invitations.other_links}
        return {
            "tables": [room.summary() | {"seat": room.match.seat_of(visitor.browser)} for room in shown],
            "invitation": invitation if visitor.is_host else None,
        }

    def shown_to(self, page: Page) -> dict[str, Any]:
        visitor = page.visitor
        requests = [
            {"table": table, "name": room.match.names[request.seat], "code": request.code}
            for table, room in (self._rooms.items() if visitor.is_host else ())
            for request in room.requests.by_browser.values()
            if not request.is_refused
        ]
        return (self._room(page.table).seen_by(visitor) if page.table else self._listing(visitor)) | {
            "requests": requests
        }
