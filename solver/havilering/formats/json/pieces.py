"""JSON text in pieces, each with the games that worker threads have already read in it."""

import functools
import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from havilering.errors import ReadError
from havilering.formats.defaults import Defaults
from havilering.rules.game import ROWS_KEY
from havilering.runtime.threads import ordered_map

if TYPE_CHECKING:
    from havilering.formats.json.bulk_reading import BulkReader, Run

SHORTEST_IN_BULK = 1 << 17  # characters; less is not worth loading the kernels for
_UP_TO_LAST_RECORD = re.compile(r".*\}\s*,?\s*(?=\{)", re.DOTALL)
_TAIL = 1 << 15  # characters in which to look for the last record's start


class Piece(NamedTuple):
    text: str
    runs: list["Run"]


def _cut_between_records(texts: Iterator[str]) -> Iterator[str | ReadError]:
    """By a guess. A wrong one costs only time, since a run is used only if the plain reader comes to its start."""
    rest = ""
    try:
        for text in texts:
            found = _UP_TO_LAST_RECORD.match(text, max(0, len(text) - _TAIL))
            cut = found.end() if found and len(text) > _TAIL else len(text)
            yield rest + text[:cut]
            rest = text[cut:]
        yield rest
    except ReadError as error:  # it must wait until the records before it have been read
        yield from (rest, error)


def pieces_of(start: str, rest: Iterator[str], defaults: Defaults) -> Iterator[Piece]:
    @functools.cache
    def reader() -> "BulkReader":
        from havilering.formats.json.bulk_reading import BulkReader

        return BulkReader(defaults)

    def scanned(text: str | ReadError) -> Piece:
        if isinstance(text, ReadError):
            raise text
        return Piece(text, reader().runs_in(text) if ROWS_KEY in text else [])

    if len(start) < SHORTEST_IN_BULK:
        return (Piece(text, []) for text in chain([start], rest))
    return ordered_map(scanned, _cut_between_records(chain([start], rest)), defaults.workers)
