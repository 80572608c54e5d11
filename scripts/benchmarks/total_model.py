"""A deal's least or greatest total as a CP-SAT model, under the standard rules."""

from itertools import product

from ortools.sat.python import cp_model

from havilering.rules.cards import CARD_INDEX, SUITS
from havilering.rules.house import STANDARD
from havilering.rules.tricks import combination_points, winning_position


def _points(model, deal):
    """For each turn: the card of each seat, and the trick's combination points by a table of the deal's tricks."""
    rows = [(*map(CARD_INDEX.get, trick), combination_points(trick)) for trick in product(*deal.hands)]
    for _ in deal.hands[0]:
        cards = [
            model.new_int_var_from_domain(cp_model.Domain.from_values([CARD_INDEX[c] for c in hand]), "")
            for hand in deal.hands
        ]
        points = model.new_int_var(0, 16, "")
        model.add_allowed_assignments([*cards, points], rows)
        yield cards, points


def _winning_suits(suits):
    return {
        suit
        for high, suit in enumerate(suits)
        if winning_position([("A" if i == high else "2345"[i]) + s for i, s in enumerate(suits)], STANDARD, "D") == high
    }


def solve(deal, goal, seconds):
    """Returns whether it is proven, the best total if any, and the bound."""
    model, turns = cp_model.CpModel(), range(len(deal.hands[0]))
    at = {card: [model.new_bool_var("") for _ in turns] for hand in deal.hands for card in hand}
    leads = [[model.new_bool_var("") for _ in range(4)] for _ in range(len(turns) + 1)]
    model.add(leads[0][deal.first_seat] == 1)
    for options in (*at.values(), *leads):
        model.add_exactly_one(options)
    dealers_jack, total = model.new_bool_var(""), 5
    suit_rows = [
        (
            leader,
            *(SUITS.index(suit) for suit in suits),
            SUITS.index(suits[leader]),
            *(int(suit in _winning_suits(suits[leader:] + suits[:leader])) for suit in suits),
        )
        for leader in range(4)
        for suits in product(SUITS, repeat=4)
    ]
    for turn, (cards, points) in zip(turns, _points(model, deal), strict=True):
        total += points
        suits, can_win = ([model.new_int_var(0, top, "") for _ in range(4)] for top in (3, 1))
        leader, led, strengths = model.new_int_var(0, 3, ""), model.new_int_var(0, 3, ""), []
        model.add(leader == sum(seat * leads[turn][seat] for seat in range(4)))
        model.add_allowed_assignments([leader, *suits, led, *can_win], suit_rows)
        is_led = [model.new_bool_var("") for _ in SUITS]
        model.add_map_domain(led, is_led)
        for seat, hand in enumerate(deal.hands):
            model.add_exactly_one(at[card][turn] for card in hand)
            model.add(cards[seat] == sum(CARD_INDEX[card] * at[card][turn] for card in hand))
            model.add(suits[seat] == sum(CARD_INDEX[card] % 4 * at[card][turn] for card in hand))
            for card in hand:  # while a card of the led suit is still to come, the seat follows
                follows = sum(at[other][turn] for other in hand if other[1] == card[1])
                model.add(follows >= is_led[SUITS.index(card[1])] + sum(at[card][turn + 1 :]) - 1)
            place = sum((seat - first) % 4 * leads[turn][first] for first in range(4))
            strengths.append(64 * can_win[seat] + cards[seat] - suits[seat] + place)
        for seat, other in product(range(4), repeat=2):
            model.add(strengths[seat] >= strengths[other]).only_enforce_if(leads[turn + 1][seat])
        model.add(dealers_jack == leads[turn + 1][deal.dealer]).only_enforce_if(at["J" + deal.seasonal_suit][turn])
    (model.minimize if goal == "min" else model.maximize)(total + 3 * dealers_jack)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    status = solver.solve(model)
    found = round(solver.objective_value) if status in (cp_model.OPTIMAL, cp_model.FEASIBLE) else None
    return status == cp_model.OPTIMAL, found, solver.best_objective_bound
