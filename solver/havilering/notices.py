"""Messages and progress, sent through `logging` so that a library user chooses whether to see them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

messages = logging.getLogger("havilering")
progress = logging.getLogger("havilering.progress")
_shows_progress = ContextVar("shows_progress", default=True)
progress.addFilter(lambda _: _shows_progress.get())


@contextmanager
def without_progress() -> Iterator[None]:
    """For work on a position that is not the user's, whose figures would be mistaken for theirs."""
    token = _shows_progress.set(False)
    try:
        yield
    finally:
        _shows_progress.reset(token)
