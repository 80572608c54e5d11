"""Running the search over every multiset, and having the checker confirm the result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from havilering.base.notices import progress
from havilering.base.splitmix import derive
from havilering.checking.tables import checker_tables
from havilering.compiled.cards import set_of
from havilering.errors import CheckError, StoppedError
from havilering.jit import Int8s, Int64s
from havilering.rules.house import STANDARD
from havilering.runtime.limits import Budget
from havilering.runtime.threads import ordered_map
from havilering.runtime.workspace import Workspaces
from havilering.search.rebuild.backtracking import JACK_WINNERS, new_search
from havilering.search.rebuild.orders import order_tables
from havilering.search.shared.methods import NO, STOPPED, YES
from research.theorem.checker import Claims, count_multisets, find_covered, kind_table, multisets_stood_for
from research.theorem.kinds import Kind, Scope, kinds_in
from research.theorem.multisets import list_multisets, multisets_of
from research.theorem.witnesses import Engine, Witnesses, find_witnesses

_BLOCK = 2**15


class Failure(NamedTuple):
    """With Jack Havel in a trick of `jack_kind`, these tricks cannot be played unless the dealer wins it."""

    kinds: list[Kind]
    jack_kind: Kind


@dataclass
class Outcome:
    multisets: int = 0  # that those searched stand for
    searched: int = 0
    games: int = 0
    nodes: int = 0
    failures: list[Failure] = field(default_factory=list)


class _Block(NamedTuple):
    counts: Int8s
    outcome: Outcome


class Theorem:
    """That every partition of `tricks` tricks within a scope can be played without the dealer winning Jack Havel."""

    def __init__(self, scope: Scope = "pointless", tricks: int = 13) -> None:
        self.kinds = kinds_in(scope)
        self._tricks = tricks
        self._multisets = multisets_of(self.kinds, tricks)
        examples = [kind.example() for kind in self.kinds]
        self._examples = np.array(examples)
        self._kind_of = np.zeros(2**16, np.int64)
        self._kind_of[[set_of(*cards) for cards in examples]] = range(len(examples))
        self._checker = kind_table(examples)
        self._searches = Workspaces(new_search)

    @property
    def size(self) -> int:
        return self._multisets.total

    def _witnesses(self, counts: Int8s, budget: Budget) -> Witnesses:
        room = self._tricks * len(counts)
        found = Witnesses(
            cards=np.zeros((room, self._tricks, 4), np.int8),
            leaders=np.zeros((room, self._tricks), np.int8),
            multiset=np.zeros(room, np.int64),
            statuses=np.zeros(len(counts), np.int8),
            failed_kinds=np.zeros(len(counts), np.int8),
        )
        tricks = np.zeros((self._tricks, 4), np.int64)
        with self._searches.borrow() as search, budget.watching():
            search.guard_winners = JACK_WINNERS["other"]
            games = find_witnesses(
                Engine(order_tables(), search, budget.meter, self._examples, tricks, self._kind_of), counts, found
            )
        return found._replace(cards=found.cards[:games], leaders=found.leaders[:games], multiset=found.multiset[:games])

    def _search(self, indices: Int64s, only_greatest: bool) -> _Block:
        counts = np.zeros((len(indices), len(self.kinds)), np.int8)
        counts = counts[: list_multisets(self._multisets, indices, only_greatest, counts)]
        budget = Budget()
        found = self._witnesses(counts, budget)
        if STOPPED in found.statuses:
            raise StoppedError("the search of a multiset was stopped")
        covered = np.zeros(len(counts), bool)
        claims = Claims(counts, found.cards, found.leaders, found.multiset)
        find_covered(
            checker_tables(STANDARD).lookup, self._checker, claims, np.zeros(len(self.kinds), np.int64), covered
        )
        if (covered != (found.statuses == YES)).any():
            raise CheckError("the checker does not accept the games of a multiset")
        failures = [
            Failure(self._listed(counts[row]), self.kinds[found.failed_kinds[row]])
            for row in np.flatnonzero(found.statuses == NO)
        ]
        return _Block(counts, Outcome(len(counts), len(counts), len(found.cards), budget.nodes, failures))

    def _listed(self, counts: Int8s) -> list[Kind]:
        return [kind for kind, count in zip(self.kinds, counts.tolist(), strict=True) for _ in range(count)]

    def _blocks(self, starts: Sequence[int], seed: int | None, workers: int | None) -> Iterator[_Block]:
        def search(start: int) -> _Block:
            if seed is None:
                return self._search(np.arange(start, min(start + _BLOCK, self.size)), only_greatest=True)
            generator = np.random.default_rng(derive("multisets", seed, start))
            return self._search(generator.integers(self.size, size=_BLOCK), only_greatest=False)

        for done, block in enumerate(ordered_map(search, starts, workers), 1):
            progress.info("multisets: %.1f%%", 100 * done / len(starts))
            yield block

    def prove(self, workers: int | None = None) -> Outcome:
        """Search every multiset. The theorem holds if there are no failures."""
        outcome = Outcome()
        last = None
        for counts, part in self._blocks(range(0, self.size, _BLOCK), None, workers):
            if len(counts):
                part.multisets = multisets_stood_for(self._checker, counts, last)
                if part.multisets < 0:
                    raise CheckError("the multisets are out of order, so one may have been counted twice")
                last = counts[-1]
            _add(outcome, part)
        if outcome.multisets != (expected := count_multisets(self._checker, self._tricks)):
            raise CheckError(f"the search met {outcome.multisets:,} multisets, and there are {expected:,}")
        return outcome

    def sample(self, blocks: int, seed: int, workers: int | None = None) -> Outcome:
        """Search multisets drawn at random. That proves nothing unless one fails."""
        outcome = Outcome()
        for block in self._blocks(range(blocks), seed, workers):
            _add(outcome, block.outcome)
        return outcome


def _add(total: Outcome, part: Outcome) -> None:
    total.multisets += part.multisets
    total.searched += part.searched
    total.games += part.games
    total.nodes += part.nodes
    total.failures += part.failures
