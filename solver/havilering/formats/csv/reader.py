"""Reading back our own rows, also once a spreadsheet has saved them. It streams, so a file may be of any length."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from havilering.errors import HavileringError, ReadError, TooLargeError, at_line
from havilering.formats.bulk.pieces import TextStream, pieces_of
from havilering.formats.csv.analysis_rows import ANALYSIS_ROWS
from havilering.formats.csv.cells import Row, RowKind
from havilering.formats.csv.game_rows import GAME_ROWS
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.text.leftovers import first_that_matters
from havilering.rules.notation import normalised, parse_trick, shortened

if TYPE_CHECKING:
    from havilering.formats.bulk.runs import RunFinder

PARTITION_COLUMNS = ["partition", "card1", "card2", "card3", "card4"]

_DELIMITERS = ",;\t|"
_MOST_ROWS_ABOVE = 20
_UP_TO_LAST_ROW = re.compile(r".*\n", re.DOTALL)


class _CannotGoOnError(TooLargeError):
    """A fault after which no later row can be read."""


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]
    kind: RowKind | None  # None for partitions, which take a row for each trick

    def cells_of(self, lines: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)

    def row_of(self, cells: list[str]) -> Row:
        width = len(self.columns)
        if "".join(cells[width:]).strip():
            raise ReadError(f"the row has {len(cells)} cells, but the header only {width}")
        row = dict(zip_longest(self.columns, map(str.strip, cells[:width]), fillvalue=""))
        # R writes NA in an empty cell, but that is also what we call a player who has no name.
        return {name: "" if cell == "NA" and not name.startswith("player") else cell for name, cell in row.items()}


def _column_names(cells: list[str]) -> list[str]:
    return [name.strip().lstrip("\ufeff").strip('"').strip().lower().replace(" ", "_") for name in cells]


def our_header(text: str) -> Header | None:
    """Our header, if it is there. A spreadsheet may have changed its delimiter, order and case, or put rows above."""
    for number, line in enumerate(text[: 1 << 14].split("\n")[:_MOST_ROWS_ABOVE], 1):
        for delimiter in _DELIMITERS:
            columns = _column_names(line.split(delimiter))
            if number == 1 and columns == PARTITION_COLUMNS:  # any other layout is a typed table
                return Header(number, delimiter, columns, None)
            for kind in (GAME_ROWS, ANALYSIS_ROWS):
                if kind.telling <= set(columns):
                    return Header(number, delimiter, columns, kind)
    return None


def _require_our_columns(header: Header, kind: RowKind, above: list[str], defaults: Defaults) -> None:
    for number, line in enumerate(above, 1):
        if first_that_matters(normalised(line)):
            with at_line(number):
                raise ReadError(f"{shortened(line)} stands above the header, and may matter")
    for column in kind.columns:
        if (times := header.columns.count(column)) != 1:
            with at_line(header.line):
                raise ReadError(f"the column {column} is {'given twice' if times else 'missing'}")
    ours = {*kind.columns, *kind.optional, ""}
    if others := [column for column in header.columns if column not in ours]:
        defaults.tell(f"these columns are not ours, and are passed over: {', '.join(map(shortened, others))}")


def _new_finder(header: Header, defaults: Defaults) -> "RunFinder":
    from havilering.formats.bulk.runs import RunFinder
    from havilering.formats.csv.scanning import scan_games, scan_partitions

    def game_of(text: str, _: int) -> object:
        return GAME_ROWS.object_of(header.row_of(next(header.cells_of(io.StringIO(text)))))

    def partition_of(text: str, _: int) -> object:
        return [cells[1:] for cells in header.cells_of(io.StringIO(text))]

    if header.kind is None:
        return RunFinder(partial(scan_partitions, header.delimiter), partition_of, defaults)
    return RunFinder(partial(scan_games, header.columns, header.delimiter), game_of, defaults)


class CsvStream(TextStream):
    def __init__(self, name: str, start: str, rest: Iterator[str], header: Header, defaults: Defaults) -> None:
        *above, _, body = [*start.split("\n", header.line), ""][: header.line + 1]
        if header.kind:
            _require_our_columns(header, header.kind, above, defaults)
        new_finder = None if header.kind is ANALYSIS_ROWS else partial(_new_finder, header, defaults)
        super().__init__(name, pieces_of(body, rest, _UP_TO_LAST_ROW, new_finder, defaults.workers), defaults)
        self._header, self._line = header, header.line + 1

    def __iter__(self) -> Iterator[RawEntry]:
        while self._has_more():
            if run := self._run_here():
                yield self._taken(run)
                continue
            place = Place(self._name, self._line)
            try:
                cells, end = self._row_here()
                if self._is_passed_over(cells):
                    self._move(end)
                    continue
                if self._header.kind is None:
                    value: object = self._partition()
                else:
                    self._move(end)
                    value = self._header.kind.object_of(self._header.row_of(cells))
            except _CannotGoOnError:
                raise
            except HavileringError as error:
                value = error
            yield Entry(place, value)

    def _has_more(self) -> bool:
        self._refill(0)
        return self._at < len(self._text)

    def _is_passed_over(self, cells: list[str]) -> bool:
        """Pass over an empty row, and the header of another file that was joined on."""
        if (names := _column_names(cells)) != self._header.columns and our_header(",".join(names)):
            with at_line(self._line):
                raise _CannotGoOnError("this header has other columns than the first, so the rest was not read")
        return names == self._header.columns or not any(names)

    def _row_here(self) -> tuple[list[str], int]:
        """Return the cells of the next row, and where it ends, without moving past it."""
        self._refill()
        end = self._at

        def lines() -> Iterator[str]:
            nonlocal end
            while end < len(self._text):
                start, end = end, self._text.find("\n", end) + 1 or len(self._text)
                if end - start > MOST_RECORD:
                    raise _CannotGoOnError(f"a line is longer than the limit of {MOST_RECORD >> 20} MB")
                yield self._text[start:end]

        with at_line(self._line):
            try:
                cells = next(self._header.cells_of(lines()), [])
                swallows_rows = any("\n" in cell and cell.count(self._header.delimiter) > 3 for cell in cells)
                fault = "a quote opens a cell here, and is not closed in this row" if swallows_rows else None
            except csv.Error as error:
                fault = f"a cell is too long, or its quote is not closed: {error}"
            if fault:
                self._move(self._text.find("\n", self._at) + 1 or len(self._text))  # The next line is the next row.
                raise ReadError(fault)
        return cells, end

    def _partition(self) -> list[list[str]]:
        """Read the rows that have one number. A row with no number goes on from the one above."""
        rows: list[tuple[int, list[str]]] = []
        while self._has_more() and len(rows) < MOST_RECORD >> 6:
            cells, end = self._row_here()
            if rows and _column_names(cells) == self._header.columns:
                break
            if not self._is_passed_over(cells):
                if rows and cells[0].strip() not in ("", rows[0][1][0].strip()):
                    break
                rows.append((self._line, cells))
            self._move(end)
        tricks = []
        for line, cells in rows:
            with at_line(line):
                row = self._header.row_of(cells)
                tricks.append(list(parse_trick(row[column] for column in PARTITION_COLUMNS[1:])))
        return tricks
