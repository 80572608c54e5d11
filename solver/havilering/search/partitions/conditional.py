"""Partitions whose tricks meet a user's condition.

First any one partition is found, or shown not to exist, by methods that take turns. Then Algorithm X walks a list that
has those tricks at its head and the rest in a seeded order. So it starts at a solution, and visits each one once. A
path names those first tricks and then the walk's steps, so only the walk's order is frozen by cursors.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import numpy as np

from havilering.base.clock import clock
from havilering.base.splitmix import SplitMix64, derive
from havilering.catalogue.tables import every_trick, patterns_among
from havilering.checking.batches import card_names
from havilering.errors import StoppedError
from havilering.jit import Array, Int64s, UInt32s, slots_of
from havilering.rules.cards import DECK
from havilering.runtime.limits import Budget
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.walks import NO_PATHS, Listed, Walk

_RESTARTS_A_ROUND = 4
_FIRST_RESTART_NODES = 300
_FIRST_MODEL_SECONDS = 1.0  # of CP-SAT's deterministic time
_OUTLINES_A_ROUND = 8
_MAX_TRICKS_FOR_CPSAT = 70_000


class NoPartitionError(Exception):
    """Its argument is the reason in words, or an empty text."""


def _shuffled(count: int, *key: object) -> Array:
    """Return a permutation that no library's version can change."""
    noise = np.arange(count) + derive("where", *key) // 2
    for _ in range(3):
        noise = slots_of(noise, 64).view(np.int64)
        noise ^= noise >> 29 & 2**35 - 1
    return np.argsort(noise, kind="stable")


def _whose_suits_fit(tricks: Array, free_cards: list[int]) -> Array:
    """Return the tricks whose suits can be one part of a split of the free cards' suits into such tricks' suits.

    If every trick must hold a spade, for instance, then none can hold two.
    """
    powers = 32 ** np.arange(4)  # a digit counts each suit
    mixes, whole = powers[tricks % 4].sum(axis=1), int(powers[np.array(free_cards) % 4].sum())
    distinct, sums = np.unique(mixes), np.zeros(1, np.int64)
    for _ in range(len(free_cards) // 4 - 1):
        sums = np.unique(sums[:, None] + distinct)
        sums = sums[(sums[:, None] // powers % 32 <= whole // powers % 32).all(axis=1)]
    return np.asarray(tricks[np.isin(mixes, distinct[np.isin(whole - distinct, sums)])])


class _FirstPartition:
    """Each method gives a partition, or None when its turn is over, or raises NoPartitionError."""

    def __init__(self, problem: Problem, options: Array, seed: int) -> None:
        self._problem, self._options, self._seed = problem, options, seed

    def _by_algorithm_x(self, budget: Budget, restart: int, nodes: int) -> Array | None:
        tricks = self._options[_shuffled(len(self._options), self._seed, restart)]
        walk, rows = Listed(self._problem, tricks, by_scarcity=True, start=None), self._problem.blank_rows(1)
        until = budget.nodes + nodes
        while budget.nodes < until and not budget.spent:
            walk.slice_nodes = min(Listed.slice_nodes, until - budget.nodes)
            if walk.advance(rows, NO_PATHS, budget):
                return np.asarray(rows[0, : self._problem.free_tricks])
            if walk.done:
                raise NoPartitionError("")
        return None

    def _by_ranks(self, budget: Budget, round_number: int) -> Array | None:
        """Forget the suits. If the ranks can be split, try to give them suits."""
        with clock.paused():
            from havilering.search.partitions.models import KindModel, SuitModel, kinds_of

        problem, generator = self._problem, SplitMix64(derive("outlines", self._seed, round_number))
        places = every_trick(problem.rules).places_of(self._options)
        patterns = patterns_among(places, np.zeros(len(places)), problem.rules)
        generator.shuffle(kinds := kinds_of(patterns))
        model = KindModel(patterns, kinds, problem.counts)
        effort = {"linearization_level": 2, "max_deterministic_time": _FIRST_MODEL_SECONDS * 2**round_number}
        for tried in range(_OUTLINES_A_ROUND * 2**round_number):
            if (outline := model.next_outline(budget, **effort)) is None:
                reason = "whatever their suits, the ranks of such tricks cannot add up to the deck"
                raise NoPartitionError("" if tried else reason)
            if (cards := SuitModel(patterns, outline, problem.free_cards).near_random(generator, budget)) is not None:
                return cards
        return None

    def _by_cpsat(self, budget: Budget, round_number: int) -> Array | None:
        """Its linear relaxation refutes conditions that mix ranks and suits."""
        from havilering.search.partitions.models import exact_cover_model
        from havilering.search.shared.cpsat import solved

        if len(self._options) > _MAX_TRICKS_FOR_CPSAT:
            return None
        model, chosen = exact_cover_model(card_names(self._options), [DECK[card] for card in self._problem.free_cards])
        effort = {"linearization_level": 2, "max_deterministic_time": _FIRST_MODEL_SECONDS * 2**round_number}
        if not (
            solver := solved(
                model, budget, cp_model_presolve=False, cp_model_probing_level=0, symmetry_level=0, **effort
            )
        ):
            raise NoPartitionError("")
        return np.asarray(self._options[[bool(solver.value(is_chosen)) for is_chosen in chosen]])

    def find(self, budget: Budget) -> Array | None:
        """Return None if the budget runs out."""
        return next((found for found in self._turns(budget) if found is not None), None)

    def _turns(self, budget: Budget) -> Iterator[Array | None]:
        for round_number in count():
            for restart in range(_RESTARTS_A_ROUND * round_number, _RESTARTS_A_ROUND * (round_number + 1)):
                yield self._by_algorithm_x(budget, restart, _FIRST_RESTART_NODES * 8**round_number)
            for method in (self._by_ranks, self._by_cpsat):
                with suppress(StoppedError):
                    yield method(budget, round_number)
            if budget.spent:
                return


def _short_reason(meeting: Array, fitting: Array, free_cards: list[int]) -> str:
    if not len(meeting):
        return "there is no such trick"
    if absent := sorted(set(free_cards) - set(np.unique(meeting).tolist())):
        return f"no such trick holds {DECK[absent[0]]}"
    return "" if len(fitting) else "whatever their ranks, the suits of such tricks cannot add up to the deck"


class Conditional(Walk):
    slice_nodes = 50_000

    def __init__(self, problem: Problem, seed: int) -> None:
        self._problem, self._seed = problem, seed
        meeting = problem.options()
        self.options = _whose_suits_fit(meeting, problem.free_cards)
        self.reason = _short_reason(meeting, self.options, problem.free_cards)  # why there is no partition
        self._is_refuted = bool(self.reason)
        self._head: list[int] = []  # the first partition, as places among the options
        self._walk: Listed | None = None
        self.path_width = 2 * problem.free_tricks

    def _start_from(self, head: list[int]) -> Listed:
        rest = _shuffled(len(self.options), self._seed)
        tricks = self.options[np.concatenate([head, rest[~np.isin(rest, head)]])]
        self._head, self._walk = head, Listed(self._problem, tricks, by_scarcity=True, start=None)
        return self._walk

    def _begin(self, budget: Budget) -> None:
        share = Budget(budget.share(1))
        try:
            first = _FirstPartition(self._problem, self.options, self._seed).find(share)
        except NoPartitionError as error:
            self._is_refuted, self.reason, first = True, str(error), None
        budget.charge(share.nodes)
        if first is not None:
            sets, wanted = ((1 << cards.astype(np.int64)).sum(axis=1) for cards in (self.options, first))
            self._start_from(np.flatnonzero(np.isin(sets, wanted)).tolist())

    def fill(self, words: UInt32s, paths: Int64s, budget: Budget) -> int:
        if self._walk is None:
            self._begin(budget)
            return 0
        steps = np.empty((len(paths), len(self._head)), np.int64)
        found = self._walk.fill(words, steps, budget)
        if len(paths):
            paths[:, : len(self._head)], paths[:, len(self._head) :] = self._head, steps
        return found

    @property
    def done(self) -> bool:
        return self._is_refuted or (self._walk is not None and self._walk.done)

    def path(self) -> list[int]:
        return self._head + self._walk.path() if self._walk else []

    def follow(self, path: list[int]) -> None:
        if not path:
            return
        head, steps = path[: self._problem.free_tricks], path[self._problem.free_tricks :]
        if len(set(head)) < self._problem.free_tricks or max(head) >= len(self.options):
            raise ValueError("no such tricks")
        self._start_from(head).follow(steps)
