"""Constrained games, and all the games of a partition."""

import random
import statistics
from collections import Counter
from contextlib import suppress
from itertools import combinations

import havilering
from benchmarks.timing import HAVILERING, ROOT, Row, best_seconds, measured, one_core, seconds
from havilering.bots.names import REWARDS

_LIMIT = 10
_GAMES = 30
_HAND_SIZES = (1, 1, 2, 3, 4, 6, 9, 13)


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
            f"`solve` given {' and '.join(names)}",
            {
                f"answered in {_LIMIT} s": f"{answered} of {len(times)}",
                "median": f"{1000 * statistics.median(times):.0f} ms",
                "slowest": f"{max(times):.2f} s",
            },
        )


def count_games():
    path = ROOT / "data/published/partitions.json"
    partitions = list(havilering.read(path))
    with one_core():
        best_seconds(lambda: havilering.count_games(partitions[0]), 1)
        times = [seconds(lambda each=each: havilering.count_games(each)) for each in partitions]
        _, megabytes = measured(*HAVILERING, "rebuild", path, "--count")
    yield Row(
        "counting the games of each of the article's partitions",
        {
            "median": f"{statistics.median(times):.2f} s",
            "slowest": f"{max(times):.2f} s",
            "peak memory": f"{megabytes:.0f} MB",
        },
    )


def _from_a_game(kind, game, chance):
    number = chance.randint(1, 13)
    cards = game.tricks[number - 1].cards
    seat = chance.randrange(4)
    if kind == "holds":
        return f"{seat}:{' '.join(chance.sample(game.hands[seat], chance.choice(_HAND_SIZES)))}"
    if kind == "wins":
        seat = game.tricks[number - 1].winner
        won = [str(turn) for turn, trick in enumerate(game.tricks, 1) if trick.winner == seat]
        return f"{seat}:{','.join(chance.sample(won, chance.randint(1, len(won))))}"
    count = chance.randint(1, 4)
    chosen = {"pinned": cards, "play": cards[:count], "at": chance.sample(cards, count)}[kind]
    return " ".join(chosen) if kind == "pinned" else f"{number}:{' '.join(chosen)}"


def _made_up(kind, chance):
    def cards(count):
        return " ".join(chance.sample(havilering.DECK, count))

    if kind == "pinned":
        return cards(4)
    if kind == "holds":
        return f"{chance.randrange(4)}:{cards(chance.choice(_HAND_SIZES))}"
    if kind == "wins":
        first, last = sorted(chance.choices(range(1, 14), k=2))
        return f"{chance.randrange(4)}:{first}-{last}"
    return f"{chance.randint(1, 13)}:{cards(chance.randint(1, 4))}"


def seeded_requests(count, seed):
    """Keywords for `solve`, with whether a game is known to exist. Every other one is made up at random."""
    chance = random.Random(seed)
    partitions = havilering.partitions(None, seed=seed)
    for index in range(count):
        kinds = chance.choices(("total", "pinned", "holds", "play", "at", "wins"), k=chance.randint(1, 4))
        game = None
        if index % 2 == 0 and "total" in kinds:
            game = next(havilering.simulate(seed=seed + index, bots="standard", reward=chance.choice(REWARDS)))
        elif index % 2 == 0:
            game = havilering.rebuild(next(partitions), seed=index, method="cpsat")
        request = {}
        for kind in kinds:
            if kind == "total":
                request[kind] = game.total if game else chance.choice((chance.randint(4, 15), chance.randint(5, 80)))
            else:
                request.setdefault(kind, []).append(
                    _from_a_game(kind, game, chance) if game else _made_up(kind, chance)
                )
        yield request, game is not None


def _outcome(request):
    try:
        next(havilering.solve(seconds=_LIMIT, **request))
    except havilering.NoSolutionError:
        return "proofs"
    except havilering.StoppedError:
        return "stopped"
    return "games"


def requests():
    cases = list(seeded_requests(300, seed=1000))
    _outcome({"total": 6, "holds": "0:AS"})
    outcomes, times = [], []
    with one_core():
        for request, is_possible in cases:
            times.append(seconds(lambda request=request: outcomes.append(_outcome(request))))
            assert not (is_possible and outcomes[-1] == "proofs"), request
    in_time = Counter(outcome if each <= _LIMIT else "stopped" for outcome, each in zip(outcomes, times, strict=True))
    yield Row(
        f"{len(cases)} seeded requests in {_LIMIT} s",
        f"{in_time['games']} games, {in_time['proofs']} proofs and {in_time['stopped']} stopped; "
        f"median: {1000 * statistics.median(times):.0f} ms; 99th percentile: "
        f"{statistics.quantiles(times, n=100)[-1]:.2f} s",
    )
