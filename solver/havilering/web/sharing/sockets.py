"""One WebSocket for each page. Uvicorn's pings end a socket whose browser has gone, so an open one means presence.

A page sends actions, each with an `id`. It is sent what it should show, with `acks` for the actions that are done. It
sends again any action that has no ack, and that gets its first answer again.
"""

import asyncio
import json
import time
from collections import OrderedDict
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from havilering.errors import HavileringError
from havilering.web.asking import Question
from havilering.web.sharing.invitations import Visitor

if TYPE_CHECKING:
    from havilering.web.sharing.lobby import Lobby

_MESSAGES_A_SECOND, _BURST = 20, 100
_MAX_ANSWERS_KEPT = 4000
_KEEP_ALIVE_SECONDS = 15  # A page cannot see pings, so it learns from silence that its socket has died.
_LISTING_PAUSE = 0.3  # seconds, in which the changes at all the tables are gathered into one listing
_POLICY_VIOLATION = 1008


class Answers:
    """The latest actions' outcomes, by browser and id: an error's message, or None."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[str, str], str | None] = OrderedDict()

    def once(self, page: "Page", question: Question) -> dict[str, Any]:
        key = page.visitor.browser, question.text("id")[:64]
        if key not in self._kept:
            try:
                page.lobby.act(question.text("table") if question.has("table") else page.table, question, page.visitor)
                self._kept[key] = None
            except HavileringError as error:
                self._kept[key] = str(error)
            if len(self._kept) > _MAX_ANSWERS_KEPT:
                self._kept.popitem(last=False)
        return {"id": key[1], "error": self._kept[key]}


class Page:
    """The page of one table, or with no `table` the list of them."""

    def __init__(self, lobby: "Lobby", socket: WebSocket, visitor: Visitor) -> None:
        self.lobby, self._socket, self.visitor = lobby, socket, visitor
        self.table = socket.query_params.get("table", "")
        self.is_stale = asyncio.Event()
        self._acks: list[dict[str, Any]] = []

    async def _send_changes(self) -> None:
        """Only the latest state is ever sent, so a slow page holds up nobody, and nothing queues for it."""
        with suppress(WebSocketDisconnect, RuntimeError, OSError):  # The socket has closed.
            while True:
                self.is_stale.clear()
                acks, self._acks = self._acks, []
                await self._socket.send_text(json.dumps(self.lobby.shown_to(self) | {"acks": acks}))
                await asyncio.sleep(0 if self.table else _LISTING_PAUSE)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_KEEP_ALIVE_SECONDS):
                        await self.is_stale.wait()

    async def _take_actions(self) -> None:
        allowance, then = float(_BURST), time.monotonic()
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            now = time.monotonic()
            allowance, then = min(_BURST, allowance + (now - then) * _MESSAGES_A_SECOND) - 1, now
            if allowance < 0:
                return await self._socket.close(_POLICY_VIOLATION, "too many messages")
            question = Question((message.get("text") or "").encode(), self.lobby.setting)
            self._acks.append(self.lobby.answers.once(self, question))
            self.is_stale.set()

    async def serve(self) -> None:
        await self._socket.accept()
        try:
            with self.lobby.attended_by(self):
                sending = asyncio.create_task(self._send_changes())
                try:
                    await self._take_actions()
                finally:
                    sending.cancel()
        except HavileringError as error:
            await self._socket.close(_POLICY_VIOLATION, str(error).encode("ascii", "replace").decode()[:120])
