"""What each request gets."""

from asyncio import CancelledError
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from havilering.bots.suited import is_training
from havilering.errors import HavileringError, TooLargeError
from havilering.rules.house import STANDARD
from havilering.rules.house_files import rules_from_json
from havilering.web import free_play, lab, numbered_puzzles, rules_page, table, viewer
from havilering.web.addresses import Addresses
from havilering.web.asking import Question, Setting
from havilering.web.sharing.invitations import JOIN, Visitor
from havilering.web.site import Site, refusal_page
from havilering.web.warm_up import start_warm_up
from havilering.web.working import Threads, body_of

if TYPE_CHECKING:  # a site that is not shared need not load QR codes
    from havilering.web.sharing.lobby import Lobby

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_QUICK: dict[str, Callable[[Question], Any]] = {
    "score": rules_page.answer,
    "rules": rules_page.described,
    "rules-in-words": rules_page.in_words,
    "puzzle-sheet": free_play.sheet,
    "grid": numbered_puzzles.grid,
    "ending": numbered_puzzles.ending,
    "booklet": numbered_puzzles.booklet,
    "follow": viewer.follow,
    "show": viewer.show,
    "puzzle": free_play.answer,
    "table": table.answer,
    "lab": lab.answer,
}
_SEARCHES: dict[str, Callable[[Question], Any]] = {
    "solve": viewer.solve,
    "analyse": viewer.analyse,
    "rebuild": viewer.rebuild,
    "review": table.review,
}
_NAMES = {"open", "opened", "status", *_QUICK, *_SEARCHES}
_SHARED_NAMES = {"friends", "friends-record", "friends-review"}
_NOT_INVITED = "This table is by invitation. Open the latest link that your host sent you."
_WHAT_TO_DO = {
    401: (
        "You need an invitation",
        "If you played here before, use the same browser: a link opened inside a chat app may use another. "
        "If the link no longer works, ask your host for a new one.",
    ),
    403: (
        "This is not the server's address",
        "Use the address that the server printed. A host behind a proxy must give --url.",
    ),
    404: ("Page not found", "Check that the whole link was copied."),
}
_ALONE = Visitor("", is_host=True)


def _refusal(request: Request, status: int, cause: object) -> Response:
    message = str(cause).encode(errors="replace").decode()
    if request.method == "POST":
        return JSONResponse({"error": message}, status)
    title, advice = _WHAT_TO_DO.get(status, ("That did not work", "Go back, and try again."))
    return HTMLResponse(refusal_page(title, message, advice), status)


class Routes:
    def __init__(
        self, addresses: Addresses, setting: Setting, opened: dict[str, Any] | None, lobby: "Lobby | None"
    ) -> None:
        """`opened` is what the host's viewer starts with. With a lobby, the site is shared."""
        self._addresses, self._setting, self._opened, self._lobby = addresses, setting, opened, lobby
        self._site = Site(setting, addresses.for_guests if lobby else None)
        self._paths = {f"/api/{name}" for name in _NAMES | (_SHARED_NAMES if lobby else set())}
        self._hosts_threads, self._guests_threads = Threads(2, 40, may_train=True), Threads(1, 2, may_train=False)
        self._warm_up = start_warm_up(setting.rules or STANDARD)

    async def respond(self, request: Request) -> Response:
        try:
            response = await self._guarded(request)
        except (HavileringError, ClientDisconnect) as error:
            response = _refusal(request, 413 if isinstance(error, TooLargeError) else 400, error)
        except CancelledError:  # which would be logged with a traceback
            response = _refusal(request, 503, "The server is stopping.")
        response.headers.update(_HEADERS)
        return response

    async def connect(self, socket: WebSocket) -> None:
        """Any site can ask a browser to open a socket with our cookie, so the handshake must name our own origin."""
        origin = socket.headers.get("origin", "")
        is_ours = self._addresses.admit(socket.headers.get("host", "").lower(), origin)
        if not (is_ours and self._lobby and (visitor := self._lobby.invitations.visitor(socket))):
            return await socket.close()
        from havilering.web.sharing.sockets import Page

        with suppress(CancelledError, WebSocketDisconnect):  # The first would be logged with a traceback.
            await Page(self._lobby, socket, visitor).serve()

    async def _guarded(self, request: Request) -> Response:
        host = request.headers.get("host", "").lower()
        if not self._addresses.admit(host, request.headers.get("origin")):
            return _refusal(request, 403, "This server answers only its own pages, at its own address.")
        if not self._lobby:
            return await self._served(request, _ALONE)
        invitations = self._lobby.invitations
        if request.scope["path"] == JOIN and (welcome := invitations.welcome(request, self._addresses.by_host[host])):
            return welcome
        if not (visitor := invitations.visitor(request)):
            return _refusal(request, 401, _NOT_INVITED)
        return await self._served(request, visitor)

    async def _served(self, request: Request, visitor: Visitor) -> Response:
        path, given = request.scope["path"], request.query_params
        threads = self._hosts_threads if visitor.is_host else self._guests_threads
        if request.method == "POST":
            if path in self._paths:
                return JSONResponse(await self._answer(request, path.removeprefix("/api/"), visitor, threads))
        elif path == "/rules" and "rules" in given:
            await body_of(request)
            rules = rules_from_json(given["rules"], "the rules in this link")
            page = await threads.answer(request, partial(self._site.page_of_rules, rules), is_a_search=False)
            return Response(page, media_type="text/html")
        elif path in self._site.files:
            text, kind = self._site.files[path]
            return Response(text, media_type=kind)
        return _refusal(request, 404, "There is no such page.")

    async def _answer(self, request: Request, name: str, visitor: Visitor, threads: Threads) -> Any:
        body, given = await body_of(request), request.query_params
        if name == "opened":
            return self._opened if visitor.is_host else None
        if name == "status":
            return {"compiling": self._warm_up.is_alive(), "training": is_training()}
        if name == "open":
            read = partial(viewer.open_bytes, body, given.get("name"), given.get("season") or None, self._setting.rules)
            return await threads.answer(request, read, is_a_search=False)
        question = Question(body, self._setting)
        if self._lobby and name == "friends-review":
            return await threads.answer(request, self._lobby.review(question, visitor), is_a_search=True)
        if self._lobby and name in _SHARED_NAMES:
            return self._lobby.make_table(question, visitor) if name == "friends" else self._lobby.record(question)
        return await threads.answer(request, partial((_QUICK | _SEARCHES)[name], question), name in _SEARCHES)
