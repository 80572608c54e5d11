"""Parquet files, streamed both ways. PyArrow does this, because DuckDB cannot add to a file as results arrive."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from havilering.checking.batches import GameBatch, Interleaved
from havilering.errors import ReadError, TooLargeError
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json.lines import Writer
from havilering.formats.parquet.arrays import rows_at
from havilering.formats.parquet.batches import bounded_batches
from havilering.formats.parquet.streams import Tabulator
from havilering.results.kinds import Writable
from havilering.runtime.threads import ordered_map

if TYPE_CHECKING:
    from havilering.formats.bulk.batches import Passed

_DAMAGE = (pa.ArrowException, OSError, ValueError, OverflowError)
_GROUP_ROWS = 32_768
FEWEST_IN_BULK = 64  # rows; fewer are not worth loading the kernels for
_DISTINCT_COLUMNS = ("hands", "tricks", "cursor", "source", "extra")


class ParquetWriter(Writer):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._writer: Any = None
        self._tabulator = Tabulator()
        self._tables: list[Any] = []

    def prepare(self, result: Writable) -> None:
        self._tabulator.prepare(result)

    def write(self, result: Writable) -> None:
        for table in self._tabulator.tables(result):
            self._add(table)

    def finish(self, metadata: dict[str, str] | None = None) -> None:
        self._tables += self._tabulator.rest()
        self._write_group()
        if metadata:
            self._writer.add_key_value_metadata(metadata)
        self._writer.close()

    def abandon(self) -> None:
        """Close now: left to the garbage collector, the writer complains of its closed file."""
        if self._writer:
            with suppress(OSError, ValueError, pa.ArrowException):
                self._writer.close()
            self._writer.is_open = False

    def _add(self, table: Any) -> None:
        self._tables.append(table)
        if sum(map(len, self._tables)) >= _GROUP_ROWS or sum(table.nbytes for table in self._tables) > 16 << 20:
            self._write_group()

    def _write_group(self) -> None:
        if not self._tables:
            return
        table, self._tables = pa.concat_tables(self._tables), []
        if not self._writer:
            repetitive = [
                field.name + (".list.element" if pa.types.is_list(field.type) else "")
                for field in table.schema
                if field.name not in _DISTINCT_COLUMNS
            ]
            self._writer = pq.ParquetWriter(
                self.file, table.schema, compression="snappy", use_dictionary=repetitive, write_page_checksum=True,
                write_statistics=[name for name in repetitive if "." not in name], write_batch_size=_GROUP_ROWS,
            )  # fmt: skip
        self._writer.write_table(table)


def _passing_rows(rows: Any, defaults: Defaults) -> list["Passed"]:
    if isinstance(rows, TooLargeError) or len(rows) < FEWEST_IN_BULK:
        return []
    from havilering.formats.parquet.scanning import passing_rows

    return list(passing_rows(rows, defaults))


def _one_by_one(rows: Any, start: int, stop: int, first: Place) -> Iterator[RawEntry]:
    for part in range(start, stop, 256):
        for offset, row in enumerate(rows.slice(part, min(256, stop - part)).to_pylist(), part):
            yield Entry(first.plus(offset), row)


def _entries_of(rows: Any, passing: list["Passed"], first: Place, defaults: Defaults) -> Iterator[RawEntry]:
    done = 0
    for passed in passing:
        yield from _one_by_one(rows, done, passed.rows.start, first)
        for assumption in passed.assumptions:
            defaults.tell(assumption)
        yield Entry(first.plus(passed.rows.start), passed.batch)
        done = passed.rows.stop
    yield from _one_by_one(rows, done, len(rows), first)


def _batches_or_damage(file: IO[bytes]) -> Iterator[Any]:
    """An error is passed on like a batch, so that it waits until the rows before it have been read."""
    try:
        yield from bounded_batches(file)
    except (*_DAMAGE, TooLargeError) as error:
        yield [error]


def parquet_entries(name: str, prefix: bytes, file: IO[bytes], defaults: Defaults) -> Iterator[RawEntry]:
    """Rows as JSON objects; or, many at once, as batches that the compiled checker has passed."""
    if not file.seekable():  # the index of a Parquet file is at its end
        with tempfile.TemporaryFile() as copy:
            copy.write(prefix)
            shutil.copyfileobj(file, copy)
            yield from parquet_entries(name, prefix, copy, defaults)
        return

    def scanned(rows: Any) -> tuple[Any, list["Passed"]]:
        if isinstance(rows, list):
            raise rows[0]
        return rows, _passing_rows(rows, defaults)

    done = 0
    try:
        for rows, passing in ordered_map(scanned, _batches_or_damage(file), defaults.workers):
            first = Place(name, done + 1, "row")
            if isinstance(rows, TooLargeError):
                yield Entry(first, rows)
            else:
                yield from _entries_of(rows, passing, first, defaults)
            done += 1 if isinstance(rows, TooLargeError) else len(rows)
    except _DAMAGE as error:
        cause = " ".join(str(error).split())[:200]
        yield Entry(Place(name, done + 1 if done else None, "row"), ReadError(f"the Parquet file is damaged: {cause}"))


def interleaved_games(path: Path, turns: int) -> Interleaved | None:
    """A small file of ours whose rows take so many kinds of game in turn; None if it cannot be read in bulk."""
    table = pq.ParquetFile(path).read(use_threads=False)
    batches = []
    for turn in range(turns):
        rows = rows_at(table, np.arange(turn, len(table), turns)).combine_chunks().to_batches()
        passing = _passing_rows(rows[0], Defaults()) if len(rows) == 1 else []
        if not passing or not isinstance(batch := passing[0].batch, GameBatch) or len(batch) < len(rows[0]):
            return None
        batches.append(batch)
    return Interleaved(tuple(batches))
