"""Results that are plain rows: the answer to a query, and small tables of statistics."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import msgspec

from havilering.errors import UsageError
from havilering.rules.house import STANDARD, Rules, rules_field

ROW_FORMAT = "havilering.row/1"


@dataclass(frozen=True)
class Rows:
    """Part of a table, as an Arrow record batch."""

    noun: ClassVar[str] = "row"
    batch: Any

    def __len__(self) -> int:
        return int(self.batch.num_rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return ({"format": ROW_FORMAT} | row for row in self.values())

    def values(self) -> list[dict[str, Any]]:
        try:
            return list(self.batch.to_pylist())
        except (OverflowError, ValueError) as error:
            raise UsageError(
                f"the query gave a date or a time that is out of range ({error}); cast it to VARCHAR"
            ) from None


@dataclass(frozen=True)
class Statistics:
    """Small named tables. Each row is one result, which names its table."""

    noun: ClassVar[str] = "row"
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

        rows = [row | ({"rules": msgspec.json.encode(row["rules"]).decode()} if "rules" in row else {}) for row in self]
        columns = dict.fromkeys(key for row in rows for key in row if key != "format")
        return Rows(pa.RecordBatch.from_pydict({column: [row.get(column) for row in rows] for column in columns}))
