"""Adding up the figures of any number of deals, in constant memory.

Neighbouring deals are summed in groups, which double in size whenever there are too many. Matches are pieced together
within a block of deals, and the last block takes whatever is left over, so that none is short.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from havilering.jit import Array
from havilering.measuring.hands import Hands, Scored, joined_hands
from havilering.measuring.kinds import Sums
from havilering.measuring.table import definition_of
from havilering.rules.house import Rules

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
    def __init__(self, name: str, rules: Rules, keys: Sequence[str]) -> None:
        """`keys` are those of the measures that will be asked for."""
        self.name, self.rules, self.keys = name, rules, keys
        self.deals = 0
        self._sums: dict[str, Array] = {}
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
            self._sums = {key: self._sums_with(block, key) for key in self.keys}
            self._histograms = self._histograms_with(block)
            self._summed += BLOCK
        return self

    def _sums_with(self, block: Scored, key: str) -> Array:
        """By row and group: first the groups' sizes, and then the measure's columns."""
        definition = definition_of(key)
        columns = [np.ones(block.hands.deals), *definition.kind.columns(block, definition.figure(block))]
        size = _group_size(self._summed + block.hands.deals)
        rows = [_grouped(column, self._summed, size) for column in columns]
        if self._summed:
            merged = size // _group_size(self._summed)
            rows = [_added(new, _grouped(old, 0, merged)) for new, old in zip(rows, self._sums[key], strict=True)]
        return np.stack(rows)

    def _histograms_with(self, block: Scored) -> dict[str, Counter[int]]:
        return {
            key: Counter(histogram.values(block).tolist()) + self._histograms[key]
            for key in self.keys
            if (histogram := definition_of(key).histogram)
        }

    @property
    def last_block(self) -> Scored:
        if self._last is None:
            hands = self._waiting[0] if len(self._waiting) == 1 else joined_hands(self._waiting)
            self._waiting, self._last = [hands], Scored(hands, self.rules, self.name)
        return self._last

    def sums(self, key: str) -> Sums:
        rows = self._sums_with(self.last_block, key)
        return Sums(rows[0], rows[1:])

    def histograms(self) -> dict[str, Counter[int]]:
        return self._histograms_with(self.last_block)
