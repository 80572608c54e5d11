"""An upper bound on a total, from a price for each card.

Forget who leads, and a game is an assignment of one card from each hand to each trick. Whatever the prices,
no game scores more than all the prices plus, for each card of seat 0, its most profitable trick.

Following suit enters through time. A trick in which a seat does not follow must wait until that seat's suit
is gone, and only so many tricks can be that late; so lateness has a price too. Subgradient steps tune both.
"""

import numpy as np

from havilering.catalogue.compiled import followers, suiting_of, trick_points
from havilering.runtime.bits import lowest_bit, popcount
from havilering.runtime.jit import Array, Record, helper, inline, kernel, layout
from havilering.runtime.limits import NODES
from havilering.search.analysis.state import (
    FAR,
    MOST_TRICKS,
    MOVES_A_NODE,
    cards_of,
    heapify,
    jack_bonus,
    packed_trick,
    suit_lengths,
    winning_seat,
)

UNIT = 256  # prices are whole numbers of 1/UNIT points, so that the bound is exact
ROUNDS = 16  # of haggling at each position but the first
NEVER = 13
_LATE = 52  # where the prices of lateness follow those of the cards
PRICES = _LATE + NEVER + 1
_NO_TRICK = -(1 << 40)
# A candidate is a trick's cards by seat, then its earliest turn at bit 24, its suits at 32 and its points at 40.
MARKET = layout(
    sign=np.int64,  # -1 counts points as losses, which bounds the least total instead
    candidates=(np.int64, 14, MOST_TRICKS),
    count=(np.int64, 14),
    prices=(np.int64, 14, PRICES),
    trial=(np.int64, PRICES),
    exact=(np.float64, PRICES),
    direction=(np.float64, PRICES),
    slope=(np.int64, PRICES),
    toll=(np.int64, NEVER + 1),  # for each earliest turn
    best=(np.int64, 52),  # for a card of seat 0: its greatest profit, above the 16 bits that say which trick
    earliest=(np.int64, 256),
    order=(np.int64, 13, MOST_TRICKS),
)


@inline
def rotated(move: int, leader: int) -> int:
    """A candidate's cards in playing order."""
    cards = move & 0xFFFFFF
    return (cards | cards << 24) >> 6 * leader & 0xFFFFFF


@inline
def mask_of_move(move: int) -> int:
    a, b, c, d = cards_of(move)
    return 1 << a | 1 << b | 1 << c | 1 << d


@helper
def list_candidates(scoring: Record, position: Record, market: Record, forced: int) -> None:
    """Every trick of the position, as level 0. One that holds a forced card must hold them all."""
    size, firsts = 0, position.hands[0]
    while firsts:
        a, firsts, seconds = lowest_bit(firsts), firsts & firsts - 1, position.hands[1]
        while seconds:
            b, seconds, thirds = lowest_bit(seconds), seconds & seconds - 1, position.hands[2]
            while thirds:
                c, thirds, fourths = lowest_bit(thirds), thirds & thirds - 1, position.hands[3]
                while fourths:
                    d, fourths = lowest_bit(fourths), fourths & fourths - 1
                    move, trick, bonus = packed_trick(a, b, c, d), 1 << a | 1 << b | 1 << c | 1 << d, -FAR
                    if trick & forced and forced & ~trick:
                        continue
                    for leader in range(4 if trick >> position.jack & 1 else 1):
                        first, second, third, fourth = cards_of(rotated(move, leader))
                        winner = winning_seat(leader, first, second, third, fourth)
                        bonus = max(bonus, market.sign * jack_bonus(scoring, position, trick, winner))
                    points = market.sign * trick_points(scoring, a, b, c, d) + bonus
                    market.candidates[0, size] = points << 40 | suiting_of(a, b, c, d) << 32 | move
                    size += 1
    market.count[0] = size
    for index in range(PRICES):
        market.prices[0, index] = 0


@inline
def _earliest_turn(lengths: int, suiting: int, leader: int) -> int:
    """How many tricks must come before one with these suits, by seat."""
    turn = NEVER
    for first in range(4):
        led, wait, shortest = suiting >> 6 - 2 * first & 3, int(first != leader), 13
        for seat in range(4):
            if suiting >> 6 - 2 * seat & 3 == led:
                shortest = min(shortest, lengths >> 16 * seat + 4 * led & 15)
        for seat in range(4):
            played, length = suiting >> 6 - 2 * seat & 3, lengths >> 16 * seat + 4 * led & 15
            if played == led:
                continue
            detour = 0
            if length >= shortest:  # a follower would run out first, so this seat must discard, void in a third suit
                detour = NEVER
                for suit in range(4):
                    if suit != led and suit != played:
                        detour = min(detour, lengths >> 16 * seat + 4 * suit & 15)
            wait = max(wait, length + detour)
        turn = min(turn, wait)
    return turn


@helper
def inherit(position: Record, market: Record, level: int, cards: int, leader: int, tricks: int) -> None:
    """Take over the last level's prices, and those of its candidates that can still be played."""
    lengths, size = suit_lengths(position, cards, 0 * leader), 0
    for suiting in range(256):
        market.earliest[suiting] = -1
    for index in range(market.count[level - 1]):
        move = market.candidates[level - 1, index]
        if mask_of_move(move) & ~cards == 0:
            suiting = move >> 32 & 255
            if market.earliest[suiting] < 0:
                market.earliest[suiting] = _earliest_turn(lengths, suiting, leader)
            market.candidates[level, size] = move & ~(15 << 24) | market.earliest[suiting] << 24
            size += market.earliest[suiting] < tricks
    market.count[level] = size
    for card in range(52):
        market.prices[level, card] = market.prices[level - 1, card]
    for turn in range(1, NEVER):
        market.prices[level, _LATE + turn] = market.prices[level - 1, _LATE + turn + 1] if turn < tricks else 0


@inline
def profit(market: Record, prices: Array, move: int) -> int:
    _, b, c, d = cards_of(move)
    return int((move >> 40) * UNIT - prices[b] - prices[c] - prices[d] - market.toll[move >> 24 & 15])


@inline
def shortfall(market: Record, prices: Array, move: int) -> int:
    """How far the bound falls if this trick is played."""
    return int((market.best[move & 63] >> 16) - profit(market, prices, move))


@helper
def bound_at(market: Record, prices: Array, level: int, own: int, others: int, tricks: int) -> int:
    """The bound at these prices. `own` are seat 0's cards."""
    bound, rest = 0, own
    for turn in range(1, tricks):
        market.toll[turn] = market.toll[turn - 1] + prices[_LATE + turn]
        bound += prices[_LATE + turn] * (tricks - turn)
    while rest:
        market.best[lowest_bit(rest)], rest = _NO_TRICK << 16, rest & rest - 1
    for index in range(market.count[level]):
        move = market.candidates[level, index]
        market.best[move & 63] = max(market.best[move & 63], profit(market, prices, move) << 16 | index)
    while own:
        bound, own = bound + (market.best[lowest_bit(own)] >> 16), own & own - 1
    while others:
        bound, others = bound + prices[lowest_bit(others)], others & others - 1
    return bound


@inline
def _turn_direction(market: Record, level: int, own: int, others: int, tricks: int) -> float:
    """Blend in which cards and turns the most profitable tricks overuse. Returns the squared length."""
    slope = market.slope
    for card in range(52):
        slope[card] = -(others >> card & 1)
    for turn in range(NEVER + 1):
        slope[_LATE + turn] = 0
    while own:
        move, own = market.candidates[level, market.best[lowest_bit(own)] & 0xFFFF], own & own - 1
        _, b, c, d = cards_of(move)
        slope[b] += 1
        slope[c] += 1
        slope[d] += 1
        slope[_LATE + (move >> 24 & 15)] += 1
    late = 0
    for turn in range(tricks - 1, 0, -1):
        late += slope[_LATE + turn]
        excess = late - (tricks - turn)
        slope[_LATE + turn] = excess if excess > 0 or market.trial[_LATE + turn] else 0
    slope[_LATE], length = 0, 0.0
    for index in range(PRICES):
        market.direction[index] = 0.7 * market.direction[index] + 0.3 * slope[index]
        length += market.direction[index] * market.direction[index]
    return length


@helper
def haggle(market: Record, level: int, own: int, others: int, tricks: int, target: int, rounds: int) -> int:
    """Lower the bound, stopping early if it falls below `target`. The level is left at its best prices."""
    prices, trial = market.prices[level], market.trial
    for index in range(PRICES):
        trial[index], market.exact[index], market.direction[index] = prices[index], prices[index], 0.0
    lowest, boldness, stalled = 1 << 60, 0.25, 0
    reach = (8 if rounds > ROUNDS else 3) * UNIT  # inherited prices are nearly right already
    for _ in range(rounds):
        bound = bound_at(market, trial, level, own, others, tricks)
        if bound < lowest:
            lowest, stalled = bound, 0
            for index in range(PRICES):
                prices[index] = trial[index]
            if bound < target:
                return bound
        else:
            stalled += 1
            if stalled > 3 + rounds // 40:
                boldness, stalled = boldness * 0.7, 0
        length = _turn_direction(market, level, own, others, tricks)
        step = boldness * (min(lowest - target, reach) + UNIT) / max(length, 1.0)
        for index in range(PRICES):
            moved = market.exact[index] + step * market.direction[index]
            market.exact[index] = max(moved, 0.0) if index >= _LATE else moved
            trial[index] = int(market.exact[index])
    return bound_at(market, prices, level, own, others, tricks)


@kernel
def open_market(scoring: Record, position: Record, market: Record, forced: int, rounds: int) -> int:
    """Price the whole position, and keep its candidates and prices as level 0. Returns the bound."""
    cards, level = position.cards, 1 + 0 * rounds
    own, tricks = position.hands[0], popcount(cards) >> 2
    list_candidates(scoring, position, market, forced)
    inherit(position, market, level, cards, position.leader, tricks)
    bound = haggle(market, level, own, cards ^ own, tricks, 0 * rounds - FAR * UNIT, rounds)
    for index in range(PRICES):
        market.prices[0, index] = market.prices[1, index]
    return bound // UNIT


@inline
def _is_legal(position: Record, cards: int, leader: int, move: int, first_trick: bool) -> bool:
    for place in range(4):
        legal = followers(position.hands[(leader + place) & 3] & cards, move & 63)
        if not (legal & position.choices[place] if first_trick else legal) >> (move >> 6 * place & 63) & 1:
            return False
    return True


@helper
def renew(position: Record, market: Record, meter: Array, level: int, cards: int, leader: int, need: int) -> int:
    """Price a position from the level before, and drop each trick that no line worth `need` can hold.

    Returns the size of a heap, in `order`, of the tricks that may be played now: each is the slack that it
    leaves, above its cards in playing order.
    """
    own, tricks, first = position.hands[0] & cards, popcount(cards) >> 2, cards == position.cards
    inherit(position, market, level, cards, leader, tricks)
    meter[NODES] += 1 + (market.count[level] + market.count[level - 1] // ROUNDS) // MOVES_A_NODE
    prices, heap = market.prices[level], market.order[level - 1]
    for index in range(PRICES if first else 0):
        prices[index] = market.prices[0, index]
    slack = (
        haggle(market, level, own, cards ^ own, tricks, need * UNIT, 0 if first or tricks < 3 else ROUNDS) - need * UNIT
    )
    kept = size = 0
    for index in range(market.count[level] if slack >= 0 else 0):
        move = market.candidates[level, index]
        left = slack - shortfall(market, prices, move)
        if left >= 0:
            market.candidates[level, kept] = move
            kept += 1
            if not move >> 24 & 15 and _is_legal(position, cards, leader, rotated(move, leader), first):
                heap[size] = left << 24 | rotated(move, leader)
                size += 1
    market.count[level] = kept
    heapify(heap, size)
    return size


@inline
def outcome(scoring: Record, position: Record, move: int, leader: int) -> tuple[int, int]:
    """The points and the winner of a trick in playing order."""
    a, b, c, d = cards_of(move)
    winner = winning_seat(leader, a, b, c, d)
    return trick_points(scoring, a, b, c, d) + jack_bonus(scoring, position, mask_of_move(move), winner), winner


@kernel
def timeless_prices(scoring: Record, position: Record, market: Record, prices: Array, rounds: int) -> None:
    """Prices such that no trick is worth more than its four cards, whenever it is played."""
    level, own, market.sign = 0 * rounds, position.hands[0], 1
    list_candidates(scoring, position, market, level)
    haggle(market, level, own, position.cards ^ own, popcount(own), level, rounds)
    for card in range(52):
        prices[card] = market.best[card] >> 16 if own >> card & 1 else market.prices[0, card]
