"""Large working records that are lent to one search at a time and then kept for the next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

Space = TypeVar("Space")


class Workspaces(Generic[Space]):
    def __init__(self, make: Callable[[], Space]) -> None:
        self._make = make
        self._idle: list[Space] = []

    @contextmanager
    def borrow(self) -> Iterator[Space]:
        try:
            space = self._idle.pop()
        except IndexError:
            space = self._make()
        yield space
        self._idle.append(space)  # not after an error, which may have left it in use

    def clear(self) -> None:
        self._idle.clear()
