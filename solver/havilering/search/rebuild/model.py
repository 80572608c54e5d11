"""Rebuilding as a CP-SAT model.

Each trick has a turn, and one *way*: a leader and a playing order. Each seat runs out of each suit at some turn. It
plays the suit only before that turn, and fails to follow it only from that turn on.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from havilering.compiled.voids import is_void
from havilering.jit import Array
from havilering.rules.cards import DECK, SUITS
from havilering.runtime.limits import Budget
from havilering.search.rebuild.plays import Plays
from havilering.search.shared.cpsat import solved

_QUICK: dict[str, Any] = {"linearization_level": 0, "cp_model_probing_level": 0, "symmetry_level": 0}
_SEATS_AND_SUITS = list(product(range(4), repeat=2))


class _Way(NamedTuple):
    is_chosen: Any
    leader: int
    order: int


class RebuildModel:
    """`voids` are those of a game already begun. The variables are named, for those who export the model."""

    def __init__(self, plays: Plays, first_leader: int, voids: int = 0) -> None:
        self.model = model = cp_model.CpModel()
        self._plays = plays
        count = len(plays.cards)
        self._turns = [model.new_int_var(0, count - 1, f"turn {_named(cards[0])}") for cards in plays.cards]
        model.add_all_different(self._turns)
        self._leader_at = [model.new_int_var(0, 3, f"leader {turn}") for turn in range(count + 1)]
        model.add(self._leader_at[0] == first_leader)
        self._runs_out = {
            (seat, suit): model.new_int_var(0, 0 if is_void(voids, seat, suit) else count, f"out {seat} {SUITS[suit]}")
            for seat, suit in _SEATS_AND_SUITS
        }
        self._plays_suit: dict[tuple[int, int], list[tuple[Any, Any]]] = defaultdict(
            list
        )  # a turn, and whether it does
        self._ways = [self._add_trick(trick) for trick in range(count)]

    def fix_helpers(self) -> None:
        """Make each game exactly one solution, for a solver that enumerates or counts them.

        A seat runs out of a suit just after it last plays it. Finding one game does not need this.
        """
        for key, runs_out in self._runs_out.items():
            ends: list[Any] = [0]
            for turn, plays_it in self._plays_suit[key]:
                ends.append(self.model.new_int_var(0, len(self._turns), ""))
                self.model.add(ends[-1] == turn + 1).only_enforce_if(plays_it)
                self.model.add(ends[-1] == 0).only_enforce_if(~plays_it)
            self.model.add_max_equality(runs_out, ends)

    def _add_trick(self, trick: int) -> list[_Way]:
        model = self.model
        plays = self._plays
        turn = self._turns[trick]
        ways = []
        for leader, order in np.argwhere(plays.allowed[:, trick].any(axis=0)).tolist():
            way = _Way(model.new_bool_var(f"play {leader} {_named(plays.cards[trick, order])}"), leader, order)
            ways.append(way)
            if not (turns := plays.allowed[:, trick, leader, order]).all():
                allowed_turns = cp_model.Domain.from_values(np.flatnonzero(turns).tolist())
                model.add_linear_expression_in_domain(turn, allowed_turns).only_enforce_if(way.is_chosen)
        model.add_exactly_one(way.is_chosen for way in ways)

        led_by, won_by = (model.new_int_var(0, 3, "") for _ in range(2))
        model.add(led_by == sum(way.is_chosen * way.leader for way in ways))
        model.add(won_by == sum(way.is_chosen * int(plays.winners[trick, way.leader, way.order]) for way in ways))
        model.add_element(turn, self._leader_at[:-1], led_by)
        model.add_element(turn, self._leader_at[1:], won_by)

        causes = defaultdict(list)
        for way, (seat, suit) in product(ways, _SEATS_AND_SUITS):
            for still_holds, by_way in ((True, plays.suits_used), (False, plays.voids_shown)):
                if is_void(int(by_way[trick, way.leader, way.order]), seat, suit):
                    causes[seat, suit, still_holds].append(way.is_chosen)
        for (seat, suit, still_holds), chosen in causes.items():
            is_shown = model.new_bool_var("")
            model.add(is_shown == sum(chosen))
            if still_holds:
                self._plays_suit[seat, suit].append((turn, is_shown))
            runs_out = self._runs_out[seat, suit]
            model.add(turn < runs_out if still_holds else turn >= runs_out).only_enforce_if(is_shown)
        return ways

    def games(self, budget: Budget, seed: int = 0) -> Iterator[tuple[Array, Array]]:
        """Every game once, as its cards in playing order and its leaders."""
        while solver := solved(self.model, budget, random_seed=1 + seed % 2**30, **_QUICK):
            chosen = [next(way for way in ways if solver.value(way.is_chosen)) for ways in self._ways]
            turns = [solver.value(turn) for turn in self._turns]
            in_order = np.argsort(turns).tolist()
            cards = np.array([self._plays.cards[trick, chosen[trick].order] for trick in in_order])
            yield cards, np.array([chosen[trick].leader for trick in in_order])
            differences = [~way.is_chosen for way in chosen]
            for variable, turn in zip(self._turns, turns, strict=True):
                differences.append(self.model.new_bool_var(""))
                self.model.add(variable != turn).only_enforce_if(differences[-1])
            self.model.add_bool_or(differences)


def _named(cards: Array) -> str:
    return " ".join(DECK[card] for card in cards)
