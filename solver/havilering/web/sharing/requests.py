"""Requests for seats whose owners have lost their browsers. The host checks each code against the person's screen."""

import asyncio
import secrets
from collections.abc import Callable
from typing import NamedTuple

from havilering.errors import UsageError

_MAX_REQUESTS = 8
_LIFE_SECONDS = 300


class SeatRequest(NamedTuple):
    seat: int
    code: str
    is_refused: bool = False


class SeatRequests:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self.by_browser: dict[str, SeatRequest] = {}
        self._on_change = on_change

    def add(self, browser: str, seat: int) -> SeatRequest:
        if browser in self.by_browser and self.by_browser[browser].is_refused:
            raise UsageError("the host has refused that; you can ask again in a few minutes")
        if len(self.by_browser) >= _MAX_REQUESTS:
            raise UsageError("too many people are asking for seats here")
        taken = {request.code for request in self.by_browser.values()}
        code = secrets.choice([text for number in range(1000, 10_000) if (text := str(number)) not in taken])
        self.by_browser[browser] = SeatRequest(seat, code)
        asyncio.get_running_loop().call_later(_LIFE_SECONDS, self._expire, code)
        return self.by_browser[browser]

    def _expire(self, code: str) -> None:
        self.drop(lambda request: request.code == code)
        self._on_change()

    def drop(self, is_stale: Callable[[SeatRequest], bool]) -> None:
        self.by_browser = {browser: request for browser, request in self.by_browser.items() if not is_stale(request)}

    def with_code(self, code: str) -> tuple[str, SeatRequest]:
        for browser, request in self.by_browser.items():
            if request.code == code and not request.is_refused:
                return browser, request
        raise UsageError("that request no longer stands")

    def refuse(self, code: str) -> None:
        browser, request = self.with_code(code)
        self.by_browser[browser] = request._replace(is_refused=True)
