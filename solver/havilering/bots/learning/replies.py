"""What the rest of a trick should bring the leader's side, as one seat can judge it.

A later seat holds each unseen card by chance, and plays the one that is best for this trick alone. Only its three best
cards are told apart, which needs no sorting.
"""

from itertools import product

import numpy as np

from havilering.bots.kernels.world import Public
from havilering.compiled.cards import for_side_of, seat_at
from havilering.compiled.play import winning_place
from havilering.compiled.scoring import Scoring, points_in_play
from havilering.compiled.tricks import unpack_trick, with_card
from havilering.jit import Array, bit, each_bit, inline, popcount

_FAR = 1e6
_NOTHING_YET = (_FAR, _FAR, _FAR, 0.0)
_MOST_UNSEEN = 39

Tally = tuple[float, float, float, float]  # the three least values, and the sum of all


def _chances() -> Array:
    """By how many seats could hold each card, and how many cards there are: the chance that a seat which has some plays
    its best, its second, its third or any one other; and then the chance that it has none.
    """
    chances = np.zeros((4, _MOST_UNSEEN + 1, 5))
    chances[:, 0, 4] = 1
    for holders, count in product((2, 3), range(1, _MOST_UNSEEN + 1)):
        in_turn = (1 - 1 / holders) ** np.arange(count) / holders
        chances[holders, count, : min(count, 3)] = in_turn[:3] / in_turn.sum()
        chances[holders, count, 3] = in_turn[3:].mean() / in_turn.sum() if count > 3 else 0
        chances[holders, count, 4] = 1 - in_turn.sum()
    return chances


_CHANCES = _chances()


@inline
def _with_value(tally: Tally, value: float) -> Tally:
    first, second, third, total = tally
    return min(first, value), max(first, min(second, value)), max(second, min(third, value)), total + value


@inline
def _expected_least(tally: Tally, holders: int, count: int) -> float:
    first, second, third, total = tally
    chances = _CHANCES[holders, count]
    return float(
        chances[0] * first + chances[1] * second + chances[2] * third + chances[3] * (total - first - second - third)
    )


@inline
def last_reply(scoring: Scoring, state: Public, trick: int, pool: int, holders: int) -> tuple[float, float]:
    """The expected gain if the last seat plays from `pool`, and the chance that it holds none of those."""
    a, b, c, _ = unpack_trick(trick)
    tally = _NOTHING_YET
    for d in each_bit(pool):
        place = winning_place(scoring.trumps, a, b, c, d)
        points = points_in_play(scoring, (a, b, c, d), state.jack, seat_at(state.leader, place) == state.dealer)
        tally = _with_value(tally, float(for_side_of(place, points)))
    return _expected_least(tally, holders, popcount(pool)), _CHANCES[holders, popcount(pool), 4]


@inline
def two_replies(scoring: Scoring, state: Public, trick: int, pool: int) -> float:
    """The expected gain if the third and the last seat both play from `pool`."""
    losses = _NOTHING_YET
    for c in each_bit(pool):
        gain, _ = last_reply(scoring, state, with_card(trick, 2, c), pool ^ bit(c), 3)
        losses = _with_value(losses, -gain)
    return -_expected_least(losses, 3, popcount(pool))
