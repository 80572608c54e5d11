"""Steps on arrays that kernels would otherwise allocate for."""

from typing import Any

import numpy as np

from havilering.jit.decorators import inline
from havilering.jit.layouts import Array


@inline
def fill(values: Array, count: int, value: float) -> None:
    """The first `count` items."""
    for index in range(count):
        values[index] = value


@inline
def unsigned(index: int) -> Any:
    """An index that is never negative, which spares the test of whether it counts from the end."""
    return np.uint64(index)
