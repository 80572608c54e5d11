"""Hashes and random numbers for kernels. A generator is an array whose first item is a SplitMix64's state."""

import numpy as np

from havilering.jit.decorators import inline
from havilering.jit.intrinsics import unsigned_shift_right, wrapping_add, wrapping_multiply
from havilering.jit.layouts import Array, Int64s

_GOLDEN = 0x9E3779B97F4A7C15 - 2**64


@inline
def mix(value: int) -> int:
    """One step of SplitMix64: a bijection on 64 bits that serves as a hash."""
    value = wrapping_add(value, _GOLDEN)
    value = wrapping_multiply(value ^ unsigned_shift_right(value, 30), 0xBF58476D1CE4E5B9 - 2**64)
    value = wrapping_multiply(value ^ unsigned_shift_right(value, 27), 0x94D049BB133111EB - 2**64)
    return value ^ unsigned_shift_right(value, 31)


@inline
def slot_of(key: int, bits: int) -> int:
    """Where `key` goes among 2**bits slots, by Fibonacci hashing."""
    return unsigned_shift_right(wrapping_multiply(key, _GOLDEN), 64 - bits)


@inline
def scramble(key: int, bits: int) -> int:
    """A bijection on keys of so many bits. The result's high bits are a Fibonacci hash."""
    return wrapping_multiply(key, unsigned_shift_right(_GOLDEN, 64 - bits) | 1) & ((1 << bits) - 1)


def slots_of(keys: Array, bits: int) -> Array:
    """`slot_of` for a whole array."""
    return np.asarray((keys * _GOLDEN).view(np.uint64) >> (64 - bits))


@inline
def scaled_below(noise: int, limit: int) -> int:
    """64 random bits as a nearly uniform integer in [0, limit), for limit < 2**30."""
    return (unsigned_shift_right(noise, 32) * limit) >> 32


@inline
def draw(generator: Int64s) -> int:
    """The generator's next 64 bits."""
    state = generator[0]
    generator[0] = wrapping_add(state, _GOLDEN)
    return mix(state)


@inline
def below(generator: Int64s, limit: int) -> int:
    """An exactly uniform integer in [0, limit), for limit < 2**62."""
    while True:
        bits = unsigned_shift_right(draw(generator), 2)
        value = bits % limit
        if bits - value + limit <= 2**62:
            return value


@inline
def small_below(generator: Int64s, limit: int) -> int:
    """An exactly uniform integer in [0, limit), for limit < 2**30. Lemire's method, which seldom divides."""
    while True:
        product = unsigned_shift_right(draw(generator), 32) * limit
        low = product & 0xFFFFFFFF
        if low >= limit or low >= 2**32 % limit:
            return product >> 32
