"""The LLVM instructions for each function of `vectors.py`."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from havilering.jit import vectors

types: Any = numba.types


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"vector{width}")


def _vector_model(manager: Any, kind: _VectorType) -> Any:
    return models.PrimitiveModel(manager, kind, ir.VectorType(ir.FloatType(), kind.width))


def _row_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    start = context.make_array(kind)(context, builder, values[0]).data
    first_item = builder.gep(start, [builder.mul(values[1], values[1].type(kind.shape[1]))])
    return builder.bitcast(first_item, ir.VectorType(ir.FloatType(), kind.shape[1]).as_pointer())


def _emit_row_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_row_pointer(context, builder, signature, values), align=4)


def _emit_set_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _row_pointer(context, builder, signature, values), align=4)
    return context.get_dummy_value()


def _product(builder: Any, scale: Any, vector: Any) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(vector.type(ir.Undefined), scale, index(0))
    repeated = builder.shuffle_vector(first, first, ir.VectorType(index, vector.type.count)(None))
    return builder.fmul(repeated, vector, flags=["contract"])


def _emit_add_scaled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.fadd(values[0], _product(builder, values[1], values[2]), flags=["contract"])


def _emit_scaled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _product(builder, *values)


def _emit_where_positive(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    zeros = values[0].type(None)
    return builder.select(builder.fcmp_ordered(">", values[0], zeros), values[1], zeros)


def _emit_dot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    products = builder.fmul(*values, flags=["contract"])
    kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), products.type])
    name = f"llvm.vector.reduce.fadd.v{products.type.count}f32"
    add_up = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(add_up, [ir.FloatType()(-0.0), products], fastmath=["reassoc", "contract"])


def _define(plain: Callable[..., Any], typer: Callable[..., Any], kinds: list[Any], emit: Callable[..., Any]) -> None:
    type_callable(plain)(lambda context: typer)
    lower_builtin(plain, *kinds)(emit)


def define_vectors() -> None:
    register_model(_VectorType)(_vector_model)
    field, vector, word, single = types.NestedArray, _VectorType, types.int64, types.float32
    _define(vectors.row_of, lambda rows, _: vector(rows.shape[1])(rows, word), [field, word], _emit_row_of)
    _define(vectors.set_row, lambda rows, _, row: types.none(rows, word, row), [field, word, vector], _emit_set_row)
    _define(vectors.add_scaled, lambda row, _, __: row(row, single, row), [vector, single, vector], _emit_add_scaled)
    _define(vectors.scaled, lambda _, row: row(single, row), [single, vector], _emit_scaled)
    _define(vectors.where_positive, lambda row, _: row(row, row), [vector, vector], _emit_where_positive)
    _define(vectors.dot, lambda row, _: single(row, row), [vector, vector], _emit_dot)
