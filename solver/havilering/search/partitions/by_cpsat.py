"""Pointless partitions by CP-SAT."""

from collections.abc import Iterator

import numpy as np

from havilering.base.splitmix import SplitMix64, derive
from havilering.errors import StoppedError
from havilering.jit import Array, Int64s, UInt32s
from havilering.runtime.limits import Budget
from havilering.search.partitions.models import Kind, KindModel, SuitModel
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.walks import Walk

_MISSES_BEFORE_ENUMERATING = 3


class ByCpSat(Walk):
    """CP-SAT cannot pause, so this remembers what it gave: memory grows by about 100 bytes a result."""

    slice_nodes = 0

    def __init__(self, problem: Problem, seed: int | None, first_draw: int = 0) -> None:
        self._problem, self._patterns = problem, problem.patterns()
        self._kinds = [Kind(pattern, 0) for pattern in range(len(self._patterns.ranks))]
        self._seed, self._draws = seed, first_draw
        self._misses = _MISSES_BEFORE_ENUMERATING if seed is None else 0
        self._outlines: Iterator[list[Kind]] | None = None
        self._outline: list[Kind] | None = None
        self._seen: set[bytes] = set()
        self._done = False

    @property
    def done(self) -> bool:
        return self._done

    def fill(self, words: UInt32s, paths: Int64s, budget: Budget) -> int:
        found = 0

        def keep(cards: Array) -> bool:
            nonlocal found
            row = np.sort(cards.view(np.uint32).ravel())
            if row.tobytes() not in self._seen:
                self._seen.add(row.tobytes())
                words[found, : len(row)] = row
                found += 1
            return found == len(words)

        try:
            if self._misses < _MISSES_BEFORE_ENUMERATING:
                if (cards := self._draw(budget)) is not None:
                    keep(cards)
                self._misses = 0 if found else self._misses + 1
                return found
            self._outlines = self._outlines or KindModel(self._patterns, self._kinds, self._problem.counts).outlines(
                budget
            )
            self._outline = self._outline or next(self._outlines, None)
            if self._outline is None:
                self._done = True
            elif not SuitModel(self._patterns, self._outline, self._problem.free_cards).visit_all(keep, budget):
                self._outline = None
        except StoppedError:
            budget.give_up()
        return found

    def _draw(self, budget: Budget) -> Array | None:
        generator = SplitMix64(derive("cpsat", self._seed, self._draws))
        self._draws += 1
        kinds = self._kinds.copy()
        generator.shuffle(kinds)
        outline = next(KindModel(self._patterns, kinds, self._problem.counts).outlines(budget), None)
        return (
            SuitModel(self._patterns, outline, self._problem.free_cards).near_random(generator, budget)
            if outline
            else None
        )
