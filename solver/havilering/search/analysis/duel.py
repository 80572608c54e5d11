"""Best play by both sides. Values are the points of seats 0 and 2, minus those of seats 1 and 3.

Technique: null-window alpha-beta search, a card at a time, with a transposition table. Cards are ordered by a
one-trick minimax and then by history. The only bound is the sum of `card_weights` over the cards left, which is sound
because neither side can gain more than all the points that remain.
"""

from typing import NamedTuple

import numpy as np

from havilering.compiled.cards import seat_at, side_of, tricks_in
from havilering.compiled.play import followers
from havilering.compiled.tricks import card_at, cards_in, with_card
from havilering.rules.house import LAST, Rules
from havilering.runtime.bits import has_several
from havilering.runtime.intrinsics import as_int64, each_bit, popcount
from havilering.runtime.jit import helper, inline, kernel
from havilering.runtime.limits import UNLIMITED, Budget
from havilering.runtime.metering import must_stop
from havilering.runtime.notices import progress
from havilering.runtime.records import Record, layout, new_record
from havilering.search.analysis.lagrangian import RELAXATION, UNIT, card_weights
from havilering.search.analysis.root import Bounds, Search, outcome, tricks_at
from havilering.search.analysis.transposition import INFINITY, probe, store
from havilering.search.methods import NO, STOPPED, YES

_FIRST_NODE_LIMIT = 20_000
_SOLVED_TAIL = 4  # tricks at the end of a stopped line that are played perfectly
_DUEL = layout(
    weights=(np.int64, 52),
    order=(np.int64, 52, 13),  # by ply:  bits 63-40: one-trick value | 39-6: history | 5-0: card
    best=(np.int64, 52),  # by ply: the card that last caused a cutoff
    history=(np.int64, 52),
)


class _Ply(NamedTuple):
    """A position between cards. `cards` includes those of the packed `trick`."""

    number: int
    cards: int
    leader: int
    trick: int


@inline
def _sign_to_play(ply: _Ply) -> int:
    return 1 - 2 * side_of(ply.leader + ply.number)


@inline
def _legal_cards(root: Record, ply: _Ply) -> int:
    hand = root.hands[seat_at(ply.leader, ply.number)] & ply.cards
    legal = followers(hand, card_at(ply.trick, 0)) if ply.number % 4 else hand
    return int(legal & root.choices[ply.number] if ply.number < 4 else legal)


@inline
def _with_card(ply: _Ply, card: int) -> _Ply:
    """After a card, but before a whole trick is gathered."""
    return _Ply(ply.number + 1, ply.cards, ply.leader, with_card(ply.trick, ply.number % 4, card))


@inline
def _gathered(scoring: Record, root: Record, ply: _Ply) -> tuple[int, _Ply]:
    """The signed points of the whole trick, and the position after it."""
    points, winner = outcome(scoring, root, ply.trick, ply.leader)
    rest = ply.cards ^ cards_in(ply.trick)
    if not rest:
        points += scoring.last
    return -points if side_of(winner) else points, _Ply(ply.number, rest, winner, as_int64(0))


@helper
def _one_trick_minimax(scoring: Record, root: Record, ply: _Ply, alpha: int, beta: int) -> int:
    """Twice what this trick alone is worth at best play, and a little more for winning it."""
    if ply.number % 4 == 0:
        points, winner = outcome(scoring, root, ply.trick, ply.leader)
        return -2 * points - 1 if side_of(winner) else 2 * points + 1
    maximising = _sign_to_play(ply) > 0
    for card in each_bit(_legal_cards(root, ply)):
        value = _one_trick_minimax(scoring, root, _with_card(ply, card), alpha, beta)
        if maximising:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return min(alpha, beta) if maximising else max(alpha, beta)


@inline
def _one_trick_value(search: Search, ply: _Ply, card: int) -> int:
    """Of a card, for the side that plays it."""
    after = _with_card(ply, card)
    value = _one_trick_minimax(search.scoring, search.root, after, as_int64(-INFINITY), as_int64(INFINITY))
    return _sign_to_play(ply) * value


@inline
def _order_cards(search: Search, duel: Record, ply: _Ply) -> int:
    """Sort the legal cards into the ply's `order`, by insertion. Returns how many."""
    legal = _legal_cards(search.root, ply)
    order = duel.order[ply.number]
    worth_weighing = has_several(legal) and (tricks_in(ply.cards) > 2 or ply.number % 4 == 3)
    size = 0
    for card in each_bit(legal):
        value = _one_trick_value(search, ply, card) if worth_weighing else 0
        item = (value << 40) + (duel.history[card] << 6) + card
        index = size
        while index and order[index - 1] < item:
            order[index] = order[index - 1]
            index -= 1
        order[index] = item
        size += 1
    return size


@inline
def _known_bounds(search: Search, ply: _Ply, need: int, weight: int) -> tuple[int, int]:
    if not ply.cards:
        return 0, 0
    upper = weight // UNIT + search.scoring.last
    lower = -upper
    if lower < need <= upper and tricks_in(ply.cards) > 1:
        stored_lower, stored_upper = probe(search.table, ply.cards, ply.leader)
        return max(lower, stored_lower), min(upper, stored_upper)
    return lower, upper


@kernel
def _null_window(search: Search, duel: Record, ply: _Ply, need: int, weight: int) -> int:
    """Can seats 0 and 2 end at least `need` ahead? `weight` is that of the ply's cards."""
    if must_stop(search.meter):
        return STOPPED
    search.meter.nodes += 1 + popcount(ply.cards) ** 2 // 256  # with many cards, ordering is most of the work
    size = _order_cards(search, duel, ply)
    wanted = YES if _sign_to_play(ply) > 0 else NO
    completes_trick = ply.number % 4 == 3
    # A fourth card first looks for an answer that needs no search: an enhanced transposition cutoff.
    for may_search in (False, True):
        if not (may_search or completes_trick):
            continue
        for index in range(size):
            card = card_at(duel.order[ply.number, index], 0)
            after = _with_card(ply, card)
            if completes_trick:
                points, child = _gathered(search.scoring, search.root, after)
                left = need - points
                child_weight = weight
                for place in range(4):
                    child_weight -= duel.weights[card_at(after.trick, place)]
                lower, upper = _known_bounds(search, child, left, child_weight)
                if left <= lower:
                    answer = YES
                elif left > upper:
                    answer = NO
                elif not may_search:
                    continue
                else:
                    answer = _null_window(search, duel, child, left, child_weight)
                    if answer == YES and tricks_in(child.cards) > 1:
                        store(search.table, child.cards, child.leader, left, upper)
                    elif answer == NO and tricks_in(child.cards) > 1:
                        store(search.table, child.cards, child.leader, lower, left - 1)
            else:
                answer = _null_window(search, duel, after, need, weight)
            if answer == wanted:
                duel.best[ply.number] = card
                duel.history[card] += tricks_in(ply.cards)
            if answer == wanted or answer == STOPPED:
                return answer
    return NO if wanted == YES else YES


@kernel
def _greedy_card(search: Search, ply: _Ply) -> int:
    best = (-INFINITY, 0)
    for card in each_bit(_legal_cards(search.root, ply)):
        scored = (_one_trick_value(search, ply, card), card)
        if scored > best:
            best = scored
    return best[1]


@kernel
def _play(search: Search, ply: _Ply, card: int) -> tuple[int, _Ply]:
    after = _with_card(ply, card)
    if after.number % 4:
        return 0, after
    return _gathered(search.scoring, search.root, after)


class Duel:
    def __init__(self) -> None:
        self._duel = new_record(_DUEL)
        self._relaxation = new_record(RELAXATION)

    def solve(self, search: Search, rules: Rules, budget: Budget, enough: int | None = None) -> Bounds:
        card_weights(search, self._relaxation, self._duel.weights, 20 * tricks_at(search.root))
        self._duel.history[:] = 0
        first = _Ply(0, int(search.root.cards), int(search.root.leader), 0)
        lower, upper = self._narrow(search, rules, budget, first)
        value, line = self._line(search, rules, first, lower if lower == upper else None)
        return Bounds(min(lower, value), max(upper, value), value, line)

    def _weight(self, cards: int) -> int:
        return sum(int(self._duel.weights[card]) for card in each_bit(cards))

    def _ask(self, search: Search, budget: Budget, ply: _Ply, need: int) -> int:
        return _null_window(search._replace(meter=budget.meter), self._duel, ply, need, self._weight(ply.cards))

    def _narrow(self, search: Search, rules: Rules, budget: Budget, ply: _Ply) -> tuple[int, int]:
        """Close in from both sides, since a question is the quicker the further it is from the true value."""
        upper = self._weight(ply.cards) // UNIT + rules[LAST]
        lower = -upper
        node_limit = _FIRST_NODE_LIMIT
        strides = {"up": upper, "down": upper}
        while lower < upper and not budget.spent:
            stopped = 0
            for way in strides:
                stride = max(1, min(strides[way], (upper - lower + 1) // 2))
                need = lower + stride if way == "up" else upper + 1 - stride
                budget.allow(node_limit)
                answer = self._ask(search, budget, ply, need) if lower < upper else STOPPED
                if answer == YES:
                    lower = need
                elif answer == NO:
                    upper = need - 1
                else:
                    strides[way] = stride * 2 // 3 + 1
                    stopped += 1
            if stopped == 2:
                node_limit = min(2 * node_limit, UNLIMITED // 2)
            progress.info("the difference is from %s to %s, after %s nodes", lower, upper, f"{budget.nodes:,}")
        return lower, upper

    def _line(self, search: Search, rules: Rules, ply: _Ply, value: int | None) -> tuple[int, list[int]]:
        """Best play if the value is known; otherwise each trick as it looks best alone, until the last few."""
        budget = Budget()
        total = 0
        line = []
        with budget.watching():
            while ply.cards:
                if value is None and ply.cards.bit_count() <= 4 * _SOLVED_TAIL and not budget.spent:
                    lower, upper = self._narrow(search, rules, budget, ply)
                    value = total + lower if lower == upper else None
                budget.allow(UNLIMITED)
                card = _greedy_card(search, ply)
                minimising = _sign_to_play(ply) < 0
                if value is not None and self._ask(search, budget, ply, value - total + minimising) != STOPPED:
                    card = int(self._duel.best[ply.number])
                line.append(card)
                points, ply = _play(search, ply, card)
                total += points
        return total, line
