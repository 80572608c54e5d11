"""Bit operations and random numbers for kernels. Each has a plain form, used when the JIT is off."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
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
