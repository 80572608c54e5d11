"""A long text in pieces, each with the records that worker threads have already read in it."""

import functools
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from havilering.errors import ReadError
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.runtime.threads import ordered_map

if TYPE_CHECKING:
    from havilering.formats.bulk.runs import Run, RunFinder

SHORTEST_IN_BULK = 1 << 16  # characters; less is not worth loading the kernels for

_TAIL = 1 << 15  # characters in which to look for the last record's start


class Piece(NamedTuple):
    text: str
    runs: list["Run"]


def _cut_between_records(texts: Iterator[str], up_to_last_record: re.Pattern[str]) -> Iterator[str | ReadError]:
    """By a guess. A wrong one costs only time, since a run is used only if the plain reader comes to its start."""
    rest = ""
    try:
        for text in texts:
            found = up_to_last_record.match(text, max(0, len(text) - _TAIL))
            cut = found.end() if found and len(text) > _TAIL else len(text)
            yield rest + text[:cut]
            rest = text[cut:]
        yield rest
    except ReadError as error:  # it must wait until the records before it have been read
        yield from (rest, error)


def pieces_of(
    start: str,
    rest: Iterator[str],
    up_to_last_record: re.Pattern[str],
    new_finder: Callable[[], "RunFinder"] | None,
    workers: int | None,
) -> Iterator[Piece]:
    if new_finder is None or len(start) < SHORTEST_IN_BULK:
        return (Piece(text, []) for text in chain([start], rest))
    finder = functools.cache(new_finder)

    def scanned(text: str | ReadError) -> Piece:
        if isinstance(text, ReadError):
            raise text
        return Piece(text, finder().runs_in(text))

    return ordered_map(scanned, _cut_between_records(chain([start], rest), up_to_last_record), workers)


class TextStream:
    """The plain reader's place in those pieces. The readers of JSON and CSV build on it."""

    def __init__(self, name: str, pieces: Iterator[Piece], defaults: Defaults) -> None:
        self._name, self._pieces, self._defaults = name, pieces, defaults
        self._text = ""
        self._dropped = 0  # characters that came before `_text`
        self._margin = 0  # those of them that are on its first line
        self._runs: deque[tuple[int, Run]] = deque()  # each with the place of its piece in the whole text
        self._at, self._line, self._ended = 0, 1, False

    def _run_here(self) -> "Run | None":
        """Return records that are already read and checked, if they start just here."""
        while self._runs and (ahead := self._runs[0][0] + self._runs[0][1].start - self._dropped - self._at) <= 0:
            _, run = self._runs.popleft()
            if ahead == 0:
                return run
        return None

    def _taken(self, run: "Run", index: int | None = None) -> RawEntry:
        """Move past a run, and return it as an entry. `index` is its place in a JSON list."""
        for assumption in run.assumptions:
            self._defaults.tell(assumption)
        entry: RawEntry = Entry(Place(self._name, self._line, item=index, lines=run.lines), run.batch)
        self._at += run.end - run.start
        self._line += run.last_line
        return entry

    def _refill(self, length: int = MOST_RECORD) -> None:
        """Until more than so many characters are in hand."""
        while not self._ended and len(self._text) - self._at <= length:
            if (piece := next(self._pieces, None)) is None:
                self._ended = True
                return
            self._runs += ((self._dropped + len(self._text), run) for run in piece.runs)
            self._dropped += self._at
            self._margin = self._column_of(self._at) - 1
            self._text, self._at = self._text[self._at :] + piece.text, 0

    def _column_of(self, at: int) -> int:
        line_start = self._text.rfind("\n", 0, at) + 1
        return 1 + at - line_start + (0 if line_start else self._margin)

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to
