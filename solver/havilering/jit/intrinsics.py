"""Operations that Python's operators cannot spell, or that Numba compiles badly.

Each is a plain function, which says what it means and runs when the JIT is off. Kernels get the machine instructions
that `lowering.py` gives it.
"""

from collections.abc import Iterator

import numpy as np

from havilering.jit.decorators import inline
from havilering.jit.layouts import Array, Int8s, Int16s, Int64s


def _signed(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def as_int64(value: int) -> int:
    """The value as a plain 64-bit integer.

    An item of a narrow array keeps its own type in a kernel, and so does a literal inside a tuple. A function's
    arguments need none of this, since they are widened as they are passed.
    """
    return int(value)


def popcount(bits: int) -> int:
    return (int(bits) % 2**64).bit_count()


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit."""
    return (int(bits) & -int(bits)).bit_length() - 1


def highest_bit(bits: int) -> int:
    """The index of the highest set bit, of a positive number."""
    return int(bits).bit_length() - 1


def prefetch(items: Array, index: int) -> None:
    """Start to fetch an item of an array into the processor's cache. It changes nothing but the time."""


def load_pair(words: Int64s) -> tuple[int, int]:
    """Two words, read in one atomic step. They must start at a multiple of 16 bytes."""
    first, second = words.tolist()
    return first, second


def store_pair(words: Int64s, first: int, second: int) -> None:
    """The same for writing, so that no thread sees one word without the other."""
    words[:] = first, second


def wrapping_add(left: int, right: int) -> int:
    return _signed(int(left) + int(right))


def wrapping_multiply(left: int, right: int) -> int:
    return _signed(int(left) * int(right))


def wrapping_shift_left(value: int, places: int) -> int:
    return _signed(int(value) << int(places))


def unsigned_shift_right(value: int, places: int) -> int:
    return _signed(int(value) % 2**64 >> int(places))


@inline
def nth_bit_by_halving(bits: int, n: int) -> int:
    """It has no branch, since one here would be mispredicted every time."""
    index = 0
    for width in (32, 16, 8, 4, 2, 1):
        in_lower_half = popcount((bits >> index) & ((1 << width) - 1))
        if_beyond = (in_lower_half - n - 1) >> 63  # all ones if the bit is in the upper half, and else zero
        n -= in_lower_half & if_beyond
        index += width & if_beyond
    return index


def nth_bit(bits: int, n: int) -> int:
    """The index of the n-th set bit, from 0."""
    return nth_bit_by_halving(bits, n)


def each_bit(bits: int) -> Iterator[int]:
    """The indices of the set bits, lowest first. In a kernel, this is as quick as the loop written out."""
    bits = int(bits) % 2**64
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


# The arrays of these two must be fields of a record, so that their shapes are known when compiling.
def rectified_sum_of_rows(matrix: Int8s, indices: Int64s, count: int, sums: Int16s) -> None:
    """Add up the rows of bytes at the first `count` indices, in 16 bits. A negative sum becomes 0."""
    sums[:] = matrix[indices[:count]].sum(axis=0).clip(min=0)


def dot_with_row(vector: Int16s, matrix: Int16s, index: int) -> int:
    """Of 16-bit items. The result must fit 32 bits."""
    return int(vector.astype(np.int64) @ matrix[index])
