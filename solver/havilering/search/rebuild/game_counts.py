"""Counting and unranking the games of a partition.

Technique: dynamic programming over positions (tricks left, voids, leader), with a memo. Positions from which some
trick can no longer be played are pruned, which is sound because voids never go away. The same memo unranks: the
game of a given rank is found by subtracting the counts of the moves passed over.

A count can pass 64 bits, so it is a pair: high × 2**48 + low.
A position's key:   bit 31: always set | 30-18: tricks left | 17-2: voids | 1-0: leader
"""

from typing import Annotated, NamedTuple

import numpy as np

from havilering.jit import (
    Int8s,
    Int16s,
    Int32,
    Int64s,
    Layout,
    Records,
    as_int64,
    bit,
    bits_below,
    each_bit,
    helper,
    inline,
    is_subset,
    kernel,
    nth_bit,
    popcount,
    slot_of,
)
from havilering.runtime.metering import Meter, must_stop
from havilering.search.rebuild.plays import Plays, playable_tricks

BASE = 2**48


class _Move(Layout):
    """Orders of one trick that use the same suits and have the same winner lead to the same position."""

    suits_used: Int32
    voids_shown: Int32
    winner: Int32
    orders: Int32


class _Moves(Layout):
    count: Int32
    items: Annotated[Records[_Move], 24]


class Graph(Layout):
    """Filled once for a question, and then only read."""

    tricks: int
    first_leader: int
    stop_at_first: bool  # then a count is only 0 or 1, and the memo leads to one game
    playable: Annotated[Int16s, 2**16]
    moves: Annotated[Records[_Moves], 13, 4, 13]  # by turn, leader and trick
    cards: Annotated[Int8s, 13, 24, 4]


class _Entry(Layout):
    key: int
    high: int
    low: int


class _Usage(Layout):
    room: int
    gave_up: bool  # so the counts mean nothing


class Memo(NamedTuple):
    """One thread's."""

    entries: Records[_Entry]
    bits: int
    usage: _Usage


class _State(NamedTuple):
    left: int
    voids: int
    leader: int


@kernel("the count of games")
def _merge_orders(graph: Graph, plays: Plays) -> None:
    for turn in range(graph.tricks):
        for leader in range(4):
            for trick in range(graph.tricks):
                moves = graph.moves[turn, leader, trick].items
                count = 0
                for order in range(24):
                    if not plays.allowed[turn, trick, leader, order]:
                        continue
                    suits = plays.suits_used[trick, leader, order]
                    winner = plays.winners[trick, leader, order]
                    index = 0
                    while index < count and (moves[index].suits_used != suits or moves[index].winner != winner):
                        index += 1
                    count = max(count, index + 1)
                    moves[index].suits_used = suits
                    moves[index].winner = winner
                    moves[index].voids_shown = plays.voids_shown[trick, leader, order]
                    moves[index].orders |= bit(order)
                graph.moves[turn, leader, trick].count = count


def new_graph(plays: Plays, first_leader: int, stop_at_first: bool) -> Graph:
    graph = Graph()
    graph.tricks = len(plays.cards)
    graph.first_leader = first_leader
    graph.stop_at_first = stop_at_first
    graph.playable[:] = playable_tricks(plays)
    graph.cards[: len(plays.cards)] = plays.cards
    _merge_orders(graph, Plays._make(map(np.ascontiguousarray, plays)))
    return graph


def new_memo(bits: int) -> Memo:
    """24 bytes for each of 2**bits entries."""
    memo = Memo(_Entry.array(2**bits), bits, _Usage())
    memo.usage.room = 2**bits * 7 // 8
    return memo


@inline
def _key(state: _State) -> int:
    return bit(31) | (state.left << 18) | (state.voids << 2) | state.leader


@inline
def _entry_for(memo: Memo, state: _State) -> _Entry:
    """The state's entry, or the empty one where it would go, by linear probing."""
    key = _key(state)
    slot = slot_of(key, memo.bits)
    while memo.entries[slot].key and memo.entries[slot].key != key:
        slot = (slot + 1) & bits_below(memo.bits)
    return memo.entries[slot]


@inline
def _is_open(graph: Graph, state: _State, trick: int, move: _Move) -> bool:
    """Whether a move is legal, and leaves every other trick playable."""
    if move.suits_used & state.voids:
        return False
    return is_subset(state.left ^ bit(trick), graph.playable[state.voids | move.voids_shown])


@inline
def _after(state: _State, trick: int, move: _Move) -> _State:
    return _State(state.left ^ bit(trick), state.voids | as_int64(move.voids_shown), as_int64(move.winner))


@inline
def _known_count(memo: Memo, state: _State) -> tuple[int, int, bool]:
    """High, low, and whether it is known at all."""
    if not state.left:
        return 0, 1, True
    entry = _entry_for(memo, state)
    return entry.high, entry.low, entry.key != 0


@helper
def _count(graph: Graph, memo: Memo, meter: Meter, state: _State) -> tuple[int, int]:
    if must_stop(meter) or memo.usage.room <= 0:
        memo.usage.gave_up = True
        return 0, 0
    meter.nodes += 1
    memo.usage.room -= 1
    turn = graph.tricks - popcount(state.left)
    high = 0
    low = 0
    for trick in each_bit(state.left):
        for index in range(graph.moves[turn, state.leader, trick].count):
            move = graph.moves[turn, state.leader, trick].items[index]
            if not _is_open(graph, state, trick, move):
                continue
            child = _after(state, trick, move)
            child_high, child_low, is_known = _known_count(memo, child)
            if not is_known:
                child_high, child_low = _count(graph, memo, meter, child)
                if memo.usage.gave_up:
                    return 0, 0
            high += popcount(move.orders) * child_high
            low += popcount(move.orders) * child_low
            if graph.stop_at_first and low:
                break
        if graph.stop_at_first and low:
            low = 1
            break
    entry = _entry_for(memo, state)
    entry.key = _key(state)
    entry.high = high + low // BASE
    entry.low = low % BASE
    return entry.high, entry.low


@inline
def _start(graph: Graph) -> _State:
    return _State(bits_below(graph.tricks), as_int64(0), graph.first_leader)


@kernel("the count of games")
def count_from_start(graph: Graph, memo: Memo, meter: Meter) -> tuple[int, int]:
    return _count(graph, memo, meter, _start(graph))


@inline
def _play_ranked(graph: Graph, memo: Memo, state: _State, rank: Int64s, cards: Int8s) -> _State:
    """Write the next trick of the game of this rank, and lower the rank to one among the games that go on from it."""
    turn = graph.tricks - popcount(state.left)
    for trick in each_bit(state.left):
        for index in range(graph.moves[turn, state.leader, trick].count):
            move = graph.moves[turn, state.leader, trick].items[index]
            if not _is_open(graph, state, trick, move):
                continue
            child = _after(state, trick, move)
            high, low, _ = _known_count(memo, child)
            for nth in range(popcount(move.orders)):
                if (rank[0], rank[1]) < (high, low):
                    for place in range(4):
                        cards[place] = graph.cards[trick, nth_bit(move.orders, nth), place]
                    return child
                borrow = rank[1] < low
                rank[0] -= high + borrow
                rank[1] += BASE * borrow - low
    return state  # not reached for a rank below the count


@kernel("the count of games")
def unrank(graph: Graph, memo: Memo, ranks: Int64s, cards: Int8s, leaders: Int8s) -> None:
    """Write the game of each rank, which is a row of high and low. The ranks are used up."""
    for game in range(len(ranks)):
        state = _start(graph)
        for turn in range(graph.tricks):
            leaders[game, turn] = state.leader
            state = _play_ranked(graph, memo, state, ranks[game], cards[game, turn])
