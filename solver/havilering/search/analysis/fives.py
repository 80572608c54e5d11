"""A lower bound that knows the hands: each five needs a cheap trick of its own, with a card from every other seat.

Under house rules "five" means whichever rank fits the fewest cheap tricks.
"""

import numpy as np

from havilering.catalogue.compiled import DIAMONDS, suiting_of, trick_points
from havilering.runtime.bits import lowest_bit, popcount, slot_of
from havilering.runtime.jit import Array, Record, helper, layout
from havilering.runtime.limits import NODES
from havilering.search.analysis.state import must_stop

_MOST_ALLOWED = 3  # with more points to spare the bound seldom bites, and is slow to apply
_TRICKS_A_NODE = 512
_MEMO_BITS = 16
FIVES = layout(
    cards=np.int64,
    may_share=np.int64,  # whether a listed trick holds two fives
    stamp=np.int64,  # marks the memo's entries of the present lists
    partners=np.int64,  # every card in a listed trick
    hands=(np.int64, 4),  # those of them that each seat holds
    memo=(np.int64, 1 << _MEMO_BITS, 2),
    cheapest=(np.int64, 4),  # by the five's suit
    count=(np.int64, 14, 4),
    tricks=(np.int64, 14, 4, 13**3),  # by level and the five's suit: a mask, and above it the cost without Flush
)


@helper
def list_five_tricks(scoring: Record, costs: Record, position: Record, fives: Record, slack: int) -> None:
    fives.cards = position.cards & 15 << 4 * costs.scarcest
    fives.partners, fives.may_share, fives.stamp = fives.cards, 0, fives.stamp + 1
    for suit in range(4):
        a, size, fives.cheapest[suit] = 4 * costs.scarcest + suit, 0, _MOST_ALLOWED + 1
        for seat in range(4):
            seconds = position.hands[(seat + 1) & 3] if position.hands[seat] >> a & 1 else 0
            while seconds:
                b, seconds, thirds = lowest_bit(seconds), seconds & seconds - 1, position.hands[(seat + 2) & 3]
                while thirds:
                    c, thirds, fourths = lowest_bit(thirds), thirds & thirds - 1, position.hands[(seat + 3) & 3]
                    while fourths:
                        d, fourths = lowest_bit(fourths), fourths & fourths - 1
                        cost = trick_points(scoring, a, b, c, d) - costs.flush * (suiting_of(a, b, c, d) == 85 * suit)
                        if cost <= min(slack, _MOST_ALLOWED):
                            fives.tricks[0, suit, size] = cost << 52 | 1 << a | 1 << b | 1 << c | 1 << d
                            fives.partners |= 1 << b | 1 << c | 1 << d
                            fives.may_share |= (1 << b | 1 << c | 1 << d) & fives.cards
                            fives.cheapest[suit] = min(fives.cheapest[suit], cost)
                            size += 1
        fives.count[0, suit] = size
    for seat in range(4):
        fives.hands[seat] = position.hands[seat] & fives.partners


@helper
def keep_five_tricks(fives: Record, level: int, cards: int, slack: int) -> None:
    gone = ~cards & (1 << 52) - 1
    for suit in range(4):
        size = 0
        for index in range(fives.count[level - 1, suit]):
            trick = fives.tricks[level - 1, suit, index]
            fives.tricks[level, suit, size] = trick
            size += (trick & gone == 0) & (trick >> 52 <= slack)
        fives.count[level, suit] = size


@helper
def fives_allow(fives: Record, meter: Array, level: int, cards: int, allowed: int) -> bool:
    """Can the fives among these cards go into tricks that together cost at most `allowed`? Also true when
    the meter runs out.
    """
    waiting = cards & fives.cards
    if not waiting or allowed > _MOST_ALLOWED or must_stop(meter):
        return True
    least = 0
    for each in range(0 if fives.may_share else 4):  # as a seat, then as a suit
        least += fives.cheapest[each] * (waiting & DIAMONDS << each != 0)
        if least > allowed or popcount(fives.hands[each] & cards) < popcount(waiting):
            return False
    key = (cards & fives.partners) << 2 | allowed
    entry = fives.memo[slot_of(key, _MEMO_BITS)]
    if entry[0] == key and entry[1] >> 1 == fives.stamp:
        return bool(entry[1] & 1)
    suit, gone, possible = lowest_bit(waiting) & 3, ~cards & (1 << 52) - 1, False
    while waiting:
        other, waiting = lowest_bit(waiting) & 3, waiting & waiting - 1
        suit = other if fives.count[level, other] < fives.count[level, suit] else suit
    for index in range(fives.count[level, suit]):
        trick = fives.tricks[level, suit, index]
        if (
            not trick & gone
            and trick >> 52 <= allowed
            and fives_allow(fives, meter, level, cards & ~trick, allowed - (trick >> 52))
        ):
            possible = True
            break
    if not possible:
        meter[NODES] += 1 + fives.count[level, suit] // _TRICKS_A_NODE
    if not must_stop(meter):
        entry[0], entry[1] = key, fives.stamp << 1 | possible
    return possible
