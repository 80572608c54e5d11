"""Quick code for the last three tricks, where most of an exact search is.

Each position of two tricks is solved once, exactly, and kept in a direct-mapped table. Its number counts the pair of
cards that each seat holds, and the leader. The low bits of that are its slot.

    entry    bits 31-16: the value | 15-0: one more than the number's high bits, so that 0 is an empty slot
"""

import numpy as np

from havilering.compiled.cards import seat_at, side_of
from havilering.jit.bits import bit, bits_below, without_lowest
from havilering.jit.decorators import helper, inline
from havilering.jit.intrinsics import each_bit, highest_bit, lowest_bit
from havilering.search.analysis.duel.deal_tables import DealTables, gain_of, hand_of, last_gain, place_of
from havilering.search.analysis.duel.nodes import (
    TWO_TRICKS_BITS,
    Context,
    Node,
    TwoTricks,
    child_of,
    for_leader,
    replies_to,
    without_three,
)
from havilering.search.analysis.duel.ordering import best_index
from havilering.search.analysis.transposition import INFINITY


def clear_two_tricks(tables: DealTables, two_tricks: TwoTricks, tricks: int) -> None:
    """For a root with so many."""
    pairs = [bit(high) | bit(low) for high in range(tricks) for low in range(high)]
    for seat in range(4):
        tables.pair_number[seat, pairs] = 4 * len(pairs) ** seat * np.arange(len(pairs))
    two_tricks.entries[: 4 * len(pairs) ** 4] = 0


@inline
def last_trick(tables: DealTables, node: Node) -> int:
    hands, leader, _ = node
    a = lowest_bit(hand_of(hands, leader))
    b = lowest_bit(hand_of(hands, seat_at(leader, 1)))
    c = lowest_bit(hand_of(hands, seat_at(leader, 2)))
    d = lowest_bit(hand_of(hands, seat_at(leader, 3)))
    outcome = tables.outcome[leader, a, b, c, d]
    return int(gain_of(outcome) + last_gain(tables, leader + place_of(outcome)) * (1 - 2 * side_of(outcome)))


@inline
def _with_last_trick(tables: DealTables, node: Node, a: int, b: int, c: int, d: int) -> int:
    outcome = tables.outcome[node.leader, a, b, c, d]
    return for_leader(outcome, last_trick(tables, child_of(node, without_three(node, a, b, c), d, outcome)))


@helper
def _solve_two_tricks(tables: DealTables, node: Node) -> int:
    """Plain minimax. A seat with one legal card tries it twice, which is quicker than a mispredicted branch."""
    first = -INFINITY
    for a in _both_ends(hand_of(node.hands, node.leader)):
        seconds, thirds, fourths = replies_to(tables, node, a)
        second = INFINITY
        for b in _both_ends(seconds):
            third = -INFINITY
            for c in _both_ends(thirds):
                low, high = _both_ends(fourths)
                fourth = min(
                    _with_last_trick(tables, node, a, b, c, low), _with_last_trick(tables, node, a, b, c, high)
                )
                third = max(third, fourth)
            second = min(second, third)
        first = max(first, second)
    return first


@inline
def _both_ends(indices: int) -> tuple[int, int]:
    return lowest_bit(indices), highest_bit(indices)


@inline
def _number_of(tables: DealTables, hands: int, seat: int) -> int:
    return int(tables.pair_number[seat, hand_of(hands, seat)])


@inline
def _looked_up(context: Context, node: Node, hands_number: int) -> int:
    number = hands_number + node.leader
    slot = number & bits_below(TWO_TRICKS_BITS)
    tag = 1 + (number >> TWO_TRICKS_BITS)
    entry = int(context.two_tricks.entries[slot])
    if entry & bits_below(16) != tag:
        entry = (_solve_two_tricks(context.tables, node) << 16) | tag
        context.two_tricks.entries[slot] = entry
    return entry >> 16


@inline
def two_tricks_value(context: Context, node: Node) -> int:
    number = 0
    for seat in range(4):
        number += _number_of(context.tables, node.hands, seat)
    return _looked_up(context, node, number)


@inline
def _fourth_value(context: Context, node: Node, a: int, b: int, c: int, fourths: int) -> int:
    """Of three tricks, once three cards are played. With no cutoff, the look-ups can overlap."""
    rest = without_three(node, a, b, c)
    rest_number = 0
    for place in range(3):
        rest_number += _number_of(context.tables, rest, seat_at(node.leader, place))
    low, high = _both_ends(fourths)
    value = INFINITY
    for d in (low, lowest_bit(without_lowest(fourths) | bit(high)), high):
        outcome = context.tables.outcome[node.leader, a, b, c, d]
        child = child_of(node, rest, d, outcome)
        number = rest_number + _number_of(context.tables, child.hands, seat_at(node.leader, 3))
        value = min(value, for_leader(outcome, _looked_up(context, child, number)))
    return value


@inline
def three_tricks_bound(context: Context, node: Node, need: int) -> int:
    """As `null_window`. It follows the histories, but teaching them here would cost more than it saves."""
    tables = context.tables
    leader = node.leader
    first = -INFINITY
    for a in each_bit(hand_of(node.hands, leader)):
        seconds, thirds, fourths = replies_to(tables, node, a)
        second = INFINITY
        while seconds and second >= need:
            b = best_index(seconds, context.worker.histories.second[leader, a])
            seconds ^= bit(b)
            thirds_left = thirds
            third = -INFINITY
            while thirds_left and third < need:
                c = best_index(thirds_left, context.worker.histories.third[leader, a, b])
                thirds_left ^= bit(c)
                third = max(third, _fourth_value(context, node, a, b, c, fourths))
            second = min(second, third)
        first = max(first, second)
        if first >= need:
            break
    return first
