"""The compiled search for a legal way to play a partition.

Technique: backtracking with forward checking, nogood recording and randomised restarts. The hands follow from the
play, so a position is only the tricks left, the voids and the leader. Moves that show the fewest new voids come first.

Forward checking is sound because voids never go away: a trick that the seats cannot share out now never can be played.
Nogoods are kept across restarts, and the restart limit grows, so the search is complete.

Seats are counted from the first leader, and voids from the present one.
"""

from typing import Annotated, NamedTuple

from havilering.compiled.cards import seat_at, set_of
from havilering.compiled.play import Trumps, trumps_for, winning_place
from havilering.compiled.suitings import suiting_of
from havilering.compiled.voids import counted_from
from havilering.jit import (
    Int8s,
    Int64s,
    Layout,
    Records,
    bit,
    bits_below,
    each_bit,
    has_bit,
    helper,
    inline,
    is_subset,
    kernel,
    lowest_bit,
    mix,
    slot_of,
    without_lowest,
)
from havilering.rules.requests import JackWinner
from havilering.rules.trumps import STANDARD_TRUMPS
from havilering.runtime.metering import Meter, must_stop
from havilering.search.rebuild.orders import MOST_NEW_VOIDS, OrderTables, orders_showing
from havilering.search.shared.methods import NO, STOPPED, YES

JACK_WINNERS: dict[JackWinner, int] = {"other": 0b0111, "dealer": 0b1000, "any": 0b1111}  # sets of seats
_NOGOOD_BITS = 18
_FIRST_RESTART_LIMIT = 24
_RESTARTS_A_BOLD_OPENING = 4


class _Level(Layout):
    left: int  # a set of indices in this attempt's order of the tricks
    voids: int
    leader: int
    # Where the enumeration of moves stands: by new voids, then by trick, then by playing order.
    new_voids: int
    untried_tricks: int
    trick: int
    untried_orders: int
    mixes_left: int  # of the tricks other than `trick`


class RebuildSearch(Layout):
    """One thread's."""

    trumps: Trumps
    guarded: int  # a set of cards, as a rule just Jack Havel
    guard_winners: int  # the seats that may win a trick that holds one
    first_voids: int  # of a game already begun
    generation: int  # marks this partition's nogoods, so that they never have to be cleared
    has_nogoods: int
    fewest_first_voids: int  # this attempt passes over the first tricks that show fewer
    source: Annotated[Int64s, 13]  # by index in this attempt's order: the partition's trick
    suiting: Annotated[Int64s, 13]
    levels: Annotated[Records[_Level], 14]
    nogoods: Annotated[Int64s, 2**_NOGOOD_BITS]


class Rebuilt(NamedTuple):
    """Unchecked plays for an array of partitions."""

    cards: Int8s  # (n, tricks, 4), in playing order
    leaders: Int8s  # (n, tricks)
    statuses: Int8s  # YES, NO or STOPPED


def new_search() -> RebuildSearch:
    search = RebuildSearch()
    search.trumps = trumps_for(STANDARD_TRUMPS, "D")
    return search


@inline
def _position_key(search: RebuildSearch, level: _Level) -> int:
    """Bits 30-18: the partition's tricks that are left | 17-2: voids | 1-0: leader."""
    left = 0
    for index in each_bit(level.left):
        left |= bit(search.source[index])
    return int((left << 18) | (level.voids << 2) | level.leader)


@inline
def _nogood(search: RebuildSearch, key: int) -> int:
    """Bits 63-31: generation | 30-0: position key."""
    return int((search.generation << 31) | key)


@inline
def _is_nogood(search: RebuildSearch, level: _Level) -> bool:
    key = _position_key(search, level)
    return bool(search.nogoods[slot_of(key, _NOGOOD_BITS)] == _nogood(search, key))


@inline
def _record_nogood(search: RebuildSearch, level: _Level) -> None:
    key = _position_key(search, level)
    search.nogoods[slot_of(key, _NOGOOD_BITS)] = _nogood(search, key)
    search.has_nogoods = True


@inline
def _start_level(level: _Level, left: int, voids: int, leader: int, fewest_new_voids: int) -> None:
    level.left = left
    level.voids = voids
    level.leader = leader
    level.new_voids = fewest_new_voids
    level.untried_tricks = left
    level.untried_orders = 0


@inline
def _next_trick(tables: OrderTables, search: RebuildSearch, level: _Level) -> bool:
    """Move on to the next trick that has playing orders to try. False when there are no more."""
    while True:
        if not level.untried_tricks:
            if level.new_voids == MOST_NEW_VOIDS:
                return False
            level.new_voids += 1
            level.untried_tricks = level.left
        trick = lowest_bit(level.untried_tricks)
        level.untried_tricks = without_lowest(level.untried_tricks)
        orders = orders_showing(tables, search.suiting[trick], level.voids, level.new_voids)
        if orders:
            mixes = 0
            for other in each_bit(level.left ^ bit(trick)):
                mixes |= tables.mix[search.suiting[other]]
            level.trick = trick
            level.untried_orders = orders
            level.mixes_left = mixes
            return True


@helper
def _attempt(
    tables: OrderTables, search: RebuildSearch, tricks: Int64s, meter: Meter, until: int, play: Rebuilt
) -> int:
    """Search until the meter reaches `until`. `play` is one row."""
    depth = 0
    _start_level(search.levels[0], bits_below(len(tricks)), search.first_voids, 0, search.fewest_first_voids)
    while True:
        # Step 1. Take this level's next move, or backtrack.
        level = search.levels[depth]
        if not level.untried_orders and not _next_trick(tables, search, level):
            if not depth:
                return STOPPED if search.fewest_first_voids else NO
            _record_nogood(search, level)
            depth -= 1
            continue
        order = lowest_bit(level.untried_orders)
        level.untried_orders = without_lowest(level.untried_orders)

        # Step 2. Check that every other trick can still be shared out.
        voids = level.voids | tables.voids_shown[search.suiting[level.trick], order]
        if not is_subset(level.mixes_left, tables.playable_mixes[voids]):
            continue

        # Step 3. See who wins.
        source = search.source[level.trick]
        a = tricks[source, tables.order[order, 0]]
        b = tricks[source, tables.order[order, 1]]
        c = tricks[source, tables.order[order, 2]]
        d = tricks[source, tables.order[order, 3]]
        place = winning_place(search.trumps, a, b, c, d)
        winner = seat_at(level.leader, place)
        if set_of(a, b, c, d) & search.guarded and not has_bit(search.guard_winners, winner):
            continue
        if meter.nodes >= until:
            return STOPPED

        # Step 4. Play it.
        play.cards[depth, 0] = a
        play.cards[depth, 1] = b
        play.cards[depth, 2] = c
        play.cards[depth, 3] = d
        play.leaders[depth] = level.leader
        child = search.levels[depth + 1]
        _start_level(child, level.left ^ bit(level.trick), counted_from(voids, place), winner, 0)
        if search.has_nogoods and child.left and _is_nogood(search, child):
            continue
        meter.nodes += 1
        if not child.left:
            return YES
        depth += 1


@inline
def _shuffle_tricks(search: RebuildSearch, count: int, noise: int) -> int:
    for index in range(1, count):
        noise = mix(noise)
        other = noise // 256 % 65536 % (index + 1)
        search.source[index], search.source[other] = search.source[other], search.source[index]
    return noise


@inline
def rebuild_one(tables: OrderTables, search: RebuildSearch, tricks: Int64s, meter: Meter, play: Rebuilt) -> int:
    """A bad early choice can cost thousands of nodes, so a slow attempt restarts with the tricks in another order."""
    search.generation += 1
    search.has_nogoods = False
    for index in range(len(tricks)):
        search.source[index] = index
    restart_limit = _FIRST_RESTART_LIMIT
    noise = 0
    attempts = 0
    while not must_stop(meter):
        for index in range(len(tricks)):
            source = search.source[index]
            search.suiting[index] = suiting_of(
                tricks[source, 0], tricks[source, 1], tricks[source, 2], tricks[source, 3]
            )
        attempts += 1
        # Now and then open with two new voids or more, for when every cautious opening is a trap.
        search.fewest_first_voids = 2 if attempts % _RESTARTS_A_BOLD_OPENING == 0 else 0
        status = _attempt(tables, search, tricks, meter, min(meter.allowed, meter.nodes + restart_limit), play)
        if status != STOPPED:
            return status
        restart_limit += restart_limit // 16
        noise = _shuffle_tricks(search, len(tricks), noise)
    return STOPPED


@kernel("the rebuilding of games")
def rebuild_rows(tables: OrderTables, search: RebuildSearch, partitions: Int64s, meter: Meter, plays: Rebuilt) -> None:
    for row in range(len(partitions)):
        play = Rebuilt(plays.cards[row], plays.leaders[row], plays.statuses)
        plays.statuses[row] = rebuild_one(tables, search, partitions[row], meter, play)
