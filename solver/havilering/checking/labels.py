"""A *label* is one small number for all that a played trick scores.

label = 6 × (the number of its combination of categories) + (0, JACK_WON or DEALERS_JACK_WON) + (0 or LAST_TRICK)
"""

import numpy as np

from havilering.jit import Array, Int16s

LABELS_A_COMBINATION = 6
LAST_TRICK = 1
JACK_WON = 2
DEALERS_JACK_WON = 4


def without_extras(labels: Int16s) -> Array:
    """The labels that the same tricks would have without Jack Havel and Last."""
    return np.asarray(labels - labels % LABELS_A_COMBINATION)
