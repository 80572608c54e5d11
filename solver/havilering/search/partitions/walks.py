"""The orders in which backtracking can visit the partitions, behind one interface."""

from abc import ABC, abstractmethod

import numpy as np

from havilering.base.splitmix import derive
from havilering.jit import Array, Int8s, Int64s, UInt32s
from havilering.runtime.limits import Budget
from havilering.search.partitions.in_order import fill_in_order
from havilering.search.partitions.listed import fill_listed, new_listed
from havilering.search.partitions.outlines import new_outlines
from havilering.search.partitions.paths import follow_path, path_of
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.seeded import fill_seeded, new_laps
from havilering.search.partitions.suit_assignment import new_assignment
from havilering.search.shared.rank_bound import pattern_costs

NO_PATHS = np.empty((0, 0), np.int64)


class Walk(ABC):
    """A search that can pause. A path is a list of numbers from which it goes on exactly as it would have."""

    slice_nodes = 2_000_000  # a few hundredths of a second
    path_width = 0  # of the path after a result; 0 if the walk cannot be resumed

    @abstractmethod
    def fill(self, words: UInt32s, paths: Int64s, budget: Budget) -> int:
        """Write partitions to `words`, a trick to a word, and their paths if there is room. Returns how many."""

    def advance(self, rows: Int8s, paths: Int64s, budget: Budget) -> int:
        """Run one slice, writing to `rows`, shaped (n, tricks, 4)."""
        budget.allow(self.slice_nodes)
        return self.fill(rows.view(np.uint32)[:, :, 0], paths, budget)

    @property
    @abstractmethod
    def done(self) -> bool: ...

    def path(self) -> list[int]:
        return []

    def follow(self, path: list[int]) -> None:
        raise ValueError("this walk has no paths")


class InOrder(Walk):
    def __init__(self, problem: Problem) -> None:
        patterns = problem.patterns()
        self._outlines = new_outlines(patterns, problem.counts)
        self._state = new_assignment(patterns, problem.free_cards)
        self._tricks = problem.free_tricks
        self.path_width = self._tricks + int(self._state.levels)

    def fill(self, words: UInt32s, paths: Int64s, budget: Budget) -> int:
        return fill_in_order(self._outlines, self._state, budget.meter, words, paths)

    @property
    def done(self) -> bool:
        return bool(self._state.done)

    def path(self) -> list[int]:
        state = self._state
        if state.depth < 0:
            return path_of(self._outlines) + path_of(state)
        return [*(self._outlines.step[: self._tricks] - 1).tolist(), *path_of(state)]

    def follow(self, path: list[int]) -> None:
        suits = path[self._tricks :]
        follow_path(self._outlines, path[: self._tricks])
        if suits:
            self._outlines.replaying += 1  # so that the outline's last pattern is not counted again
        follow_path(self._state, suits)


class Seeded(InOrder):
    def __init__(self, problem: Problem, seed: int, attempts: range | None = None) -> None:
        super().__init__(problem)
        self.path_width = 3
        self._laps = new_laps(self._state, derive("spread", seed))
        if attempts:
            self._laps.attempt = attempts[0]
            self._laps.last_attempt = attempts[-1]

    def fill(self, words: UInt32s, paths: Int64s, budget: Budget) -> int:
        return fill_seeded(self._outlines, self._state, self._laps, budget.meter, words, paths)

    def path(self) -> list[int]:
        laps = self._laps
        return [int(laps.lap), int(laps.attempt), int(laps.outlines_passed), *path_of(self._outlines)]

    def follow(self, path: list[int]) -> None:
        laps = self._laps
        laps.lap, laps.attempt, laps.outlines_passed, *steps = path
        if laps.attempt >= laps.codes:
            raise ValueError("no such attempt")
        follow_path(self._outlines, steps)


class Listed(Walk):
    slice_nodes = 2_000

    def __init__(self, problem: Problem, tricks: Array, *, by_scarcity: bool, start: int | None) -> None:
        free = problem.free_set
        as_sets = np.roll((2 ** tricks.astype(np.int64)).sum(axis=1), -(start or 0))
        fitting = as_sets[as_sets & ~free == 0]
        lead_with_first = by_scarcity and start is not None
        self._search, self._lists = new_listed(fitting, free, by_scarcity=by_scarcity, lead_with_first=lead_with_first)
        self._search.is_pointless = problem.where is None
        self._costs = pattern_costs(problem.rules)
        self.path_width = problem.free_tricks

    def fill(self, words: UInt32s, paths: Int64s, budget: Budget) -> int:
        return fill_listed(self._costs, self._search, self._lists, budget.meter, words, paths)

    @property
    def done(self) -> bool:
        return bool(self._search.done)

    def path(self) -> list[int]:
        return path_of(self._search)

    def follow(self, path: list[int]) -> None:
        follow_path(self._search, path)
