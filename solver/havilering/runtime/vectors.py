"""Sums over rows of small integers, for the duel's evaluation. Numba's own loops for these are some times slower.

Each is a plain function, which says what it means and runs when the JIT is off. Kernels get LLVM's vector operations,
which suit any processor. Every array must be a field of a record, so that its shape is known when compiling.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from havilering.runtime.records import Array

types: Any = numba.types
_SHORT = ir.IntType(16)
_INT = ir.IntType(32)


def _start_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _load_row(builder: Any, start: Any, index: Any, width: int) -> Any:
    row = ir.VectorType(start.type.pointee, width)
    first_item = builder.gep(start, [builder.mul(index, index.type(width))])
    return builder.load(builder.bitcast(first_item, row.as_pointer()), align=1)


def rectified_sum_of_rows(matrix: Array, indices: Array, count: int, sums: Array) -> None:
    """Add up the rows of bytes at the first `count` indices, in 16 bits. A negative sum becomes 0."""
    sums[:] = matrix[indices[:count]].sum(axis=0).clip(min=0)


def _emit_rectified_sum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    matrix, indices, sums = (_start_of(context, builder, signature.args[at], values[at]) for at in (0, 1, 3))
    width = signature.args[0].shape[1]
    shorts = ir.VectorType(_SHORT, width)
    zeros = shorts([0] * width)
    running = cgutils.alloca_once_value(builder, zeros)
    with cgutils.for_range(builder, values[2]) as loop:
        row = _load_row(builder, matrix, builder.load(builder.gep(indices, [loop.index])), width)
        builder.store(builder.add(builder.load(running), builder.sext(row, shorts)), running)
    total = builder.load(running)
    rectified = builder.select(builder.icmp_signed(">", total, zeros), total, zeros)
    builder.store(rectified, builder.bitcast(sums, shorts.as_pointer()), align=1)
    return context.get_dummy_value()


def dot_with_row(vector: Array, matrix: Array, index: int) -> int:
    """Of 16-bit items. The result must fit 32 bits."""
    return int(vector.astype(np.int64) @ matrix[index])


def _emit_dot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector, matrix = (_start_of(context, builder, signature.args[at], values[at]) for at in (0, 1))
    width = signature.args[1].shape[1]
    ints = ir.VectorType(_INT, width)
    left = builder.sext(_load_row(builder, vector, values[2].type(0), width), ints)
    right = builder.sext(_load_row(builder, matrix, values[2], width), ints)
    name = f"llvm.vector.reduce.add.v{width}i32"
    add_up = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT, [ints]), name)
    return builder.sext(builder.call(add_up, [builder.mul(left, right)]), ir.IntType(64))


def _type_rectified_sum(matrix: Any, indices: Any, count: Any, sums: Any) -> Any:
    return types.none(matrix, indices, types.int64, sums)


def _type_dot(vector: Any, matrix: Any, index: Any) -> Any:
    return types.int64(vector, matrix, types.int64)


_FIELD = types.NestedArray
type_callable(rectified_sum_of_rows)(lambda context: _type_rectified_sum)
lower_builtin(rectified_sum_of_rows, _FIELD, _FIELD, types.int64, _FIELD)(_emit_rectified_sum)
type_callable(dot_with_row)(lambda context: _type_dot)
lower_builtin(dot_with_row, _FIELD, _FIELD, types.int64)(_emit_dot)
