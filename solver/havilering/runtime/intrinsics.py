"""Operations on 64-bit integers that Python's operators cannot spell.

Each is a plain function, which says what it means and runs when the JIT is off. Kernels get the machine instruction.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from havilering.runtime.jit import Function, inline

types: Any = numba.types
_WORD = ir.IntType(64)


def _compiled_as(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """In kernels, the decorated function of one or two integers becomes `emit(builder, *arguments)`."""

    def register(plain: Function) -> Function:
        arguments = [types.int64] * plain.__code__.co_argcount
        signature = types.int64(*arguments)
        typer = (lambda value: signature) if len(arguments) == 1 else (lambda left, right: signature)
        type_callable(plain)(lambda context: typer)
        lower_builtin(plain, *arguments)(lambda context, builder, _, values: emit(builder, *values))
        return plain

    return register


def _signed(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def _count_trailing_zeros(builder: Any, value: Any) -> Any:
    return builder.cttz(value, ir.IntType(1)(0))


@_compiled_as(lambda builder, value: value)
def as_int64(value: int) -> int:
    """The value as a plain 64-bit integer.

    Numba gives each literal, and each narrower integer, a type of its own, and compiles a function again for every
    type that it is passed. That is slow, and it breaks recursion. So pass `as_int64(0)` to a helper, not `0`.
    """
    return int(value)


@_compiled_as(lambda builder, bits: builder.ctpop(bits))
def popcount(bits: int) -> int:
    return (int(bits) % 2**64).bit_count()


@_compiled_as(_count_trailing_zeros)
def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit."""
    return (int(bits) & -int(bits)).bit_length() - 1


@_compiled_as(lambda builder, bits: builder.xor(builder.ctlz(bits, ir.IntType(1)(1)), _WORD(63)))
def highest_bit(bits: int) -> int:
    """The index of the highest set bit, of a positive number."""
    return int(bits).bit_length() - 1


def prefetch(record: Any) -> None:
    """Start to fetch a record into the processor's cache. It changes nothing but the time."""


def _emit_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = builder.bitcast(values[0], cgutils.voidptr_t)
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [pointer, flag(0), flag(3), flag(1)])  # for reading, kept close, as data
    return context.get_dummy_value()


type_callable(prefetch)(lambda context: lambda record: types.none)
lower_builtin(prefetch, types.Record)(_emit_prefetch)


@_compiled_as(lambda builder, left, right: builder.add(left, right))
def wrapping_add(left: int, right: int) -> int:
    return _signed(int(left) + int(right))


@_compiled_as(lambda builder, left, right: builder.mul(left, right))
def wrapping_multiply(left: int, right: int) -> int:
    return _signed(int(left) * int(right))


@_compiled_as(lambda builder, value, places: builder.shl(value, places))
def wrapping_shift_left(value: int, places: int) -> int:
    return _signed(int(value) << int(places))


@_compiled_as(lambda builder, value, places: builder.lshr(value, places))
def unsigned_shift_right(value: int, places: int) -> int:
    return _signed(int(value) % 2**64 >> int(places))


def _emit_nth_bit(builder: Any, bits: Any, n: Any) -> Any:
    kind = ir.FunctionType(_WORD, [_WORD, _WORD])
    deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
    return _count_trailing_zeros(builder, builder.call(deposit, [builder.shl(_WORD(1), n), bits]))


@inline
def nth_bit_by_halving(bits: int, n: int) -> int:
    """The index of the n-th set bit, from 0. It has no branch, since one here would be mispredicted every time."""
    index = 0
    for width in (32, 16, 8, 4, 2, 1):
        in_lower_half = popcount((bits >> index) & ((1 << width) - 1))
        if_beyond = (in_lower_half - n - 1) >> 63  # all ones if the bit is in the upper half, and else zero
        n -= in_lower_half & if_beyond
        index += width & if_beyond
    return index


@_compiled_as(_emit_nth_bit)
def _nth_bit_by_deposit(bits: int, n: int) -> int:
    return nth_bit_by_halving(bits, n)


_TARGET_IS_HOST = not numba.config.CPU_NAME and numba.config.CPU_FEATURES is None
nth_bit = _nth_bit_by_deposit if _TARGET_IS_HOST and "+bmi2" in get_host_cpu_features() else nth_bit_by_halving


def each_bit(bits: int) -> Iterator[int]:
    """The indices of the set bits, lowest first. In a kernel, this is as quick as the loop written out."""
    bits = int(bits) % 2**64
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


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
    result.yield_(_count_trailing_zeros(builder, bits))
    builder.store(builder.and_(bits, builder.sub(bits, _WORD(1))), remaining)


register_model(_BitIterator)(_bit_iterator_model)
type_callable(each_bit)(lambda context: lambda bits: _BIT_ITERATOR(types.int64))
lower_builtin(each_bit, types.int64)(_emit_each_bit)
lower_builtin("iternext", _BitIterator)(iternext_impl(RefType.UNTRACKED)(_emit_next_bit))
