"""Arrow arrays to and from NumPy's, by their buffers: `pa.array` imports pandas, which is slower than a small job."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from havilering.jit import Array


def _numpy_type(kind: Any) -> str:
    return f"i{kind.bit_width // 8}"


def integers(values: Array, kind: Any) -> Any:
    data = np.ascontiguousarray(values, _numpy_type(kind))
    return pa.Array.from_buffers(kind, data.size, [None, pa.py_buffer(data)])


def integers_in(array: Any) -> Array:
    """Where a value is null, so is what this gives for it."""
    return np.frombuffer(array.buffers()[1], _numpy_type(array.type))[array.offset : array.offset + len(array)]


def validity(array: Any) -> Array:
    """Return whether each value is there, rather than null."""
    if not array.null_count:
        return np.ones(len(array), bool)
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def truths(value: bool, count: int) -> Any:
    return pa.Array.from_buffers(
        pa.bool_(), count, [None, pa.py_buffer(np.packbits(np.full(count, value), bitorder="little"))]
    )


def _strings(offsets: Array, data: bytes | Array) -> Any:
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def strings_of_one_width(data: Array, width: int) -> Any:
    return _strings(np.arange(0, data.size + 1, width, dtype=np.int32), data)


def byte_strings(values: Array) -> Any:
    """From NumPy's, which are padded with zeros."""
    letters = np.ascontiguousarray(values).view(np.uint8).reshape(len(values), -1)
    return _strings(np.append(0, np.strings.str_len(values)).cumsum(dtype=np.int32), letters[letters != 0])


def chosen_lists(lists: Sequence[Sequence[str]], choice: Array) -> Any:
    """`lists[choice]`."""
    texts = [text for each in lists for text in each]
    edges = integers(np.cumsum([0, *map(len, lists)]), pa.int32())
    return pa.ListArray.from_arrays(edges, chosen_strings(texts, np.arange(len(texts)))).take(
        integers(choice, pa.int32())
    )


def chosen_strings(texts: Sequence[str], choice: Array) -> Any:
    """`texts[choice]`, flattened."""
    encoded = [text.encode() for text in texts]
    table = _strings(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))
    return table.take(integers(choice, pa.int32()))


def in_equal_lists(items: Any, count: int) -> Any:
    """The items, cut into so many lists."""
    return pa.ListArray.from_arrays(integers(np.arange(count + 1) * (len(items) // count), pa.int32()), items)


def rows_at(table: Any, places: Array) -> Any:
    return table.take(integers(places, pa.int64()))
