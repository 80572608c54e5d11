"""What can be written: objects with `to_json`, batches of them, and tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from havilering.rules.house import STANDARD, Rules, rules_field

ROW_FORMAT = "havilering.row/1"
_encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")


@dataclass(frozen=True)
class Rows:
    """Part of a table, as an Arrow record batch."""

    batch: Any

    def __len__(self) -> int:
        return int(self.batch.num_rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return ({"format": ROW_FORMAT} | row for row in self.batch.to_pylist())


def is_batch(result: Any) -> bool:
    return hasattr(result, "__len__") and not isinstance(result, dict) and not hasattr(result, "to_json")


def each(result: Any) -> Iterator[Any]:
    return iter(result if is_batch(result) else [result])


def size_of(result: Any) -> int:
    return len(result) if is_batch(result) else 1


def as_json(item: Any) -> dict[str, Any]:
    return item if isinstance(item, dict) else dict(item.to_json())


def json_text(value: Any) -> str:
    return _encoder.encode(value).decode()


def json_lines(result: Any) -> bytes:
    if hasattr(result, "cards") and is_batch(result) and len(result):
        from havilering.checking.batches import GameBatch
        from havilering.formats.bulk import game_lines, partition_lines

        return game_lines(result) if isinstance(result, GameBatch) else partition_lines(result)
    return _encoder.encode_lines([as_json(item) for item in each(result)])


@dataclass(frozen=True)
class Statistics:
    """Small named tables. Each row is one result, which names its table."""

    tables: dict[str, list[dict[str, Any]]]
    rules: Rules = STANDARD

    def __len__(self) -> int:
        return sum(map(len, self.tables.values()))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for name, rows in self.tables.items():
            yield from (
                {"format": "havilering.stat/1", "table": name, **row, **rules_field(self.rules)} for row in rows
            )

    def as_rows(self) -> Rows:
        """One wide table, with gaps where a row's own table lacks a column."""
        import pyarrow as pa

        rows = [row | ({"rules": json_text(row["rules"])} if "rules" in row else {}) for row in self]
        columns = dict.fromkeys(key for row in rows for key in row if key != "format")
        return Rows(pa.RecordBatch.from_pydict({column: [row.get(column) for row in rows] for column in columns}))
