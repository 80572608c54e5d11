"""One pass of the exact count, modulo one prime.

Tricks are first counted with any suits, and flushes are then put right by inclusion and exclusion, a suit at a
time. The scarcest rank, the five, has no digit: the table is rewritten in place for 0 to 4 free fives.
"""

from collections.abc import Generator
from math import comb
from typing import TypeVar, cast

import numpy as np

from havilering.catalogue.tables import FLUSH_SHAPE, patterns, suit_shapes
from havilering.errors import UsageError
from havilering.jit import Array, Int64s, each_bit
from havilering.rules.cards import RANKS
from havilering.rules.house import Rules
from havilering.search.counting.kernels import (
    Flushes,
    Steps,
    Transfer,
    add_pattern,
    add_suit,
    add_trick,
    after_four_tricks,
)

_SLICE = 2**21  # states; a few tenths of a second at most
Pass = Generator[float, None, int]  # yields the share of its work that is done, and returns its count
Returned = TypeVar("Returned")


def _scaled(work: Generator[float, None, Returned], start: float, length: float) -> Generator[float, None, Returned]:
    """The same work, as the part of a whole that begins at `start`."""
    try:
        while True:
            yield start + length * next(work)
    except StopIteration as finished:
        return cast(Returned, finished.value)


class Plan:
    def __init__(self, ranks: str, rules: Rules) -> None:
        usable = patterns(rules).pointless().within(np.array([4 * (rank in ranks) for rank in RANKS]))
        needs = usable.needs()
        pointless = usable.points == 0
        if (needs > 1).any():
            raise UsageError("the exact count assumes that Pair, Prial and Morny score; try the estimate")
        flush = suit_shapes() == FLUSH_SHAPE
        free = pointless[:, ~flush].all(axis=1)
        if (pointless[:, ~flush].any(axis=1) != free).any():
            raise UsageError("the exact count assumes that 3-run and 3-ruffle both score, or neither; try the estimate")
        # The scarcest rank takes the top bit, and the next the top digit, where the table is largest.
        order = sorted((RANKS.index(rank) for rank in ranks), key=lambda rank: -needs[:, rank].sum())
        self.digits = len(order) - 1
        self.pattern_count = len(needs)
        self._patterns = needs[:, order] @ 2 ** np.arange(len(order))
        self._is_free = free
        self._suit_weights = self._signed_flushes(pointless[:, 0].astype(np.int64) - free)

    @property
    def table_bytes(self) -> int:
        return 8 * int(5**self.digits // 4 + 4**self.digits // 4 + 3**self.digits + 2**self.digits)

    def _signed_flushes(self, corrections: Array) -> Array:
        """For each set of ranks of one suit, the signed ways to split it into marked flushes."""
        sets = np.arange(2 ** (self.digits + 1))
        weights = (sets == 0).astype(np.int64)
        for pattern, correction in zip(self._patterns.tolist(), corrections.tolist(), strict=True):
            apart = sets[sets & pattern == 0]
            weights[apart | pattern] += correction * weights[apart]
        return np.asarray(weights)

    def _moves(self, sets: Array, base: int = 5) -> Array:
        return np.asarray((sets[:, None] // 2 ** np.arange(self.digits) % 2) @ base ** np.arange(self.digits))

    def _holds_five(self) -> Array:
        return np.asarray(self._patterns >= 2**self.digits)

    def _steps(self, with_five: bool) -> Steps:
        """By support, the tricks that can hold a five; or, without fives, a card of the support's top rank."""
        chosen = self._patterns[self._is_free & (self._holds_five() == with_five)] % 2**self.digits
        others = [list(each_bit(pattern))[:3] for pattern in chosen.tolist()]
        rows = np.column_stack([np.array(others, np.int64).reshape(-1, 3), self._moves(chosen)]).astype(np.int32)
        supports = np.arange(2**self.digits)[:, None]
        holds_top_rank = chosen > supports ^ chosen
        fitting = (chosen & ~supports == 0) & (with_five | holds_top_rank)
        return Steps(np.append(0, fitting.sum(axis=1).cumsum()), rows[fitting.nonzero()[1]])

    def _add_tricks(self, table: Int64s, fives: int, prime: int) -> Generator[float, None, None]:
        """Rewrite the table for this many free fives. Yields the share of that done."""
        states = 5**self.digits
        steps = self._steps(with_five=fives > 0)
        digits = np.zeros(self.digits, np.int64)
        # A state reads lower ones: new values without fives, so go up; old values with them, so go down.
        order = range(-fives % 4, states, 4)[::-1] if fives else range(4, states, 4)
        for done in range(0, len(order), _SLICE // 4):
            part = order[done : done + _SLICE // 4]
            add_trick(table, (part.start, part.stop, part.step), steps, digits, prime)
            yield done / len(order)

    def _add_suits(self, table: Int64s, fives: int, prime: int) -> Generator[float, None, int]:
        """Inclusion and exclusion over the flushes, a suit at a time. Yields the share done, and returns the count."""
        scratch = np.zeros((3, 4096), np.int64)
        remainder = -fives % 4
        for suit, base in enumerate((5, 4, 3, 2)):
            five_is_in_a_flush = suit < 4 - fives
            weights = self._suit_weights.reshape(2, -1)[int(five_is_in_a_flush)]
            (sets,) = weights.nonzero()
            flushes = Flushes(self._moves(sets, base), weights[sets])
            size = (base - 1) ** self.digits
            target = np.zeros(size // (4 if base == 5 else 1) + 1, np.int64)
            remainder = (remainder - five_is_in_a_flush - self.digits) % 4
            transfer = Transfer(table, target, base, self.digits, remainder)
            for done in range(0, size, _SLICE // 16):
                add_suit(transfer, (done, min(size, done + _SLICE // 16)), flushes, scratch, prime)
                yield done / size if base == 5 else 1.0
            table = target
        return int(table[0])

    def partitions(self, prime: int) -> Pass:
        """The number of pointless partitions."""
        table = np.zeros(5**self.digits // 4 + 1, np.int64)
        table[0] = 1
        total = 0
        for fives in range(5):
            yield from _scaled(self._add_tricks(table, fives, prime), fives / 5, 0.1)
            total += comb(4, fives) * (yield from _scaled(self._add_suits(table, fives, prime), fives / 5 + 0.1, 0.1))
        return total % prime

    def outlines(self, prime: int) -> Pass:
        """The number of multisets of patterns."""
        table = np.zeros(5**self.digits // 4 + 1, np.int64)
        table[0] = 1
        low = (self.digits + 1) // 2
        supports = (np.arange(5**low)[:, None] // 5 ** np.arange(low) % 5 > 0) @ 2 ** np.arange(low)
        plain = np.sort(self._patterns[~self._holds_five()])
        for done, (pattern, move) in enumerate(zip(plain.tolist(), self._moves(plain).tolist(), strict=True)):
            add_pattern(table, supports, 5 ** max(0, pattern.bit_length() - low), pattern, move, prime)
            yield (done / len(plain)) ** 4
        with_five = self._patterns[self._holds_five()]
        return int(after_four_tricks(table, 5**self.digits - 1, self._moves(with_five), prime))
