"""Best play by both sides: null-window alpha-beta, a card at a time. Values are seats 0 and 2 minus seats 1 and 3."""

import numpy as np

from havilering.catalogue.compiled import followers, scoring_table
from havilering.rules.house import LAST, Rules
from havilering.runtime.bits import lowest_bit, popcount
from havilering.runtime.jit import Array, Record, helper, inline, kernel, layout, new_record
from havilering.runtime.limits import NODES, UNLIMITED, Budget
from havilering.runtime.notices import progress
from havilering.search.analysis.prices import MARKET, UNIT, mask_of_move, outcome, timeless_prices
from havilering.search.analysis.state import FAR, NO, STOPPED, YES, Board, Bounds, must_stop, recall, remember

_FIRST_PATIENCE = 20_000
_SOLVED_TAIL = 4  # tricks at the end of a stopped line that are played perfectly
_DUEL = layout(
    price=(np.int64, 52),  # no set of tricks is worth more than the prices of its cards
    order=(np.int64, 52, 13),
    best=(np.int64, 52),  # at each ply, the card that last settled the question
    history=(np.int64, 52),
)


@inline
def _options(position: Record, cards: int, leader: int, ply: int, trick: int) -> int:
    hand = position.hands[(leader + ply) & 3] & cards
    legal = followers(hand, trick & 63) if ply & 3 else hand
    return int(legal & position.choices[ply] if ply < 4 else legal)


@inline
def _signed(scoring: Record, position: Record, trick: int, leader: int, last: bool) -> tuple[int, int]:
    points, winner = outcome(scoring, position, trick, leader)
    return (points + scoring.last * last) * (1 - 2 * (winner & 1)), winner


@helper
def _glance(
    scoring: Record, position: Record, cards: int, leader: int, ply: int, trick: int, low: int, high: int
) -> int:
    """What this trick alone is worth at best play. `trick` holds its cards up to and including `ply`."""
    if ply & 3 == 3:
        points, winner = _signed(scoring, position, trick, leader, cards == 0)
        return 2 * points + 1 - 2 * (winner & 1)
    options, even = _options(position, cards, leader, ply + 1, trick), (leader + ply) & 1
    while options and low < high:
        card, options = lowest_bit(options), options & options - 1
        value = _glance(scoring, position, cards, leader, ply + 1, trick | card << 6 * (ply + 1 & 3), low, high)
        low, high = (max(low, value), high) if even else (low, min(high, value))
    return min(low, high) if even else max(low, high)


@kernel
def _secures(
    scoring: Record, position: Record, duel: Record, table: Array, meter: Array,
    ply: int, cards: int, leader: int, trick: int, need: int, worth: int,
) -> int:  # fmt: skip
    """Can seats 0 and 2 end at least `need` ahead? `cards` and their `worth` include this trick's."""
    if must_stop(meter):
        return STOPPED
    meter[NODES] += 1 + popcount(cards) ** 2 // 256  # ordering the cards is most of the work when there are many
    options, order, size = _options(position, cards, leader, ply, trick), duel.order[ply], 0
    sign, place = 1 - 2 * ((leader + ply) & 1), 6 * (ply & 3)
    wanted, several = YES if sign > 0 else NO, options & options - 1
    while options:
        card, options, merit = lowest_bit(options), options & options - 1, 0
        if several and (popcount(cards) > 8 or ply & 3 == 3):
            far = FAR + 0 * ply
            merit = sign * _glance(scoring, position, cards, leader, ply, trick | card << place, -far, far)
        item, at = (merit << 40) + (duel.history[card] << 6) + card, size
        while at and order[at - 1] < item:
            order[at], at = order[at - 1], at - 1
        order[at], size = item, size + 1
    # The fourth card has two rounds: answers that need no search, then the rest.
    for searching in range(ply & 3 != 3, 2):
        for index in range(size):
            card = order[index] & 63
            grown = trick | card << place
            if ply & 3 != 3:
                answer = _secures(scoring, position, duel, table, meter, ply + 1, cards, leader, grown, need, worth)
            else:
                rest = cards ^ mask_of_move(grown)
                points, winner = _signed(scoring, position, grown, leader, rest == 0)
                left, lower, upper = need - points, 0, 0
                less = (
                    worth
                    - duel.price[grown & 63]
                    - duel.price[grown >> 6 & 63]
                    - duel.price[grown >> 12 & 63]
                    - duel.price[card]
                )
                if rest:
                    upper = less // UNIT + scoring.last
                    lower = -upper
                    if lower < left <= upper and popcount(rest) > 4:
                        known = recall(position, table, rest, winner)
                        lower, upper = max(lower, known[0]), min(upper, known[1])
                if not lower < left <= upper:
                    answer = YES if left <= lower else NO
                elif searching:
                    answer = _secures(scoring, position, duel, table, meter, ply + 1, rest, winner, 0 * ply, left, less)
                    if answer != STOPPED and popcount(rest) > 4:
                        remember(
                            position,
                            table,
                            rest,
                            winner,
                            left if answer == YES else lower,
                            upper if answer == YES else left - 1,
                        )
                else:
                    continue
            if answer == wanted:
                duel.best[ply] = card
                duel.history[card] += popcount(cards) >> 2
            if answer in (wanted, STOPPED):
                return answer
    return YES + NO - wanted


@kernel
def _likeliest_card(scoring: Record, position: Record, ply: int, cards: int, leader: int, trick: int) -> int:
    options, best, far = _options(position, cards, leader, ply, trick), -FAR << 8, FAR + 0 * ply
    while options:
        card, options = lowest_bit(options), options & options - 1
        merit = _glance(scoring, position, cards, leader, ply, trick | card << 6 * (ply & 3), -far, far)
        best = max(best, merit * (1 - 2 * ((leader + ply) & 1)) << 6 | card)
    return best & 63


@kernel
def _settle(scoring: Record, position: Record, trick: int, leader: int, last: bool) -> tuple[int, int]:
    return _signed(scoring, position, trick, leader, last)


class Duel:
    def __init__(self) -> None:
        self._duel, self._market = new_record(_DUEL), new_record(MARKET)

    def solve(self, board: Board, rules: Rules, budget: Budget, enough: int | None = None) -> Bounds:
        self._board, self._rules = board, rules
        position = board.position
        timeless_prices(scoring_table(rules), position, self._market, self._duel.price, 20 * board.tricks)
        self._duel.history[:] = 0
        lower, upper = self._narrowed(budget, 0, int(position.cards), int(position.leader), 0)
        value, line = self._line(lower if lower == upper else None)
        return Bounds(min(lower, value), max(upper, value), value, line)

    def _worth(self, cards: int) -> int:
        return int(self._duel.price @ (cards >> np.arange(52) & 1))

    def _ask(self, budget: Budget, ply: int, cards: int, leader: int, trick: int, need: int) -> int:
        shared = (scoring_table(self._rules), self._board.position, self._duel, self._board.table, budget.meter)
        return _secures(*shared, ply, cards, leader, trick, need, self._worth(cards))

    def _narrowed(self, budget: Budget, ply: int, cards: int, leader: int, trick: int) -> tuple[int, int]:
        """Close in from both sides, since a question is the quicker the further it is from the true value."""
        upper = self._worth(cards) // UNIT + self._rules[LAST]
        lower, patience, strides = -upper, _FIRST_PATIENCE, [upper, upper]
        while lower < upper and not budget.spent:
            stopped = 0
            for side in (0, 1):
                stride = max(1, min(strides[side], (upper - lower + 1) // 2))
                need = upper + 1 - stride if side else lower + stride
                budget.allow(patience)
                answer = self._ask(budget, ply, cards, leader, trick, need) if lower < upper else STOPPED
                lower, upper = (need, upper) if answer == YES else (lower, need - 1) if answer == NO else (lower, upper)
                if answer == STOPPED:
                    strides[side], stopped = stride * 2 // 3 + 1, stopped + 1
            patience = min(2 * patience, UNLIMITED >> 1) if stopped == 2 else patience
            progress.info("the difference is from %s to %s, after %s nodes", lower, upper, f"{budget.nodes:,}")
        return lower, upper

    def _line(self, value: int | None) -> tuple[int, list[int]]:
        """Best play if the value is known; otherwise each trick as it looks best alone, until the last few."""
        position, scoring, budget = self._board.position, scoring_table(self._rules), Budget()
        cards, leader, trick, total, line = int(position.cards), int(position.leader), 0, 0, []
        with budget.watching():
            for ply in range(4 * self._board.tricks):
                if value is None and cards.bit_count() <= 4 * _SOLVED_TAIL and not budget.spent:
                    lower, upper = self._narrowed(budget, ply, cards, leader, trick)
                    value = total + lower if lower == upper else None
                budget.allow(UNLIMITED)
                odd = (leader + ply) & 1
                line.append(_likeliest_card(scoring, position, ply, cards, leader, trick))
                if value is not None and self._ask(budget, ply, cards, leader, trick, value - total + odd) != STOPPED:
                    line[-1] = int(self._duel.best[ply])
                trick |= line[-1] << 6 * (ply & 3)
                if ply & 3 == 3:
                    cards ^= sum(1 << card for card in line[-4:])
                    points, leader = _settle(scoring, position, trick, leader, not cards)
                    total, trick = total + points, 0
        return total, line
