"""Results as Arrow tables, for a Parquet file or for another library."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from havilering.checking.batches import Interleaved
from havilering.errors import WriteError
from havilering.formats.json.lines import json_text
from havilering.formats.parquet.columns import schema_of, table_of, table_of_batch
from havilering.results.kinds import ArrayBatch, Writable, as_json, each
from havilering.results.rows import Rows

_OBJECT_ROWS = 2_048
_OBJECT_BYTES = 8 << 20


def _format_of(result: Writable) -> str:
    if isinstance(result, ArrayBatch | Interleaved):
        return f"havilering.{result.noun}/1"
    return "a table" if isinstance(result, Rows) else str(as_json(next(each(result)))["format"])


class Tabulator:
    """Turns results of one kind into tables. Single results wait until there are enough to make one."""

    def __init__(self) -> None:
        self._format: str | None = None
        self._objects: list[dict[str, Any]] = []
        self._object_bytes = 0
        self._ready: dict[int, tuple[object, Any]] = {}  # by a batch's identity, which it holds on to

    def _require_format(self, name: str) -> None:
        if self._format not in (None, name):
            raise WriteError(f"a table holds one kind of record, not {self._format} and {name}; use .jsonl")
        self._format = name

    def prepare(self, result: Writable) -> None:
        """Make a batch's table now, on whichever thread made the batch."""
        if isinstance(result, ArrayBatch | Interleaved):
            self._ready[id(result)] = result, table_of_batch(result)

    def tables(self, result: Writable) -> Iterator[Any]:
        if isinstance(result, ArrayBatch | Interleaved | Rows):
            self._require_format(_format_of(result))
            yield from self.rest()
            if id(result) not in self._ready:
                self.prepare(result)
            yield pa.Table.from_batches([result.batch]) if isinstance(result, Rows) else self._ready.pop(id(result))[1]
            return
        for item in each(result):
            self._objects.append(as_json(item))
            self._require_format(self._objects[-1]["format"])
            self._object_bytes += len(json_text(self._objects[-1]))
            if len(self._objects) >= _OBJECT_ROWS or self._object_bytes >= _OBJECT_BYTES:
                yield from self.rest()

    def rest(self) -> Iterator[Any]:
        if objects := self._objects:
            self._objects, self._object_bytes = [], 0
            yield table_of(objects)


def arrow_stream(first: Writable | None, results: Iterator[Writable]) -> Any:
    """Return a reader of the results. `first` is the first of them, which gives the columns."""

    def record_batches() -> Iterator[Any]:
        tabulator = Tabulator()
        for result in results:
            for table in tabulator.tables(result):
                yield from table.to_batches()
        for table in tabulator.rest():
            yield from table.to_batches()

    return pa.RecordBatchReader.from_batches(schema_of("" if first is None else _format_of(first)), record_batches())
