"""Reading back our own rows, also once a spreadsheet has saved them."""

import csv
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, zip_longest
from typing import NamedTuple

import numpy as np

from havilering.errors import HavileringError, ReadError, TooLargeError
from havilering.formats.csv.analysis_rows import ANALYSIS_ROWS
from havilering.formats.csv.cells import Row, RowKind
from havilering.formats.csv.game_rows import GAME_ROWS, frame_of
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.text.significant import first_that_matters, normalised
from havilering.rules.notation import shortened

FEWEST_IN_BULK = 256  # rows; fewer are not worth loading the kernels for
_CHUNK = 2048  # rows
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


def _rows_in(name: str, lines: Iterator[str], header: Header) -> Iterator[Entry[Row]]:
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    width = len(header.columns)
    try:
        for cells in rows:
            place = Place(name, header.line + rows.line_num, "line")
            if "".join(cells[width:]).strip():
                yield Entry(place, ReadError(f"the row has {len(cells)} cells, but the header only {width}"))
            elif "".join(cells).strip():
                yield Entry(place, dict(zip_longest(header.columns, map(str.strip, cells[:width]), fillvalue="")))
    except csv.Error as error:
        raise ReadError(f"line {header.line + rows.line_num}: {error}") from None


def _chunks_of(rows: Iterator[Entry[Row]]) -> Iterator[list[Entry[Row]]]:
    chunk = []
    try:
        for row in rows:
            chunk.append(row)
            if len(chunk) == _CHUNK:
                yield chunk
                chunk = []
    except ReadError:  # it must wait until the rows before it have been read
        yield chunk
        raise
    yield chunk


def _one_by_one(rows: Iterable[Entry[Row]], kind: RowKind) -> Iterator[RawEntry]:
    for row in rows:
        try:
            yield Entry(row.place, kind.object_of(row.unwrapped()))
        except HavileringError as error:
            yield Entry(row.place, error)


def _in_bulk(alike: list[Entry[Row]], defaults: Defaults) -> Iterator[RawEntry]:
    """Games of one frame: batches of those that pass, and the others one by one."""
    from havilering.formats.csv.bulk_reading import games_in

    if not (read := games_in([row.unwrapped() for row in alike], defaults)):
        yield from _one_by_one(alike, GAME_ROWS)
        return
    batch, passed = read
    lines, start = np.array([row.place.number for row in alike]), 0
    for has_passed, run in groupby(passed.tolist()):
        rows = slice(start, start + len(list(run)))
        if has_passed:
            yield Entry(alike[start].place._replace(lines=lines[rows] - lines[start]), batch[rows])
        else:
            yield from _one_by_one(alike[rows], GAME_ROWS)
        start = rows.stop


def _games(rows: Iterator[Entry[Row]], defaults: Defaults) -> Iterator[RawEntry]:
    for chunk in _chunks_of(rows):
        for frame, group in groupby(chunk, lambda row: isinstance(row.value, dict) and frame_of(row.value)):
            alike = list(group)
            is_worth_it = frame and len(alike) >= FEWEST_IN_BULK
            yield from _in_bulk(alike, defaults) if is_worth_it else _one_by_one(alike, GAME_ROWS)


def row_entries(name: str, pieces: Iterator[str], header: Header, defaults: Defaults) -> Iterator[RawEntry]:
    """It streams, so the file may be of any length."""
    lines = _lines_of(pieces)
    _require_our_columns(header, [line.rstrip("\n") for line in islice(lines, header.line)][:-1], defaults)
    rows = _rows_in(name, lines, header)
    return _games(rows, defaults) if header.kind is GAME_ROWS else _one_by_one(rows, header.kind)
