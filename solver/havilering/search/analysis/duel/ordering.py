"""Move ordering for the duel. It never changes a value.

A card's *merit* starts from its history. A lead also gains for leaving the other side few replies, since each of those
must be refuted. Far from the end, where a wrong first try is dear, a one-trick search over the evaluation comes first.
"""

import numpy as np

from havilering.jit import Array, as_int64, bit, bits_below, each_bit, has_several, helper, inline, popcount
from havilering.search.analysis.duel.deal_tables import gain_of
from havilering.search.analysis.duel.evaluation import evaluate
from havilering.search.analysis.duel.histories import MERIT_A_POINT
from havilering.search.analysis.duel.nodes import (
    Context,
    Node,
    Replies,
    child_of,
    for_leader,
    replies_to,
    without_three,
)
from havilering.search.analysis.transposition import INFINITY

_LOOK_AHEAD_FROM = 7  # tricks left
_LOOK_AHEAD_DEPTH = 3  # tricks to the horizon
_MERIT_A_GUESSED_POINT = 16_000
_MERIT_A_DOUBLING = 4_000  # of the replies to a lead; and 8 times this beside a guess
_REPLIES_COST = np.round(_MERIT_A_DOUBLING * np.log2(np.arange(13 * 13 + 1).clip(min=1))).astype(np.int32)


@inline
def best_index(indices: int, merits: Array) -> int:
    """Of equal merits, the lowest."""
    best = -(2**62)
    for index in each_bit(indices):
        best = max(best, (int(merits[index]) << 4) | (15 - index))
    return 15 - (best & bits_below(4))


@inline
def _looks_ahead(context: Context, node: Node, options: int) -> bool:
    return bool(
        node.tricks >= _LOOK_AHEAD_FROM
        and node.tricks - context.worker.horizon >= _LOOK_AHEAD_DEPTH
        and has_several(options)
    )


@helper
def _guess_after_trick(context: Context, node: Node, a: int, b: int, c: int, d: int) -> int:
    outcome = context.tables.outcome[node.leader, a, b, c, d]
    child = child_of(node, without_three(node, a, b, c), d, outcome)
    return for_leader(
        outcome,
        evaluate(context.network, context.worker.evaluator, context.tables, context.meter, child.hands, child.leader),
    )


@helper
def _guess_after_three(context: Context, node: Node, a: int, b: int, c: int, fourths: int, alpha: int) -> int:
    value = INFINITY
    while fourths and value > alpha:
        d = best_index(fourths, context.worker.histories.fourth[node.leader, a, b, c])
        fourths ^= bit(d)
        value = min(value, _guess_after_trick(context, node, a, b, c, d))
    return value


@helper
def _guess_after_two(context: Context, node: Node, a: int, b: int, replies: Replies, beta: int) -> int:
    thirds = replies.thirds
    value = as_int64(-INFINITY)
    while thirds and value < beta:
        c = best_index(thirds, context.worker.histories.third[node.leader, a, b])
        thirds ^= bit(c)
        value = max(value, _guess_after_three(context, node, a, b, c, replies.fourths, value))
    return value


@inline
def _guess_after_lead(context: Context, node: Node, a: int, replies: Replies) -> int:
    seconds = replies.seconds
    value = as_int64(INFINITY)
    while seconds:
        b = best_index(seconds, context.worker.histories.second[node.leader, a])
        seconds ^= bit(b)
        value = min(value, _guess_after_two(context, node, a, b, replies, value))
    return value


@inline
def weigh_leads(context: Context, node: Node, leads: int) -> None:
    tables = context.tables
    looks_ahead = _looks_ahead(context, node, leads)
    for a in each_bit(leads):
        replies = replies_to(tables, node, a)
        cost = int(_REPLIES_COST[popcount(replies.seconds) * popcount(replies.fourths)])
        if looks_ahead:
            cost = 8 * cost - _MERIT_A_GUESSED_POINT * _guess_after_lead(context, node, a, replies)
        context.worker.merits[node.tricks, 0, a] = (
            int(context.worker.histories.lead[node.leader, node.tricks, a]) - cost
        )


@inline
def weigh_seconds(context: Context, node: Node, a: int, replies: Replies) -> None:
    looks_ahead = _looks_ahead(context, node, replies.seconds)
    for b in each_bit(replies.seconds):
        guess = _guess_after_two(context, node, a, b, replies, INFINITY) if looks_ahead else 0
        history = int(context.worker.histories.second[node.leader, a, b])
        context.worker.merits[node.tricks, 1, b] = history - _MERIT_A_GUESSED_POINT * guess


@inline
def weigh_thirds(context: Context, node: Node, a: int, b: int, replies: Replies) -> None:
    looks_ahead = _looks_ahead(context, node, replies.thirds)
    for c in each_bit(replies.thirds):
        guess = _guess_after_three(context, node, a, b, c, replies.fourths, -INFINITY) if looks_ahead else 0
        history = int(context.worker.histories.third[node.leader, a, b, c])
        context.worker.merits[node.tricks, 2, c] = history + _MERIT_A_GUESSED_POINT * guess


@inline
def weigh_fourths(context: Context, node: Node, a: int, b: int, c: int, fourths: int) -> None:
    looks_ahead = _looks_ahead(context, node, fourths)
    for d in each_bit(fourths):
        if looks_ahead:
            cost = _MERIT_A_GUESSED_POINT * _guess_after_trick(context, node, a, b, c, d)
        else:
            cost = MERIT_A_POINT * gain_of(context.tables.outcome[node.leader, a, b, c, d])
        context.worker.merits[node.tricks, 3, d] = int(context.worker.histories.fourth[node.leader, a, b, c, d]) - cost
