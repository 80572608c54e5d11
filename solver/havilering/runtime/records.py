"""NumPy arrays and records: the only kinds of state that kernels take."""

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
Record = Any  # one element of a NumPy record array; its fields are attributes


class KernelRecord(np.record):  # type: ignore[misc]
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


def _alignment(kind: np.dtype[Any]) -> int:
    """NumPy forgets the alignment of a record type that has a class of its own."""
    base = kind.base
    return max(_alignment(base[name]) for name in base.names) if base.names else base.alignment


def layout(**fields: Any) -> np.dtype[Any]:
    """A record type. Each field is a dtype or another layout, or (either, *shape) for an array of them."""
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"NumPy's own attributes would hide the fields {hidden}")
    formats = [np.dtype((kind[0], kind[1:]) if isinstance(kind, tuple) else kind) for kind in fields.values()]
    offsets = []
    size = 0
    for kind in formats:
        size += -size % _alignment(kind)
        offsets.append(size)
        size += kind.itemsize
    size += -size % max(map(_alignment, formats))
    described: Any = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype((KernelRecord, np.dtype(described, align=True)))


def new_records(shape: int | tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    return np.zeros(shape, dtype)


def new_record(dtype: np.dtype[Any]) -> Record:
    return new_records(1, dtype)[0]
