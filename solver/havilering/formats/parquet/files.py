"""Parquet files, streamed both ways. PyArrow does this, because DuckDB cannot add to a file as results arrive."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from havilering.checking.batches import GameBatch, Interleaved
from havilering.errors import HavileringError, ReadError, TooLargeError, WriteError
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json.lines import Writer, json_text
from havilering.formats.json.records import playable_from
from havilering.formats.parquet.arrays import rows_at
from havilering.formats.parquet.batches import bounded_batches
from havilering.formats.parquet.columns import games_of, holds_games, table_of, table_of_games
from havilering.results.kinds import Writable, as_json, each
from havilering.results.rows import Rows
from havilering.rules.game import GAME_FORMAT, Game

_GROUP_ROWS = 32_768
_OBJECT_ROWS = 2_048
_OBJECT_BYTES = 8 << 20
_DISTINCT_COLUMNS = ("hands", "tricks", "cursor", "source", "extra")


def _table_of_many(result: GameBatch | Interleaved | Rows) -> Any:
    if isinstance(result, Rows):
        return pa.Table.from_batches([result.batch])
    if isinstance(result, GameBatch):
        return table_of_games(result)
    turns = len(result.batches)
    rows = np.concatenate([np.arange(turn, len(result), turns) for turn in range(turns)])
    return rows_at(pa.concat_tables(map(table_of_games, result.batches)), rows.argsort())


class ParquetWriter(Writer):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._writer: Any = None
        self._objects: list[dict[str, Any]] = []
        self._object_bytes = 0
        self._tables: list[Any] = []
        self._format: str | None = None

    def write(self, result: Writable) -> None:
        if isinstance(result, GameBatch | Interleaved | Rows):
            self._require_format("a table" if isinstance(result, Rows) else GAME_FORMAT)
            self._gather_objects()
            self._add(_table_of_many(result))
            return
        for item in each(result):
            self._objects.append(as_json(item))
            self._require_format(self._objects[-1]["format"])
            self._object_bytes += len(json_text(self._objects[-1]))
            if len(self._objects) >= _OBJECT_ROWS or self._object_bytes >= _OBJECT_BYTES:
                self._gather_objects()

    def finish(self, metadata: dict[str, str] | None = None) -> None:
        self._gather_objects()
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

    def _require_format(self, name: str) -> None:
        if self._format not in (None, name):
            raise WriteError(f"a Parquet file holds one kind of record, not {self._format} and {name}; use .jsonl")
        self._format = name

    def _gather_objects(self) -> None:
        if objects := self._objects:
            self._objects = []
            self._object_bytes = 0
            self._add(table_of(objects))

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


def parquet_entries(name: str, prefix: bytes, file: IO[bytes], defaults: Defaults) -> Iterator[RawEntry]:
    """Rows as JSON objects; or, many at once, as a batch of games that the compiled checker has passed."""
    if not file.seekable():  # the index of a Parquet file is at its end
        with tempfile.TemporaryFile() as copy:
            copy.write(prefix)
            shutil.copyfileobj(file, copy)
            yield from parquet_entries(name, prefix, copy, defaults)
        return
    done = 0
    try:
        for rows in bounded_batches(file):
            first = Place(name, done + 1, "row")
            if isinstance(rows, TooLargeError):
                yield Entry(first, rows)
            elif batch := _as_games(rows, defaults):
                yield Entry(first, batch)
            else:
                for start in range(0, len(rows), 256):
                    for offset, row in enumerate(rows.slice(start, 256).to_pylist(), start):
                        yield Entry(first.plus(offset), row)
            done += 1 if isinstance(rows, TooLargeError) else len(rows)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = " ".join(str(error).split())[:200]
        yield Entry(Place(name, done + 1 if done else None, "row"), ReadError(f"the Parquet file is damaged: {cause}"))


def _as_games(rows: Any, defaults: Defaults) -> GameBatch | None:
    if len(rows) < 64 or not holds_games(rows.schema):
        return None
    try:
        game = playable_from(rows.slice(0, 1).to_pylist()[0], defaults)
    except HavileringError:
        return None
    return games_of(rows, game) if isinstance(game, Game) else None


def interleaved_games(path: Path, turns: int) -> Interleaved | None:
    """A small file of ours whose rows take so many kinds of game in turn; None if it cannot be read in bulk."""
    table = pq.ParquetFile(path).read(use_threads=False)
    batches = []
    for turn in range(turns):
        rows = rows_at(table, np.arange(turn, len(table), turns)).combine_chunks().to_batches()
        if len(rows) != 1 or (batch := _as_games(rows[0], Defaults())) is None:
            return None
        batches.append(batch)
    return Interleaved(tuple(batches))
