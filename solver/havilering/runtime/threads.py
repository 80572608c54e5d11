"""Run work on threads, so that kernels use every core and the main thread stays free for Ctrl-C."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import Generic, TypeVar

from havilering.base.notices import messages
from havilering.errors import require_range
from havilering.runtime.limits import Cancellation, cancellation, current_cancellation
from havilering.runtime.machine import usable_bytes, usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")
_GRACE_SECONDS = 0.5  # how long cancelled work gets to hand in its best so far


def worker_count(workers: int | None) -> int:
    """More threads than cores would only take more memory."""
    return usable_cores() if workers is None else min(usable_cores(), require_range("workers", workers, 1, 1024))


def fitted_workers(workers: int | None, megabytes_each: int) -> int:
    """As many as were asked for, as the cores can run, and as half of the free memory can hold."""
    count = worker_count(workers)
    reason = "one for each core"
    if count > 1 and (room := usable_bytes() // 2 // (megabytes_each << 20)) < count:
        count = max(1, room)
        reason = f"since each needs about {megabytes_each:,} MB"
    if workers is not None and count < workers:
        messages.info("Using %s of the %s workers asked for: %s.", count, workers, reason)
    return count


class _Pool(Generic[Item, Result]):
    """Daemon threads. The standard pool's are joined at exit, which a compilation would hold up."""

    def __init__(self, function: Callable[[Item], Result], size: int) -> None:
        self.cancellation = Cancellation()
        self._function = function
        self._size = size
        self._started = 0
        self._tasks: queue.SimpleQueue[tuple[Item, Future[Result]] | None] = queue.SimpleQueue()

    def submit(self, item: Item) -> Future[Result]:
        future: Future[Result] = Future()
        self._tasks.put((item, future))
        if self._started < self._size:
            self._started += 1
            threading.Thread(target=copy_context().run, args=[self._work], daemon=True).start()
        return future

    def close(self) -> None:
        self.cancellation.request()
        for _ in range(self._started):
            self._tasks.put(None)

    def _work(self) -> None:
        current_cancellation.set(self.cancellation)
        while task := self._tasks.get():
            item, future = task
            if self.cancellation.requested:
                future.cancel()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._function(item))
                except BaseException as error:
                    future.set_exception(error)


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int | None, ahead: int = 2
) -> Generator[Result, None, None]:
    """Like `map`, on threads, with at most `ahead` results a worker in hand.

    On Ctrl-C the searches are cancelled, what they hand in is yielded, and the interrupt is raised again.
    """
    size = worker_count(workers)
    pool = _Pool(function, size)
    pending: deque[Future[Result]] = deque()
    try:
        with cancellation().calling(pool.cancellation.request):
            for item in items:
                pending.append(pool.submit(item))
                while pending and (len(pending) >= size * ahead or pending[0].done()):
                    yield _take(pending)
            while pending:
                yield _take(pending)
    except KeyboardInterrupt:
        pool.cancellation.request()
        deadline = time.monotonic() + _GRACE_SECONDS
        for future in pending:
            wait([future], max(0.0, deadline - time.monotonic()))
            if not future.done() or future.cancelled() or future.exception():
                break
            yield future.result()
        raise
    finally:
        pool.close()


def _take(pending: deque[Future[Result]]) -> Result:
    # A signal may land on another thread, and then only a timed wait notices it.
    while not pending[0].done():
        wait([pending[0]], 0.1)
    return pending.popleft().result()


def interruptible(work: Callable[[], Result]) -> Result:
    """Call `work` so that Ctrl-C stops it at once."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    (result,) = ordered_map(lambda _: work(), [None], 1)
    return result
