"""A Parquet file's rows, in batches whose decoded size is bounded.

A small file can stand for a vast table: rows may share one long dictionary entry, and pages are compressed. So
dictionaries stay encoded until the size of each row is known, and a row group is first sized by its metadata.
"""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from havilering.errors import TooLargeError
from havilering.formats.defaults import MOST_RECORD
from havilering.formats.parquet.arrays import integers_in
from havilering.jit import Array

_MOST_ROWS = 4096
_BATCH_BYTES = 8 << 20
_SAFE_GROUP_BYTES = 48 << 20  # a page is decompressed whole, and may be as large as its group
_WIDEST_ROW_OF_A_LARGE_GROUP = 16 << 10


def _decoded_sizes(array: Any) -> Array:
    """Roughly how many bytes each item takes once nothing is shared."""
    kind = array.type
    if not len(array):
        return np.zeros(0, np.int64)
    if pa.types.is_dictionary(kind):
        return np.asarray(np.append(_decoded_sizes(array.dictionary), 0).take(integers_in(array.indices), mode="clip"))
    if pa.types.is_struct(kind):
        return sum(map(_decoded_sizes, array.flatten()), np.zeros(len(array), np.int64))
    if isinstance(array, pa.ListArray | pa.LargeListArray):
        return np.diff(np.append(0, _decoded_sizes(array.values).cumsum())[integers_in(array.offsets)]) + 8
    if kind in (pa.string(), pa.binary()):
        ends = np.frombuffer(array.buffers()[1], np.int32)[array.offset : array.offset + len(array) + 1]
        return np.diff(ends).astype(np.int64) + 8
    return np.full(len(array), 8 + array.nbytes // len(array))


def _rows_at_once(group: Any) -> int:
    size = 0
    worst_row = 0  # for encodings in which any row may be as large as its whole column
    for column in map(group.column, range(group.num_columns)):
        if column.physical_type == "FIXED_LEN_BYTE_ARRAY" or "DELTA_BYTE_ARRAY" in column.encodings:
            worst_row += column.total_uncompressed_size * max(1, column.num_values // max(1, group.num_rows))
        size += column.total_uncompressed_size + 8 * max(0, column.num_values - 13 * group.num_rows)
    mean_row = size // max(1, group.num_rows)
    if (size > _SAFE_GROUP_BYTES and mean_row > _WIDEST_ROW_OF_A_LARGE_GROUP) or worst_row > 4 * _SAFE_GROUP_BYTES:
        raise TooLargeError(f"its rows are too large to read: {max(size, worst_row) >> 20:,} MB in one row group")
    return int(max(1, min(_MOST_ROWS, _SAFE_GROUP_BYTES // max(1, mean_row, worst_row))))


def _shares_values(metadata: Any, group: int) -> list[int]:
    columns = map(metadata.row_group(group).column, range(metadata.num_columns))
    return [
        index
        for index, column in enumerate(columns)
        if column.physical_type == "BYTE_ARRAY" and any("DICTIONARY" in name for name in column.encodings)
    ]


def bounded_batches(file: IO[bytes]) -> Iterator[Any | TooLargeError]:
    """Record batches, whose strings may be dictionaries; and an error in place of each row that is too large."""
    whole = pq.ParquetFile(file)
    for group in range(whole.num_row_groups):
        encoded = pq.ParquetFile(
            file,
            metadata=whole.metadata,
            read_dictionary=[whole.schema.column(index).path for index in _shares_values(whole.metadata, group)],
            page_checksum_verification=True,
            buffer_size=1 << 20,
            pre_buffer=False,
        )
        for batch in encoded.iter_batches(_rows_at_once(whole.metadata.row_group(group)), [group], use_threads=False):
            sizes = sum(map(_decoded_sizes, batch.columns), np.zeros(len(batch), np.int64))
            start = 0
            while start < len(batch):
                rest = sizes[start:]
                fitting = int(((rest.cumsum() <= _BATCH_BYTES) & (np.maximum.accumulate(rest) <= MOST_RECORD)).sum())
                if fitting:
                    yield batch.slice(start, fitting)
                else:
                    yield TooLargeError(f"one record is longer than the limit of {MOST_RECORD >> 20} MB")
                start += max(fitting, 1)
