"""Adding up the figures of any number of deals, in constant memory.

Neighbouring deals are summed in groups, which double in size whenever there are too many. Matches are pieced together
within a block of deals, and the last block takes whatever is left over, so that none is short.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from havilering.jit import Array
from havilering.rules.house import Rules
from havilering.studies.balance.hands import FIGURE_KEYS, Hands, Scored, joined_hands

BLOCK = 8192  # deals
_MOST_GROUPS = 2048


def _grouped(figures: Array, deals_before: int, size: int) -> Array:
    return np.bincount(np.arange(deals_before, deals_before + len(figures)) // size, figures)


def _added(one: Array, other: Array) -> Array:
    size = max(len(one), len(other))
    return np.asarray(np.pad(one, (0, size - len(one))) + np.pad(other, (0, size - len(other))))


def _group_size(deals: int) -> int:
    return 1 << ((deals - 1) // _MOST_GROUPS).bit_length()


class Tally:
    def __init__(self, name: str, rules: Rules, categories: Sequence[str] = ()) -> None:
        """The categories matter only if there may be more than two blocks."""
        self.name, self.rules = name, rules
        self.deals = 0
        self._keys = [*FIGURE_KEYS, *(f"{table}.{each}" for table in ("shares", "frequencies") for each in categories)]
        self._sums: dict[str, Array] = defaultdict(lambda: np.zeros(0))
        self._histograms: dict[str, Counter[int]] = defaultdict(Counter)
        self._summed = 0  # deals
        self._waiting: list[Hands] = []
        self._last: Scored | None = None

    def add(self, hands: Hands) -> "Tally":
        self._waiting.append(hands)
        self._last = None
        self.deals += hands.deals
        while self.deals - self._summed >= 2 * BLOCK:
            waiting = joined_hands(self._waiting)
            self._waiting = [waiting.part(slice(BLOCK, None))]
            block = Scored(waiting.part(slice(BLOCK)), self.rules, self.name)
            for key in self._keys:
                self._sums[key] = self._sums_with(block, key)
            for key, counts in block.histograms().items():
                self._histograms[key].update(counts)
            self._summed += BLOCK
        return self

    def _sums_with(self, block: Scored, key: str) -> Array:
        size = _group_size(self._summed + block.hands.deals)
        sums = _grouped(block.figure(key), self._summed, size)
        return _added(sums, _grouped(self._sums[key], 0, size // _group_size(self._summed))) if self._summed else sums

    @property
    def last_block(self) -> Scored:
        if self._last is None:
            hands = self._waiting[0] if len(self._waiting) == 1 else joined_hands(self._waiting)
            self._waiting, self._last = [hands], Scored(hands, self.rules, self.name)
        return self._last

    def sums(self, key: str) -> Array:
        """Of a figure, by group. The figure `deals` gives the groups' sizes."""
        return self._sums_with(self.last_block, key)

    def histograms(self) -> dict[str, Counter[int]]:
        return {key: counts + self._histograms[key] for key, counts in self.last_block.histograms().items()}
