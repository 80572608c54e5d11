"""How a kernel reads the meter of `limits.Budget`."""

from havilering.runtime.jit import inline
from havilering.runtime.records import Record


@inline
def out_of_nodes(meter: Record) -> bool:
    return bool(meter.nodes >= meter.allowed)


@inline
def must_stop(meter: Record) -> bool:
    return bool(meter.nodes >= meter.allowed or meter.halt)
