"""All the shared tables, and the questions that pages ask of them."""

import datetime
from collections.abc import Callable
from typing import Any

import anyio
import segno
from sse_starlette import EventSourceResponse

from havilering.bots.advice import adviser_for
from havilering.bots.levels import built_in
from havilering.dealing.secret_deals import hash_of, new_secret
from havilering.errors import IllegalPlayError, UsageError
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD
from havilering.web.asking import Question, Setting
from havilering.web.felt import reviewed
from havilering.web.sharing.invitations import Invitations, Visitor
from havilering.web.sharing.match import SharedMatch, checked_name
from havilering.web.sharing.room import Room
from havilering.web.sharing.store import Description, Seat, Store
from havilering.web.table import level_labels

MOST_TABLES = 50  # in play
MOST_TABLES_OF_A_GUEST = 5
_FINISHED_TABLES_LISTED = 20
_MOST_STREAMS = 300
_BOTS_AT_ONCE = 2


def _play(room: Room, question: Question, visitor: Visitor) -> None:
    """A card is meant for the position that its player saw, so one that is sent twice counts once."""
    place = room.own_seat(visitor)
    if question.number("cards_played", 0, 2**31) != room.match.cards_played:
        raise IllegalPlayError("the table had moved on, so that card was not played")
    room.match.play(place, "".join(question.cards("card")))


def _seat(question: Question) -> int:
    return question.number("seat", 0, 3)


_ACTIONS: dict[str, Callable[[Room, Question, Visitor], None]] = {
    "sit": lambda room, asked, visitor: room.match.sit(visitor.browser, _seat(asked), checked_name(asked.text("name"))),
    "leave": lambda room, _, visitor: room.match.leave(visitor.browser),
    "start": lambda room, _, visitor: room.start(visitor),
    "play": _play,
    "next": lambda room, asked, visitor: room.ask_for_next_hand(visitor, asked.number("hands", 0, 2**31)),
    "stand-in": lambda room, asked, visitor: room.let_a_bot_stand_in(visitor, _seat(asked)),
    "claim": lambda room, asked, visitor: room.claim(visitor, _seat(asked)),
    "give-back": lambda room, asked, visitor: room.give_back(visitor, asked.text("code")),
    "close": lambda room, _, visitor: room.close(visitor),
}


class Lobby:
    def __init__(self, store: Store, invitations: Invitations, setting: Setting) -> None:
        self._store, self.invitations, self._setting = store, invitations, setting
        self._thinkers = anyio.CapacityLimiter(_BOTS_AT_ONCE)
        self._qr_code = segno.make_qr(invitations.link).svg_data_uri(scale=6, light="white")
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
            self._rooms[table] = Room(match, bot, self._thinkers)
        return self._rooms[table]

    def _forget_finished_rooms(self) -> None:
        idle = [table for table, room in self._rooms.items() if room.match.is_over and not room.streams]
        for table in idle[:-_FINISHED_TABLES_LISTED]:
            del self._rooms[table]

    def _require_room_for_another(self, visitor: Visitor) -> None:
        makers = [room.match.table.maker for room in self._rooms.values() if not room.match.is_over]
        if len(makers) >= MOST_TABLES:
            raise UsageError(f"there are {MOST_TABLES} tables in play already; the host can close some")
        if not visitor.is_host and makers.count(visitor.browser) >= MOST_TABLES_OF_A_GUEST:
            raise UsageError(f"you have made {MOST_TABLES_OF_A_GUEST} tables that are still in play; finish one first")

    def _make_table(self, question: Question, visitor: Visitor) -> str:
        self._require_room_for_another(visitor)
        labels, secret = level_labels(self._setting), new_secret()
        level = question.choice("level", tuple(labels))
        table = Description(
            id=hash_of(secret)[:12],
            made=datetime.datetime.now().strftime("%Y-%m-%d-%H%M%S"),
            maker=visitor.browser,
            secret=secret,
            season=seasonal_suit(question.text("season")),
            rules=(self._setting.rules or STANDARD).to_json(),
            level=level,
            bot_name=labels[level],
            is_paced=question.choice("pace", ("steady", "instant")) == "steady",
            seats=(Seat(checked_name(question.text("name")), (visitor.browser,)), Seat(), Seat(), Seat()),
        )
        if level in self._setting.bots:
            self._store.keep_bot(level, self._setting.bots[level])
        self._store.keep(table)
        return self._room(table.id).match.table.id

    def answer(self, question: Question, visitor: Visitor) -> dict[str, Any]:
        """For the page that lists the tables."""
        if question.choice("action", ("list", "make")) == "make":
            return {"table": self._make_table(question, visitor)}
        rooms = sorted(
            self._rooms.values(), key=lambda room: (not room.match.is_over, room.match.table.made), reverse=True
        )
        shown = [room for room in rooms if room.match.hands or not room.match.is_over]
        return {
            "tables": [room.summary() | {"seat": room.match.seat_of(visitor.browser)} for room in shown],
            "invitation": {"link": self.invitations.link, "qr_code": self._qr_code} if visitor.is_host else None,
        }

    def act(self, question: Question, visitor: Visitor) -> dict[str, Any]:
        """At one table. The answer is that table as it then stands; or, for `record`, its finished hands."""
        room, action = self._room(question.text("table")), question.choice("action", ("look", "record", *_ACTIONS))
        room.greet(visitor.browser)
        if action == "record":
            if not room.match.finished_hands:
                raise UsageError("no hand is finished yet")
            return room.match.record().to_json()
        if action in _ACTIONS:
            _ACTIONS[action](room, question, visitor)
            room.publish()
        return room.seen_by(visitor)

    def review(self, question: Question, visitor: Visitor) -> Callable[[], dict[str, Any]]:
        """The work, for a thread."""
        room = self._room(question.text("table"))
        place, hand = room.own_seat(visitor), question.number("hand", 1, 2**31)
        if hand > room.match.finished_hands:
            raise UsageError("a hand can be reviewed once it is over")
        game = room.match.game(hand)
        return lambda: reviewed(game, place, adviser_for(game.rules), workers=1)

    def events(self, table: str, visitor: Visitor) -> EventSourceResponse:
        if sum(room.streams for room in self._rooms.values()) >= _MOST_STREAMS:
            raise UsageError("too many pages are open at the shared tables")
        return EventSourceResponse(self._room(table).events(visitor), send_timeout=30)
