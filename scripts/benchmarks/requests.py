"""Requests of a user's own: conditions on tricks, and wants about games."""

import random
import statistics
from collections import deque
from contextlib import suppress
from functools import partial

import havilering
from benchmarks.timing import Row, best_seconds, seconds
from havilering.catalogue.conditions import tricks_meeting
from havilering.rules.figures import every_figure

_SEED = 2027
_LIMIT = 10


def seeded_conditions(count, seed=_SEED):
    chance = random.Random(seed)
    columns = ["fifteen", "thirty_one", "pair", "prial", "run3", "run4", "ruffle3", "flush"]
    kinds = [
        lambda: f"points {chance.choice(['=', '=', '>=', '<='])} {chance.randint(0, 12)}",
        lambda: f"{chance.choice(columns)} {chance.choice(['= 0', '> 0', '= 1'])}",
        lambda: f"points % {chance.randint(2, 4)} = {chance.randint(0, 1)}",
        lambda: f"card4 - card1 {chance.choice('<>')} {chance.randint(8, 30)}",
        lambda: f"cards {chance.choice(['LIKE', 'LIKE', 'NOT LIKE'])} '%{chance.choice([*'DHSC', 'D%C', 'S%C'])}%'",
    ]
    conditions = {}
    while len(conditions) < count:
        conditions[
            chance.choice([" AND ", " AND ", " OR "]).join(chance.choice(kinds)() for _ in range(chance.randint(1, 3)))
        ] = None
    return list(conditions)


def _first_partition(where):
    with suppress(havilering.NoSolutionError):
        return next(havilering.partitions(where=where, seconds=_LIMIT))
    return None


def conditions():
    import multiprocessing

    _first_partition("flush = 1"), _first_partition("points = 2")
    times, found = {}, []
    for where in seeded_conditions(100):
        times[where] = _LIMIT
        with suppress(havilering.StoppedError):
            times[where] = seconds(lambda where=where: _first_partition(where) and found.append(where))
    ours = {"median": f"{statistics.median(times.values()):.3f} s", "worst": f"{max(times.values()):.2f} s"}
    yield Row(f"a first partition or a proof, for 100 conditions, of which {len(found)} have one", ours)

    sample = list(times)[:20]
    theirs = [_by_xcover(multiprocessing.get_context("fork"), where) for where in sample]
    total = sum(times[where] for where in sample)
    beside = f"xcover, stopped at {_LIMIT} s for {theirs.count(_LIMIT)} of them: {sum(theirs):.0f} s"
    yield Row("the first 20 of those, in all", f"{total:.1f} s", beside, sum(theirs) / total)
    for where in ("points = 2", "fifteen > 0 AND pair > 0"):
        rate = 10**6 / best_seconds(partial(havilering.partition_array, 10**6, where=where))
        yield Row(f"partitions where `{where}`", f"{rate:,.0f} a second")


def _by_xcover(context, where):
    """It cannot be stopped, so it runs in a process of its own."""
    from xcover import covers

    options = tricks_meeting(where, havilering.Rules()).tolist()
    next(covers([[0], [1]]))  # which compiles it
    child = context.Process(target=lambda: options and next(covers(options, primary=list(range(52))), None))
    taken = seconds(lambda: (child.start(), child.join(_LIMIT)))
    child.kill()
    return min(taken, _LIMIT)


def seeded_requests(count, seed=_SEED):
    """Each has up to four wants that a real game meets. Half of those games are pointless."""
    chance, figures = random.Random(seed), {}
    for figure in every_figure(havilering.Rules()):
        figures.setdefault(figure.name, []).append(figure)
    pointless = havilering.solve(count, seed=seed)
    played = (game for game in havilering.simulate(4 * count, seed=seed, bots="standard") if game.dealer == 3)
    for index in range(count):
        game = next(played if index % 2 else pointless)
        usable = [
            name
            for name, (first, *_) in figures.items()
            if first.of(game) is not None and (index % 2 or first.about != "points")
        ]
        names = chance.sample(usable, chance.randint(1, 4))
        if index % 2 and all(figures[name][0].about != "points" for name in names):
            names[0] = "total"
        yield [_want_of(chance.choice(figures[name]), game, chance) for name in names]


def _want_of(figure, game, chance):
    value = figure.of(game)
    if figure.name == "shape":
        return f"{figure}={'-'.join(map(str, value))}"
    return f"{figure}{chance.choice(['=', '=', '<=', '>='])}{value}"


def seconds_for(want, **options):
    try:
        return seconds(lambda: next(havilering.solve(want=want, seconds=_LIMIT, **options)))
    except havilering.StoppedError:
        return _LIMIT


def wants():
    requests = list(seeded_requests(200))
    seconds_for(["total=40"]), seconds_for(["voids=3"], method="cpsat")
    times = [seconds_for(want) for want in requests]
    ours = {"median": f"{statistics.median(times):.3f} s", "worst": f"{max(times):.2f} s"}
    yield Row(
        f"200 requests of up to four wants, of which {sum(time < _LIMIT for time in times)} take under {_LIMIT} s", ours
    )
    theirs = [min(_LIMIT, seconds_for(want, method="cpsat")) for want in requests[:10]]
    beside = f"our CP-SAT model, stopped at {_LIMIT} s for {theirs.count(_LIMIT)} of them: {sum(theirs):.0f} s"
    yield Row("the first 10 of those, in all", f"{sum(times[:10]):.2f} s", beside, sum(theirs) / sum(times[:10]))
    for count, options in ((2000, {"holds": "0:AS KS"}), (200, {"total": 40})):
        taken = best_seconds(lambda count=count, options=options: deque(havilering.solve(count, **options), 0))
        yield Row(f"`solve -n {count}` with {options}", f"{taken:.2f} s")
