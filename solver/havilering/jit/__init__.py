"""What kernels are written with. The other modules here compile and load them. None knows anything of the game."""

from havilering.jit.arrays import fill, unsigned
from havilering.jit.bits import bit, bits_below, has_bit, has_several, is_subset, previous_subset, without_lowest
from havilering.jit.decorators import helper, inline, kernel
from havilering.jit.hashing import below, draw, mix, scaled_below, scramble, slot_of, slots_of, small_below
from havilering.jit.heap import heapify, pop_greatest
from havilering.jit.intrinsics import (
    as_int64,
    dot_with_row,
    each_bit,
    highest_bit,
    load_pair,
    lowest_bit,
    nth_bit,
    popcount,
    prefetch,
    rectified_sum_of_rows,
    store_pair,
    unsigned_shift_right,
    wrapping_add,
    wrapping_multiply,
    wrapping_shift_left,
)
from havilering.jit.layouts import (
    Array,
    Bools,
    Float32,
    Float32s,
    Float64s,
    Int8,
    Int8s,
    Int16,
    Int16s,
    Int32,
    Int32s,
    Int64s,
    Layout,
    Records,
    UInt8s,
    UInt32s,
    aligned_zeros,
    dtype_of,
)
from havilering.jit.vectors import Vector, add_scaled, dot, row_of, scaled, set_row, where_positive

__all__ = [  # noqa: RUF022 (in the order of the imports)
    "fill", "bit", "bits_below", "has_bit", "has_several", "is_subset", "previous_subset", "without_lowest",
    "helper", "inline", "kernel", "below", "draw", "mix", "scaled_below", "scramble", "slot_of", "slots_of",
    "small_below", "heapify", "pop_greatest", "as_int64", "dot_with_row", "each_bit", "highest_bit", "load_pair",
    "lowest_bit", "nth_bit", "popcount", "prefetch", "rectified_sum_of_rows", "store_pair", "unsigned_shift_right",
    "wrapping_add", "wrapping_multiply", "wrapping_shift_left", "Array", "Bools", "Float32", "Float32s", "Float64s",
    "Int8", "Int8s", "Int16", "Int16s", "Int32", "Int32s", "Int64s", "Layout", "Records", "UInt32s",
    "aligned_zeros", "dtype_of", "Vector", "add_scaled", "dot", "row_of", "scaled", "set_row", "where_positive",
    "unsigned", "UInt8s",
]  # fmt: skip
