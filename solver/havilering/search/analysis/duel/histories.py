"""History heuristics. Within a deal, the best reply to the same start of a trick is mostly the same."""

from typing import Annotated

from havilering.compiled.cards import seat_at, suit_of
from havilering.jit import Int16s, Layout, bit, each_bit, fill, inline, kernel
from havilering.search.analysis.duel.deal_tables import ROW, DealTables, gain_of, hands_of_size, legal_indices

MERIT_A_POINT = 1000
HISTORY_LIMIT = 16384


class Histories(Layout):
    """One thread's. A reply's history goes by the leader and the indices played before it."""

    lead: Annotated[Int16s, 4, 14, ROW]  # by leader and tricks left
    second: Annotated[Int16s, 4, 13, ROW]
    third: Annotated[Int16s, 4, 13, 13, ROW]
    fourth: Annotated[Int16s, 4, 13, 13, 13, ROW]


@inline
def reward(history: Int16s, best: int, tried: int, tricks: int) -> None:
    """Raise the card that caused a cutoff, and lower those tried before it. Gravity keeps the values in range."""
    if tried == bit(best):
        return
    bonus = tricks * tricks
    history[best] += bonus - int(history[best]) * bonus // HISTORY_LIMIT
    for index in each_bit(tried ^ bit(best)):
        history[index] -= bonus + int(history[index]) * bonus // HISTORY_LIMIT


@inline
def _as_history(points: int) -> int:
    return max(-HISTORY_LIMIT, min(HISTORY_LIMIT, MERIT_A_POINT * points))


@inline
def _start_replies(tables: DealTables, histories: Histories, tricks: int, leader: int, a: int) -> None:
    led_suit = suit_of(tables.card[leader, a])
    thirds = legal_indices(tables, hands_of_size(tricks), seat_at(leader, 2), led_suit)
    fourths = legal_indices(tables, hands_of_size(tricks), seat_at(leader, 3), led_suit)
    for b in range(tricks):
        best_third = -HISTORY_LIMIT
        for c in range(tricks):
            fill(histories.fourth[leader, a, b, c], ROW, 0)
            best_fourth = HISTORY_LIMIT
            for d in each_bit(fourths):
                best_fourth = min(best_fourth, gain_of(tables.outcome[leader, a, b, c, d]))
            histories.third[leader, a, b, c] = _as_history(best_fourth)
            if thirds & bit(c):
                best_third = max(best_third, best_fourth)
        histories.second[leader, a, b] = _as_history(-best_third)


@kernel("the duel")
def start_histories(tables: DealTables, histories: Histories, tricks: int) -> None:
    """From a minimax of one trick alone, at a root with so many."""
    for leader in range(4):
        for a in range(tricks):
            _start_replies(tables, histories, tricks, leader, a)
        for left in range(14):
            fill(histories.lead[leader, left], ROW, 0)
