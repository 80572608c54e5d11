"""A lower bound from a sketch of the deal, in which suits run out as they really do.

Only the marked cards, the fives and Jack Havel, are followed one by one; any other card may be played again.
So the sketch knows who can win what and where the marked cards can go, and has few positions. A ledger for each
suit makes its flushes pay, together, what that many flushes with different cards must cost.
"""

import numpy as np

from havilering.catalogue.compiled import DIAMONDS, suiting_of, trick_points, trick_winner
from havilering.runtime.bits import lowest_bit, mix, popcount, slot_of
from havilering.runtime.jit import Array, Record, helper, inline, layout
from havilering.runtime.limits import NODES
from havilering.search.analysis.floors import (
    after_trick,
    common_first,
    common_suits,
    led_by,
    playable_suits,
    suits_held,
)
from havilering.search.analysis.state import FAR, jack_bonus, must_stop, suit_lengths

_MEMO_BITS = 16
SKETCH = layout(
    stamp=np.int64,  # marks the memo's entries of the present drawing
    scarcest=np.int64,
    mark=(np.int64, 52),  # a bit for each marked card: a five's suit, or bit 4 for the jack
    marks_in=(np.int64, 4, 4),  # by seat and suit
    cost=(np.int16, 4, 256, 32, 4),  # the cheapest trick by leader, suits in playing order, marks and winning place
    flushes=(np.int64, 4, 4),  # by suit: the least that 0 to 3 flushes cost together
    memo=(np.int64, 1 << _MEMO_BITS, 3),
)


@helper
def _price_flushes(scoring: Record, position: Record, least: Array, cards: int, played: int, paid: int) -> None:
    """Lower `least` by every way to go on playing flushes from one suit's `cards`."""
    least[played] = min(least[played], paid)
    firsts = position.hands[0] & cards if played < 3 else 0
    while firsts:
        a, firsts, seconds = lowest_bit(firsts), firsts & firsts - 1, position.hands[1] & cards
        cards ^= 1 << a
        while seconds:
            b, seconds, thirds = lowest_bit(seconds), seconds & seconds - 1, position.hands[2] & cards
            while thirds:
                c, thirds, fourths = lowest_bit(thirds), thirds & thirds - 1, position.hands[3] & cards
                while fourths:
                    d, fourths = lowest_bit(fourths), fourths & fourths - 1
                    rest, cost = cards ^ (1 << b | 1 << c | 1 << d), paid + trick_points(scoring, a, b, c, d)
                    if cost < least[3]:
                        _price_flushes(scoring, position, least, rest, played + 1, cost)


@inline
def _charged(sketch: Record, ledger: int, suit: int, cost: int) -> tuple[int, int]:
    """The ledger after a flush, and the flush's cost. A suit's six bits are what it has paid, then how many."""
    least, paid, played = sketch.flushes[suit], ledger >> 6 * suit + 2 & 15, ledger >> 6 * suit & 3
    if played == 3 or cost >= FAR or (least[2] == 2 * least[1] and least[3] == 3 * least[1]):
        return ledger, cost
    cost = max(cost, least[played + 1] - paid)
    return ledger & ~(63 << 6 * suit) | (min(paid + cost, 15) << 2 | played + 1) << 6 * suit, cost


@helper
def draw_sketch(scoring: Record, position: Record, sketch: Record, cards: int, scarcest: int, jack_floor: int) -> None:
    sketch.stamp += 1
    sketch.scarcest = scarcest
    for index in range(1 << 17):
        sketch.cost[index >> 15, index >> 7 & 255, index >> 2 & 31, index & 3] = FAR
    for card in range(52):
        sketch.mark[card] = (card >> 2 == scarcest) << (card & 3) | (card == position.jack) << 4
    for seat in range(4):
        for suit in range(4):
            sketch.marks_in[seat, suit] = _marks(position, sketch, position.hands[seat] & DIAMONDS << suit)
    for suit in range(4):
        least, none = sketch.flushes[suit], 0 * cards
        least[0], least[1], least[2], least[3] = 0, 15, 15, 15
        _price_flushes(scoring, position, least, cards & DIAMONDS << suit, none, none)
        for played in range(2, 4):  # where so many cannot be played, let the suit look as if it needs no ledger
            if least[played] == 15 and _shortest(position, cards & DIAMONDS << suit) < played:
                least[played] = played * least[1]
    firsts = position.hands[0] & cards
    while firsts:
        first, firsts, seconds = lowest_bit(firsts), firsts & firsts - 1, position.hands[1] & cards
        while seconds:
            second, seconds, thirds = lowest_bit(seconds), seconds & seconds - 1, position.hands[2] & cards
            while thirds:
                third, thirds, fourths = lowest_bit(thirds), thirds & thirds - 1, position.hands[3] & cards
                while fourths:
                    a, b, c, d, fourths = first, second, third, lowest_bit(fourths), fourths & fourths - 1
                    marks = sketch.mark[a] | sketch.mark[b] | sketch.mark[c] | sketch.mark[d]
                    points = trick_points(scoring, a, b, c, d) - jack_floor * (marks >> 4)
                    for leader in range(4):
                        cheapest, place = sketch.cost[leader, suiting_of(a, b, c, d), marks], trick_winner(a, b, c, d)
                        bonus = jack_bonus(scoring, position, marks >> 4 << position.jack, (leader + place) & 3)
                        cheapest[place] = min(cheapest[place], points + bonus)
                        a, b, c, d = b, c, d, a


@inline
def _shortest(position: Record, cards: int) -> int:
    hands = position.hands
    return min(
        popcount(hands[0] & cards), popcount(hands[1] & cards), popcount(hands[2] & cards), popcount(hands[3] & cards)
    )


@inline
def _marks(position: Record, sketch: Record, cards: int) -> int:
    return int(cards >> 4 * sketch.scarcest & 15 | (cards >> position.jack & 1) << 4)


@helper
def _allows(sketch: Record, meter: Array, lengths: int, leader: int, waiting: int, ledger: int, allowed: int) -> bool:
    held = suits_held(lengths)
    common = common_suits(held)
    if not (common or waiting) or must_stop(meter):
        return True
    for suit in range(4):
        ledger &= -1 if common >> suit & 1 else ~(63 << 6 * suit)
    name = sketch.stamp << 31 | ledger << 7 | waiting << 2 | leader
    entry = sketch.memo[slot_of(lengths ^ mix(name), _MEMO_BITS)]
    lower, upper = (entry[2] >> 16, entry[2] & 0xFFFF) if entry[0] == lengths and entry[1] == name else (0, FAR)
    if allowed < lower or allowed >= upper:
        return bool(allowed >= upper)
    meter[NODES] += 1
    for marked in (True, False):  # placing a marked card first finds a way out soonest
        leads = held & 15 & ~common | common << 4
        while leads:
            led, leads = lowest_bit(leads) & 3, leads & leads - 1
            seconds = common_first(playable_suits(held, 1, led), common)
            while seconds:
                second, seconds = lowest_bit(seconds) & 3, seconds & seconds - 1
                thirds = common_first(playable_suits(held, 2, led), common)
                while thirds:
                    third, thirds = lowest_bit(thirds) & 3, thirds & thirds - 1
                    fourths = common_first(playable_suits(held, 3, led), common)
                    while fourths:
                        fourth, fourths = lowest_bit(fourths) & 3, fourths & fourths - 1
                        rest = after_trick(lengths, led, second, third, fourth)
                        suiting = suiting_of(led, second, third, fourth)
                        may = must = 0
                        for place in range(4):
                            suit = suiting >> 6 - 2 * place & 3
                            marks = sketch.marks_in[(leader + place) & 3, suit] & waiting
                            may, must = may | marks, must | (0 if rest >> 16 * place + 4 * suit & 15 else marks)
                        marks = may if marked else 0
                        while marks or not marked:
                            for place in range(0 if must & ~marks else 4):
                                after, cost = ledger, 0 * ledger + sketch.cost[leader, suiting, marks, place]
                                if suiting == 85 * led:
                                    after, cost = _charged(sketch, ledger, led, cost)
                                turned, winner, left = led_by(rest, place), (leader + place) & 3, allowed - cost
                                if left >= 0 and _allows(sketch, meter, turned, winner, waiting ^ marks, after, left):
                                    if not must_stop(meter):
                                        entry[0], entry[1], entry[2] = lengths, name, lower << 16 | allowed
                                    return True
                            if not marks:
                                break
                            marks = marks - 1 & may
    entry[0], entry[1], entry[2] = lengths, name, allowed + 1 << 16 | upper
    return False


@inline
def sketch_allows(position: Record, sketch: Record, meter: Array, cards: int, leader: int, allowed: int) -> bool:
    """Might the rest cost at most `allowed`? Also true when the meter runs out."""
    lengths, waiting = suit_lengths(position, cards, leader), _marks(position, sketch, cards)
    return _allows(sketch, meter, lengths, leader, waiting, 0 * cards, allowed)
