"""Messages and progress on standard error."""

import logging
import shutil
import sys
import time
from contextlib import suppress

from havilering.base.notices import messages, progress, tally


def _write(text: str) -> None:
    with suppress(OSError):  # the terminal may have been closed, and the results must still be saved
        sys.stderr.write(text)
        sys.stderr.flush()


class Notices(logging.Handler):
    """Progress appears once work has lasted a moment: rewritten in place on a terminal, now and then in a log."""

    def __init__(self) -> None:
        super().__init__()
        self._in_place = sys.stderr.isatty()
        self._due = time.monotonic() + (0.5 if self._in_place else 2)
        self._shown = 0
        self._tally = ""

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == tally.name:
            self._tally = record.getMessage()
        if not record.name.startswith(progress.name):
            say(record.getMessage())
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + (0.1 if self._in_place else 5)
            text = self._tally or record.getMessage()
            if self._in_place:
                text = text[: shutil.get_terminal_size().columns - 1]
                _write("\r" + text.ljust(self._shown))
                self._shown = len(text)
            else:
                _write(text + "\n")

    def clear(self) -> None:
        if self._shown:
            _write("\r" + " " * self._shown + "\r")
            self._shown = 0


notices = Notices()


def listen() -> None:
    messages.addHandler(notices)
    messages.setLevel(logging.INFO)
    messages.propagate = False


def say(text: object) -> None:
    from havilering.views.text.terminal import printable

    notices.clear()
    _write("\n".join(map(printable, str(text).split("\n"))) + "\n")
