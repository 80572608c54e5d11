"""A careful player's habits: feed a trick that our side is likely to win, starve one that it is not, and keep
high cards for later. They look at one hand and at what is public, and at nothing else.
"""

import functools

import numpy as np

from havilering.catalogue.compiled import DIAMONDS, winning_suits
from havilering.catalogue.tables import points_by_shape
from havilering.play.world import COMPETITIVE, MISERE, completed, legal_in, turn_of
from havilering.rules.house import Rules
from havilering.runtime.bits import lowest_bit, popcount
from havilering.runtime.jit import Record, helper, inline, layout, new_record

_SURE = 16  # chances are in sixteenths, from -16 (theirs) to 16 (ours), and so are expected points
_PROMISE = layout(points=(np.int32, 3, 1 << 12))  # a trick's mean points by its first one, two or three ranks


@functools.lru_cache(maxsize=8)
def promise_table(rules: Rules) -> Record:
    table, points = new_record(_PROMISE), points_by_shape(rules)[0].reshape((16,) * 4)[:13, :13, :13, :13]
    weights = np.ones(points.shape)
    ranks = np.indices(points.shape)
    for place in range(1, 4):
        weights *= 4 - (ranks[:place] == ranks[place]).sum(axis=0)
    for known in (1, 2, 3):
        later = tuple(range(known, 4))
        means = np.pad(_SURE * (points * weights).sum(axis=later) / weights.sum(axis=later), (0, 3))
        table.points[known - 1, : means.size] = means.ravel().round()
    return table


@inline
def _chance(state: Record, hand: int, trick: int) -> int:
    """How likely our side is to win the trick, which now holds our card and is not yet full."""
    place, led, present, top, holder = int(state.place), trick & 3, 0, -1, 0
    for index in range(place + 1):
        present |= 1 << (trick >> 6 * index & 3)
    suits = winning_suits(present, led)
    for index in range(place + 1):
        card = trick >> 6 * index & 63
        if suits >> (card & 3) & 1 and card > top:
            top, holder = card, index
    ours, unseen = (holder ^ place) & 1 == 0, state.left & ~hand
    higher = popcount(unseen & DIAMONDS << (top & 3) & -(2 << top)) if top & 3 == led else 0
    next_is_void = int(state.voids) >> 4 * ((turn_of(state) + 1) & 3) + led & 1
    last_is_void = int(state.voids) >> 4 * ((turn_of(state) + 3 - place) & 3) + led & 1
    if place == 1:  # our partner plays last
        return (12 if ours else -8 + 4 * min(higher, 3)) + 4 * last_is_void * (not ours) - 6 * next_is_void * ours
    if not ours:
        return -_SURE
    return 13 - 10 * min(higher, 1) - 4 * min(higher, 4) - 14 * (next_is_void | last_is_void) * (higher < 2)


@helper
def by_habit(scoring: Record, promise: Record, state: Record, hand: int, reward: int) -> int:
    options, seat, place, ranks, has_jack = legal_in(state, hand), turn_of(state), state.place, 0, False
    if not options & options - 1:
        return lowest_bit(options)
    for index in range(place):
        ranks = ranks << 4 | state.trick >> 6 * index + 2 & 15
        has_jack |= state.trick >> 6 * index & 63 == state.jack
    best = -(1 << 60)
    while options:
        card, options = lowest_bit(options), options & options - 1
        if place == 3:
            points, winner = completed(scoring, state, card)
            stake, chance = _SURE * points, _SURE - 2 * _SURE * ((winner ^ seat) & 1)
        else:
            stake = promise.points[place, ranks << 4 | card >> 2] + _SURE * scoring.jack * (
                has_jack or card == state.jack
            )
            chance = _chance(state, hand, state.trick | card << 6 * place)
        if reward != COMPETITIVE:
            chance = -_SURE if reward == MISERE else _SURE
        keeping = 12 * (card >> 2) + 4 * popcount(hand & DIAMONDS << (card & 3))
        best = max(best, chance * stake - keeping << 6 | card)
    return best & 63
