"""Steps on arrays that kernels would otherwise allocate for."""

from havilering.jit.decorators import inline
from havilering.jit.layouts import Array


@inline
def fill(values: Array, count: int, value: float) -> None:
    """The first `count` items."""
    for index in range(count):
        values[index] = value
