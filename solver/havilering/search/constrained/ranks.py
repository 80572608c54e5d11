"""The second layer: choose one option for each turn, so that every card is used once and the costs meet the target.

Technique: Knuth's Algorithm X for exact cover, on lists that each level filters from the one before. It branches on the
card or turn with the fewest options. It prunes by each turn's cheapest and dearest option, and by the rank bound.

With `is_relaxed` the options have no turns, and the costs need only stay within the target. That forgets the order of
play, so if it has no solution then there is no game.
"""

from typing import Annotated, NamedTuple

from havilering.compiled.cards import in_suit, seat_at, set_of, tricks_in
from havilering.compiled.play import winning_place
from havilering.compiled.rank_counts import rank_counts
from havilering.compiled.scoring import Scoring, rank_sequence, trick_points
from havilering.compiled.suitings import suit_at
from havilering.compiled.tricks import card_at, pack_trick
from havilering.jit import (
    Int16,
    Int32,
    Int64s,
    Layout,
    Records,
    bit,
    draw,
    each_bit,
    has_bit,
    heapify,
    helper,
    inline,
    pop_greatest,
    popcount,
)
from havilering.runtime.metering import Meter, must_stop
from havilering.search.constrained.plan import TOO_DEAR, Plan
from havilering.search.constrained.seen import is_a_new_game
from havilering.search.shared.methods import NO, STOPPED, YES
from havilering.search.shared.rank_bound import PatternCosts, ranks_allow
from havilering.search.shared.threshold_memo import ThresholdMemo

_MOST_OPTIONS = 13**4 * sum(range(14))  # on all levels together, if filtering removed only whole turns
_OPTIONS_A_NODE = 256
_TURN_ITEMS = 52  # where the turns follow the cards among the items
_RANK_BOUND_TRICKS = 8


class _Option(Layout):
    cards: int
    trick: Int32
    cost: Int16
    turn: Int16


class Cover(Layout):
    """One thread's."""

    is_relaxed: bool
    generator: Annotated[Int64s, 1]
    tricks: Annotated[Int64s, 13]  # the solution: a packed trick for each turn
    option_count: Annotated[Int64s, _TURN_ITEMS + 13]  # by item
    cheapest: Annotated[Int64s, 13]
    dearest: Annotated[Int64s, 13]
    rank_memo: ThresholdMemo
    options: Annotated[Records[_Option], _MOST_OPTIONS]  # a stack of lists; 42 MB, of which little is ever touched
    order: Annotated[Int64s, _MOST_OPTIONS]  # beside each list, a heap:  bits 63-22: priority | 21-0: option


class Context(NamedTuple):
    scoring: Scoring
    costs: PatternCosts
    plan: Plan
    cover: Cover
    meter: Meter
    seen: Int64s  # a hash set of the games already found


class Step(NamedTuple):
    """One trick as the first layer leaves it."""

    turn: int
    leader: int
    suiting: int
    winning_place: int
    cards: int  # that it may use: the free ones, or one pin


class Level(NamedTuple):
    start: int  # of its list of options
    stop: int
    cards: int
    turns: int
    cost: int  # what is left of the target


@inline
def _choices(plan: Plan, step: Step, place: int) -> int:
    return in_suit(plan.cards[step.turn, step.leader, place] & step.cards, suit_at(step.suiting, place))


@helper
def add_options(context: Context, step: Step, size: int, most: int) -> int:
    """Write the step's tricks after the first `size` options, until there are `most`. Returns the new size."""
    plan = context.plan
    required = plan.required[step.turn]
    jack_cost = plan.jack_cost[seat_at(step.leader, step.winning_place)]
    for a in each_bit(_choices(plan, step, 0)):
        for b in each_bit(_choices(plan, step, 1) & ~bit(a)):
            for c in each_bit(_choices(plan, step, 2) & ~(bit(a) | bit(b))):
                missing = required & ~(bit(a) | bit(b) | bit(c))
                if popcount(missing) > 1 or context.costs.after_three[rank_sequence(a, b, c)] > plan.target:
                    continue
                for d in each_bit(_choices(plan, step, 3) & (missing or ~(bit(a) | bit(b) | bit(c)))):
                    cards = set_of(a, b, c, d)
                    cost = trick_points(context.scoring, a, b, c, d) + jack_cost * has_bit(cards, plan.jack)
                    if cost <= plan.target and winning_place(context.scoring.trumps, a, b, c, d) == step.winning_place:
                        option = context.cover.options[size]
                        option.cards = cards
                        option.trick = pack_trick(a, b, c, d)
                        option.cost = cost
                        option.turn = step.turn
                        size += 1
                        if size == most:
                            return size
    return size


@inline
def _tally(cover: Cover, level: Level) -> None:
    for item in range(len(cover.option_count)):
        cover.option_count[item] = 0
    for turn in range(13):
        cover.cheapest[turn] = TOO_DEAR
        cover.dearest[turn] = 0
    for index in range(level.start, level.stop):
        option = cover.options[index]
        for place in range(4):
            cover.option_count[card_at(option.trick, place)] += 1
        cover.option_count[_TURN_ITEMS + option.turn] += 1
        cover.cheapest[option.turn] = min(cover.cheapest[option.turn], option.cost)
        cover.dearest[option.turn] = max(cover.dearest[option.turn], option.cost)


@inline
def _can_meet_target(context: Context, level: Level) -> bool:
    cheapest = 0
    dearest = 0
    for turn in each_bit(level.turns):
        cheapest += context.cover.cheapest[turn]
        dearest += context.cover.dearest[turn]
    if level.turns and not cheapest <= level.cost <= dearest:
        return False
    if tricks_in(level.cards) + level.cost > _RANK_BOUND_TRICKS:
        return True  # the rank bound cannot be stopped, so it is asked only where it is quick
    return ranks_allow(context.costs, context.cover.rank_memo, rank_counts(level.cards), level.cost)


@inline
def _scarcest_item(cover: Cover, level: Level) -> int:
    best = (_MOST_OPTIONS, 0)
    for card in each_bit(level.cards):
        if cover.option_count[card] < best[0]:
            best = (cover.option_count[card], card)
    for turn in each_bit(level.turns):
        if cover.option_count[_TURN_ITEMS + turn] < best[0]:
            best = (cover.option_count[_TURN_ITEMS + turn], _TURN_ITEMS + turn)
    return best[1]


@inline
def _order_options(cover: Cover, level: Level, item: int) -> int:
    """Make a heap of the item's options: at random, among those whose cost is nearest to the mean that is needed."""
    size = 0
    tricks = tricks_in(level.cards)
    for index in range(level.start, level.stop):
        option = cover.options[index]
        covers_item = has_bit(option.cards, item) if item < _TURN_ITEMS else option.turn == item - _TURN_ITEMS
        if covers_item:
            distance = abs(option.cost * tricks - level.cost) // tricks
            priority = draw(cover.generator) % 2**16 - distance * 2**15
            cover.order[level.start + size] = priority * 2**22 + index
            size += 1
    heapify(cover.order[level.start :], size)
    return size


@inline
def _fullest_hand(plan: Plan, cards: int) -> int:
    """The given cards of a seat that has one for every trick left, so that each trick must take one; or all cards."""
    for seat in range(4):
        if popcount(plan.held[seat] & cards) == tricks_in(cards):
            return int(plan.held[seat])
    return cards


@inline
def _level_after(plan: Plan, cover: Cover, level: Level, chosen: _Option) -> Level:
    needed = _fullest_hand(plan, level.cards ^ chosen.cards)
    turns = level.turns & ~bit(chosen.turn)
    cost = level.cost - chosen.cost
    stop = level.stop
    for index in range(level.start, level.stop):
        option = cover.options[index]
        fits = not option.cards & chosen.cards and option.cards & needed != 0 and option.cost <= cost
        if fits and (cover.is_relaxed or option.turn != chosen.turn):
            kept = cover.options[stop]
            kept.cards = option.cards
            kept.trick = option.trick
            kept.cost = option.cost
            kept.turn = option.turn
            stop += 1
    return Level(level.stop, stop, level.cards ^ chosen.cards, turns, cost)


@helper
def find_cover(context: Context, level: Level) -> int:
    """If the answer is YES, the game is in the cover's `tricks`."""
    cover = context.cover
    if not level.cards:
        return (
            YES
            if cover.is_relaxed or (level.cost == 0 and is_a_new_game(context.seen, cover.tricks, context.plan.tricks))
            else NO
        )
    if must_stop(context.meter):
        return STOPPED
    context.meter.nodes += 1 + (level.stop - level.start) // _OPTIONS_A_NODE
    _tally(cover, level)
    if not _can_meet_target(context, level):
        return NO
    for size in range(_order_options(cover, level, _scarcest_item(cover, level)), 0, -1):
        chosen = cover.options[pop_greatest(cover.order[level.start :], size) % 2**22]
        cover.tricks[chosen.turn] = chosen.trick
        context.meter.nodes += (level.stop - level.start) // (4 * _OPTIONS_A_NODE)
        answer = find_cover(context, _level_after(context.plan, cover, level, chosen))
        if answer != NO:
            return answer
    return NO
