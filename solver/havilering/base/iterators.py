"""The iterator that the API returns for many results."""

from collections.abc import Iterator, Sized
from typing import Any, TypeVar

Item = TypeVar("Item")


class Results(Iterator[Item]):
    """An iterator of objects that is also an Arrow stream, with the columns that we write to Parquet.

    Results travel in batches, and an object is made only when it is asked for. However the results are taken, each
    comes once.
    """

    def __init__(self, made: Iterator[Any]) -> None:
        """`made` gives batches, which have a length and can be sliced, or single results."""
        self._made = made
        self._current: Any = ()
        self._items: Iterator[Item] = iter(())
        self._taken = 0  # of the current batch

    def _advance(self) -> None:
        made = next(self._made)
        self._current = made if isinstance(made, Sized) else [made]
        self._items, self._taken = iter(self._current), 0

    def __next__(self) -> Item:
        while self._taken == len(self._current):
            self._advance()
        self._taken += 1
        return next(self._items)

    def _peek(self) -> Any:
        """Return the next batch or single result without using it up, or None at the end."""
        try:
            while self._taken == len(self._current):
                self._advance()
        except StopIteration:
            return None
        if isinstance(self._current, list):
            return self._current[0]
        return self._current[self._taken :] if self._taken else self._current

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from havilering.formats.parquet.streams import arrow_stream

        return arrow_stream(self._peek(), as_made(self)).__arrow_c_stream__(requested_schema)


def as_made(results: Results[Any]) -> Iterator[Any]:
    """Yield the remaining results in the batches in which they were made, which is the quickest way to pass them on."""
    while (made := results._peek()) is not None:
        results._taken = len(results._current)
        yield made
