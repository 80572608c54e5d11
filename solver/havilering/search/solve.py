"""Both stages joined: pointless partitions, each rebuilt into a pointless game."""

import numpy as np

from havilering.checking.batches import GameBatch, check_pointless, checked_batch
from havilering.errors import CheckError, NoSolutionError
from havilering.rules.cards import CARD_INDEX, DEFAULT_DEALER, RANKS
from havilering.rules.house import Rules
from havilering.runtime.limits import NO_LIMITS, Budget, Limits
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.stream import NO_PATHS
from havilering.search.partitions.walks import Spread, Walk
from havilering.search.rebuild.games import rebuild_array, warm_up
from havilering.search.rebuild.kernel import JACK_WINNERS, PLAYABLE, STOPPED

_STRETCH = 1 << 32  # attempts of the seeded order that belong to one chunk


def _walk(problem: Problem, seed: int, method: str, uniform: bool, chunk: int) -> Walk:
    if uniform:
        from havilering.search.counting.uniform import Uniform

        return Uniform(problem, seed, chunk * _STRETCH)
    if method == "cpsat":
        from havilering.search.partitions.by_cpsat import ByCpSat

        return ByCpSat(problem, seed, chunk * _STRETCH)
    return Spread(problem, seed, range(chunk * _STRETCH, (chunk + 1) * _STRETCH))


def pointless_games(
    chunk: int, count: int, *, seed: int, method: str, uniform: bool, suit: str, limits: Limits, rules: Rules
) -> GameBatch:
    """The first `count` games of one chunk of the seeded order; fewer if a limit stops the search for one.

    A partition that cannot be played is passed over.
    """
    problem = Problem(rules=rules)
    walk = _walk(problem, seed, method, uniform, chunk)
    warm_up(method)
    cards, leaders, found = problem.blank_rows(count), np.zeros((count, 13), np.int8), 0
    if walk.path_width:
        walk.advance(cards[:0], NO_PATHS, Budget())
    while found < count:
        budget, rows = Budget(limits), problem.blank_rows(count - found if limits == NO_LIMITS else 1)
        filled = 0
        while not (filled or walk.done or budget.spent):
            filled = walk.advance(rows, NO_PATHS, budget)
        if walk.done and not filled:
            raise NoSolutionError("there is no pointless game under these rules")
        rebuilt = rebuild_array(rows[:filled], suit, JACK_WINNERS["other"], budget, method)
        played = (rebuilt.statuses == PLAYABLE) & (np.cumsum(rebuilt.statuses == STOPPED) == 0)
        end = found + int(played.sum())
        cards[found:end], leaders[found:end], found = rebuilt.cards[played], rebuilt.leaders[played], end
        if not filled or STOPPED in rebuilt.statuses:
            break
    batch = checked_batch(cards[:found], leaders[:found], suit, rules)
    check_pointless(batch.cards, RANKS, rules)
    if (batch.winners[(batch.cards == CARD_INDEX["J" + suit]).any(axis=2)] == DEFAULT_DEALER).any():
        raise CheckError("the search gave Jack Havel to the dealer")
    return batch
