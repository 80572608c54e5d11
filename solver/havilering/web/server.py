"""The local server. It keeps no state, and serves only files that it loaded from the package at the start."""

import asyncio
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib import resources
from string import Template
from typing import Any

import anyio
import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from havilering.base.wording import worded_by, wording
from havilering.bots.suited import is_training
from havilering.errors import HavileringError, ReadError, TooLargeError, UsageError
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import rules_from_json
from havilering.runtime.limits import Cancellation, current_cancellation
from havilering.web import free_play, lab, numbered_puzzles, rules_page, table, viewer
from havilering.web.asking import Question, Setting
from havilering.web.labels import Labels
from havilering.web.warm_up import start_warm_up

MOST_REQUEST_BYTES = 2 << 20
_PAGES = {
    "/": ("viewer", "Viewer"),
    "/rules": ("rules", "Rules"),
    "/puzzle": ("puzzle", "Puzzle"),
    "/grid": ("grid", "Grid puzzle"),
    "/ending": ("ending", "Ending puzzle"),
    "/table": ("table", "Table"),
    "/lab": ("lab", "Dealing lab"),
    "/fair-play": ("fair-play", "Fair play"),
}
_PUZZLES = {"/grid": "Grid", "/ending": "Ending", "/puzzle": "Free play"}  # these share one place in the menu
_TEMPLATES = {
    file.name.removesuffix(".html"): file.read_text(encoding="utf-8")
    for file in (resources.files("havilering.web") / "pages").iterdir()
}
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_QUICK: dict[str, Callable[[Question], Any]] = {
    "score": rules_page.answer,
    "rules": rules_page.described,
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
_ROUTES = {f"/api/{name}" for name in ("open", "opened", "status", *_QUICK, *_SEARCHES)}
_SEARCHES_AT_ONCE = 2


def _links(titles: Mapping[str, str], current: str) -> str:
    return "".join(f'<a href="{to}"{" aria-current=page" * (to == current)}>{text}</a>' for to, text in titles.items())


def _page(address: str, setting: Setting) -> str:
    frame, body = (Template(_TEMPLATES[name]) for name in ("frame", _PAGES[address][0]))
    menu = {to: title for to, (_, title) in _PAGES.items() if to not in _PUZZLES or to == "/grid"}
    figures = rules_page.figures(setting.rules or STANDARD) | {"levels": table.level_options(setting)}
    links = _links(menu | {"/grid": "Puzzles"}, "/grid" if address in _PUZZLES else address)
    filled = body.substitute(figures, kinds=_links(_PUZZLES, address))
    return frame.substitute(figures, title=_PAGES[address][1], links=links, body=filled)


def _page_of_rules(written: str) -> Response:
    """For a match or a puzzle whose rules may not be the server's."""
    try:
        rules = rules_from_json(written, "the rules in this link")
    except HavileringError as error:
        return PlainTextResponse(str(error).encode(errors="replace"), 400, _HEADERS)
    return Response(_page("/rules", Setting(rules)), 200, _HEADERS, "text/html")


def _files(setting: Setting) -> dict[str, tuple[str, str]]:
    web = resources.files("havilering.web")
    files = {address: (_page(address, setting), "text/html") for address in _PAGES}
    for folder in (web / "scripts", resources.files("havilering.views.pages") / "assets"):
        for file in folder.iterdir():
            if kind := _TYPES.get(os.path.splitext(file.name)[1]):
                files[f"/static/{file.name}"] = file.read_text(encoding="utf-8"), kind
    return files


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MOST_REQUEST_BYTES:
            raise TooLargeError(f"the page takes at most {MOST_REQUEST_BYTES >> 20} MB; use the command line for more")
    return bytes(body)


async def _until_disconnected(
    request: Request, answer: Callable[[], Any], limiter: anyio.CapacityLimiter | None
) -> Any:
    """Work on a thread. A page gives up on a question by closing its connection, and that cancels the search."""
    stopper = Cancellation()

    async def watch() -> None:
        await request.receive()  # the body is read, so only a disconnection can follow
        stopper.request()

    def work() -> Any:
        current_cancellation.set(stopper)
        if stopper.requested:
            raise ClientDisconnect
        try:
            with worded_by(Labels()):
                return answer()
        except KeyboardInterrupt:  # how a cancelled job ends
            raise ClientDisconnect from None

    watcher = asyncio.ensure_future(watch())
    try:
        return await anyio.to_thread.run_sync(work, limiter=limiter, abandon_on_cancel=True)
    finally:
        watcher.cancel()


def create_app(port: int, opened: dict[str, Any] | None, setting: Setting) -> Starlette:
    """`opened` is what the viewer starts with."""
    hosts = {name + suffix for name in ("127.0.0.1", "localhost") for suffix in (f":{port}", *[""] * (port == 80))}
    files, searches = _files(setting), anyio.CapacityLimiter(_SEARCHES_AT_ONCE)
    warm_up = start_warm_up(setting.rules or STANDARD)

    async def work(request: Request) -> Any:
        name, body = request.url.path.removeprefix("/api/"), await _body(request)
        if name == "opened":
            return opened
        if name == "status":
            return {"compiling": warm_up.is_alive(), "training": is_training()}
        if name == "open":
            given = request.query_params
            answer = partial(viewer.open_bytes, body, given.get("name"), given.get("season") or None, setting.rules)
        else:
            answer = partial((_QUICK | _SEARCHES)[name], Question(body, setting))
        return await _until_disconnected(request, answer, searches if name in _SEARCHES else None)

    async def respond(request: Request) -> Response:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if host not in hosts or origin not in (None, f"http://{host}"):
            return PlainTextResponse("This server answers only its own pages, on this machine.", 403, _HEADERS)
        path = request.scope["path"]
        if request.method != "POST" and path == "/rules" and "rules" in request.query_params:
            return await anyio.to_thread.run_sync(_page_of_rules, request.query_params["rules"])
        if request.method != "POST" and path in files:
            return Response(files[path][0], 200, _HEADERS, files[path][1])
        if request.method != "POST" or path not in _ROUTES:
            return PlainTextResponse("There is no such page.", 404, _HEADERS)
        try:
            return JSONResponse(await work(request), 200, _HEADERS)
        except (HavileringError, ClientDisconnect) as error:
            message = str(error).encode(errors="replace").decode()
            return JSONResponse({"error": message}, 413 if isinstance(error, TooLargeError) else 400, _HEADERS)

    return Starlette(routes=[Route("/{path:path}", respond, methods=["GET", "POST"])])


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


def serve(
    file: str | None, port: int, browser: bool, season: str | None, rules: Rules | None, bots: Iterable[str]
) -> None:
    setting = Setting(rules, table.trained_levels(bots, rules or STANDARD))
    opened = None if file is None else viewer.open_source(file, season, rules)
    if opened and not opened["records"]:
        raise ReadError(opened["problems"][0])
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause, option = os.strerror(error.errno or 0), wording().name("port")
        raise UsageError(f"cannot listen on port {port}: {cause}; choose another with {option}") from None
    port = listener.getsockname()[1]
    config = uvicorn.Config(
        create_app(port, opened, setting), log_level="error", ws="none", lifespan="off", timeout_graceful_shutdown=0
    )
    print(address := f"http://127.0.0.1:{port}/", flush=True)
    if browser and _has_a_screen():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    uvicorn.Server(config).run([listener])
