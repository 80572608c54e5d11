"""Answering a page's question on a thread, so that the server goes on serving."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import anyio
from starlette.requests import ClientDisconnect, Request

from havilering.base.wording import worded_by
from havilering.bots.suited import without_training
from havilering.errors import TooLargeError, UsageError
from havilering.runtime.limits import Cancellation, cancellation, current_cancellation
from havilering.web.labels import Labels

MOST_REQUEST_BYTES = 2 << 20
_MOST_WAITING = 32


async def body_of(request: Request) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MOST_REQUEST_BYTES:
            raise TooLargeError(f"the page takes at most {MOST_REQUEST_BYTES >> 20} MB; use the command line for more")
    return bytes(body)


def stop_if_abandoned(stopper: Cancellation | None = None) -> None:
    """Work that is no search calls this between its steps, so that it ends once its page has gone."""
    if (stopper or cancellation()).requested:
        raise ClientDisconnect


class Threads:
    """The host has threads of their own. Guests share a few, so that shared tables always have a core."""

    def __init__(self, for_searches: int, for_the_rest: int, may_train: bool) -> None:
        self._searches, self._the_rest = anyio.CapacityLimiter(for_searches), anyio.CapacityLimiter(for_the_rest)
        self._may_train = may_train
        self._admitted: Counter[bool] = Counter()  # The limiters count a task only later, so a burst would pass them.

    async def answer(self, request: Request, answer: Callable[[], Any], is_a_search: bool) -> Any:
        """A page gives up on a question by closing its connection, and that cancels the search."""
        limiter, stopper = self._searches if is_a_search else self._the_rest, Cancellation()
        if self._admitted[is_a_search] >= limiter.total_tokens + _MOST_WAITING:
            raise UsageError("the server is busy; try again in a moment")

        async def watch() -> None:
            await request.receive()  # the body is read, so only a disconnection can follow
            stopper.request()

        def work() -> Any:
            current_cancellation.set(stopper)
            stop_if_abandoned()
            try:
                with worded_by(Labels()), nullcontext() if self._may_train else without_training():
                    return answer()
            except KeyboardInterrupt:  # how a cancelled job ends
                raise ClientDisconnect from None

        watcher = asyncio.ensure_future(watch())
        self._admitted[is_a_search] += 1
        try:
            return await anyio.to_thread.run_sync(work, limiter=limiter, abandon_on_cancel=True)
        finally:
            self._admitted[is_a_search] -= 1
            watcher.cancel()
