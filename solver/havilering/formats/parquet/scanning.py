"""The scanner of Parquet, which takes whole columns at a time. See `formats/bulk/`."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from havilering.formats.bulk.batches import Passed, Scans, model_of, passing_batches
from havilering.formats.bulk.scanned import (
    CURSOR,
    HANDS,
    MAX_CATEGORIES,
    MAX_NAMES,
    NAME_BITS,
    NUMBER_FIELDS,
    ROWS,
    TRICKS,
    Scanned,
    Scanner,
    card_at,
    new_scanner,
)
from havilering.formats.defaults import Defaults
from havilering.formats.json.flat_rows import is_flat_row, object_of
from havilering.formats.parquet.arrays import integers_in, validity
from havilering.jit import Array, Bools, Int8s, Int64s, UInt8s, bit, kernel

_FORMATS = ("havilering.game/1", "havilering.deal/1", "havilering.partition/1")
_SPACE = ord(" ")


class _NotOursError(Exception):
    """A column has a type that we do not write, so the plain reader must take these rows."""


class _Strings(NamedTuple):
    text: UInt8s
    starts: Int64s
    ends: Int64s


def _strings_in(column: Any) -> _Strings:
    """A null is an empty string here."""
    if pa.types.is_dictionary(column.type):
        text, starts, ends = _strings_in(column.dictionary)
        picks = np.where(validity(column), integers_in(column.indices), -1)
        return _Strings(text, np.append(starts, 0)[picks], np.append(ends, 0)[picks])
    if column.type not in (pa.string(), pa.large_string()):
        raise _NotOursError
    _, offsets, data = column.buffers()
    edges = np.frombuffer(offsets, np.int32 if column.type == pa.string() else np.int64)
    edges = edges[column.offset : column.offset + len(column) + 1].astype(np.int64)
    text = np.frombuffer(memoryview(data or b"").toreadonly(), np.uint8)
    return _Strings(text, edges[:-1], edges[1:])


def _whole_numbers(column: Any) -> Array:
    """A null is -1 here."""
    if not pa.types.is_signed_integer(column.type):
        raise _NotOursError
    return np.where(validity(column), integers_in(column), -1) if column.null_count else integers_in(column)


@kernel("the reader of many records")
def _read_cards(scanner: Scanner, strings: _Strings, cards: Int8s, passed: Bools) -> None:
    """Each row of `cards` takes as many strings as it has hands or tricks."""
    _, groups, size = cards.shape
    for row in range(len(cards)):
        for group in range(groups):
            start = strings.starts[row * groups + group]
            if strings.ends[row * groups + group] - start != 3 * size - 1:
                passed[row] = False
                continue
            for place in range(size):
                card = card_at(scanner, strings.text, start + 3 * place)
                cards[row, group, place] = max(card, 0)
                passed[row] &= card >= 0 and (place == 0 or strings.text[start + 3 * place - 1] == _SPACE)


class _Scan:
    def __init__(self, count: int, tricks: int) -> None:
        self.records, self.tricks = Scanned.array(count), tricks
        self.passed = np.ones(count, bool)
        self.names: list[str] = []
        self.cursors = np.frombuffer(b"\0", np.uint8)

    def _items(self, column: Any, length: int) -> tuple[Any, Array | slice]:
        """Return the items of a column of lists, and which of them make rows of this length. Other rows fail."""
        if not isinstance(column, pa.ListArray | pa.LargeListArray) or len(column.values) < length:
            raise _NotOursError
        edges = integers_in(column.offsets)
        if (fits := np.diff(edges) == length).all():
            return column.values, slice(edges[0], edges[-1])
        self.passed &= fits
        return column.values, ((edges[:-1] * fits)[:, None] + np.arange(length)).ravel()

    def read_cards(self, column: Any, groups: int, size: int) -> Array:
        items, picks = self._items(column, groups)
        text, starts, ends = _strings_in(items)
        cards = np.zeros((len(column), groups, size), np.int8)
        _read_cards(new_scanner(), _Strings(text, starts[picks], ends[picks]), cards, self.passed)
        return cards

    def read_by_trick(self, column: Any, most: int) -> Array:
        items, picks = self._items(column, self.tricks)
        values = _whole_numbers(items)[picks].reshape(-1, self.tricks)
        if values.min() < 0 or values.max() > most:
            self.passed &= ((values >= 0) & (values <= most)).all(axis=1)
        return values

    def _packed(self, listed: str) -> int:
        """Return a trick's categories as one number, or -1 if they cannot be packed."""
        names, packed = [name for name in listed.split(",") if name], 0
        self.names += [name for name in dict.fromkeys(names) if name not in self.names][: MAX_NAMES - len(self.names)]
        if len(names) > MAX_CATEGORIES or not set(names) <= set(self.names):
            return -1
        for name in names:
            packed = packed << NAME_BITS | 1 + self.names.index(name)
        return packed

    def read_categories(self, column: Any) -> Array:
        items, picks = self._items(column, self.tricks)
        items = items if pa.types.is_dictionary(items.type) else items.dictionary_encode()
        by_entry = np.array([*(self._packed(str(listed)) for listed in items.dictionary.to_pylist()), -1])
        packed = by_entry[_whole_numbers(items.indices)[picks]].reshape(-1, self.tricks)
        if packed.min() < 0:
            self.passed &= (packed >= 0).all(axis=1)
        return np.asarray(packed)

    def read(self, name: str, column: Any) -> None:
        records, tricks = self.records, self.tricks
        if name in NUMBER_FIELDS:
            records["numbers"][:, NUMBER_FIELDS.index(name)] = _whole_numbers(column)
            records["fields"][:] |= validity(column) * bit(NUMBER_FIELDS.index(name))
        elif name == "cursor":
            self.cursors, records["cursor_start"][:], records["cursor_end"][:] = _strings_in(column)
            records["fields"][:] |= validity(column) * bit(CURSOR)
        elif name == "hands":
            records["hands"][:, :, :tricks], records["held"][:] = self.read_cards(column, 4, tricks), tricks
        elif name == "tricks":
            records["cards"][:, :tricks], records["tricks"][:] = self.read_cards(column, tricks, 4), tricks
        elif name == "leaders":
            leaders = self.read_by_trick(column, 3)
            for place in range(4):
                records["seats"][:, :tricks, place] = (leaders + place) & 3
        elif name in ("winners", "scores"):
            records[name][:, :tricks] = self.read_by_trick(column, 3 if name == "winners" else 2**15 - 1)
        elif name == "categories":
            records[name][:, :tricks] = self.read_categories(column)
        elif not column.slice(1).equals(column.slice(0, len(column) - 1)):  # it is part of the frame
            values = column.to_pylist()
            records["goes_on"][1:] &= [one == other for one, other in pairwise(values)]


def _scans_of(rows: Any, first: dict[str, Any]) -> Scans:
    hands, tricks = first.get("hands"), first.get("tricks")
    size = len(str(hands[0]).split()) if isinstance(hands, list) and hands else len(tricks or ())
    if not 0 < size <= 13:
        raise _NotOursError
    scan = _Scan(len(rows), size)
    records, names = scan.records, set(rows.schema.names)
    records["goes_on"][1:] = True
    for name, column in zip(rows.schema.names, rows.columns, strict=True):
        if column.null_count < len(column):
            scan.read(name, column)
    play = bit(ROWS) if {"leaders", "winners", "scores", "categories"} <= names else bit(TRICKS)
    records["fields"][:] |= bit(HANDS) * bool(hands) | play * bool(tricks)
    records["fields"][:] *= scan.passed
    records["goes_on"][1:] &= records["fields"][1:] == records["fields"][:-1]
    return Scans(records, scan.names, scan.cursors)


def passing_rows(rows: Any, defaults: Defaults) -> Iterator[Passed]:
    """Yield the stretches of an Arrow record batch that pass in bulk."""

    def row_at(index: int) -> dict[str, Any]:
        return dict(rows.slice(index, 1).to_pylist()[0])

    def object_at(index: int) -> dict[str, Any]:
        row = row_at(index)
        return object_of(row) if is_flat_row(row) else row

    first = row_at(0)
    if first.get("format") not in _FORMATS or len(first) < rows.num_columns:
        return
    try:
        scans = _scans_of(rows, first)
    except (_NotOursError, TypeError):
        return
    yield from passing_batches(scans, lambda index: model_of(partial(object_at, index), defaults))
