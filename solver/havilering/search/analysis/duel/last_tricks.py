"""Quick code for the last three tricks, where most of an exact search is.

Each position of two tricks is solved once, exactly, and kept in a direct-mapped table. Its number counts the pair of
cards that each seat holds, and the leader. The low bits of that are its slot.

    entry    bits 31-16: the value | 15-0: one more than the number's high bits, so that 0 is an empty slot
"""

import numpy as np

from havilering.compiled.cards import seat_at, side_of
from havilering.runtime.bits import bit, bits_below, without_lowest
from havilering.runtime.intrinsics import each_bit, highest_bit, lowest_bit
from havilering.runtime.jit import helper, inline
from havilering.runtime.records import Record, layout
from havilering.search.analysis.duel.deal_tables import gain_of, hand_of
from havilering.search.analysis.duel.nodes import Context, Node, child_of, for_leader, replies_to, without_three
from havilering.search.analysis.duel.ordering import best_index
from havilering.search.analysis.transposition import INFINITY

_SLOT_BITS = 22
TWO_TRICKS = layout(
    numbers=(np.int32, 4, 2**13),  # by seat and pair of indices: its part of a position's number
    entries=(np.int32, 2**_SLOT_BITS),
)


def clear_two_tricks(two_tricks: Record, tricks: int) -> None:
    """For a root with so many."""
    pairs = [bit(high) | bit(low) for high in range(tricks) for low in range(high)]
    for seat in range(4):
        two_tricks.numbers[seat, pairs] = 4 * len(pairs) ** seat * np.arange(len(pairs))
    two_tricks.entries[: 4 * len(pairs) ** 4] = 0


@inline
def last_trick(tables: Record, node: Node) -> int:
    hands, leader, _ = node
    a = lowest_bit(hand_of(hands, leader))
    b = lowest_bit(hand_of(hands, seat_at(leader, 1)))
    c = lowest_bit(hand_of(hands, seat_at(leader, 2)))
    d = lowest_bit(hand_of(hands, seat_at(leader, 3)))
    outcome = tables.outcome[leader, a, b, c, d]
    return int(gain_of(outcome) + tables.last * (1 - 2 * side_of(outcome)))


@inline
def _with_last_trick(tables: Record, node: Node, a: int, b: int, c: int, d: int) -> int:
    outcome = tables.outcome[node.leader, a, b, c, d]
    return for_leader(outcome, last_trick(tables, child_of(node, without_three(node, a, b, c), d, outcome)))


@helper
def _solve_two_tricks(tables: Record, node: Node) -> int:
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
def _number_of(two_tricks: Record, hands: int, seat: int) -> int:
    return int(two_tricks.numbers[seat, hand_of(hands, seat)])


@inline
def _looked_up(context: Context, node: Node, hands_number: int) -> int:
    number = hands_number + node.leader
    slot = number & bits_below(_SLOT_BITS)
    tag = 1 + (number >> _SLOT_BITS)
    entry = int(context.two_tricks.entries[slot])
    if entry & bits_below(16) != tag:
        entry = (_solve_two_tricks(context.tables, node) << 16) | tag
        context.two_tricks.entries[slot] = entry
    return entry >> 16


@inline
def two_tricks_value(context: Context, node: Node) -> int:
    number = 0
    for seat in range(4):
        number += _number_of(context.two_tricks, node.hands, seat)
    return _looked_up(context, node, number)


@inline
def _fourth_value(context: Context, node: Node, a: int, b: int, c: int, fourths: int) -> int:
    """Of three tricks, once three cards are played. With no cutoff, the look-ups can overlap."""
    rest = without_three(node, a, b, c)
    rest_number = 0
    for place in range(3):
        rest_number += _number_of(context.two_tricks, rest, seat_at(node.leader, place))
    low, high = _both_ends(fourths)
    value = INFINITY
    for d in (low, lowest_bit(without_lowest(fourths) | bit(high)), high):
        outcome = context.tables.outcome[node.leader, a, b, c, d]
        child = child_of(node, rest, d, outcome)
        number = rest_number + _number_of(context.two_tricks, child.hands, seat_at(node.leader, 3))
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
            b = best_index(seconds, tables.second_history[leader, a])
            seconds ^= bit(b)
            thirds_left = thirds
            third = -INFINITY
            while thirds_left and third < need:
                c = best_index(thirds_left, tables.third_history[leader, a, b])
                thirds_left ^= bit(c)
                third = max(third, _fourth_value(context, node, a, b, c, fourths))
            second = min(second, third)
        first = max(first, second)
        if first >= need:
            break
    return first
