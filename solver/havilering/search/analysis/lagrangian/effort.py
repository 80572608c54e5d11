"""How hard each position is bounded, and how that work is counted."""

from typing import NamedTuple

WORK_A_NODE = 1000  # arcs and candidates passed over


class Effort(NamedTuple):
    """Temperatures are in points."""

    temperature: float  # of the multipliers
    rounds: int  # after each of which short paths are dropped
    steps: int  # in a round
    weights_temperature: float
    sweeps: int  # of the card weights
