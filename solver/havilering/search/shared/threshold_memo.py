"""A memo for questions of the form "is this much enough?", whose answer turns from no to yes at one threshold.

An entry brackets a key's threshold: less than `lower` is not enough, and `upper` is. A new key replaces an old one.
"""

from typing import Annotated

from havilering.jit import Int32, Layout, Records, inline, slot_of

_BITS = 19
_UNKNOWN = 0xFFFF


class _Entry(Layout):
    key: int
    lower: Int32
    upper: Int32


class ThresholdMemo(Layout):
    """One thread's. It takes 8 MB."""

    entries: Annotated[Records[_Entry], 1 << _BITS]


@inline
def probe_threshold(memo: ThresholdMemo, key: int) -> tuple[int, int]:
    entry = memo.entries[slot_of(key, _BITS)]
    if entry.key == key:
        return entry.lower, entry.upper
    return 0, _UNKNOWN


@inline
def store_threshold(memo: ThresholdMemo, key: int, lower: int, upper: int) -> None:
    entry = memo.entries[slot_of(key, _BITS)]
    entry.key = key
    entry.lower = lower
    entry.upper = upper


def clear_memo(memo: ThresholdMemo) -> None:
    memo.entries["key"][:] = 0
