"""Reading back our own rows, also once a spreadsheet has saved them."""

import csv
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from havilering.errors import HavileringError, ReadError, TooLargeError
from havilering.formats.csv.analysis_rows import ANALYSIS_ROWS
from havilering.formats.csv.cells import RowKind
from havilering.formats.csv.game_rows import GAME_ROWS
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.text.significant import first_that_matters, normalised
from havilering.rules.notation import shortened

_DELIMITERS = ",;\t|"
_MOST_ROWS_ABOVE = 20


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]
    kind: RowKind


def our_header(text: str) -> Header | None:
    """Our header, if it is there. A spreadsheet may have changed its delimiter, order and case, or put rows above."""
    for number, line in enumerate(text[: 1 << 14].split("\n")[:_MOST_ROWS_ABOVE], 1):
        for delimiter in _DELIMITERS:
            columns = [name.strip().strip('"').strip().lower().replace(" ", "_") for name in line.split(delimiter)]
            for kind in (GAME_ROWS, ANALYSIS_ROWS):
                if kind.telling <= set(columns):
                    return Header(number, delimiter, columns, kind)
    return None


def _require_our_columns(header: Header, above: list[str], defaults: Defaults) -> None:
    for number, line in enumerate(above, 1):
        if first_that_matters(normalised(line)):
            raise ReadError(f"line {number}: {shortened(line)} stands above the header, and may matter")
    for column in header.kind.columns:
        if (times := header.columns.count(column)) != 1:
            raise ReadError(f"line {header.line}: the column {column} is {'given twice' if times else 'missing'}")
    ours = {*header.kind.columns, *header.kind.optional, ""}
    if others := [column for column in header.columns if column not in ours]:
        defaults.tell(f"these columns are not ours, and are passed over: {', '.join(map(shortened, others))}")


def _lines_of(pieces: Iterator[str]) -> Iterator[str]:
    rest, count = "", 0
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        yield from (line + "\n" for line in lines)
        count += len(lines)
        if len(rest) > MOST_RECORD:
            raise TooLargeError(f"line {count + 1} is longer than the limit of {MOST_RECORD >> 20} MB")
    yield rest


def row_entries(name: str, pieces: Iterator[str], header: Header, defaults: Defaults) -> Iterator[RawEntry]:
    """It streams, so the file may be of any length."""
    lines = _lines_of(pieces)
    _require_our_columns(header, [line.rstrip("\n") for line in islice(lines, header.line)][:-1], defaults)
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    width = len(header.columns)
    try:
        for cells in rows:
            place = Place(name, header.line + rows.line_num, "line")
            if "".join(cells[width:]).strip():
                yield Entry(place, ReadError(f"the row has {len(cells)} cells, but the header only {width}"))
            elif "".join(cells).strip():
                try:
                    row = dict(zip_longest(header.columns, map(str.strip, cells[:width]), fillvalue=""))
                    yield Entry(place, header.kind.object_of(row))
                except HavileringError as error:
                    yield Entry(place, error)
    except csv.Error as error:
        raise ReadError(f"line {header.line + rows.line_num}: {error}") from None
