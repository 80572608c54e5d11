"""A memo for questions of the form "is this much enough?", whose answer turns from no to yes at one threshold.

An entry brackets a key's threshold: less than `lower` is not enough, and `upper` is. A new key replaces an old one.
"""

import numpy as np

from havilering.runtime.hashing import slot_of
from havilering.runtime.jit import inline
from havilering.runtime.records import Record, layout

_BITS = 19
_UNKNOWN = 0xFFFF
THRESHOLD_MEMO = layout(entries=(layout(key=np.int64, lower=np.int32, upper=np.int32), 1 << _BITS))  # 8 MB


@inline
def probe_threshold(memo: Record, key: int) -> tuple[int, int]:
    entry = memo.entries[slot_of(key, _BITS)]
    if entry.key == key:
        return entry.lower, entry.upper
    return 0, _UNKNOWN


@inline
def store_threshold(memo: Record, key: int, lower: int, upper: int) -> None:
    entry = memo.entries[slot_of(key, _BITS)]
    entry.key = key
    entry.lower = lower
    entry.upper = upper
