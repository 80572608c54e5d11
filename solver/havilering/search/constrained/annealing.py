"""Finding a game by simulated annealing. It proves nothing, but it is quick wherever games are plentiful.

The state is a card for each turn and seat, legal or not. Its *energy* adds up every way in which it falls short, and
is 0 just for a game that meets the wish. So the same energy also sieves the games that other methods make.
"""

import functools
import math
from typing import Annotated, NamedTuple

import numpy as np

from havilering.catalogue.tables import MOST_PATTERNS, SHAPES, every_trick
from havilering.compiled.cards import in_rank, in_suit, random_card, rank_of, seat_at, set_of, suit_of
from havilering.compiled.play import Trumps, trumps_for, winning_place
from havilering.compiled.tricks import pack_trick
from havilering.jit import (
    Array,
    Bools,
    Int8s,
    Int16s,
    Int32s,
    Int64s,
    Layout,
    Records,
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
    unsigned,
)
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules, categories_of
from havilering.runtime.metering import Meter, must_stop
from havilering.search.analysis.stakes import stakes_of
from havilering.search.constrained import tallies as t
from havilering.search.constrained.plan import TOO_DEAR, Plan, Wish, new_plan
from havilering.search.constrained.seen import is_a_new_game
from havilering.search.constrained.tallies import (
    LENGTH,
    LONGEST,
    REDUCED,
    SHAPE,
    SIDE_POINTS,
    TIMES,
    TO_TARGET,
    TOTAL,
    TRUMPED,
    VOIDS,
    WON,
)

_STEPS_A_NODE = 16
_TRICKS = math.comb(52, 4)
_MAX_KINDS = MOST_PATTERNS * SHAPES

# Energies.
_FOR_A_POINT = 10  # of the total, under the standard rules
_FOR_A_SIDES_POINT = 3
_FOR_A_COUNT = 8  # of tricks or of a category
_FOR_A_CARD_OF_LENGTH = 5
_FOR_NOT_FOLLOWING = 8
_FOR_EACH_WITHHELD = 3  # card of the led suit
_FOR_A_STRAY_CARD = 20
_FOR_A_WRONG_WINNER = 16
_FOR_A_BARRED_TRICK = 12

HOT = 3.6
_COLDEST = 1.6


class _Goal(Layout):
    """A range of one tally, or of the sum or difference of two."""

    first: int
    second: int
    sign: int  # of the second, or 0
    low: int
    high: int
    weight: float


class Kinds(Layout):
    """Filled once for a set of rules, and then only read."""

    colex: Annotated[Int32s, 4, 52]  # summed over a trick's sorted cards, gives its place in `of_trick`
    of_trick: Annotated[Int16s, _TRICKS]
    points: Annotated[Int16s, _MAX_KINDS]
    times: Annotated[Int8s, t.MAX_CATEGORIES, _MAX_KINDS]


class Goals(Layout):
    """Filled once for a wish, and then only read."""

    trumps: Trumps
    jack_points: Annotated[Int64s, 4]  # by the seat that wins it
    jack_tally: Annotated[Int64s, 4]
    fixed_times: Annotated[Int64s, t.MAX_CATEGORIES]  # of the categories that every game has
    each_trick: int
    last: int
    match_target: int
    categories: int  # a set of those that are named
    counts_lengths: int
    has_a_condition: int
    goal_count: int
    goals: Annotated[Records[_Goal], t.TALLIES + 3]
    is_barred: Annotated[Int8s, _TRICKS]


class Grid(Layout):
    """One thread's."""

    generator: Annotated[Int64s, 1]
    keeps_tricks: int  # so that only their order and their players change
    cards: Annotated[Int8s, 52]  # at 4 × turn + seat
    cell_of: Annotated[Int8s, 52]  # by card
    hands: Annotated[Int64s, 4]
    places: Annotated[Int64s, 13]  # by turn: its trick's place in `Kinds`
    leaders: Annotated[Int64s, 13]
    higher_score: Annotated[Int64s, 13]  # after each turn
    tallies: Annotated[Int64s, t.TALLIES]
    hands_of_length: Annotated[Int64s, 14]  # how many of the 16 holdings have each length
    packed: Annotated[Int64s, 13]


class Annealer(NamedTuple):
    kinds: Kinds
    goals: Goals
    plan: Plan
    grid: Grid


def _colex_places(kinds: Kinds, cards: Array) -> Array:
    return np.asarray(kinds.colex[np.arange(4), cards].sum(axis=1))


@functools.lru_cache(maxsize=2)
def _kinds_for(rules: Rules) -> Kinds:
    kinds, every = Kinds(), every_trick(rules)
    kinds.colex[:] = [[math.comb(card, place + 1) for card in range(52)] for place in range(4)]
    kinds.of_trick[_colex_places(kinds, every.cards)] = every.kinds
    kinds.points[every.kinds] = every.points
    for index, category in enumerate(categories_of(rules)):
        counts = [listed.count(category) * (rules[category] > 0) for listed in every.category_lists]
        kinds.times[index, : len(counts)] = counts
    return kinds


def _weight_of(tally: int, rules: Rules) -> float:
    if tally >= TIMES or not t.is_about_points(tally):
        return _FOR_A_CARD_OF_LENGTH if t.is_about_hands(tally) else _FOR_A_COUNT
    return (_FOR_A_POINT if tally in (TOTAL, REDUCED) else _FOR_A_SIDES_POINT) / stakes_of(rules).mean_ratio


def _goals_for(wish: Wish) -> Goals:
    goals, rules = Goals(), wish.rules
    index_of = categories_of(rules).index
    goals.trumps = trumps_for(rules.trumps, wish.suit)
    goals.jack_points[:] = wish.jack_points
    goals.jack_tally[:] = [TIMES + index_of(DEALERS_JACK if seat == wish.request.dealer else JACK) for seat in range(4)]
    goals.fixed_times[[index_of(LAST), index_of(TRICK)]] = rules[LAST] > 0, wish.tricks * (rules[TRICK] > 0)
    goals.each_trick, goals.last, goals.match_target = rules[TRICK], rules[LAST], rules.target
    goals.categories = sum(bit(tally - TIMES) for tally in wish.tallies if tally >= TIMES)
    goals.counts_lengths = any(map(t.is_about_hands, wish.tallies))
    goals.goal_count = len(wish.ranges)
    for goal, (((first, _), *others), low, high) in zip(goals.goals, wish.ranges, strict=False):
        goal.first, (goal.second, goal.sign) = first, others[0] if others else (first, 0)
        goal.low, goal.high, goal.weight = low, high, _weight_of(first, rules)
    if wish.request.where is not None:
        goals.has_a_condition = goals.is_barred[:] = True
        goals.is_barred[_colex_places(_kinds_for(rules), every_trick(rules).cards[wish.allowed])] = False
    return goals


def new_annealer(wish: Wish, seed: int) -> Annealer:
    grid = Grid()
    grid.generator[0] = seed
    return Annealer(_kinds_for(wish.rules), _goals_for(wish), new_plan(wish), grid)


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


@inline
def _in_falling_order(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a, b = max(a, b), min(a, b)
    c, d = max(c, d), min(c, d)
    a, c = max(a, c), min(a, c)
    b, d = max(b, d), min(b, d)
    return a, max(b, c), min(b, c), d


@inline
def _look_up(kinds: Kinds, grid: Grid, turn: int) -> None:
    d, c, b, a = _in_falling_order(*_trick_at(grid, turn, 0))
    grid.places[turn] = kinds.colex[0, a] + kinds.colex[1, b] + kinds.colex[2, c] + kinds.colex[3, d]


@inline
def _tally_lengths(grid: Grid) -> None:
    tallies = grid.tallies
    fill(grid.hands_of_length, 14, 0)
    tallies[LONGEST] = 0
    for seat in range(4):
        at = LENGTH + 4 * seat
        for suit in range(4):
            tallies[at + suit] = length = popcount(in_suit(grid.hands[seat], suit))
            grid.hands_of_length[unsigned(length)] += 1
        shape = _in_falling_order(tallies[at], tallies[at + 1], tallies[at + 2], tallies[at + 3])
        for place in range(4):
            tallies[SHAPE + 4 * seat + place] = shape[place]
        tallies[LONGEST] = max(tallies[LONGEST], shape[0])
    tallies[VOIDS] = grid.hands_of_length[0]


@inline
def _distance(goals: Goals, grid: Grid, goal: _Goal) -> int:
    """Return how far a goal is from being met. Three tallies move in jumps, so they get a smoother measure."""
    if goal.first == TO_TARGET:
        too_soon = grid.higher_score[goal.low - 2] + 1 - goals.match_target if goal.low > 1 else 0
        return int(max(0, goals.match_target - grid.higher_score[goal.high - 1]) + max(0, too_soon))
    value = grid.tallies[unsigned(goal.first)] + goal.sign * grid.tallies[unsigned(goal.second)]
    cards = 0  # that must change hands
    if goal.first == VOIDS and value < goal.low:
        for length in range(1, 14):
            emptied = min(goal.low - value, grid.hands_of_length[length])
            cards, value = cards + emptied * length, value + emptied
        return cards
    if goal.first == LONGEST and value > goal.high:
        for length in range(goal.high + 1, 14):
            cards += (length - goal.high) * grid.hands_of_length[length]
        return cards
    return int(max(0, goal.low - value, value - goal.high))


@inline
def _tally_categories(annealer: Annealer, jack_winner: int) -> None:
    kinds, goals, plan, grid = annealer
    for category in each_bit(goals.categories):
        times = goals.fixed_times[category]
        for turn in range(plan.tricks):
            times += kinds.times[category, unsigned(kinds.of_trick[unsigned(grid.places[turn])])]
        grid.tallies[TIMES + category] = times
    if goals.jack_points[jack_winner]:
        grid.tallies[goals.jack_tally[jack_winner]] = 1


@helper
def _energy(annealer: Annealer) -> float:
    kinds, goals, plan, grid = annealer
    tallies = grid.tallies

    # Step 1. Play the tricks in turn, and count what is wrong with each.
    faults = _FOR_A_STRAY_CARD * _cards_astray_from_pins(plan, grid) * (1 - grid.keeps_tricks)
    left, leader = plan.deck, plan.first_leader
    reduced = trumped = even = odd = won = jack_winner = 0
    for turn in range(plan.tricks):
        grid.leaders[turn] = leader
        trick = _trick_at(grid, turn, leader)
        a, b, c, d = trick
        left ^= set_of(a, b, c, d)
        for place in range(4):
            card = trick[place]
            withheld = popcount(in_suit(grid.hands[seat_at(leader, place)] & left, suit_of(a)))
            revokes = (suit_of(card) != suit_of(a)) & (withheld > 0)
            faults += revokes * (_FOR_NOT_FOLLOWING + _FOR_EACH_WITHHELD * withheld)
            faults += _FOR_A_STRAY_CARD * (1 - has_bit(plan.cards[turn, leader, place], card))
        leader = seat_at(leader, winning_place(goals.trumps, a, b, c, d))
        has_jack = has_bit(set_of(a, b, c, d), plan.jack)
        is_barred = has_jack & (plan.jack_cost[leader] == TOO_DEAR)
        faults += _FOR_A_WRONG_WINNER * (is_barred + 1 - has_bit(plan.winners[turn], leader))
        if goals.has_a_condition:
            faults += _FOR_A_BARRED_TRICK * goals.is_barred[unsigned(grid.places[turn])]

        # Step 2. Tally the trick. `won` has a byte for each seat.
        points = kinds.points[unsigned(kinds.of_trick[unsigned(grid.places[turn])])]
        gain = points + goals.each_trick + has_jack * goals.jack_points[leader] + goals.last * (left == 0)
        reduced, even, odd = reduced + points, even + gain * (1 - (leader & 1)), odd + gain * (leader & 1)
        grid.higher_score[turn] = max(even, odd)
        trumped += suit_of(grid.cards[unsigned(4 * turn + leader)]) != suit_of(a)
        won += 1 << 8 * leader
        jack_winner += has_jack * leader

    # Step 3. Add each goal's distance.
    tallies[TOTAL], tallies[REDUCED], tallies[TRUMPED] = even + odd, reduced, trumped
    tallies[SIDE_POINTS], tallies[SIDE_POINTS + 1] = even, odd
    for seat in range(4):
        tallies[WON + seat] = (won >> 8 * seat) & 255
    if goals.categories:
        _tally_categories(annealer, jack_winner)
    if goals.counts_lengths:
        _tally_lengths(grid)
    energy = float(faults)
    for index in range(goals.goal_count):
        energy += goals.goals[index].weight * _distance(goals, grid, goals.goals[index])
    return energy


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
    kind = small_below(generator, 3 if grid.keeps_tricks else 16)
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
def _take_step(kinds: Kinds, grid: Grid, step: tuple[int, int, int]) -> None:
    """Taking it again undoes it."""
    first, second, count = step
    for offset in range(count):
        _swap(grid, first + offset, second + offset)
    _look_up(kinds, grid, first // 4)
    _look_up(kinds, grid, second // 4)


@helper
def _lay_out(annealer: Annealer, cards: Int8s, leaders: Int8s) -> None:
    """Put tricks on the grid, each from its leader's seat on."""
    grid = annealer.grid
    fill(grid.hands, 4, 0)
    for turn in range(annealer.plan.tricks):
        for place in range(4):
            card, seat = as_int64(cards[turn, place]), seat_at(as_int64(leaders[turn]), place)
            grid.cards[4 * turn + seat] = card
            grid.cell_of[card] = 4 * turn + seat
            grid.hands[seat] |= bit(card)
        _look_up(annealer.kinds, grid, turn)


@inline
def _keep_if_new(annealer: Annealer, seen: Int64s, cards: Int8s, leaders: Int8s) -> bool:
    grid = annealer.grid
    for turn in range(annealer.plan.tricks):
        leaders[turn] = grid.leaders[turn]
        trick = _trick_at(grid, turn, grid.leaders[turn])
        grid.packed[turn] = pack_trick(*trick)
        for place in range(4):
            cards[turn, place] = trick[place]
    return is_a_new_game(seen, grid.packed, annealer.plan.tricks)


@kernel("the search under constraints")
def anneal(annealer: Annealer, hottest: float, meter: Meter, seen: Int64s, cards: Int8s, leaders: Int8s) -> bool:
    """Cool once from these tricks, over the nodes that the meter allows. If it finds a new game, that replaces them."""
    kinds, _, plan, grid = annealer
    nodes = max(1, meter.allowed - meter.nodes)
    _lay_out(annealer, cards, leaders)
    energy = _energy(annealer)
    while not must_stop(meter):
        temperature = _COLDEST + (hottest - _COLDEST) * (meter.allowed - meter.nodes) / nodes
        meter.nodes += 1
        for _ in range(_STEPS_A_NODE):
            step = _choose_step(plan, grid, grid.generator)
            _take_step(kinds, grid, step)
            after = _energy(annealer)
            if after == 0 and _keep_if_new(annealer, seen, cards, leaders):
                return True
            if after <= energy or small_below(grid.generator, 2**24) < 2**24 * math.exp((energy - after) / temperature):
                energy = after
            else:
                _take_step(kinds, grid, step)
    return False


@kernel("the search under constraints")
def sieve(annealer: Annealer, seen: Int64s, cards: Int8s, leaders: Int8s, is_kept: Bools) -> None:
    """Of the games that are marked, keep the new ones that meet the wish."""
    for game in range(len(cards)):
        if is_kept[game]:
            _lay_out(annealer, cards[game], leaders[game])
            is_kept[game] = _energy(annealer) == 0 and _keep_if_new(annealer, seen, cards[game], leaders[game])
