"""Starting the server: for this machine alone, or shared."""

import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route, WebSocketRoute

from havilering.errors import ReadError
from havilering.rules.house import STANDARD, Rules
from havilering.runtime.interrupts import STOP_SIGNALS
from havilering.web import table, viewer
from havilering.web.addresses import EVERY_INTERFACE, LOOPBACK, address_in, addresses_of, listening_socket, origin_of
from havilering.web.asking import Setting
from havilering.web.routes import Routes
from havilering.web.sharing.invitations import Invitations
from havilering.web.sharing.store import opened_store, usual_folder

_MOST_CONNECTIONS = 600
_MAX_MESSAGE_BYTES = 4096
_PING_SECONDS, _PONG_SECONDS = 10, 15
_SOCKETS_CLOSE_IN = 2  # seconds, after Ctrl-C


class Sharing(NamedTuple):
    listen: str | None
    url: str | None
    record: Path | None
    new_key: bool


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


def _server(routes: Routes, closing_seconds: int) -> uvicorn.Server:
    pages = Route("/{path:path}", routes.respond, methods=["GET", "POST"])
    app = Starlette(routes=[WebSocketRoute("/api/friends-socket", routes.connect), pages])
    config = uvicorn.Config(
        app,
        log_level="error",
        ws="websockets-sansio",
        ws_max_size=_MAX_MESSAGE_BYTES,
        ws_ping_interval=_PING_SECONDS,
        ws_ping_timeout=_PONG_SECONDS,
        ws_per_message_deflate=False,  # A reply's compressed size could tell an eavesdropper of the cards in it.
        lifespan="off",
        timeout_graceful_shutdown=closing_seconds,
        limit_concurrency=_MOST_CONNECTIONS,
        proxy_headers=False,
    )
    return uvicorn.Server(config)


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    """Uvicorn stops cleanly at Ctrl-C and SIGTERM, and then raises the signal again.

    This does the same for the others.
    """
    caught: list[int] = []

    def stop(number: int, _: object) -> None:
        caught.append(number)
        server.should_exit = True

    handled = [number for number in STOP_SIGNALS if callable(signal.getsignal(number)) and number != signal.SIGINT]
    handlers = {number: signal.signal(number, stop) for number in handled}
    try:
        server.run([listener])
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    for number in caught[:1]:
        signal.raise_signal(number)


def serve(
    file: str | None,
    port: int,
    browser: bool,
    season: str | None,
    rules: Rules | None,
    bots: Iterable[str],
    sharing: Sharing | None = None,
) -> None:
    setting = Setting(rules, table.trained_levels(bots, rules or STANDARD))
    opened = None if file is None else viewer.open_source(file, season, rules)
    if opened and not opened["records"]:
        raise ReadError(opened["problems"][0])
    listening = address_in((sharing.listen or EVERY_INTERFACE) if sharing else LOOPBACK)
    guests_origin = origin_of(sharing.url) if sharing and sharing.url is not None else None
    with ExitStack() as stack:
        listener = stack.enter_context(listening_socket(listening, port))
        addresses = addresses_of(listening, listener.getsockname()[1], guests_origin)
        if sharing:
            from havilering.web.sharing.announcement import announce
            from havilering.web.sharing.lobby import Lobby

            store = stack.enter_context(opened_store(sharing.record or usual_folder()))
            invitations = Invitations(store.keys(are_new=sharing.new_key), addresses)
            server = _server(Routes(addresses, setting, opened, Lobby(store, invitations, setting)), _SOCKETS_CLOSE_IN)
            announce(invitations, addresses, store.folder)
            address = invitations.hosts_link
        else:
            server = _server(Routes(addresses, setting, opened, None), 0)
            print(address := f"{addresses.own}/", flush=True)
        if browser and _has_a_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        _run(server, listener)
