"""Bit operations and random numbers for kernels. Each has a plain form, used when the JIT is off."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

from havilering.runtime.jit import Array, inline

GOLDEN = 0x9E3779B97F4A7C15 - 2**64


def _machine_operation(plain: Callable[..., int], emit: Callable[..., Any]) -> Callable[..., int]:
    if numba.config.DISABLE_JIT:
        return lambda *values: (plain(*map(int, values)) + 2**63) % 2**64 - 2**63

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *values)

    def unary(typing: Any, value: Any) -> Any:
        return numba.int64(numba.int64), generate

    def binary(typing: Any, left: Any, right: Any) -> Any:
        return numba.int64(numba.int64, numba.int64), generate

    return cast(Callable[..., int], intrinsic(unary if plain.__code__.co_argcount == 1 else binary))


popcount = _machine_operation(lambda x: x.bit_count(), lambda builder, x: builder.ctpop(x))
lowest_bit = _machine_operation(
    lambda x: (x & -x).bit_length() - 1, lambda builder, x: builder.cttz(x, ir.Constant(ir.IntType(1), 0))
)
wrapping_add = _machine_operation(lambda x, y: x + y, lambda builder, x, y: builder.add(x, y))
wrapping_multiply = _machine_operation(lambda x, y: x * y, lambda builder, x, y: builder.mul(x, y))
wide_shift = _machine_operation(lambda x, y: x << y, lambda builder, x, y: builder.shl(x, y))
shift_down = _machine_operation(lambda x, y: x % 2**64 >> y, lambda builder, x, y: builder.lshr(x, y))


def _emit_nth_bit(builder: Any, bits: Any, n: Any) -> Any:
    word = ir.IntType(64)
    deposit = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(word, [word, word]), "llvm.x86.bmi.pdep.64"
    )
    return builder.cttz(builder.call(deposit, [builder.shl(word(1), n), bits]), ir.Constant(ir.IntType(1), 0))


@inline
def nth_bit_by_halving(bits: int, n: int) -> int:
    """The place of the n-th set bit, from 0. It has no branch, since one here would be mispredicted every time."""
    place = 0
    for width in (32, 16, 8, 4, 2, 1):
        lower = popcount(bits >> place & (1 << width) - 1)
        beyond = lower - n - 1 >> 63
        n, place = n - (lower & beyond), place + (width & beyond)
    return place


_CHOSEN_TARGET = numba.config.DISABLE_JIT or numba.config.CPU_NAME or numba.config.CPU_FEATURES is not None
_HAS_DEPOSIT = not _CHOSEN_TARGET and "+bmi2" in get_host_cpu_features()
nth_bit = (
    _machine_operation(lambda bits, n: nth_bit_by_halving(bits, n), _emit_nth_bit)
    if _HAS_DEPOSIT
    else nth_bit_by_halving
)


@inline
def mix(value: int) -> int:
    """One step of SplitMix64: a bijection on 64 bits that serves as a hash."""
    value = wrapping_add(value, GOLDEN)
    value = wrapping_multiply(value ^ shift_down(value, 30), 0xBF58476D1CE4E5B9 - 2**64)
    value = wrapping_multiply(value ^ shift_down(value, 27), 0x94D049BB133111EB - 2**64)
    return value ^ shift_down(value, 31)


@inline
def slot_of(key: int, bits: int) -> int:
    """Where `key` goes in a table of 2**bits slots."""
    return shift_down(wrapping_multiply(key, GOLDEN), 64 - bits)


@inline
def draw(generator: Array) -> int:
    """The next 64 bits of the SplitMix64 whose state is `generator[0]`."""
    state = generator[0]
    generator[0] = wrapping_add(state, GOLDEN)
    return mix(state)


@inline
def below(generator: Array, limit: int) -> int:
    """An exactly uniform integer in [0, limit), for limit < 2**62."""
    while True:
        bits = shift_down(draw(generator), 2)
        value = bits % limit
        if bits - value + limit <= 1 << 62:
            return value


@inline
def small_below(generator: Array, limit: int) -> int:
    """An exactly uniform integer in [0, limit), for limit < 2**30, nearly always without a division."""
    while True:
        product = shift_down(draw(generator), 32) * limit
        low = product & 0xFFFFFFFF
        if low >= limit or low >= (1 << 32) % limit:
            return product >> 32
