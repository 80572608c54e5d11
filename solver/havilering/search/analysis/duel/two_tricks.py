"""The last two tricks. Each such position is solved once, exactly, and kept in a direct-mapped table.

A position's *number* counts the pair of cards that each seat holds, and the leader. The low bits of that are its slot.

    entry    bits 15-6: the value | 5-0: one more than the number's high bits, so that 0 is an empty slot
"""

import numpy as np

from havilering.compiled.cards import seat_at
from havilering.jit import bit, bits_below, helper, highest_bit, inline, lowest_bit, prefetch
from havilering.search.analysis.duel.deal_tables import DealTables, hand_of, last_gain, place_of
from havilering.search.analysis.duel.nodes import (
    TWO_TRICKS_BITS,
    Context,
    LastTricks,
    Node,
    child_of,
    for_leader,
    replies_to,
    without_three,
)
from havilering.search.analysis.transposition import INFINITY

_TAG_BITS = 6
_VALUE_LIMIT = 2 ** (15 - _TAG_BITS)  # only extreme house rules reach it; such a value is solved each time


def clear_last_tricks(tables: DealTables, last_tricks: LastTricks, tricks: int) -> None:
    """Both small tables, for a root with so many tricks."""
    pairs = [bit(high) | bit(low) for high in range(tricks) for low in range(high)]
    for seat in range(4):
        tables.pair_number[seat, pairs] = 4 * len(pairs) ** seat * np.arange(len(pairs))
    last_tricks.two[: 4 * len(pairs) ** 4] = 0
    last_tricks.three[:] = 0


@inline
def last_trick(tables: DealTables, node: Node) -> int:
    hands, leader, _ = node
    a = lowest_bit(hand_of(hands, leader))
    b = lowest_bit(hand_of(hands, seat_at(leader, 1)))
    c = lowest_bit(hand_of(hands, seat_at(leader, 2)))
    d = lowest_bit(hand_of(hands, seat_at(leader, 3)))
    outcome = tables.outcome[leader, a, b, c, d]
    return for_leader(outcome, last_gain(tables, leader + place_of(outcome)))


@inline
def _with_last_trick(tables: DealTables, node: Node, a: int, b: int, c: int, d: int) -> int:
    outcome = tables.outcome[node.leader, a, b, c, d]
    return for_leader(outcome, last_trick(tables, child_of(node, without_three(node, a, b, c), d, outcome)))


@helper
def _solve_two_tricks(tables: DealTables, node: Node) -> int:
    """Plain minimax. A seat with one legal card tries it twice, which is quicker than a mispredicted branch."""
    first = -INFINITY
    for a in both_ends(hand_of(node.hands, node.leader)):
        seconds, thirds, fourths = replies_to(tables, node, a)
        second = INFINITY
        for b in both_ends(seconds):
            third = -INFINITY
            for c in both_ends(thirds):
                low, high = both_ends(fourths)
                fourth = min(
                    _with_last_trick(tables, node, a, b, c, low), _with_last_trick(tables, node, a, b, c, high)
                )
                third = max(third, fourth)
            second = min(second, third)
        first = max(first, second)
    return first


@inline
def both_ends(indices: int) -> tuple[int, int]:
    return lowest_bit(indices), highest_bit(indices)


@inline
def pair_number(tables: DealTables, pair: int, seat: int) -> int:
    """One seat's part of a position's number."""
    return int(tables.pair_number[seat, pair])


@inline
def prefetch_two_tricks(context: Context, hands_number: int) -> None:
    prefetch(context.last_tricks.two, hands_number & bits_below(TWO_TRICKS_BITS))


@inline
def look_up_two_tricks(context: Context, node: Node, hands_number: int) -> int:
    number = hands_number + node.leader
    slot = number & bits_below(TWO_TRICKS_BITS)
    tag = 1 + (number >> TWO_TRICKS_BITS)
    entry = int(context.last_tricks.two[slot])
    if entry & bits_below(_TAG_BITS) == tag:
        return entry >> _TAG_BITS
    value = _solve_two_tricks(context.tables, node)
    if abs(value) < _VALUE_LIMIT:
        context.last_tricks.two[slot] = (value << _TAG_BITS) | tag
    return value


@inline
def two_tricks_value(context: Context, node: Node) -> int:
    number = 0
    for seat in range(4):
        number += pair_number(context.tables, hand_of(node.hands, seat), seat)
    return look_up_two_tricks(context, node, number)
