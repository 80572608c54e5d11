"""The LLVM instructions for each function of `intrinsics.py`."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from havilering.jit import intrinsics
from havilering.jit.vector_lowering import define_vectors

types: Any = numba.types
_SHORT = ir.IntType(16)
_INT = ir.IntType(32)
_WORD = ir.IntType(64)
_PAIR = ir.IntType(128)


def _define_on_words(plain: Callable[..., int], emit: Callable[..., Any]) -> None:
    """In kernels, this function of one or two integers becomes `emit(builder, *arguments)`."""
    arguments = [types.int64] * plain.__code__.co_argcount
    signature = types.int64(*arguments)
    typer = (lambda value: signature) if len(arguments) == 1 else (lambda left, right: signature)
    type_callable(plain)(lambda context: typer)
    lower_builtin(plain, *arguments)(lambda context, builder, _, values: emit(builder, *values))


def _emit_lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


def _emit_highest_bit(builder: Any, bits: Any) -> Any:
    return builder.xor(builder.ctlz(bits, ir.IntType(1)(1)), _WORD(63))


def _emit_nth_bit(builder: Any, bits: Any, n: Any) -> Any:
    kind = ir.FunctionType(_WORD, [_WORD, _WORD])
    deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
    return _emit_lowest_bit(builder, builder.call(deposit, [builder.shl(_WORD(1), n), bits]))


def _has_bit_deposit() -> bool:
    features = numba.config.CPU_FEATURES
    return "+bmi2" in (get_host_cpu_features() if features is None else features)


def _emit_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    item = builder.gep(_start_of(context, builder, signature.args[0], values[0]), [values[1]])
    pointer = builder.bitcast(item, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [pointer, _INT(0), _INT(3), _INT(1)])  # for reading, kept close, as data
    return context.get_dummy_value()


class _BitIterator(types.SimpleIteratorType):  # type: ignore[misc]
    pass


_BIT_ITERATOR = _BitIterator("bit_iterator", types.int64)


def _bit_iterator_model(manager: Any, kind: Any) -> Any:
    return models.StructModel(manager, kind, [("remaining", types.EphemeralPointer(types.int64))])


def _emit_each_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, _BIT_ITERATOR)
    iterator.remaining = cgutils.alloca_once_value(builder, values[0])
    return iterator._getvalue()


def _emit_next_bit(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    remaining = context.make_helper(builder, _BIT_ITERATOR, values[0]).remaining
    bits = builder.load(remaining)
    result.set_valid(builder.icmp_unsigned("!=", bits, _WORD(0)))
    result.yield_(_emit_lowest_bit(builder, bits))
    builder.store(builder.and_(bits, builder.sub(bits, _WORD(1))), remaining)


def _define_each_bit() -> None:
    register_model(_BitIterator)(_bit_iterator_model)
    type_callable(intrinsics.each_bit)(lambda context: lambda bits: _BIT_ITERATOR(types.int64))
    lower_builtin(intrinsics.each_bit, types.int64)(_emit_each_bit)
    lower_builtin("iternext", _BitIterator)(iternext_impl(RefType.UNTRACKED)(_emit_next_bit))


def _start_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _load_row(builder: Any, start: Any, index: Any, width: int) -> Any:
    row = ir.VectorType(start.type.pointee, width)
    first_item = builder.gep(start, [builder.mul(index, index.type(width))])
    return builder.load(builder.bitcast(first_item, row.as_pointer()), align=1)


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


def _emit_dot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector, matrix = (_start_of(context, builder, signature.args[at], values[at]) for at in (0, 1))
    width = signature.args[1].shape[1]
    ints = ir.VectorType(_INT, width)
    left = builder.sext(_load_row(builder, vector, values[2].type(0), width), ints)
    right = builder.sext(_load_row(builder, matrix, values[2], width), ints)
    name = f"llvm.vector.reduce.add.v{width}i32"
    add_up = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT, [ints]), name)
    return builder.sext(builder.call(add_up, [builder.mul(left, right)]), _WORD)


def _type_rectified_sum(matrix: Any, indices: Any, count: Any, sums: Any) -> Any:
    return types.none(matrix, indices, types.int64, sums)


def _type_dot(vector: Any, matrix: Any, index: Any) -> Any:
    return types.int64(vector, matrix, types.int64)


def _define_on_rows() -> None:
    field = types.NestedArray
    type_callable(intrinsics.rectified_sum_of_rows)(lambda context: _type_rectified_sum)
    lower_builtin(intrinsics.rectified_sum_of_rows, field, field, types.int64, field)(_emit_rectified_sum)
    type_callable(intrinsics.dot_with_row)(lambda context: _type_dot)
    lower_builtin(intrinsics.dot_with_row, field, field, types.int64)(_emit_dot)


def _pair_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(_start_of(context, builder, signature.args[0], values[0]), _PAIR.as_pointer())


def _emit_load_pair(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    both = builder.load_atomic(_pair_pointer(context, builder, signature, values), "monotonic", 16)
    halves = [builder.trunc(half, _WORD) for half in (both, builder.lshr(both, _PAIR(64)))]
    return context.make_tuple(builder, signature.return_type, halves)


def _emit_store_pair(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first, second = (builder.zext(word, _PAIR) for word in values[1:])
    both = builder.or_(first, builder.shl(second, _PAIR(64)))
    builder.store_atomic(both, _pair_pointer(context, builder, signature, values), "monotonic", 16)
    return context.get_dummy_value()


def _define_pairs() -> None:
    word = types.int64
    type_callable(intrinsics.load_pair)(lambda context: lambda words: types.UniTuple(word, 2))
    lower_builtin(intrinsics.load_pair, types.Array)(_emit_load_pair)
    type_callable(intrinsics.store_pair)(lambda context: lambda words, first, second: types.none(words, word, word))
    lower_builtin(intrinsics.store_pair, types.Array, word, word)(_emit_store_pair)


def define_intrinsics(define_inline: Callable[[Callable[..., Any]], None]) -> None:
    """`define_inline` compiles a function as it is written."""
    _define_on_words(intrinsics.as_int64, lambda builder, value: value)
    _define_on_words(intrinsics.popcount, ir.IRBuilder.ctpop)
    _define_on_words(intrinsics.lowest_bit, _emit_lowest_bit)
    _define_on_words(intrinsics.highest_bit, _emit_highest_bit)
    _define_on_words(intrinsics.wrapping_add, ir.IRBuilder.add)
    _define_on_words(intrinsics.wrapping_multiply, ir.IRBuilder.mul)
    _define_on_words(intrinsics.wrapping_shift_left, ir.IRBuilder.shl)
    _define_on_words(intrinsics.unsigned_shift_right, ir.IRBuilder.lshr)
    if _has_bit_deposit():
        _define_on_words(intrinsics.nth_bit, _emit_nth_bit)
    else:
        define_inline(intrinsics.nth_bit)
    type_callable(intrinsics.prefetch)(lambda context: lambda items, index: types.none)
    lower_builtin(intrinsics.prefetch, types.Array, types.int64)(_emit_prefetch)
    _define_each_bit()
    _define_on_rows()
    _define_pairs()
    define_vectors()
