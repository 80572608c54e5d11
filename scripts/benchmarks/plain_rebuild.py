"""The rebuilding search in plain Python: the same moves in the same order, Hall's condition, and restarts."""

import functools
import random
from contextlib import suppress
from itertools import count, permutations

from havilering.rules.house import STANDARD
from havilering.rules.tricks import winning_position


class RestartError(Exception):
    pass


@functools.cache
def _can_be_shared(suits, voids):
    return any(voids.isdisjoint(enumerate(order)) for order in set(permutations(suits)))


def _moves(left, voids, leader, fewest_voids):
    """Those that show the fewest new voids come first."""
    for new_voids in range(fewest_voids, 4):
        for trick in left:
            for order in permutations(trick):
                plays = [((leader + place) % 4, card[1]) for place, card in enumerate(order)]
                shown = {(seat, order[0][1]) for seat, suit in plays if suit != order[0][1]}
                if voids.isdisjoint(plays) and len(shown - voids) == new_voids:
                    yield trick, order, voids | shown


def rebuild(tricks):
    nogoods, tricks, generator, restart_limit = set(), list(tricks), random.Random(1), 24
    mixes = {trick: "".join(sorted(card[1] for card in trick)) for trick in tricks}

    def search(left, voids, leader, fewest_voids=0):
        nonlocal allowed
        for trick, order, grown in _moves(left, voids, leader, fewest_voids):
            rest = [other for other in left if other != trick]
            if not all(_can_be_shared(mixes[other], grown) for other in rest):
                continue
            winner = (leader + winning_position(order, STANDARD, "D")) % 4
            if ("JD" in trick and winner == 3) or (frozenset(rest), grown, winner) in nogoods:
                continue
            if (allowed := allowed - 1) < 0:
                raise RestartError
            if (line := search(rest, grown, winner) if rest else []) is not None:
                return [order, *line]
        nogoods.add((frozenset(left), voids, leader))
        return None

    for attempt in count(1):
        allowed, fewest_voids = restart_limit, 2 * (attempt % 4 == 0)
        with suppress(RestartError):
            if (line := search(tricks, frozenset(), 0, fewest_voids)) or not fewest_voids:
                return line
        generator.shuffle(tricks)
        restart_limit += restart_limit // 16
