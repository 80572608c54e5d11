"""The meter of `limits.Budget`, and how a kernel reads it."""

from typing import Annotated

from havilering.jit import Int64s, Layout, inline


class Meter(Layout):
    """A kernel counts `nodes` up, and stops on reaching `allowed` or when another thread sets `halt`."""

    nodes: int
    allowed: int
    halt: int
    padding: Annotated[Int64s, 16]  # or two threads' meters could share a cache line, and slow each other


@inline
def out_of_nodes(meter: Meter) -> bool:
    return bool(meter.nodes >= meter.allowed)


@inline
def must_stop(meter: Meter) -> bool:
    return bool(meter.nodes >= meter.allowed or meter.halt)
