"""Constrained games, and all the games of a partition."""

import statistics
from contextlib import suppress
from itertools import combinations

import havilering
from benchmarks.timing import HAVILERING, ROOT, Row, best_seconds, measured, one_core, seconds

_LIMIT = 10
_GAMES = 30


def _kinds_of_constraint(game, seat):
    return {
        "a whole hand": {"holds": {seat: game.hands[seat]}},
        "the first two tricks": {"play": {1: game.tricks[0].cards, 2: game.tricks[1].cards}},
        "all 13 winners": {"wins": [f"{trick.winner}:{number}" for number, trick in enumerate(game.tricks, 1)]},
    }


def _random_pointless_games():
    """A uniform partition, and a uniform game of it."""
    for seed, partition in enumerate(havilering.partitions(_GAMES, uniform=True, seed=1000)):
        yield next(havilering.games_of(partition, uniform=True, seed=seed))


def _solve(constraints):
    with suppress(havilering.StoppedError):
        next(havilering.solve(seconds=_LIMIT, **constraints))


def constrained():
    cases = [_kinds_of_constraint(game, index % 4) for index, game in enumerate(_random_pointless_games())]
    _solve({"wins": "0:1"})
    for names in [*combinations(cases[0], 1), *combinations(cases[0], 2)]:
        with one_core():
            times = [
                seconds(lambda case=case, names=names: _solve({k: v for name in names for k, v in case[name].items()}))
                for case in cases
            ]
        answered = sum(each < _LIMIT for each in times)
        yield Row(
            f"`solve` given {' and '.join(names)}: answered in {_LIMIT} s; median; slowest",
            f"{answered} of {len(times)}; {1000 * statistics.median(times):.0f} ms; {max(times):.2f} s",
        )


def count_games():
    path = ROOT / "data/published/partitions.json"
    partitions = list(havilering.read(path))
    with one_core():
        best_seconds(lambda: havilering.count_games(partitions[0]), 1)
        times = [seconds(lambda each=each: havilering.count_games(each)) for each in partitions]
        _, megabytes = measured(*HAVILERING, "rebuild", path, "--count")
    yield Row(
        "counting the games of each of the article's partitions: median; slowest; peak memory",
        f"{statistics.median(times):.2f} s; {max(times):.2f} s; {megabytes:.0f} MB",
    )
