"""Messages and progress, sent through `logging` so that a library user chooses whether to see them."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context

messages = logging.getLogger("havilering")
progress = logging.getLogger("havilering.progress")
tally = logging.getLogger(
    "havilering.progress.tally"
)  # how many records are done, which outranks one search's progress

_shows_progress = ContextVar("shows_progress", default=True)
for _logger in (progress, tally):
    _logger.addFilter(lambda _: _shows_progress.get())


def without_progress() -> AbstractContextManager[None]:
    """For work on a position that is not the user's, whose figures would be mistaken for theirs."""
    return with_progress(False)


@contextmanager
def without_messages() -> Iterator[None]:
    """Drop this thread's remarks on work that the user did not ask for."""
    thread = threading.get_ident()

    def is_anothers(record: logging.LogRecord) -> bool:
        return record.thread != thread

    messages.addFilter(is_anothers)
    try:
        yield
    finally:
        messages.removeFilter(is_anothers)


@contextmanager
def with_progress(is_shown: bool = True) -> Iterator[None]:
    token = _shows_progress.set(is_shown)
    try:
        yield
    finally:
        _shows_progress.reset(token)


@contextmanager
def showing_time(work: str) -> Iterator[None]:
    """Count the seconds of work that has no steps to count."""
    started, is_over = time.monotonic(), threading.Event()

    def tick() -> None:
        while not is_over.wait(1):
            if (seconds := time.monotonic() - started) >= 2:
                progress.info("%s: %.0f s", work, seconds)

    threading.Thread(target=copy_context().run, args=[tick], daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
