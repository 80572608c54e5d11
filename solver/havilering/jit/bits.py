"""Small sets of numbers, held as the bits of an integer. `intrinsics` counts and lists them."""

from havilering.jit.decorators import inline


@inline
def bit(index: int) -> int:
    """The set that holds only `index`."""
    return 1 << index


@inline
def bits_below(count: int) -> int:
    """The set of 0 to `count` - 1."""
    return (1 << count) - 1


@inline
def has_bit(bits: int, index: int) -> bool:
    return (bits >> index) & 1 != 0


@inline
def without_lowest(bits: int) -> int:
    return bits & (bits - 1)


@inline
def has_several(bits: int) -> bool:
    return without_lowest(bits) != 0


@inline
def is_subset(bits: int, of: int) -> bool:
    return bits & ~of == 0


@inline
def previous_subset(subset: int, of: int) -> int:
    """The next lower subset. From `of` itself, this visits every subset down to the empty one."""
    return (subset - 1) & of
