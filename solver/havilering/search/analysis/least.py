"""The least total: is there a line within so many points? Asked again and again, a whole trick at a time."""

import numpy as np

from havilering.catalogue.compiled import scoring_table, trick_points
from havilering.rules.house import DEALERS_JACK, JACK, LAST, Rules
from havilering.runtime.bits import popcount
from havilering.runtime.jit import Array, Record, kernel, new_record, new_records
from havilering.runtime.limits import HALT, NODES, UNLIMITED, Budget
from havilering.runtime.notices import progress
from havilering.search.analysis.affordable import SEARCH, cost_of, list_moves
from havilering.search.analysis.fives import FIVES, fives_allow, keep_five_tricks, list_five_tricks
from havilering.search.analysis.floors import (
    cost_table,
    forced_flushes,
    rank_counts,
    ranks_allow,
)
from havilering.search.analysis.greatest import Greatest
from havilering.search.analysis.sketch import SKETCH, draw_sketch, sketch_allows
from havilering.search.analysis.state import (
    FAR,
    MOVES_A_NODE,
    NO,
    STOPPED,
    YES,
    Board,
    Bounds,
    cards_of,
    heapify,
    must_stop,
    pop_greatest,
    recall,
    remember,
    suit_lengths,
    winning_seat,
    write_trick,
)

_RANK_FLOOR_TRICKS = 8
_SKETCH_LEVELS = 7
_TRICKS_A_NODE = 100  # drawing this many tricks into a sketch takes about as long as a node
_ATTEMPTS_BEFORE_PRICES = 16  # by then the search has taken about as long as a first bound by prices does
_FIRST_PATIENCE = 200


@kernel
def _within(
    scoring: Record, costs: Record, position: Record, search: Record, fives: Record, sketches: Array,
    table: Array, meter: Array, level: int, cards: int, leader: int, slack: int, spare: int, drawn: int,
) -> int:  # fmt: skip
    """Is there a line that costs at most `slack`? If so it is left in the position.

    `spare` is the slack less the forced flushes. `drawn` is the level of the latest sketch on this path, or -1;
    a position draws its own once its subtree has cost about as much as that would.
    """
    if must_stop(meter):
        return STOPPED
    meter[NODES] += 1
    if level:
        keep_five_tricks(fives, level, cards, spare)
    else:
        spare -= costs.flush * forced_flushes(search.flush_memo, suit_lengths(position, cards, leader), slack)
        if spare < 0:
            return NO
        list_five_tricks(scoring, costs, position, fives, spare)
    size, heap = list_moves(scoring, costs, position, search, level, cards, leader, slack), search.moves[level]
    heapify(heap, size)
    meter[NODES] += size // MOVES_A_NODE
    due = meter[NODES] + (popcount(cards) >> 2) ** 4 // _TRICKS_A_NODE
    while size:
        if meter[NODES] > due and drawn < level < _SKETCH_LEVELS:
            drawn = level
            draw_sketch(scoring, position, sketches[level], cards, costs.scarcest, search.jack_floor)
            if not sketch_allows(position, sketches[level], meter, cards, leader, slack):
                return NO
        move, size = pop_greatest(heap, size), size - 1
        a, b, c, d = cards_of(move)
        trick, winner = 1 << a | 1 << b | 1 << c | 1 << d, winning_seat(leader, a, b, c, d)
        cost = cost_of(scoring, position, search, trick_points(scoring, a, b, c, d), trick, winner)
        rest, left, answer = cards ^ trick, slack - cost, YES
        if rest:
            if meter[HALT]:
                return STOPPED
            if recall(position, table, rest, winner)[0] > left:
                continue
            for_ranks = min(spare, left - (move >> 24 & 0xFFFF))
            if drawn >= 0 and not sketch_allows(position, sketches[drawn], meter, rest, winner, left):
                continue
            if not fives_allow(fives, meter, level, rest, for_ranks):
                continue
            # The question of the ranks has no limit of its own, so it is put only where it is quick.
            quick = popcount(rest) <= 4 * (_RANK_FLOOR_TRICKS - for_ranks)
            if quick and not ranks_allow(costs, search.rank_memo, rank_counts(rest), for_ranks):
                continue
            answer = _within(
                scoring, costs, position, search, fives, sketches, table, meter,
                level + 1, rest, winner, left, for_ranks, drawn,
            )  # fmt: skip
        if answer == YES:
            write_trick(position, level, move)
            position.found = cost + (position.found if rest else 0)
        if answer != NO:
            return answer
        remember(position, table, rest, winner, left + 1, FAR)
    return NO


class Least:
    def __init__(self) -> None:
        self._search = new_record(SEARCH)
        self._fives = new_record(FIVES)
        self._sketches = new_records(_SKETCH_LEVELS, SKETCH)
        self._priced = Greatest(-1)
        self._rules: Rules | None = None

    def solve(self, board: Board, rules: Rules, budget: Budget, enough: int | None = None) -> Bounds:
        """The least total; the search ends early at a line worth `enough` or less."""
        search, position, enough = self._search, board.position, -FAR if enough is None else enough
        if rules != self._rules:
            search.rank_memo[:], self._rules = 0, rules
        search.jack_floor = min(rules[JACK], rules[DEALERS_JACK])
        cards, leader = int(position.cards), int(position.leader)
        base = rules[LAST] + int(search.jack_floor * (cards >> position.jack & 1))
        tables = (scoring_table(rules), cost_table(rules))
        arguments = (*tables, position, search, self._fives, self._sketches, board.table)
        lower, upper, line, patience, attempt = 0, FAR, [], _FIRST_PATIENCE, 0
        while lower < upper and upper + base > enough and not budget.spent:
            # Mostly raise the floor. When that is slow, also look for a better line, to have one in hand.
            slack = lower if attempt % 3 != 2 else min(upper - 1, lower + 1 + attempt // 3 % 3)
            if enough - base >= lower:
                slack = enough - base
            search.noise = attempt
            budget.allow(patience)
            answer = _within(*arguments, budget.meter, 0, cards, leader, slack, slack, -1)
            if answer == YES:
                upper, line = int(position.found), board.line()
            elif answer == NO:
                lower = slack + 1
            else:
                attempt, patience = attempt + 1, patience + patience // 3
                rival = base + max(lower - 2, 2)
                if attempt == _ATTEMPTS_BEFORE_PRICES and self._priced.first_bound(board, rules) > rival:
                    # The hands force points that the floors do not see. Prices do, at a far higher cost a node.
                    priced = self._priced.solve(board, rules, budget, enough)
                    lower = max(lower, priced.lower - base)
                    upper, line = min((upper, line), (priced.value - base, priced.line))
                progress.info("the least total is %s or more, after %s nodes", base + lower, f"{budget.nodes:,}")
        if not line:  # with this much slack the search never has to turn back
            _within(*arguments, np.array([0, UNLIMITED, 0]), 0, cards, leader, FAR // 2, FAR // 2, -1)
            upper, line = int(position.found), board.line()
        return Bounds(base + lower, base + upper, base + upper, line)
