"""Rebuilding as a CP-SAT model."""

from collections import defaultdict
from itertools import permutations, product

import numpy as np
from ortools.sat.python import cp_model

from havilering.compiled.play import winning_places
from havilering.compiled.voids import is_void
from havilering.runtime.bits import has_bit
from havilering.runtime.limits import Budget
from havilering.runtime.records import Array
from havilering.search.cpsat import solved


def rebuild_by_cpsat(tricks: Array, jack: int, winners: int, voids: int, budget: Budget) -> tuple[Array, Array] | None:
    """The cards in playing order and each trick's leader, from seat 0; or None if there is no legal game."""
    model, count = cp_model.CpModel(), len(tricks)
    times = [model.new_int_var(0, count - 1, "") for _ in tricks]
    model.add_all_different(times)
    leader_at = [model.new_int_var(0, 3 if time else 0, "") for time in range(count + 1)]
    # A seat plays a suit only before it runs out, and fails to follow it only after.
    runs_out = {
        (seat, suit): model.new_int_var(0, 0 if is_void(voids, seat, suit) else count, "")
        for seat, suit in product(range(4), repeat=2)
    }
    choices = []
    for trick, time in zip(tricks, times, strict=True):
        orders = np.array(list(permutations(trick)))
        ways = [
            (model.new_bool_var(""), order, leader, (leader + winner) % 4)
            for order, winner in zip(orders.tolist(), winning_places(orders).tolist(), strict=True)
            for leader in range(4)
            if jack not in order or has_bit(winners, (leader + winner) % 4)
        ]
        model.add_exactly_one(chosen for chosen, *_ in ways)
        led_by, won_by = model.new_int_var(0, 3, ""), model.new_int_var(0, 3, "")
        model.add(led_by == sum(chosen * leader for chosen, _, leader, _ in ways))
        model.add(won_by == sum(chosen * winner for chosen, _, _, winner in ways))
        model.add_element(time, leader_at[:-1], led_by)
        model.add_element(time, leader_at[1:], won_by)
        facts = defaultdict(list)
        for chosen, order, leader, _ in ways:
            for position, card in enumerate(order):
                facts[(leader + position) % 4, card % 4, True].append(chosen)
                if card % 4 != order[0] % 4:
                    facts[(leader + position) % 4, order[0] % 4, False].append(chosen)
        for (seat, suit, holds), causes in facts.items():
            fact = model.new_bool_var("")
            model.add(fact == sum(causes))
            model.add(time < runs_out[seat, suit] if holds else time >= runs_out[seat, suit]).only_enforce_if(fact)
        choices.append(ways)
    if not (solver := solved(model, budget, linearization_level=0, cp_model_probing_level=0, symmetry_level=0)):
        return None
    played = sorted(
        (solver.value(time), order, leader)
        for time, ways in zip(times, choices, strict=True)
        for chosen, order, leader, _ in ways
        if solver.value(chosen)
    )
    return np.array([order for _, order, _ in played]), np.array([leader for _, _, leader in played])
