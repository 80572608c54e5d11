"""The orders in which backtracking can visit the partitions, behind one interface."""

from abc import ABC, abstractmethod

import numpy as np

from havilering.runtime.cache import Array
from havilering.runtime.limits import Budget
from havilering.runtime.splitmix import derive
from havilering.search.analysis.floors import cost_table
from havilering.search.partitions.listed import fill_listed, new_listed
from havilering.search.partitions.outlines import follow_path, new_outlines, outline_path
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.suitings import fill_in_order, fill_spread, new_suitings


class Walk(ABC):
    """A search that can pause. A path is a list of numbers from which it goes on exactly as it would have."""

    slice_nodes = 2_000_000  # a few hundredths of a second
    path_width = 0  # of the path after a result; 0 if the walk cannot be resumed

    @abstractmethod
    def fill(self, words: Array, paths: Array, budget: Budget) -> int:
        """Write partitions to `words`, a trick to a word, and their paths if there is room. Returns how many."""

    def advance(self, rows: Array, paths: Array, budget: Budget) -> int:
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
        self._state = new_suitings(patterns, problem.free_cards)
        self._tricks = problem.free_tricks
        self.path_width = self._tricks + int(self._state.levels)

    def fill(self, words: Array, paths: Array, budget: Budget) -> int:
        return fill_in_order(self._outlines, self._state, budget.meter, words, paths)

    @property
    def done(self) -> bool:
        return bool(self._state.done)

    def path(self) -> list[int]:
        state = self._state
        if state.depth < 0:
            return outline_path(self._outlines) + list(state.replay[: state.replaying].tolist())
        above = np.concatenate([self._outlines.step[: self._tricks], state.step[: state.depth]]) - 1
        return [*above.tolist(), int(state.step[state.depth])]

    def follow(self, path: list[int]) -> None:
        suits = path[self._tricks :]
        follow_path(self._outlines, path[: self._tricks])
        if suits:
            self._outlines.replaying += 1  # so that the outline's last pattern is not counted again
        self._state.replay[: len(suits)], self._state.replaying = suits, len(suits)


class Spread(InOrder):
    def __init__(self, problem: Problem, seed: int, attempts: range | None = None) -> None:
        super().__init__(problem)
        self.path_width = 3
        self._state.key = derive("spread", seed)
        if attempts:
            self._state.attempt, self._state.last_attempt = attempts[0], attempts[-1]

    def fill(self, words: Array, paths: Array, budget: Budget) -> int:
        return fill_spread(self._outlines, self._state, budget.meter, words, paths)

    def path(self) -> list[int]:
        return [int(self._state.lap), int(self._state.attempt), int(self._state.passed), *outline_path(self._outlines)]

    def follow(self, path: list[int]) -> None:
        self._state.lap, self._state.attempt, self._state.passed, *steps = path
        if self._state.attempt >= self._state.codes:
            raise ValueError("no such attempt")
        follow_path(self._outlines, steps)


class Listed(Walk):
    slice_nodes = 2_000

    def __init__(self, problem: Problem, tricks: Array, *, by_scarcity: bool, start: int | None) -> None:
        free = sum(1 << card for card in problem.free_cards)
        masks = np.roll((1 << tricks.astype(np.int64)).sum(axis=1), -(start or 0))
        self._search, self._lists = new_listed(
            masks[masks & ~free == 0], free, by_scarcity=by_scarcity, lead_with_first=by_scarcity and start is not None
        )
        self._costs, self.path_width = cost_table(problem.rules), problem.free_tricks

    def fill(self, words: Array, paths: Array, budget: Budget) -> int:
        return fill_listed(self._costs, self._search, self._lists, budget.meter, words, paths)

    @property
    def done(self) -> bool:
        return bool(self._search.done)

    def path(self) -> list[int]:
        return outline_path(self._search)

    def follow(self, path: list[int]) -> None:
        follow_path(self._search, path)
