"""One pass of the exact count, modulo one prime.

Tricks are first counted with any suits, and flushes are then put right by inclusion and exclusion, a suit at a
time. The scarcest rank, the five, has no digit: the table is rewritten in place for 0 to 4 free fives.
"""

from collections.abc import Iterator
from math import comb

import numpy as np

from havilering.catalogue.tables import patterns, suit_shapes
from havilering.errors import UsageError
from havilering.rules.cards import RANKS
from havilering.rules.house import Rules
from havilering.runtime.cache import Array
from havilering.search.counting.kernels import add_pattern, after_four_tricks, pull, take_suit

_SLICE = 1 << 21  # states; a few tenths of a second at most


class Plan:
    def __init__(self, ranks: str, rules: Rules) -> None:
        usable = patterns(rules).pointless().within(np.array([4 * (rank in ranks) for rank in RANKS]))
        needs, pointless = usable.needs(), usable.points == 0
        if (needs > 1).any():
            raise UsageError("the exact count assumes that Pair, Prial and Morny score; try the estimate")
        flush = suit_shapes() == 5
        free = pointless[:, ~flush].all(axis=1)
        if (pointless[:, ~flush].any(axis=1) != free).any():
            raise UsageError("the exact count assumes that 3-run and 3-ruffle both score, or neither; try the estimate")
        # The scarcest rank takes the top bit, and the next the top digit, where the table is largest.
        order = sorted((RANKS.index(rank) for rank in ranks), key=lambda rank: -needs[:, rank].sum())
        self.digits, self.pattern_count = len(order) - 1, len(needs)
        self._patterns = needs[:, order] @ (1 << np.arange(len(order)))
        self._free = self._patterns[free]
        self._suit_weights = self._signed_flushes(pointless[:, 0].astype(np.int64) - free)

    @property
    def table_bytes(self) -> int:
        return 8 * int(5**self.digits // 4 + 4**self.digits // 4 + 3**self.digits + 2**self.digits)

    def _signed_flushes(self, corrections: Array) -> Array:
        """For each set of ranks of one suit, the signed ways to split it into marked flushes."""
        sets = np.arange(2 << self.digits)
        weights = (sets == 0).astype(np.int64)
        for pattern, correction in zip(self._patterns.tolist(), corrections.tolist(), strict=True):
            apart = sets[sets & pattern == 0]
            weights[apart | pattern] += correction * weights[apart]
        return np.asarray(weights)

    def _moves(self, sets: Array, base: int = 5) -> Array:
        return np.asarray((sets[:, None] >> np.arange(self.digits) & 1) @ base ** np.arange(self.digits))

    def _steps(self, with_five: bool) -> tuple[Array, Array]:
        """By support, the tricks that can hold a five; or, without fives, a card of the top rank."""
        chosen = self._free[self._free >> self.digits == with_five] & (1 << self.digits) - 1
        others = [[rank for rank in range(self.digits) if pattern >> rank & 1][:3] for pattern in chosen.tolist()]
        steps = np.column_stack([np.array(others, np.int64).reshape(-1, 3), self._moves(chosen)]).astype(np.int32)
        supports = np.arange(1 << self.digits)[:, None]
        fitting = (chosen & ~supports == 0) & (with_five | (chosen > supports ^ chosen))
        return np.append(0, fitting.sum(axis=1).cumsum()), steps[fitting.nonzero()[1]]

    def partitions(self, prime: int) -> Iterator[float | int]:
        """Yields the share of the work done, as floats, and at last the count as an int."""
        states, digits, total = 5**self.digits, np.zeros(self.digits, np.int64), 0
        table = np.zeros(states // 4 + 1, np.int64)
        table[0], scratch = 1, np.zeros((3, 4096), np.int64)
        for fives in range(5):
            starts, steps = self._steps(with_five=fives > 0)
            # A state reads lower ones: new values without fives, so go up; old values with them, so go down.
            order = range(-fives % 4, states, 4)[::-1] if fives else range(4, states, 4)
            for done in range(0, len(order), _SLICE // 4):
                part = order[done : done + _SLICE // 4]
                pull(table, part.start, part.stop, part.step, starts, steps, digits, prime)
                yield (fives + done / len(order) / 2) / 5
            source, remainder = table, -fives % 4
            for base in (5, 4, 3, 2):
                holds_five = 5 - base < 4 - fives
                weights = self._suit_weights.reshape(2, -1)[int(holds_five)]
                (sets,), size = weights.nonzero(), (base - 1) ** self.digits
                target = np.zeros(size // (4 if base == 5 else 1) + 1, np.int64)
                remainder = (remainder - holds_five - self.digits) % 4
                moves = self._moves(sets, base)
                for done in range(0, size, _SLICE // 16):
                    stop = min(size, done + _SLICE // 16)
                    take_suit(
                        source, base, target, done, stop, self.digits, remainder, moves, weights[sets], scratch, prime
                    )
                    yield (fives + 0.5 + (done / size if base == 5 else 1) / 2) / 5
                source = target
            total += comb(4, fives) * int(source[0])
        yield total % prime

    def outlines(self, prime: int) -> Iterator[float | int]:
        """The same for multisets of patterns."""
        table = np.zeros(5**self.digits // 4 + 1, np.int64)
        table[0] = 1
        low = (self.digits + 1) // 2
        supports = (np.arange(5**low)[:, None] // 5 ** np.arange(low) % 5 > 0) @ (1 << np.arange(low))
        plain = np.sort(self._patterns[self._patterns >> self.digits == 0])
        for done, (pattern, move) in enumerate(zip(plain.tolist(), self._moves(plain).tolist(), strict=True)):
            add_pattern(table, supports, 5 ** max(0, pattern.bit_length() - low), pattern, move, prime)
            yield (done / len(plain)) ** 4
        with_five = self._patterns[self._patterns >> self.digits == 1]
        yield int(after_four_tricks(table, 5**self.digits - 1, self._moves(with_five), prime))
