"""The compiled search for a legal way to play a partition.

Hands follow from the play, so a position is only the tricks left, who is void in what, and the leader.
Voids are 16 bits, four for each seat counted from the leader.
"""

import functools
from itertools import permutations

import numpy as np

from havilering.catalogue.compiled import suiting_of, trick_winner
from havilering.runtime.bits import lowest_bit, mix, slot_of
from havilering.runtime.jit import Array, Record, helper, inline, kernel, layout, new_record
from havilering.runtime.limits import ALLOWED, HALT, NODES

PLAYABLE, UNPLAYABLE, STOPPED = range(3)
JACK_WINNERS = {"other": 0b0111, "dealer": 0b1000, "any": 0b1111}  # seats counted from the first leader
_DEAD_BITS = 18
_FIRST_RESTART = 24
_BOLD_ONE_IN = 4
_MOVES = layout(
    # Hall's condition: by voids, a bit for each mix of suits that can still be shared among the seats.
    possible=(np.int64, 1 << 16),
    suit_mix=(np.int64, 256),
    orders=(np.int8, 24, 4),
    # By a trick's suiting, a seat and its voids: the 24 playing orders that the seat allows, as bits, and
    # above them the orders in which it would show a new void.
    by_seat=(np.int64, 256, 4, 16),
    # By suiting and playing order: the voids shown.
    shows=(np.int32, 256, 24),
)
_SEARCH = layout(
    generation=np.int64,  # marks this partition's entries in `dead`, which is never cleared
    any_dead=np.int64,
    first_voids=np.int64,  # for a game already begun
    first_cost=np.int64,  # this attempt passes over the first tricks that show fewer voids
    suiting=(np.int64, 13),
    source=(np.int64, 13),  # the partition's trick at each place of this attempt's order
    left=(np.int64, 14),
    voids=(np.int64, 14),
    leader=(np.int64, 14),
    cost=(np.int64, 14),  # each level tries moves that show 0 new voids, then 1, 2 and 3
    untried=(np.int64, 14),
    trick=(np.int64, 14),
    orders=(np.int64, 14),
    mixes=(np.int64, 14),  # of the tricks that would be left
    dead=(np.int64, 1 << _DEAD_BITS),
)


@functools.cache
def move_table() -> Record:
    moves = new_record(_MOVES)
    suits = np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3
    moves.orders[:] = list(permutations(range(4)))
    played, seats = suits[:, moves.orders], 4 * np.arange(4)
    void_in = np.arange(16)[:, None] >> np.arange(4) & 1
    allowed = 1 - void_in[:, played]
    fresh = (played != played[:, :, :1]) * allowed[..., :1]
    moves.by_seat[:] = ((allowed | fresh << 24) << np.arange(24)[:, None]).sum(axis=2).transpose(1, 2, 0)
    moves.shows[:] = ((played != played[:, :, :1]) << seats + played[:, :, :1]).sum(axis=2)
    moves.suit_mix[:] = 1 << np.unique((5**suits).sum(axis=1), return_inverse=True)[1]
    # Indexed by the suits that each seat still has, then widened to every superset one bit at a time.
    possible = np.zeros(1 << 16, np.int64)
    possible[(1 << seats + suits).sum(axis=1)] = moves.suit_mix
    for bit in range(16):
        halves = possible.reshape(-1, 2, 1 << bit)
        halves[:, 1] |= halves[:, 0]
    moves.possible[:] = possible[::-1]
    return moves


def new_search() -> Record:
    return new_record(_SEARCH)


@inline
def _key(search: Record, level: int, tricks: int) -> int:
    left = 0
    for place in range(tricks):
        left |= (search.left[level] >> place & 1) << search.source[place]
    return int(left << 18 | search.voids[level] << 2 | search.leader[level])


@inline
def _next_orders(moves: Record, search: Record, level: int) -> bool:
    """Move on to the next trick that has playing orders of the present cost. False when there are no more."""
    voids = search.voids[level]
    while True:
        if not search.untried[level]:
            if search.cost[level] == 3:
                return False
            search.cost[level] += 1
            search.untried[level] = search.left[level]
        trick = lowest_bit(search.untried[level])
        search.untried[level] &= search.untried[level] - 1
        by_seat, cost = moves.by_seat[search.suiting[trick]], search.cost[level]
        a, b, c = by_seat[1, voids >> 4 & 15], by_seat[2, voids >> 8 & 15], by_seat[3, voids >> 12 & 15]
        odd, several = (a ^ b ^ c) >> 24, (a & b | c & (a | b)) >> 24  # each order's cost, in binary
        orders = by_seat[0, voids & 15] & a & b & c & (odd ^ (cost & 1) - 1) & (several ^ (cost >> 1) - 1) & 0xFFFFFF
        if orders:
            mixes, others = 0, search.left[level] ^ 1 << trick
            while others:
                mixes |= moves.suit_mix[search.suiting[lowest_bit(others)]]
                others &= others - 1
            search.trick[level], search.orders[level], search.mixes[level] = trick, orders, mixes
            return True


@helper
def _attempt(
    moves: Record,
    search: Record,
    cards: Array,
    jack: int,
    winners: int,
    meter: Array,
    until: int,
    out: Array,
    leads: Array,
) -> int:
    tricks, level = len(cards), 0
    search.left[0], search.voids[0], search.leader[0] = (1 << tricks) - 1, search.first_voids, 0
    search.cost[0], search.untried[0], search.orders[0] = search.first_cost - 1, 0, 0
    while True:
        if not search.orders[level] and not _next_orders(moves, search, level):
            if not level:
                return STOPPED if search.first_cost else UNPLAYABLE
            key = _key(search, level, tricks)
            search.dead[slot_of(key, _DEAD_BITS)] = search.generation << 31 | key
            search.any_dead = True
            level -= 1
            continue
        trick, order = search.trick[level], lowest_bit(search.orders[level])
        search.orders[level] &= search.orders[level] - 1
        left = search.left[level] ^ 1 << trick
        voids = search.voids[level] | moves.shows[search.suiting[trick], order]
        if search.mixes[level] & ~moves.possible[voids]:
            continue
        source = search.source[trick]
        a, b = cards[source, moves.orders[order, 0]], cards[source, moves.orders[order, 1]]
        c, d = cards[source, moves.orders[order, 2]], cards[source, moves.orders[order, 3]]
        winner = trick_winner(a, b, c, d)
        leader = (search.leader[level] + winner) & 3
        if (a == jack or b == jack or c == jack or d == jack) and not winners >> leader & 1:
            continue
        if meter[NODES] >= until:
            return STOPPED
        out[level, 0], out[level, 1], out[level, 2], out[level, 3] = a, b, c, d
        leads[level] = search.leader[level]
        level += 1
        search.left[level], search.leader[level] = left, leader
        search.voids[level] = (voids | voids << 16) >> 4 * winner & 0xFFFF
        if search.any_dead and left:
            key = _key(search, level, tricks)
            if search.dead[slot_of(key, _DEAD_BITS)] == search.generation << 31 | key:
                level -= 1
                continue
        meter[NODES] += 1
        if not left:
            return PLAYABLE
        search.cost[level], search.untried[level], search.orders[level] = -1, 0, 0


@kernel
def rebuild_rows(
    moves: Record,
    search: Record,
    rows: Array,
    jack: int,
    winners: int,
    meter: Array,
    out: Array,
    leads: Array,
    statuses: Array,
) -> None:
    """Put each partition's cards in a legal playing order in `out`, and its leaders, from seat 0, in `leads`.

    A bad early choice can cost thousands of nodes, so a slow attempt starts again with the tricks in another
    order, and now and then with a bolder first trick, for when every cautious one is a trap. Dead positions are
    kept and attempts grow, so the search is still complete.
    """
    tricks = rows.shape[1]
    for row in range(len(rows)):
        cards = rows[row]
        search.generation += 1
        search.any_dead = False
        for place in range(tricks):
            search.source[place] = place
        patience, noise, status, attempts = _FIRST_RESTART, 0, STOPPED, 0
        while status == STOPPED and meter[NODES] < meter[ALLOWED] and not meter[HALT]:
            for place in range(tricks):
                source = search.source[place]
                search.suiting[place] = suiting_of(
                    cards[source, 0], cards[source, 1], cards[source, 2], cards[source, 3]
                )
            attempts += 1
            search.first_cost = 2 * (attempts % _BOLD_ONE_IN == 0)
            until = min(meter[ALLOWED], meter[NODES] + patience)
            status = _attempt(moves, search, cards, jack, winners, meter, until, out[row], leads[row])
            patience += patience // 16
            for place in range(1, tricks if status == STOPPED else 0):
                noise = mix(noise)
                other = (noise >> 8 & 0xFFFF) % (place + 1)
                search.source[place], search.source[other] = search.source[other], search.source[place]
        statuses[row] = status
