"""Partitions that are pointless, or that meet a condition, by any method."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from havilering.base.iterators import Results
from havilering.base.notices import messages, progress
from havilering.base.wording import wording
from havilering.catalogue.database import ORDERS
from havilering.catalogue.tables import pointless_tricks
from havilering.checking.batches import PartitionBatch
from havilering.errors import NoSolutionError, StoppedError, UsageError, require_choice, require_range
from havilering.jit import Array, Int8s, Int64s
from havilering.rules.cards import CARD_INDEX
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.notation import parse_trick
from havilering.rules.partition import Partition
from havilering.rules.tricks import combination_categories
from havilering.runtime.limits import UNLIMITED, Budget, Limits
from havilering.search.partitions import cursor
from havilering.search.partitions.conditional import Conditional
from havilering.search.partitions.exports import export_partitions
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.walks import NO_PATHS, InOrder, Listed, Seeded, Walk
from havilering.search.shared.exports import ExportPath
from havilering.search.shared.methods import METHODS, Method

Tricks = Iterable[str | Iterable[str]]
_BATCH = 8192


class PartitionSearch:
    """One stream of pointless partitions. The arguments are those of `partitions`."""

    def __init__(
        self,
        *,
        seed: int | None = None,
        method: Method = "backtrack",
        order: str | Tricks | None = None,
        pick: str = "scarcest",
        start: int | None = None,
        resume: str | None = None,
        pinned: Tricks = (),
        ranks: str | None = None,
        uniform: bool = False,
        where: str | None = None,
        rules: Rules = STANDARD,
    ) -> None:
        require_choice("the method", method, METHODS)
        listed = (
            order is not None or start is not None or require_choice("pick", pick, ("scarcest", "first")) == "first"
        )
        if listed and (uniform or method == "cpsat"):
            raise UsageError("order, pick and start belong to plain backtracking, not to cpsat or uniform draws")
        if method == "cpsat" and (uniform or resume is not None):
            raise UsageError("the method cpsat can neither draw uniformly nor resume; use backtrack")
        if where is not None and (listed or uniform or method == "cpsat"):
            raise UsageError(
                "a condition has a search of its own, so it cannot take order, pick, start, uniform or cpsat"
            )
        self.problem = problem = Problem.parse(ranks, pinned, rules, where)
        self.nodes = 0
        self._scope = ""
        self._resumed = resume is not None
        self._walk: Walk
        options: tuple[object, ...]
        if where is not None:
            self._walk = conditional = Conditional(problem, seed or 0)
            options = ("where", hashlib.sha256(conditional.options.tobytes()).hexdigest(), seed or 0)
        elif listed:
            tricks = self._list("score" if order is None else order, seed)
            if start is not None:
                require_range("start", start, 0, max(0, len(tricks) - 1))
            by_scarcity = require_choice("pick", pick, ("scarcest", "first")) == "scarcest"
            self._walk = Listed(problem, tricks, by_scarcity=by_scarcity, start=start)
            options = ("listed", hashlib.sha256(tricks.tobytes()).hexdigest(), pick, start)
        elif uniform:
            from havilering.search.partitions.uniform import Uniform

            self._walk, options = Uniform(problem, seed or 0), ("uniform", seed or 0)
        elif method == "cpsat":
            from havilering.search.partitions.by_cpsat import ByCpSat

            self._walk, options = ByCpSat(problem, seed), ()
        else:
            self._walk, options = InOrder(problem) if seed is None else Seeded(problem, seed), ("outlines", seed)
        self._options = cursor.digest(problem.ranks, problem.pinned, rules.to_json(), *options)
        if resume is not None:
            try:
                self._walk.follow(cursor.decode(self._options, resume))
            except ValueError:
                raise UsageError("this cursor points nowhere in the search") from None

    def _list(self, order: str | Tricks, seed: int | None) -> Array:
        rules = self.problem.rules
        if seed is not None and (order == "cards" or not isinstance(order, str)):
            messages.info("This order has no ties, so the seed changes nothing.")
        if isinstance(order, str):
            return pointless_tricks(rules, require_choice("the order", order, ORDERS), seed)
        tricks = (trick for trick in map(parse_trick, order) if not combination_categories(trick, rules))
        distinct = dict.fromkeys(tuple(sorted(CARD_INDEX[card] for card in trick)) for trick in tricks)
        self._scope = f" from the {len(distinct):,} pointless tricks of this list"
        return np.array(list(distinct), np.int8).reshape(-1, 4)

    def _fill(self, rows: Int8s, paths: Int64s, budget: Budget) -> int:
        found = self._walk.advance(rows, paths, budget)
        self.nodes = budget.nodes
        return found

    def _cursors(self, paths: Int64s) -> Array | None:
        return cursor.encode(self._options, paths) if self._walk.path_width else None

    def _require_some(self, found: int) -> None:
        if not found:
            where = self.problem.where
            kind = "pointless partition" if where is None else "partition"
            what = f"are no more {kind}s" if self._resumed else f"is no {kind}"
            if isinstance(self._walk, Conditional):
                reason = f": {self._walk.reason}" * bool(self._walk.reason)
                self._scope = f" whose tricks all pass {wording().given('where', str(where))}{reason}"
            pins = " with those tricks" if self.problem.pinned else ""
            raise NoSolutionError(f"there {what} of the ranks {self.problem.ranks}{pins}{self._scope}")

    def batches(self, n: int | None, limits: Limits) -> Iterator[PartitionBatch]:
        wanted, total = UNLIMITED if n is None else require_range("n", n, 1), 0
        walk, problem = self._walk, self.problem
        budget = Budget(limits)
        while total < wanted and not walk.done:
            if budget.spent:
                stopped = self._cursors(np.array([walk.path()], np.int64))
                raise StoppedError(
                    f"stopped after {self.nodes:,} nodes, with {total:,} found",
                    None if stopped is None else stopped[0].decode(),
                )
            # CP-SAT starts again for each batch, so its batches double.
            rows = problem.blank_rows(min(wanted - total, _BATCH if walk.path_width else max(total, 64)))
            paths = np.empty((len(rows), walk.path_width), np.int64)
            found = self._fill(rows, paths, budget)
            total += found
            progress.info("partitions: %s; nodes: %s", f"{total:,}", f"{self.nodes:,}")
            if found:
                yield problem.checked(rows[:found], self._cursors(paths[:found]))
        self._require_some(total)

    def array(self, n: int) -> Array:
        rows, total, budget = self.problem.blank_rows(require_range("n", n, 1)), 0, Budget()
        while total < n and not self._walk.done:
            # Checking a block while it is still in the processor's cache is much quicker than a second pass.
            block = rows[total : total + _BATCH]
            found = self._fill(block, NO_PATHS, budget)
            self.problem.checked(block[:found])
            total += found
        self._require_some(total)
        return rows[:total]


def partitions(
    n: int | None = 1,
    *,
    seed: int | None = None,
    method: Method = "backtrack",
    order: str | Tricks | None = None,
    pick: str = "scarcest",
    start: int | None = None,
    resume: str | None = None,
    pinned: Tricks = (),
    ranks: str | None = None,
    uniform: bool = False,
    where: str | None = None,
    export: ExportPath = None,
    seconds: float | None = None,
    nodes: int | None = None,
    rules: RulesLike = STANDARD,
) -> Results[Partition]:
    """Up to `n` pointless partitions, or all of them for None. `where` is another condition on their tricks, in SQL.

    `export` writes the problem to a file at once, for another solver.
    Raises NoSolutionError if there are none, and StoppedError, with a cursor for `resume`, at a limit.
    """
    rules = as_rules(rules)
    search = PartitionSearch(
        seed=seed, method=method, order=order, pick=pick, start=start, resume=resume, pinned=pinned, ranks=ranks,
        uniform=uniform, where=where, rules=rules,
    )  # fmt: skip
    if export is not None:
        export_partitions(search.problem, Path(export))
    return Results(search.batches(n, Limits(seconds, nodes)))


def partition_array(
    n: int,
    *,
    seed: int | None = None,
    resume: str | None = None,
    pinned: Tricks = (),
    ranks: str | None = None,
    uniform: bool = False,
    where: str | None = None,
    rules: RulesLike = STANDARD,
) -> Array:
    """The same partitions as an int8 array of shape (found, tricks, 4), holding places in `DECK`."""
    rules = as_rules(rules)
    return PartitionSearch(
        seed=seed, resume=resume, pinned=pinned, ranks=ranks, uniform=uniform, where=where, rules=rules
    ).array(n)
