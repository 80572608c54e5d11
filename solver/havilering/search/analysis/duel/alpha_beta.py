"""Fail-soft null-window alpha-beta, a whole trick to a call. A value is what the leader's side gains over the other.

Cards are ordered by the transposition table's lead, by the histories, and for the fourth card also by its points and
the evaluation. Ordering never changes a value. The only bound is the sum of `card_weights` over the cards left, which
is sound because neither side can gain more than all the points that remain.
"""

from typing import NamedTuple

from havilering.compiled.cards import seat_at, side_of, suit_of
from havilering.runtime.bits import bit, has_several
from havilering.runtime.intrinsics import as_int64, each_bit, lowest_bit
from havilering.runtime.jit import inline, kernel
from havilering.runtime.metering import must_stop
from havilering.runtime.records import Array, Record
from havilering.search.analysis.duel.deal_tables import (
    MERIT_A_POINT,
    best_index,
    gain_of,
    hand_of,
    in_hands,
    leader_loses,
    legal_indices,
    place_of,
    reward,
)
from havilering.search.analysis.duel.evaluation import evaluate
from havilering.search.analysis.greatest.candidates import UNIT
from havilering.search.analysis.transposition import (
    INFINITY,
    NO_MOVE,
    TranspositionTable,
    prefetch_position,
    probe,
    probe_with_move,
    store,
)

EVERY_CARD = -1  # for `choices`, below the root
# With fewer tricks left than these, each technique costs more than it saves.
_STORE_FROM = 3
_PROBE_AHEAD_FROM = 4
_EVALUATE_FROM = 8


class Context(NamedTuple):
    tables: Record
    evaluation: Record
    merits: Array  # by tricks left: room to order the fourth cards
    table: TranspositionTable
    meter: Record


class Node(NamedTuple):
    hands: int
    leader: int
    tricks: int


@inline
def _last_trick(tables: Record, hands: int, leader: int) -> int:
    a = lowest_bit(hand_of(hands, leader))
    b = lowest_bit(hand_of(hands, seat_at(leader, 1)))
    c = lowest_bit(hand_of(hands, seat_at(leader, 2)))
    d = lowest_bit(hand_of(hands, seat_at(leader, 3)))
    outcome = tables.outcome[leader, a, b, c, d]
    return int(gain_of(outcome) + tables.last * (1 - 2 * side_of(outcome)))


@inline
def _without_three(node: Node, a: int, b: int, c: int) -> int:
    leader = node.leader
    return (
        node.hands
        ^ in_hands(bit(a), leader)
        ^ in_hands(bit(b), seat_at(leader, 1))
        ^ in_hands(bit(c), seat_at(leader, 2))
    )


@inline
def _child(node: Node, rest: int, d: int, outcome: int) -> Node:
    """`rest` is the hands without the trick's first three cards."""
    return Node(
        rest ^ in_hands(bit(d), seat_at(node.leader, 3)), seat_at(node.leader, place_of(outcome)), node.tricks - 1
    )


@inline
def _for_leader(outcome: int, child_value: int) -> int:
    return gain_of(outcome) + child_value * (1 - 2 * side_of(outcome))


@inline
def _two_tricks(tables: Record, node: Node, need: int) -> int:
    """The same search with no ordering and no table, which would cost more than they save."""
    hands, leader, _ = node
    first = -INFINITY
    for a in each_bit(hand_of(hands, leader)):
        suit = suit_of(tables.card[leader, a])
        thirds = legal_indices(tables, hands, seat_at(leader, 2), suit)
        fourths = legal_indices(tables, hands, seat_at(leader, 3), suit)
        second = INFINITY
        for b in each_bit(legal_indices(tables, hands, seat_at(leader, 1), suit)):
            third = -INFINITY
            for c in each_bit(thirds):
                rest = _without_three(node, a, b, c)
                fourth = INFINITY
                for d in each_bit(fourths):
                    outcome = tables.outcome[leader, a, b, c, d]
                    child = _child(node, rest, d, outcome)
                    fourth = min(fourth, _for_leader(outcome, _last_trick(tables, child.hands, child.leader)))
                third = max(third, fourth)
                if third >= need:
                    break
            second = min(second, third)
            if second < need:
                break
        first = max(first, second)
        if first >= need:
            break
    return first


@inline
def points_left(tables: Record, hands: int) -> int:
    """At most."""
    weight = 0
    for seat in range(4):
        weight += tables.weight[seat, hand_of(hands, seat)]
    return int(weight // UNIT + tables.last)


@inline
def _known_upper_bound(context: Context, node: Node, rest: int, fourths: int, outcomes: Array) -> int:
    """An enhanced transposition cutoff: the least that the table already knows any fourth card to hold the value to."""
    for d in each_bit(fourths):
        child = _child(node, rest, d, outcomes[d])
        prefetch_position(context.table, child.hands, child.leader)
    least = INFINITY
    for d in each_bit(fourths):
        child = _child(node, rest, d, outcomes[d])
        lower, upper = probe(context.table, child.hands, child.leader)
        least = min(least, _for_leader(outcomes[d], lower if leader_loses(outcomes[d]) else upper))
    return least


@inline
def _weigh_fourths(context: Context, node: Node, rest: int, fourths: int, outcomes: Array, history: Array) -> None:
    for d in each_bit(fourths):
        value = gain_of(outcomes[d]) * MERIT_A_POINT
        if node.tricks >= _EVALUATE_FROM:
            child = _child(node, rest, d, outcomes[d])
            guess = evaluate(context.evaluation, context.tables, context.meter, child.hands, child.leader)
            value = _for_leader(outcomes[d], guess) * MERIT_A_POINT
        context.merits[node.tricks, d] = int(history[d]) - value


@inline
def _is_leaf(tables: Record, node: Node) -> bool:
    return bool(node.tricks <= 2 or node.tricks == tables.horizon)


@inline
def _leaf_value(context: Context, node: Node, need: int) -> int:
    if node.tricks == 2 and context.tables.horizon < 2:
        return _two_tricks(context.tables, node, need)
    if node.tricks > 1:
        context.meter.nodes += 1
        return evaluate(context.evaluation, context.tables, context.meter, node.hands, node.leader)
    if node.tricks == 1:
        return _last_trick(context.tables, node.hands, node.leader)
    return int(context.tables.last)


@kernel
def null_window(context: Context, node: Node, need: int, choices: int) -> int:
    """If the result is `need` or more, the value is at least that. Otherwise the value is at most that.

    At a root, `choices` is the hands' cards that its trick may use. If the meter stops, the result means nothing.
    """
    tables = context.tables
    hands, leader, tricks = node
    is_root = choices != EVERY_CARD
    if must_stop(context.meter):
        return 0
    context.meter.nodes += 2

    # Step 1. See whether a bound or the table settles it.
    lower = -INFINITY
    upper = INFINITY
    known_lead = NO_MOVE
    if not is_root:
        most = points_left(tables, hands)
        if not -most < need <= most:
            return most if need > most else -most
        if tricks >= _STORE_FROM:
            lower, upper, known_lead = probe_with_move(context.table, hands, leader)
        if lower >= need:
            return lower
        if upper < need:
            return upper

    # Step 2. The leader and the third hand want at least `need`; the second and fourth want less.
    leads = hand_of(hands & choices, leader)
    leads_left = leads
    first = -INFINITY
    a = 0
    while leads_left and first < need:
        a = (
            known_lead
            if known_lead != NO_MOVE and leads_left == leads
            else best_index(leads_left, tables.lead_history[leader, tricks])
        )
        leads_left ^= bit(a)
        suit = suit_of(tables.card[leader, a])
        seconds = legal_indices(tables, hands, seat_at(leader, 1), suit) & hand_of(choices, seat_at(leader, 1))
        thirds = legal_indices(tables, hands, seat_at(leader, 2), suit) & hand_of(choices, seat_at(leader, 2))
        fourths = legal_indices(tables, hands, seat_at(leader, 3), suit) & hand_of(choices, seat_at(leader, 3))
        seconds_left = seconds
        second = INFINITY
        b = 0
        while seconds_left and second >= need:
            b = best_index(seconds_left, tables.second_history[leader, a])
            seconds_left ^= bit(b)
            thirds_left = thirds
            third = -INFINITY
            c = 0
            while thirds_left and third < need:
                c = best_index(thirds_left, tables.third_history[leader, a, b])
                thirds_left ^= bit(c)
                rest = _without_three(node, a, b, c)
                outcomes = tables.outcome[leader, a, b, c]
                history = tables.fourth_history[leader, a, b, c]

                # Step 3. Before searching any fourth card, ask the table about them all.
                if has_several(fourths):
                    if tricks >= _PROBE_AHEAD_FROM and tricks - 1 > tables.horizon and not is_root:
                        known = _known_upper_bound(context, node, rest, fourths, outcomes)
                        if known < need:
                            third = max(third, known)
                            continue
                    _weigh_fourths(context, node, rest, fourths, outcomes, history)

                # Step 4. Search on from each whole trick.
                fourths_left = fourths
                fourth = INFINITY
                d = 0
                while fourths_left and fourth >= need:
                    d = best_index(fourths_left, context.merits[tricks])
                    fourths_left ^= bit(d)
                    outcome = outcomes[d]
                    child = _child(node, rest, d, outcome)
                    child_need = gain_of(outcome) - need + 1 if leader_loses(outcome) else need - gain_of(outcome)
                    if _is_leaf(tables, child):
                        value = _leaf_value(context, child, child_need)
                    else:
                        value = null_window(context, child, child_need, as_int64(EVERY_CARD))
                    fourth = min(fourth, _for_leader(outcome, value))
                if is_root:
                    _note_trick(tables, a, b, c, d)

                # Step 5. Each cutoff teaches its history.
                if fourth < need:
                    reward(history, d, fourths ^ fourths_left, tricks)
                third = max(third, fourth)
            if third >= need:
                reward(tables.third_history[leader, a, b], c, thirds ^ thirds_left, tricks)
            second = min(second, third)
        if second < need:
            reward(tables.second_history[leader, a], b, seconds ^ seconds_left, tricks)
        first = max(first, second)
    if first >= need:
        reward(tables.lead_history[leader, tricks], a, leads ^ leads_left, tricks)

    # Step 6. Keep the new bound.
    if tricks >= _STORE_FROM and not is_root and not must_stop(context.meter):
        if first >= need:
            store(context.table, hands, leader, first, upper, a)
        else:
            store(context.table, hands, leader, lower, first, known_lead)
    return first


@inline
def _note_trick(tables: Record, a: int, b: int, c: int, d: int) -> None:
    tables.last_tried[0] = a
    tables.last_tried[1] = b
    tables.last_tried[2] = c
    tables.last_tried[3] = d
