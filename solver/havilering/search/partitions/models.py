"""CP-SAT models of partitions: first how many tricks of each kind, then their suits.

A kind is a pattern together with one of the values in its row of `Patterns.points`. Those may be any numbers that tell
ways of scoring apart, so these models serve pointless and scoring partitions alike.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from havilering.base.splitmix import SplitMix64
from havilering.catalogue.tables import Patterns
from havilering.compiled.suitings import SUITS_OF_SUITING
from havilering.jit import Array
from havilering.rules.cards import Cards
from havilering.runtime.limits import Budget
from havilering.search.shared.cpsat import Visitor, solved

# Presolve and probing cost more than the whole search of models this small.
_QUICK: dict[str, Any] = {"cp_model_presolve": False, "cp_model_probing_level": 0, "symmetry_level": 0}


class Kind(NamedTuple):
    pattern: int
    points: int


def kinds_of(patterns: Patterns) -> list[Kind]:
    return [
        Kind(index, value) for index, row in enumerate(patterns.points.tolist()) for value in sorted(set(row) - {-1})
    ]


class KindModel:
    """How many tricks of each kind use up the free cards. It may be added to a `model` that has more in it."""

    def __init__(
        self, patterns: Patterns, kinds: list[Kind], counts: Array, model: cp_model.CpModel | None = None
    ) -> None:
        self.model = model or cp_model.CpModel()
        self._kinds = kinds
        needs = patterns.needs()[[kind.pattern for kind in kinds]]
        most = np.where(needs, counts // np.maximum(needs, 1), 4).min(axis=1, initial=4)
        self._times = [self.model.new_int_var(0, times, "") for times in most.tolist()]
        for rank in counts.nonzero()[0]:
            (holding,) = needs[:, rank].nonzero()
            used = cp_model.LinearExpr.weighted_sum([self._times[i] for i in holding], needs[holding, rank].tolist())
            self.model.add(used == int(counts[rank]))

    def sum_of(self, weights: Array) -> Any:
        """Return the sum over all the tricks of a weight for each kind."""
        (counted,) = np.nonzero(weights)
        return cp_model.LinearExpr.weighted_sum([self._times[index] for index in counted], weights[counted].tolist())

    def share_out_flushes(self, patterns: Patterns) -> None:
        """Give each flush a suit, with no card in two. Where flushes pay, most outlines would fail on this alone."""
        users: dict[tuple[int, int], list[Any]] = {}
        flushes = []
        for kind, times in zip(self._kinds, self._times, strict=True):
            suitings = SUITS_OF_SUITING[patterns.points[kind.pattern] == kind.points]
            if (suitings == suitings[:, :1]).all():
                in_suit = [self.model.new_bool_var("") for _ in range(4)]
                self.model.add(sum(in_suit) == times)
                flushes.append(in_suit)
                for suit, rank in product(range(4), patterns.ranks[kind.pattern].tolist()):
                    users.setdefault((suit, rank), []).append(in_suit[suit])
        for variables in users.values():
            self.model.add_at_most_one(variables)
        for of_suit in zip(*flushes, strict=True):  # implied, but the linear relaxation would not round down
            self.model.add(sum(of_suit) <= len(users) // 16)

    def next_outline(self, budget: Budget, **parameters: Any) -> list[Kind] | None:
        """Return a solution that was not returned before, or None if there is none."""
        if not (solver := solved(self.model, budget, **_QUICK | parameters)):
            return None
        times = [solver.value(variable) for variable in self._times]
        # The cards are fixed, so any other solution has fewer of one of these kinds.
        fewer = []
        for variable, count in zip(self._times, times, strict=True):
            if count:
                fewer.append(self.model.new_bool_var(""))
                self.model.add(variable < count).only_enforce_if(fewer[-1])
        self.model.add_bool_or(fewer)
        return [kind for kind, count in zip(self._kinds, times, strict=True) for _ in range(count)]

    def outlines(self, budget: Budget, **parameters: Any) -> Iterator[list[Kind]]:
        return iter(lambda: self.next_outline(budget, **parameters), None)


def exact_cover_model(tricks: Sequence[Cards], deck: Iterable[str]) -> tuple[cp_model.CpModel, list[Any]]:
    """Return a model with a Boolean for each trick, which is named after its cards."""
    model = cp_model.CpModel()
    chosen = [model.new_bool_var(" ".join(trick)) for trick in tricks]
    holding: dict[str, list[cp_model.IntVar]] = {card: [] for card in deck}
    for trick, is_chosen in zip(tricks, chosen, strict=True):
        for card in trick:
            holding[card].append(is_chosen)
    for options in holding.values():
        model.add_exactly_one(options)
    return model, chosen


class SuitModel:
    """The suits of one outline's cards."""

    def __init__(self, patterns: Patterns, outline: list[Kind], free_cards: list[int]) -> None:
        self.model = model = cp_model.CpModel()
        self._ranks = patterns.ranks[[kind.pattern for kind in outline]]
        self._free = [[card % 4 for card in free_cards if card // 4 == rank] for rank in range(13)]
        self._suits = [
            [model.new_int_var_from_domain(cp_model.Domain.from_values(self._free[rank]), "") for rank in ranks]
            for ranks in self._ranks
        ]
        for rank in np.unique(self._ranks):
            model.add_all_different(self._suits[trick][place] for trick, place in np.argwhere(self._ranks == rank))
        for trick, kind in enumerate(outline):
            allowed = patterns.points[kind.pattern] == kind.points
            if allowed.sum() < 128:
                model.add_allowed_assignments(self._suits[trick], SUITS_OF_SUITING[allowed].tolist())
            elif not allowed.all():
                model.add_forbidden_assignments(self._suits[trick], SUITS_OF_SUITING[~allowed].tolist())
            if trick and kind == outline[trick - 1]:
                model.add(self._suits[trick - 1][0] < self._suits[trick][0])

    def _cards(self, value: Callable[[Any], int]) -> Array:
        return np.asarray(self._ranks * 4 + [[value(suit) for suit in trick] for trick in self._suits], np.int8)

    def near_random(self, generator: SplitMix64, budget: Budget) -> Array | None:
        """A solution, starting from random suits."""
        for rank in np.unique(self._ranks):
            suits = self._free[rank].copy()
            generator.shuffle(suits)
            for (trick, place), suit in zip(np.argwhere(self._ranks == rank), suits, strict=True):
                self.model.add_hint(self._suits[trick][place], suit)
        solver = solved(self.model, budget, **_QUICK)
        return self._cards(solver.value) if solver else None

    def visit_all(self, visit: Callable[[Array], bool], budget: Budget) -> bool:
        """Show `visit` every solution until it returns True. Returns whether it did."""
        visitor = Visitor(lambda value: visit(self._cards(value)))
        solved(self.model, budget, visitor, enumerate_all_solutions=True, linearization_level=0, **_QUICK)
        return visitor.has_enough
