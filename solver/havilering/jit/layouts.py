"""NumPy arrays and records: the only kinds of state that kernels take.

A subclass of `Layout` declares a record, and gives both its NumPy type and its annotation:

    class Entry(Layout):
        key: int                               # 64 bits
        depth: Int8
        moves: Annotated[Int16s, 4, 13]        # an array, and its shape
        children: Annotated[Records[Child], 8]

`Entry()` makes one that is all zeros, and `Entry.array(n)` makes many. Integers are signed, because Numba turns
uint64 + int64 into a float.
"""

import functools
import math
from collections.abc import Iterator
from typing import Annotated, Any, Protocol, Self, TypeVar, cast, get_args, get_origin, get_type_hints, overload

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]  # where the type of the items varies
# Each names its item's type again, since the arguments of `NDArray` differ between NumPy's versions.
Bools = Annotated[npt.NDArray[np.bool_], np.bool_]
Int8s = Annotated[npt.NDArray[np.int8], np.int8]
Int16s = Annotated[npt.NDArray[np.int16], np.int16]
Int32s = Annotated[npt.NDArray[np.int32], np.int32]
Int64s = Annotated[npt.NDArray[np.int64], np.int64]
UInt8s = Annotated[npt.NDArray[np.uint8], np.uint8]
UInt32s = Annotated[npt.NDArray[np.uint32], np.uint32]
Float32s = Annotated[npt.NDArray[np.float32], np.float32]
Float64s = Annotated[npt.NDArray[np.float64], np.float64]

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Float32 = Annotated[float, np.float32]

_CACHE_LINE = 64
_WORTH_ALIGNING = 4096

Item_co = TypeVar("Item_co", covariant=True)


class Records(Protocol[Item_co]):
    """A NumPy array of records. To get one record, give every index."""

    @overload
    def __getitem__(self, index: int | tuple[int, ...]) -> Item_co: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    @overload
    def __getitem__(self, index: str) -> Array: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Item_co]: ...


def aligned_zeros(shape: tuple[int, ...], kind: np.dtype[Any]) -> Array:
    """If it is large, it starts on a cache line, so that rows and buckets do not straddle two."""
    size = math.prod(shape) * kind.itemsize
    if size < _WORTH_ALIGNING:
        return np.zeros(shape, kind)
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(kind).reshape(shape)


class Layout:
    """A subclass has the fields of its bases first. It has no methods, since what it makes is a NumPy record."""

    def __new__(cls) -> Self:
        return cls.array(1)[0]

    @classmethod
    def array(cls, *shape: int) -> Records[Self]:
        return cast(Records[Self], aligned_zeros(shape, dtype_of(cast(Any, cls))))


class _KernelRecord(np.record):  # type: ignore[misc]
    """A record whose fields are attributes. NumPy's own takes microseconds over each, and a search makes many calls."""

    __getattribute__ = np.void.__getattribute__

    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.fields or ()):
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    @property
    def data(self) -> Any:
        """Where Numba finds the memory. NumPy's own describes every field at each call."""
        owner: Any = self.base
        if isinstance(owner, np.ndarray) and owner.shape == (1,) and owner.nbytes == self.nbytes:
            return owner.view(np.uint8)
        return super().data


def _field_type(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is not Annotated:
        return dtype_of(hint) if issubclass(hint, Layout) else np.dtype(hint)
    declared, *details = get_args(hint)
    if get_origin(declared) is Records:
        return np.dtype((dtype_of(*get_args(declared)), tuple(details)))
    item, *shape = details
    return np.dtype((item, tuple(shape)))


def _alignment(kind: np.dtype[Any]) -> int:
    """NumPy forgets the alignment of a record type that has a class of its own."""
    base = kind.base
    return max(_alignment(base[name]) for name in base.names) if base.names else base.alignment


@functools.cache
def dtype_of(layout: type) -> np.dtype[Any]:
    hints = get_type_hints(layout, include_extras=True)
    if hidden := [name for name in hints if hasattr(np.record, name)]:
        raise TypeError(f"NumPy's own attributes would hide the fields {hidden}")
    formats = [_field_type(hint) for hint in hints.values()]
    offsets = []
    size = 0
    for kind in formats:
        size += -size % _alignment(kind)
        offsets.append(size)
        size += kind.itemsize
    size += -size % max(map(_alignment, formats))
    described: Any = {"names": list(hints), "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype((_KernelRecord, np.dtype(described, align=True)))
