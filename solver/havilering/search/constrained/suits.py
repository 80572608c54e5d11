"""Backtracking, for a request with an exact total. Its first layer is here, and its second in `ranks.py`.

The first layer is to choose each trick's suits and winner, in playing order.

Technique: backtracking with forward checking and nogoods, in a random order. A move must have at least one real trick
that meets the constraints of its turn. Each whole choice goes on to the second layer.

The forward check is Hall's condition between the suits left and the seats that may still play them. It is sound because
voids never go away. A nogood is kept only where no whole choice was reached, since the second layer's failures depend
on the path.

A move:   bits 63-14: priority | 13-10: its pin, or 13 for free cards | 9-8: winning place | 7-0: suiting
"""

from typing import Annotated

from havilering.compiled.cards import ALL_SUITS, in_suit, seat_at
from havilering.compiled.play import possible_winners
from havilering.compiled.suitings import SUITINGS, is_flush, suit_at
from havilering.compiled.voids import is_void, void_bit, voids_of
from havilering.jit import (
    Int8s,
    Int64s,
    Layout,
    Records,
    as_int64,
    bit,
    bits_below,
    draw,
    each_bit,
    has_bit,
    heapify,
    helper,
    inline,
    kernel,
    mix,
    pop_greatest,
    popcount,
    slot_of,
    wrapping_shift_left,
)
from havilering.runtime.metering import must_stop
from havilering.search.constrained.plan import Plan
from havilering.search.constrained.ranks import Context, Level, Step, add_options, find_cover
from havilering.search.shared.methods import NO, STOPPED

_FREE = 13
_NOGOOD_BITS = 20
_NODES_A_POSITION = 16
_NODES_A_LIST = 100
_PRIORITY_FOR_A_NEW_VOID = -(2**15)  # beside noise of 2**16
_UNKNOWN, _HAS_A_TRICK, _HAS_NONE = range(3)


class _Position(Layout):
    leader: int
    voids: int
    pins: int  # a set of those not yet played
    left: Annotated[Int64s, 4]  # free cards, by suit
    owed: Annotated[Int64s, 4, 4]
    move: int  # being tried


class SuitSearch(Layout):
    """One thread's."""

    leaves: int
    positions: Annotated[Records[_Position], 14]  # by turn
    moves: Annotated[Int64s, 13, 14 * SUITINGS * 4]
    has_trick: Annotated[Int8s, 13, 4, 14 * SUITINGS * 4]  # by turn, leader and move
    nogoods: Annotated[Int64s, 2**_NOGOOD_BITS, 2]


@inline
def _pack_move(pin: int, place: int, suiting: int) -> int:
    return (pin << 10) | (place << 8) | suiting


@inline
def _with_priority(move: int, priority: int) -> int:
    return (priority << 14) | move


@inline
def _unpack_move(move: int) -> tuple[int, int, int]:
    return (move >> 10) & 15, (move >> 8) & 3, move & 255


@inline
def _step(plan: Plan, turn: int, leader: int, move: int) -> Step:
    pin, place, suiting = _unpack_move(move)
    return Step(turn, leader, suiting, place, plan.free if pin == _FREE else plan.pins[pin])


@inline
def _has_a_trick(context: Context, search: SuitSearch, turn: int, leader: int, move: int) -> bool:
    """Worked out once for each move. It uses the start of the options, which are free until the second layer."""
    if search.has_trick[turn, leader, move] == _UNKNOWN:
        found = add_options(context, _step(context.plan, turn, leader, move), 0, 1)
        search.has_trick[turn, leader, move] = _HAS_A_TRICK if found else _HAS_NONE
    return bool(search.has_trick[turn, leader, move] == _HAS_A_TRICK)


@inline
def _play_suits(position: _Position, pin: int, suiting: int, child: _Position) -> bool:
    """Fill in the child but for its leader. False if a seat is void in its suit."""
    child.voids = position.voids
    child.pins = position.pins & ~bit(pin)
    for suit in range(4):
        child.left[suit] = position.left[suit]
        for seat in range(4):
            child.owed[seat, suit] = position.owed[seat, suit]
    led = suit_at(suiting, 0)
    for place in range(4):
        seat = seat_at(position.leader, place)
        suit = suit_at(suiting, place)
        if is_void(position.voids, seat, suit):
            return False
        if suit != led:
            child.voids |= void_bit(seat, led)
        if pin == _FREE:
            child.left[suit] -= 1
            child.owed[seat, suit] = max(0, child.owed[seat, suit] - 1)
    return True


@inline
def _can_be_shared(plan: Plan, position: _Position, turn: int) -> bool:
    """Hall's condition, for the free cards that are owed to nobody and for each pin."""
    free_tricks = plan.tricks - turn - popcount(position.pins)
    for suits in range(1, ALL_SUITS + 1):
        unowed = 0
        for suit in each_bit(suits):
            unowed += position.left[suit]
            for seat in range(4):
                unowed -= position.owed[seat, suit]
        room = 0
        seats = 0
        for seat in range(4):
            own_room = free_tricks
            for suit in range(4):
                own_room -= position.owed[seat, suit]
                if position.owed[seat, suit] and is_void(position.voids, seat, suit):
                    return False
            if own_room < 0:
                return False
            if suits & ~voids_of(position.voids, seat):
                room += own_room
                seats += 1
        if not 0 <= unowed <= room:
            return False
        for pin in each_bit(position.pins):
            pinned = 0
            for suit in each_bit(suits):
                pinned += popcount(in_suit(plan.pins[pin], suit))
            if pinned > seats:
                return False
    for suit in range(4):  # noqa: SIM110
        if position.left[suit] < plan.reserved[turn, suit]:
            return False
    return True


@inline
def _generate_moves(context: Context, search: SuitSearch, turn: int) -> int:
    plan = context.plan
    position = search.positions[turn]
    child = search.positions[turn + 1]
    has_free_cards = popcount(position.pins) < plan.tricks - turn
    size = 0
    for pin in each_bit(position.pins | bit(_FREE) * has_free_cards):
        for suiting in range(SUITINGS):
            if is_flush(suiting) and context.costs.flush > plan.target:
                continue
            if not _play_suits(position, pin, suiting, child):
                continue
            winners = 0
            for place in each_bit(possible_winners(context.scoring.trumps, suiting)):
                may_win = has_bit(plan.winners[turn], seat_at(position.leader, place))
                if may_win and _has_a_trick(context, search, turn, position.leader, _pack_move(pin, place, suiting)):
                    winners |= bit(place)
            if not winners or not _can_be_shared(plan, child, turn + 1):
                continue
            for place in each_bit(winners):
                priority = draw(context.cover.generator) % 2**16
                priority += _PRIORITY_FOR_A_NEW_VOID * popcount(child.voids ^ position.voids)
                search.moves[turn, size] = _with_priority(_pack_move(pin, place, suiting), priority)
                size += 1
    return size


@inline
def _nogood_key(position: _Position, turn: int) -> tuple[int, int]:
    """Sixteen counts owed; and, as digits, 1, the turn, the leader, the pins, the voids and the four counts left."""
    owed = 0
    rest = ((16 + turn) * 4 + position.leader) * 2**13 + position.pins
    rest = rest * 2**16 + position.voids
    for suit in range(4):
        rest = rest * 16 + position.left[suit]
        for seat in range(4):
            owed = wrapping_shift_left(owed, 4) | position.owed[seat, suit]
    return owed, rest


@inline
def _fill_in_ranks(context: Context, search: SuitSearch) -> int:
    search.leaves += 1
    size = as_int64(0)
    for turn in range(context.plan.tricks):
        position = search.positions[turn]
        size = add_options(context, _step(context.plan, turn, position.leader, position.move), size, -1)
        context.meter.nodes += _NODES_A_LIST
    return find_cover(
        context, Level(as_int64(0), size, context.plan.deck, bits_below(context.plan.tricks), context.plan.target)
    )


@helper
def _search(context: Context, search: SuitSearch, turn: int) -> int:
    if turn == context.plan.tricks:
        return _fill_in_ranks(context, search)
    if must_stop(context.meter):
        return STOPPED
    position = search.positions[turn]
    owed, rest = _nogood_key(position, turn)
    nogood = search.nogoods[slot_of(owed ^ mix(rest), _NOGOOD_BITS)]
    if nogood[0] == owed and nogood[1] == rest:
        return NO
    context.meter.nodes += _NODES_A_POSITION
    leaves_before = search.leaves
    count = _generate_moves(context, search, turn)
    heapify(search.moves[turn], count)
    child = search.positions[turn + 1]
    for size in range(count, 0, -1):
        position.move = pop_greatest(search.moves[turn], size)
        pin, place, suiting = _unpack_move(position.move)
        _play_suits(position, pin, suiting, child)
        child.leader = seat_at(position.leader, place)
        answer = _search(context, search, turn + 1)
        if answer != NO:
            return answer
    if search.leaves == leaves_before:
        nogood[0] = owed
        nogood[1] = rest
    return NO


@inline
def _turn_is_possible(context: Context, search: SuitSearch, turn: int) -> bool:
    plan = context.plan
    leaders = plan.winners[turn - 1] if turn else bit(plan.first_leader)
    for leader in each_bit(leaders):
        for pin in each_bit(bits_below(plan.pin_count) | bit(_FREE)):
            for suiting in range(SUITINGS):
                for place in each_bit(possible_winners(context.scoring.trumps, suiting)):
                    may_win = has_bit(plan.winners[turn], seat_at(leader, place))
                    if may_win and _has_a_trick(context, search, turn, leader, _pack_move(pin, place, suiting)):
                        return True
    return False


@kernel("the search under constraints")
def find_game(context: Context, search: SuitSearch, leaders: Int64s) -> int:
    """One attempt, until the meter runs out. With YES, the game is in the cover's `tricks` and in `leaders`."""
    plan = context.plan
    for turn in range(plan.tricks):
        if not _turn_is_possible(context, search, turn):
            return NO
    start = search.positions[0]
    start.leader = plan.first_leader
    start.pins = bits_below(plan.pin_count)
    for suit in range(4):
        start.left[suit] = popcount(in_suit(plan.free, suit))
        for seat in range(4):
            start.owed[seat, suit] = plan.owed[seat, suit]
    context.cover.is_relaxed = False
    answer = _search(context, search, 0)
    for turn in range(plan.tricks):
        leaders[turn] = search.positions[turn].leader
    return answer
