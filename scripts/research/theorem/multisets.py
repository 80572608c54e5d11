"""The multisets of kinds that have the same number of cards in each suit, in lexicographic order of their counts.

A table of how many ways there are to finish from each kind on lets any stretch of that order be listed by itself.

A *need* is the cards of each suit that are still to be covered:   bits 15-12: C | 11-8: S | 7-4: H | 3-0: D
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from havilering.jit import Int8s, Int64s, inline, kernel
from research.theorem.kinds import Kind, suit_counts

_NEEDS = 2**16


class Multisets(NamedTuple):
    ways: Int64s  # by the first kind that may be used, and the need
    uses: Int64s  # by kind: the need that one trick covers
    turned_from: Int64s  # by kind: the kind that becomes it when the suits are turned
    full_need: int

    @property
    def total(self) -> int:
        return int(self.ways[0, self.full_need])


@inline
def _has_room(need: int, use: int) -> bool:
    """Whether no suit of the need would go below 0."""
    for suit in range(4):  # noqa: SIM110
        if (need >> (4 * suit)) & 15 < (use >> (4 * suit)) & 15:
            return False
    return True


@kernel("the theorem's search")
def _count_ways(ways: Int64s, uses: Int64s) -> None:
    ways[len(uses), 0] = 1
    for kind in range(len(uses) - 1, -1, -1):
        for need in range(_NEEDS):
            ways[kind, need] = ways[kind + 1, need]
            if _has_room(need, uses[kind]):
                ways[kind, need] += ways[kind, need - uses[kind]]


def multisets_of(kinds: Sequence[Kind], tricks: int) -> Multisets:
    """The table takes 26 MB at most."""
    field_values = 16 ** np.arange(4)
    uses = suit_counts(kinds) @ field_values
    ways = np.zeros((len(kinds) + 1, _NEEDS), np.int64)
    _count_ways(ways, uses)
    turned = [kind.turned() for kind in kinds]
    return Multisets(ways, uses, np.array([turned.index(kind) for kind in kinds]), int(tricks * field_values.sum()))


@inline
def _unrank(multisets: Multisets, index: int, counts: Int8s) -> None:
    need = multisets.full_need
    for kind in range(len(counts)):
        count = 0
        while index >= multisets.ways[kind + 1, need]:
            index -= multisets.ways[kind + 1, need]
            need -= multisets.uses[kind]
            count += 1
        counts[kind] = count


@inline
def _is_greatest_turning(multisets: Multisets, counts: Int8s) -> bool:
    """Turning the suits changes nothing in play, so of up to four such multisets only the greatest is searched."""
    for turns in range(1, 4):
        for kind in range(len(counts)):
            source = kind
            for _ in range(turns):
                source = multisets.turned_from[source]
            if counts[source] > counts[kind]:
                return False
            if counts[source] < counts[kind]:
                break
    return True


@kernel("the theorem's search")
def list_multisets(multisets: Multisets, indices: Int64s, only_greatest: bool, counts: Int8s) -> int:
    """Write those at these places of the order as rows of counts. Returns how many were kept."""
    kept = 0
    for index in indices:
        _unrank(multisets, index, counts[kept])
        if not only_greatest or _is_greatest_turning(multisets, counts[kept]):
            kept += 1
    return kept
