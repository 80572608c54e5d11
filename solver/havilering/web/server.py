"""Starting the server: for this machine alone, or shared."""

import os
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route

from havilering.errors import ReadError
from havilering.rules.house import STANDARD, Rules
from havilering.web import table, viewer
from havilering.web.addresses import EVERY_INTERFACE, LOOPBACK, address_in, addresses_of, listening_socket, origin_of
from havilering.web.asking import Setting
from havilering.web.routes import Routes
from havilering.web.sharing.invitations import Invitations
from havilering.web.sharing.store import opened_store, usual_folder

_MOST_CONNECTIONS = 600
_STREAMS_CLOSE_IN = 2  # seconds, after Ctrl-C


class Sharing(NamedTuple):
    listen: str | None
    url: str | None
    record: Path | None
    new_key: bool


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


def _server(routes: Routes, closing_seconds: int) -> uvicorn.Server:
    app = Starlette(routes=[Route("/{path:path}", routes.respond, methods=["GET", "POST"])])
    config = uvicorn.Config(
        app,
        log_level="error",
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=closing_seconds,
        limit_concurrency=_MOST_CONNECTIONS,
        proxy_headers=False,
    )
    return uvicorn.Server(config)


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
            server = _server(Routes(addresses, setting, opened, Lobby(store, invitations, setting)), _STREAMS_CLOSE_IN)
            announce(invitations, addresses, store.folder)
            address = invitations.hosts_link
        else:
            server = _server(Routes(addresses, setting, opened, None), 0)
            print(address := f"{addresses.own}/", flush=True)
        if browser and _has_a_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
