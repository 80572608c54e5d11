"""Good lines for the greatest total: a beam search that ranks positions by points so far plus their renewed bound."""

import numpy as np

from havilering.runtime.bits import popcount, slot_of
from havilering.runtime.jit import Array, Record, kernel, layout
from havilering.search.analysis.prices import PRICES, mask_of_move, outcome, renew
from havilering.search.analysis.state import heapify, must_stop, pop_greatest, write_trick

WIDEST = 1 << 14
_CHOICES = 8  # tricks kept from each position of a full beam
_LATE_TRICKS = 6
_SEEN_BITS = 16
BEAM = layout(
    cards=(np.int64, 14, WIDEST),
    leader=(np.int8, 14, WIDEST),
    points=(np.int32, 14, WIDEST),
    step=(np.int64, 14, WIDEST),  # the parent's place, above the trick that led here
    prices=(np.int32, 2, WIDEST, PRICES),
    offers=(np.int64, _CHOICES * WIDEST),
    seen=(np.int64, 1 << _SEEN_BITS),
)


@kernel
def sweep(
    scoring: Record, position: Record, market: Record, beam: Record, meter: Array, need: int, hope: int, width: int
) -> bool:
    """Look for a line worth `need` or more, and leave it in the position.

    The early tricks, where lists are long, are taken only from those that a line worth `hope` could hold.
    """
    tricks, count = popcount(position.cards) >> 2, 1
    beam.cards[0, 0], beam.leader[0, 0], beam.points[0, 0] = position.cards, position.leader, 0
    for level in range(tricks):
        offered, here = 0, 2 if level else 1  # every position takes its candidates from the first
        if level and tricks - level == _LATE_TRICKS:
            renew(position, market, meter, here - 1, position.cards, position.leader, need)
        for place in range(count):
            if must_stop(meter):
                return False
            for index in range(PRICES if level else 0):
                market.prices[1, index] = beam.prices[~level & 1, beam.step[level, place] >> 24, index]
            cards, leader = beam.cards[level, place], np.int64(beam.leader[level, place])
            wanted = (hope if not level and tricks > _LATE_TRICKS else need) - beam.points[level, place]
            size = renew(position, market, meter, here, cards, leader, wanted)  # type: ignore[arg-type]
            for index in range(PRICES):
                beam.prices[level & 1, place, index] = market.prices[here, index]
            for taken in range(min(size, _CHOICES * width // count)):
                move = pop_greatest(market.order[here - 1], size - taken)
                beam.offers[offered] = move >> 24 << 38 | place << 24 | move & 0xFFFFFF
                offered += 1
        heapify(beam.offers, offered)
        count = 0
        for slot in range(1 << _SEEN_BITS if not level else 0):
            beam.seen[slot] = 0
        while offered and count < width:
            step, offered = pop_greatest(beam.offers, offered) & (1 << 38) - 1, offered - 1
            points, winner = outcome(scoring, position, step, np.int64(beam.leader[level, step >> 24]))  # type: ignore[arg-type]
            cards, points = (
                beam.cards[level, step >> 24] ^ mask_of_move(step),
                market.sign * points + beam.points[level, step >> 24],
            )
            key = cards << 2 | winner
            if not cards or beam.seen[slot_of(key, _SEEN_BITS)] != key:
                beam.seen[slot_of(key, _SEEN_BITS)] = key
                beam.cards[level + 1, count], beam.leader[level + 1, count] = cards, winner
                beam.points[level + 1, count], beam.step[level + 1, count] = points, step
                count += 1
    best = 0
    for place in range(count):
        best = place if beam.points[tricks, place] > beam.points[tricks, best] else best
    if not count or beam.points[tricks, best] < need:
        return False
    position.found = beam.points[tricks, best]
    for level in range(tricks, 0, -1):
        write_trick(position, level - 1, beam.step[level, best])
        best = beam.step[level, best] >> 24
    return True
