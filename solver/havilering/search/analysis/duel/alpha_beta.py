"""Fail-soft null-window alpha-beta, a whole trick to a call.

The only bound is the sum of the cards' weights, which is sound because neither side can gain more than all the points
that remain.
"""

from havilering.compiled.cards import seat_at, side_of
from havilering.jit import bit, each_bit, has_several, inline, kernel
from havilering.runtime.metering import must_stop
from havilering.search.analysis.duel.deal_tables import DealTables, gain_of, hand_of, last_gain, leader_loses
from havilering.search.analysis.duel.evaluation import evaluate
from havilering.search.analysis.duel.histories import reward
from havilering.search.analysis.duel.nodes import (
    Context,
    Node,
    Replies,
    Worker,
    child_of,
    for_leader,
    replies_to,
    without_three,
)
from havilering.search.analysis.duel.ordering import weigh_fourths, weigh_leads, weigh_seconds, weigh_thirds
from havilering.search.analysis.duel.sharing import next_index
from havilering.search.analysis.duel.three_tricks import prefetch_three_tricks, probe_three_tricks, three_tricks_bound
from havilering.search.analysis.duel.two_tricks import last_trick, two_tricks_value
from havilering.search.analysis.lagrangian.candidates import UNIT
from havilering.search.analysis.transposition import INFINITY, NO_MOVE, prefetch_position, probe, probe_with_move, store

EVERY_CARD = -1  # for `choices`, below the root
# With fewer tricks left than these, each technique costs more than it saves.
_STORE_FROM = 3
_PROBE_AHEAD_FROM = 4


@inline
def widest_bounds(tables: DealTables, node: Node) -> tuple[int, int]:
    """If either side won all the points that could be left."""
    weight = 0
    for seat in range(4):
        weight += tables.weight[seat, hand_of(node.hands, seat)]
    points = int(weight // UNIT + tables.last)
    return -points * int(tables.worth[side_of(node.leader + 1)]), points * int(tables.worth[side_of(node.leader)])


@inline
def _is_in_last_tricks(context: Context, node: Node) -> bool:
    return bool(node.tricks <= 3 and not context.worker.horizon)


@inline
def _consult(context: Context, node: Node, only_prefetch: bool) -> tuple[int, int]:
    """The bounds in whichever table holds positions of this length."""
    if _is_in_last_tricks(context, node):
        if not only_prefetch:
            return probe_three_tricks(context, node)
        prefetch_three_tricks(context, node)
    elif not only_prefetch:
        return probe(context.table, node.hands, node.leader)
    else:
        prefetch_position(context.table, node.hands, node.leader)
    return -INFINITY, INFINITY


@inline
def _prefetch_children(context: Context, node: Node, a: int, b: int, replies: Replies) -> None:
    for c in each_bit(replies.thirds):
        rest = without_three(node, a, b, c)
        for d in each_bit(replies.fourths):
            _consult(
                context, child_of(node, rest, d, context.tables.outcome[node.leader, a, b, c, d]), only_prefetch=True
            )


@inline
def _known_after_three(context: Context, node: Node, a: int, b: int, c: int, fourths: int) -> tuple[int, int]:
    """The lower and upper bound that the tables give, over all the fourth cards."""
    rest = without_three(node, a, b, c)
    least_lower = least_upper = INFINITY
    for d in each_bit(fourths):
        outcome = context.tables.outcome[node.leader, a, b, c, d]
        lower, upper = _consult(context, child_of(node, rest, d, outcome), only_prefetch=False)
        one, other = for_leader(outcome, lower), for_leader(outcome, upper)
        least_lower = min(least_lower, min(one, other))
        least_upper = min(least_upper, max(one, other))
    return least_lower, least_upper


@inline
def _settle_thirds(context: Context, node: Node, a: int, b: int, replies: Replies, need: int) -> tuple[int, int, int]:
    """Enhanced transposition cutoffs: ask the tables about every end of the trick before searching any.

    Gives the best value of the third cards that they settle, the card if that reaches `need`, and the cards not tried.
    """
    _prefetch_children(context, node, a, b, replies)
    value = -INFINITY
    left = replies.thirds
    for c in each_bit(replies.thirds):
        lower, upper = _known_after_three(context, node, a, b, c, replies.fourths)
        if lower >= need:
            return lower, c, replies.thirds ^ bit(c)
        if upper < need:
            value = max(value, upper)
            left ^= bit(c)
    return value, 0, left


@inline
def _is_leaf(context: Context, node: Node) -> bool:
    return bool(node.tricks == context.worker.horizon or (node.tricks <= 2 and not context.worker.horizon))


@inline
def _leaf_value(context: Context, node: Node) -> int:
    if context.worker.horizon:
        context.meter.nodes += 1
        evaluator = context.worker.evaluator
        return evaluate(context.network, evaluator, context.tables, context.meter, node.hands, node.leader)
    if node.tricks == 2:
        return two_tricks_value(context, node)
    return last_trick(context.tables, node) if node.tricks else last_gain(context.tables, node.leader)


@inline
def _chosen_replies(tables: DealTables, node: Node, a: int, choices: int) -> Replies:
    seconds, thirds, fourths = replies_to(tables, node, a)
    return Replies(
        seconds & hand_of(choices, seat_at(node.leader, 1)),
        thirds & hand_of(choices, seat_at(node.leader, 2)),
        fourths & hand_of(choices, seat_at(node.leader, 3)),
    )


@kernel("the duel")
def null_window(context: Context, node: Node, need: int, choices: int) -> int:
    """If the result is `need` or more, the value is at least that. Otherwise the value is at most that.

    At a root, `choices` is the hands' cards that its trick may use. If the meter stops, the result means nothing.
    """
    tables = context.tables
    hands, leader, tricks = node
    histories = context.worker.histories
    is_root = choices != EVERY_CARD
    if must_stop(context.meter):
        return 0
    context.meter.nodes += 2

    # Step 1. See whether a bound or the table settles it.
    lower = -INFINITY
    upper = INFINITY
    known_lead = NO_MOVE
    if not is_root:
        least, most = widest_bounds(tables, node)
        if not least < need <= most:
            return most if need > most else least
        if _is_in_last_tricks(context, node):
            return three_tricks_bound(context, node, need)
        if tricks >= _STORE_FROM:
            lower, upper, known_lead = probe_with_move(context.table, hands, leader)
        if lower >= need:
            return lower
        if upper < need:
            return upper

    # Step 2. The leader and the third hand want at least `need`; the second and fourth want less.
    leads = hand_of(hands & choices, leader)
    leads_left = leads
    are_weighed = False
    probes_ahead = tricks >= _PROBE_AHEAD_FROM and tricks - 1 > context.worker.horizon and not is_root
    first = -INFINITY
    a = 0
    while leads_left and first < need:
        if known_lead != NO_MOVE and leads_left == leads:
            a = next_index(context, node, 0, bit(known_lead), bit(known_lead))
        else:
            if not are_weighed:
                are_weighed = True
                weigh_leads(context, node, leads_left)
            a = next_index(context, node, 0, leads_left, leads)
        leads_left ^= bit(a)
        replies = _chosen_replies(tables, node, a, choices)
        seconds, thirds, fourths = replies
        weigh_seconds(context, node, a, replies)
        seconds_left = seconds
        second = INFINITY
        b = 0
        while seconds_left and second >= need:
            b = next_index(context, node, 1, seconds_left, seconds)
            seconds_left ^= bit(b)

            # Step 3. The tables may already settle some third cards.
            thirds_left = thirds
            third = -INFINITY
            c = 0
            if probes_ahead:
                third, c, thirds_left = _settle_thirds(context, node, a, b, replies, need)
            if third < need:
                weigh_thirds(context, node, a, b, Replies(seconds, thirds_left, fourths))
            while thirds_left and third < need:
                c = next_index(context, node, 2, thirds_left, thirds)
                thirds_left ^= bit(c)
                rest = without_three(node, a, b, c)
                outcomes = tables.outcome[leader, a, b, c]
                if has_several(fourths):
                    weigh_fourths(context, node, a, b, c, fourths)

                # Step 4. Search on from each whole trick.
                fourths_left = fourths
                fourth = INFINITY
                d = 0
                while fourths_left and fourth >= need:
                    d = next_index(context, node, 3, fourths_left, fourths)
                    fourths_left ^= bit(d)
                    outcome = outcomes[d]
                    child = child_of(node, rest, d, outcome)
                    child_need = gain_of(outcome) - need + 1 if leader_loses(outcome) else need - gain_of(outcome)
                    if _is_leaf(context, child):
                        value = _leaf_value(context, child)
                    else:
                        value = null_window(context, child, child_need, EVERY_CARD)
                    fourth = min(fourth, for_leader(outcome, value))
                if is_root:
                    _note_trick(context.worker, a, b, c, d)

                # Step 5. Each cutoff teaches its history.
                if fourth < need:
                    reward(histories.fourth[leader, a, b, c], d, fourths ^ fourths_left, tricks)
                third = max(third, fourth)
            if third >= need:
                reward(histories.third[leader, a, b], c, thirds ^ thirds_left, tricks)
            second = min(second, third)
        if second < need:
            reward(histories.second[leader, a], b, seconds ^ seconds_left, tricks)
        first = max(first, second)
    if first >= need:
        reward(histories.lead[leader, tricks], a, leads ^ leads_left, tricks)

    # Step 6. Keep the new bound.
    if tricks >= _STORE_FROM and not is_root and not must_stop(context.meter):
        if first >= need:
            store(context.table, hands, leader, first, upper, a)
        else:
            store(context.table, hands, leader, lower, first, known_lead)
    return first


@inline
def _note_trick(worker: Worker, a: int, b: int, c: int, d: int) -> None:
    worker.last_tried[0] = a
    worker.last_tried[1] = b
    worker.last_tried[2] = c
    worker.last_tried[3] = d
