"""Both stages joined: pointless partitions, each rebuilt into a pointless game."""

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.checks import check_pointless, checked_batch, dealer_wins_jack
from havilering.errors import CheckError, NoSolutionError
from havilering.rules.house import Rules
from havilering.runtime.limits import NO_LIMITS, Budget, Limits
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.walks import NO_PATHS, Seeded, Walk
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import STOPPED, YES, Method

_VERSIONS = {"backtrack": 1, "cpsat": 2}  # raise one when its games change, so that stores can tell them apart
_STRETCH = 2**32  # attempts of the seeded order that belong to one chunk


def engine_version(method: Method) -> str:
    """CP-SAT's results also follow the version of OR-Tools."""
    from importlib.metadata import version

    return f"{_VERSIONS[method]} (OR-Tools {version('ortools')})" if method == "cpsat" else str(_VERSIONS[method])


def _walk(problem: Problem, seed: int, method: Method, uniform: bool, chunk: int) -> Walk:
    if uniform:
        from havilering.search.partitions.uniform import Uniform

        return Uniform(problem, seed, chunk * _STRETCH)
    if method == "cpsat":
        from havilering.search.partitions.by_cpsat import ByCpSat

        return ByCpSat(problem, seed, chunk * _STRETCH)
    return Seeded(problem, seed, range(chunk * _STRETCH, (chunk + 1) * _STRETCH))


def pointless_games(
    chunk: int, count: int, *, seed: int, method: Method, uniform: bool, suit: str, limits: Limits, rules: Rules
) -> GameBatch:
    """The first `count` games of one chunk of the seeded order; fewer if a limit stops the search for one.

    A partition that cannot be played is passed over.
    """
    problem = Problem(rules.ranks, rules=rules)
    walk = _walk(problem, seed, method, uniform, chunk)
    cards, leaders, found = problem.blank_rows(count), np.zeros((count, len(rules.ranks)), np.int8), 0
    budget = Budget(limits)
    while found < count:
        rows = problem.blank_rows(count - found if limits == NO_LIMITS else 1)
        filled = 0
        while not (filled or walk.done or budget.spent):
            filled = walk.advance(rows, NO_PATHS, budget)
        if walk.done and not filled:
            raise NoSolutionError("there is no pointless game under these rules")
        rebuilt = rebuild_array(rows[:filled], suit, JACK_WINNERS["other"], budget, method, rules=rules)
        played = (rebuilt.statuses == YES) & (np.cumsum(rebuilt.statuses == STOPPED) == 0)
        end = found + int(played.sum())
        np.compress(played, rebuilt.cards, 0, cards[found:end])
        np.compress(played, rebuilt.leaders, 0, leaders[found:end])
        found = end
        if not filled or STOPPED in rebuilt.statuses:
            break
        if played.any():
            budget = Budget(limits)
    batch = checked_batch(cards[:found], leaders[:found], suit, rules)
    check_pointless(batch.cards, rules.ranks, rules)
    if dealer_wins_jack(batch).any():
        raise CheckError("the search gave Jack Havel to the dealer")
    return batch
