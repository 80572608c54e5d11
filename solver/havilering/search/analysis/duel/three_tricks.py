"""The last three tricks, where most of an exact search is.

Waiting for memory would take half of its time. So these positions have a table of their own, small enough for the
processor's cache, and each asks for all that it may need of the table of two tricks before it starts.

A position's key is scrambled, one to one. The high bits of that are its slot, and the rest are its *tag*. An entry is
one word, so threads can't tear it, and 0 says nothing about any position.

    entry    bits 62-26: the tag | 25-13: _LIMIT plus the lower bound | 12-0: _LIMIT minus the upper bound
"""

from havilering.compiled.cards import seat_at
from havilering.jit import (
    bit,
    bits_below,
    each_bit,
    helper,
    inline,
    lowest_bit,
    prefetch,
    scramble,
    without_lowest,
)
from havilering.search.analysis.duel.deal_tables import DealTables, hand_of
from havilering.search.analysis.duel.nodes import (
    THREE_TRICKS_BITS,
    Context,
    Node,
    child_of,
    for_leader,
    replies_to,
    without_three,
)
from havilering.search.analysis.duel.ordering import best_index
from havilering.search.analysis.duel.two_tricks import both_ends, look_up_two_tricks, pair_number, prefetch_two_tricks
from havilering.search.analysis.transposition import INFINITY, KEY_BITS, position_key

_BOUND_BITS = 13
_LIMIT = 2 ** (_BOUND_BITS - 1) - 1  # beyond any three tricks, under any rules
_TAG_BITS = KEY_BITS - THREE_TRICKS_BITS


@inline
def _slot_and_tag(node: Node) -> tuple[int, int]:
    scrambled = scramble(position_key(node.hands, node.leader), KEY_BITS)
    return scrambled >> _TAG_BITS, scrambled & bits_below(_TAG_BITS)


@inline
def prefetch_three_tricks(context: Context, node: Node) -> None:
    slot, _ = _slot_and_tag(node)
    prefetch(context.last_tricks.three, slot)


@inline
def probe_three_tricks(context: Context, node: Node) -> tuple[int, int]:
    """The lower and upper bound that are known."""
    slot, tag = _slot_and_tag(node)
    entry = int(context.last_tricks.three[slot])
    entry *= entry >> (2 * _BOUND_BITS) == tag  # quicker than a branch
    return ((entry >> _BOUND_BITS) & bits_below(_BOUND_BITS)) - _LIMIT, _LIMIT - (entry & bits_below(_BOUND_BITS))


@inline
def _store(context: Context, node: Node, lower: int, upper: int) -> None:
    slot, tag = _slot_and_tag(node)
    bounds = ((_LIMIT + lower) << _BOUND_BITS) | (_LIMIT - upper)
    context.last_tricks.three[slot] = (tag << (2 * _BOUND_BITS)) | bounds


@inline
def _up_to_three(indices: int) -> tuple[int, int, int]:
    """If there are fewer, some come twice, which is quicker than a mispredicted branch."""
    lowest, highest = both_ends(indices)
    return lowest, lowest_bit(without_lowest(indices) | bit(highest)), highest


@inline
def _number_without(tables: DealTables, node: Node, place: int, index: int) -> int:
    seat = seat_at(node.leader, place)
    return pair_number(tables, hand_of(node.hands, seat) ^ bit(index), seat)


@inline
def _pair_numbers(tables: DealTables, node: Node, seat: int) -> tuple[int, int, int]:
    hand = hand_of(node.hands, seat)
    low, middle, high = _up_to_three(hand)
    return (
        pair_number(tables, hand ^ bit(low), seat),
        pair_number(tables, hand ^ bit(middle), seat),
        pair_number(tables, hand ^ bit(high), seat),
    )


@inline
def _prefetch_children(context: Context, node: Node) -> None:
    """Seat 0's pairs lie close together, so two of the three mostly fetch them all."""
    tables = context.tables
    highest, _, lowest = _pair_numbers(tables, node, 0)
    for one in _pair_numbers(tables, node, 1):
        for two in _pair_numbers(tables, node, 2):
            for three in _pair_numbers(tables, node, 3):
                prefetch_two_tricks(context, lowest + one + two + three)
                prefetch_two_tricks(context, highest + one + two + three)


@inline
def _fourth_value(context: Context, node: Node, a: int, b: int, c: int, fourths: int) -> int:
    """Once three cards are played. With no cutoff, the look-ups can overlap."""
    tables = context.tables
    rest = without_three(node, a, b, c)
    rest_number = _number_without(tables, node, 0, a)
    rest_number += _number_without(tables, node, 1, b)
    rest_number += _number_without(tables, node, 2, c)
    value = INFINITY
    for d in _up_to_three(fourths):
        outcome = tables.outcome[node.leader, a, b, c, d]
        number = rest_number + _number_without(tables, node, 3, d)
        value = min(value, for_leader(outcome, look_up_two_tricks(context, child_of(node, rest, d, outcome), number)))
    return value


@inline
def _search(context: Context, node: Node, need: int) -> int:
    """It follows the histories, but teaching them here would cost more than it saves."""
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


@helper
def three_tricks_bound(context: Context, node: Node, need: int) -> int:
    """As `null_window`."""
    lower, upper = probe_three_tricks(context, node)
    if lower >= need:
        return lower
    if upper < need:
        return upper
    _prefetch_children(context, node)
    value = _search(context, node, need)
    if value >= need:
        _store(context, node, value, upper)
    else:
        _store(context, node, lower, value)
    return value
