"""The meter of `limits.Budget`, and how a kernel reads it."""

from havilering.jit.decorators import inline
from havilering.jit.layouts import Layout


class Meter(Layout):
    """A kernel counts `nodes` up, and stops on reaching `allowed` or when another thread sets `halt`."""

    nodes: int
    allowed: int
    halt: int


@inline
def out_of_nodes(meter: Meter) -> bool:
    return bool(meter.nodes >= meter.allowed)


@inline
def must_stop(meter: Meter) -> bool:
    return bool(meter.nodes >= meter.allowed or meter.halt)
