"""The games that a search has already given, so that no method gives one again."""

import numpy as np

from havilering.jit import Int64s, inline, kernel, mix


@inline
def _add_if_new(seen: Int64s, key: int) -> bool:
    """Linear probing. The set is never more than half full, and a key is never 0."""
    slot = key % len(seen)
    while seen[slot] and seen[slot] != key:
        slot = (slot + 1) % len(seen)
    is_new = seen[slot] == 0
    seen[slot] = key
    return bool(is_new)


@inline
def is_a_new_game(seen: Int64s, packed_tricks: Int64s, count: int) -> bool:
    """Add the game to the hash set, and return whether it was missing."""
    key = 0
    for turn in range(count):
        key = mix(key ^ packed_tricks[turn])
    return _add_if_new(seen, key | 1)


@kernel("the search under constraints")
def _add_all(seen: Int64s, keys: Int64s) -> None:
    for key in keys:
        if key:
            _add_if_new(seen, key)


def with_room_for(seen: Int64s, games: int) -> Int64s:
    """Return the same set, or a larger copy. It takes 16 to 32 bytes for each game."""
    if 2 * games < len(seen):
        return seen
    larger = np.zeros(4 * games + 1, np.int64)
    _add_all(larger, seen)
    return larger
