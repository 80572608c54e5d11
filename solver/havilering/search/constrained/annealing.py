"""Finding a game by simulated annealing. It proves nothing, but it is quick wherever games are plentiful.

The state is a card for each turn and seat, legal or not. Its *energy* adds up every way in which it falls short, and
is 0 just for a game that meets the wish.
"""

import math
from typing import Annotated

from havilering.compiled.cards import in_rank, in_suit, random_card, rank_of, seat_at, set_of, suit_of
from havilering.compiled.play import winning_place
from havilering.compiled.scoring import Scoring, trick_points
from havilering.compiled.tricks import pack_trick
from havilering.jit import (
    Int8s,
    Int64s,
    Layout,
    as_int64,
    bit,
    each_bit,
    fill,
    has_bit,
    helper,
    inline,
    kernel,
    popcount,
    small_below,
)
from havilering.rules.house import Rules
from havilering.runtime.metering import must_stop
from havilering.search.analysis.stakes import stakes_of
from havilering.search.constrained.plan import TOO_DEAR, Plan
from havilering.search.constrained.ranks import Context, is_a_new_game
from havilering.search.shared.methods import STOPPED, YES

_STEPS_A_NODE = 16

# Energies.
_FOR_A_POINT = 10  # under the standard rules
_FOR_NOT_FOLLOWING = 8
_FOR_EACH_WITHHELD = 3  # card of the led suit
_FOR_A_STRAY_CARD = 20
_FOR_A_WRONG_WINNER = 16

_HOTTEST = 3.6
_COLDEST = 1.6


class Grid(Layout):
    """One thread's."""

    for_a_point: float
    cards: Annotated[Int8s, 52]  # at 4 × turn + seat
    cell_of: Annotated[Int8s, 52]  # by card
    hands: Annotated[Int64s, 4]
    leaders: Annotated[Int64s, 13]


@inline
def _trick_at(grid: Grid, turn: int, leader: int) -> tuple[int, int, int, int]:
    return (
        as_int64(grid.cards[4 * turn + leader]),
        as_int64(grid.cards[4 * turn + seat_at(leader, 1)]),
        as_int64(grid.cards[4 * turn + seat_at(leader, 2)]),
        as_int64(grid.cards[4 * turn + seat_at(leader, 3)]),
    )


@inline
def _cards_astray_from_pins(plan: Plan, grid: Grid) -> int:
    astray = 0
    for pin in range(plan.pin_count):
        turns = 0
        for card in each_bit(plan.pins[pin]):
            turns |= bit(as_int64(grid.cell_of[card]) // 4)
        astray += popcount(turns) - 1
    return astray


@helper
def _energy(scoring: Scoring, plan: Plan, grid: Grid) -> float:
    energy = _FOR_A_STRAY_CARD * _cards_astray_from_pins(plan, grid)
    cost = 0
    left = plan.deck
    leader = 0
    for turn in range(plan.tricks):
        grid.leaders[turn] = leader
        trick = _trick_at(grid, turn, leader)
        a, b, c, d = trick
        left ^= set_of(a, b, c, d)
        for place in range(4):
            card = trick[place]
            withheld = popcount(in_suit(grid.hands[seat_at(leader, place)] & left, suit_of(a)))
            revokes = (suit_of(card) != suit_of(a)) & (withheld > 0)
            energy += revokes * (_FOR_NOT_FOLLOWING + _FOR_EACH_WITHHELD * withheld)
            energy += _FOR_A_STRAY_CARD * (1 - has_bit(plan.cards[turn, leader, place], card))

        leader = seat_at(leader, winning_place(scoring.trumps, a, b, c, d))
        jack_cost = plan.jack_cost[leader] * has_bit(set_of(a, b, c, d), plan.jack)
        is_barred = jack_cost == TOO_DEAR
        energy += _FOR_A_WRONG_WINNER * (is_barred + 1 - has_bit(plan.winners[turn], leader))
        cost += trick_points(scoring, a, b, c, d) + jack_cost * (1 - is_barred)
    return float(energy + grid.for_a_point * abs(cost - plan.target))


@inline
def _swap(grid: Grid, first: int, second: int) -> None:
    """The cards of two cells."""
    one = as_int64(grid.cards[first])
    other = as_int64(grid.cards[second])
    grid.cards[first] = other
    grid.cards[second] = one
    grid.cell_of[one] = second
    grid.cell_of[other] = first
    grid.hands[first % 4] ^= bit(one) ^ bit(other)
    grid.hands[second % 4] ^= bit(one) ^ bit(other)


@inline
def _choose_step(plan: Plan, grid: Grid, generator: Int64s) -> tuple[int, int, int]:
    """Two cells, and how many to swap from each on. Most steps keep the ranks, the suits or the hands as they are."""
    first = small_below(generator, 4 * plan.tricks)
    card = as_int64(grid.cards[first])
    kind = small_below(generator, 16)
    if kind == 0:
        return first - first % 4, 4 * small_below(generator, plan.tricks), 4
    if kind < 3:
        return first, first - first % 4 + small_below(generator, 4), 1
    others = plan.deck
    if kind < 6:
        others = in_rank(others, rank_of(card))
    elif kind < 10:
        others = in_suit(others, suit_of(card))
    elif kind < 13:
        others = grid.hands[first % 4]
    return first, as_int64(grid.cell_of[random_card(others, generator)]), 1


@inline
def _take_step(grid: Grid, step: tuple[int, int, int]) -> None:
    """Taking it again undoes it."""
    first, second, count = step
    for offset in range(count):
        _swap(grid, first + offset, second + offset)


@inline
def _deal(plan: Plan, grid: Grid, generator: Int64s) -> None:
    fill(grid.hands, 4, 0)
    left = plan.deck
    for cell in range(4 * plan.tricks):
        card = random_card(left, generator)
        left ^= bit(card)
        grid.cards[cell] = card
        grid.cell_of[card] = cell
        grid.hands[cell % 4] |= bit(card)


@inline
def _keep_if_new(context: Context, grid: Grid, leaders: Int64s) -> bool:
    for turn in range(context.plan.tricks):
        leaders[turn] = grid.leaders[turn]
        a, b, c, d = _trick_at(grid, turn, grid.leaders[turn])
        context.cover.tricks[turn] = pack_trick(a, b, c, d)
    return is_a_new_game(context)


@kernel("the search under constraints")
def anneal(context: Context, grid: Grid, leaders: Int64s) -> int:
    """Cool once, over the nodes that the meter allows. With YES, the game is where `find_game` leaves it."""
    plan, meter, generator = context.plan, context.meter, context.cover.generator
    nodes = max(1, meter.allowed - meter.nodes)
    _deal(plan, grid, generator)
    energy = _energy(context.scoring, plan, grid)
    while not must_stop(meter):
        temperature = _COLDEST + (_HOTTEST - _COLDEST) * (meter.allowed - meter.nodes) / nodes
        meter.nodes += 1
        for _ in range(_STEPS_A_NODE):
            step = _choose_step(plan, grid, generator)
            _take_step(grid, step)
            after = _energy(context.scoring, plan, grid)
            if after == 0 and _keep_if_new(context, grid, leaders):
                return YES
            if after <= energy or small_below(generator, 2**24) < 2**24 * math.exp((energy - after) / temperature):
                energy = after
            else:
                _take_step(grid, step)
    return STOPPED


def new_grid(rules: Rules) -> Grid:
    grid = Grid()
    grid.for_a_point = _FOR_A_POINT / stakes_of(rules).mean_ratio
    return grid
