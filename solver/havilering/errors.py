"""Every error that the package raises on purpose."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import TypeVar

Choice = TypeVar("Choice", bound=str)


class HavileringError(Exception):
    """The base of all our errors. `exit_code` is what the command line exits with."""

    exit_code = 2
    line: int | None = None  # of the text at fault, where that is not the one on which its record starts


class UsageError(HavileringError):
    """An argument or a combination of options that makes no sense."""


class ReadError(HavileringError):
    """Input that cannot be read as cards, a partition, a deal or a game."""


class DeckError(ReadError):
    """Cards that do not make up the deck, or hands of the wrong size."""


class VersionError(ReadError):
    """A format newer than this release."""


class TooLargeError(ReadError):
    """Input past a size or nesting limit."""


class WriteError(HavileringError):
    """Output that cannot be written."""


class IllegalPlayError(HavileringError):
    """Well-formed input that breaks the rules.

    `trick` is the number of the trick at fault, and `card` the card, if known.
    """

    exit_code = 1

    def __init__(self, message: str = "", trick: int | None = None, card: str | None = None) -> None:
        super().__init__(message if trick is None else f"trick {trick}: {message}")
        self.trick, self.card = trick, card


class BotError(HavileringError):
    """A user's bot could not be loaded, raised an error, or chose an illegal card.

    From `compare`, `tournament` or `balance`, `partial` is the result over the deals that were finished, if any.
    """

    partial: object = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, in a study. `partial` is the result over the deals that were finished, if any."""

    partial: object = None


@contextmanager
def with_partial(so_far: Callable[[], object]) -> Iterator[None]:
    """If Ctrl-C or a bot's error ends the block, the exception carries the result so far."""
    try:
        yield
    except BotError as error:
        error.partial = so_far()
        raise
    except KeyboardInterrupt:
        interrupted = Interrupted()
        interrupted.partial = so_far()
        raise interrupted from None


class NoSolutionError(HavileringError):
    """What was asked for is proven not to exist."""

    exit_code = 1


class CheckError(HavileringError):
    """One of our own results failed its independent check. This is a bug."""

    exit_code = 1


class StoppedError(HavileringError):
    """A limit came before the answer. `cursor`, when set, resumes the search."""

    exit_code = 3

    def __init__(self, message: str, cursor: str | None = None) -> None:
        super().__init__(message)
        self.cursor = cursor


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except HavileringError as error:
        error.line = error.line or line
        raise


def require_range(name: str, value: int, low: int, high: int | None = None) -> int:
    """Return `value`, or refuse it by name."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or value < low or (high is not None and value > high):
        allowed = f"{low:,} or more" if high is None else f"from {low:,} to {high:,}"
        raise UsageError(f"{name} must be a whole number, {allowed}, not {value!r}")
    return int(value)


def require_choice(name: str, value: object, choices: tuple[Choice, ...]) -> Choice:
    """Return `value`, or refuse it by name."""
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[choices.index(value)]
