"""The greatest total: branch and bound over whole tricks, with the card prices renewed at every position."""

import numpy as np

from havilering.catalogue.compiled import scoring_table
from havilering.rules.house import LAST, Rules
from havilering.runtime.jit import Array, Record, kernel, new_record
from havilering.runtime.limits import UNLIMITED, Budget
from havilering.runtime.notices import progress
from havilering.search.analysis.beam import BEAM, WIDEST, sweep
from havilering.search.analysis.prices import MARKET, mask_of_move, open_market, outcome, renew
from havilering.search.analysis.state import (
    FAR,
    NO,
    STOPPED,
    YES,
    Board,
    Bounds,
    must_stop,
    pop_greatest,
    recall,
    remember,
    write_trick,
)

_ROUNDS_A_TRICK = 30
_HOPE = 4  # points below the first bound
_PROOF_SHARE = 2  # nodes for the bound, for each that the last beam took


@kernel
def _reaches(
    scoring: Record, position: Record, market: Record, table: Array, meter: Array,
    level: int, cards: int, leader: int, need: int,
) -> int:  # fmt: skip
    """Is there a line worth `need` or more? If so it is left in the position."""
    if must_stop(meter):
        return STOPPED
    for size in range(renew(position, market, meter, level + 1, cards, leader, need), 0, -1):
        move = pop_greatest(market.order[level], size)
        points, winner = outcome(scoring, position, move, leader)
        rest, left = cards ^ mask_of_move(move), need - market.sign * points
        if (recall(position, table, rest, winner)[1] if rest else 0) < left:
            continue
        answer = _reaches(scoring, position, market, table, meter, level + 1, rest, winner, left) if rest else YES
        if answer == YES:
            write_trick(position, level, move)
            position.found = market.sign * points + (position.found if rest else 0)
        if answer != NO:
            return answer
        remember(position, table, rest, winner, -FAR, left - 1)
    return NO


class Greatest:
    """With a sign of -1 this finds the greatest of minus the total, and so the least total."""

    def __init__(self, sign: int = 1) -> None:
        self._market, self._beam = new_record(MARKET), new_record(BEAM)
        self._market.sign = self._sign = sign

    def first_bound(self, board: Board, rules: Rules) -> int:
        forced = sum(choice for choice in board.position.choices.tolist() if choice > 0)
        bound = open_market(scoring_table(rules), board.position, self._market, forced, _ROUNDS_A_TRICK * board.tricks)
        return self._sign * bound + rules[LAST]

    def solve(self, board: Board, rules: Rules, budget: Budget, enough: int | None = None) -> Bounds:
        """The search ends early at a line worth `enough` or better."""
        position, last, sign = board.position, rules[LAST], self._sign
        shared, start = (scoring_table(rules), position, self._market), (0, int(position.cards), int(position.leader))
        upper, goal = sign * (self.first_bound(board, rules) - last), FAR if enough is None else sign * (enough - last)
        _reaches(*shared, board.table, np.array([0, UNLIMITED, 0]), *start, -FAR // 2)  # never has to turn back
        sweep(*shared, self._beam, np.zeros(3, np.int64), 0, 0, 1)  # does nothing, but gets it compiled in the warm-up
        lower, line, width, hope = int(position.found), board.line(), 4, upper - _HOPE
        # By turns: look for a better line, and push the bound down a point at a time.
        while lower < min(upper, goal) and not budget.spent:
            budget.allow(UNLIMITED)
            before = budget.nodes
            if width <= WIDEST and sweep(*shared, self._beam, budget.meter, lower + 1, max(lower + 1, hope), width):
                lower, line = int(position.found), board.line()
            budget.allow(max(100 * width, _PROOF_SHARE * (budget.nodes - before)))
            while lower < min(upper, goal):
                answer = _reaches(*shared, board.table, budget.meter, *start, upper)
                if answer == STOPPED:
                    break
                if answer == YES:
                    lower, line = int(position.found), board.line()
                else:
                    upper -= 1
            width *= 4
            progress.info("a line scores %s, and the bound is %s", last + sign * lower, last + sign * upper)
        value, bound = last + sign * lower, last + sign * upper
        return Bounds(min(value, bound), max(value, bound), value, line)
