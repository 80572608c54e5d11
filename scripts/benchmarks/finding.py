"""Partitions and rebuilding."""

import sys
import tempfile
from collections import deque
from itertools import islice

from ortools.sat.python import cp_model
from xcover import covers

import havilering
from benchmarks import first_cover, plain_rebuild
from benchmarks.timing import HAVILERING, Row, best_seconds, measured, one_core, seconds
from havilering.checking.checks import checked_batch
from havilering.rules.house import STANDARD
from havilering.runtime.limits import Budget
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.games import rebuild_array


@one_core()
def _array_rates():
    ours = 3_000_000 / best_seconds(lambda: havilering.partition_array(3_000_000), 4)
    seeded = 100_000 / best_seconds(lambda: havilering.partition_array(100_000, seed=1), 2)
    stream = covers(first_cover.pointless_tricks())
    next(stream)  # its set-up is not counted
    return ours, seeded, 200_000 / best_seconds(lambda: deque(islice(stream, 200_000), 0))


def array():
    ours, seeded, theirs = _array_rates()
    yield Row("partitions a second into an array, checked", f"{ours:,.0f}", f"xcover: {theirs:,.0f}", ours / theirs)
    yield Row("partitions a second with a seed, each unlike the last", f"{seeded:,.0f}")


def first_game():
    with one_core():
        ours, theirs = (
            min(measured(*command)[0] for _ in range(5))
            for command in ([*HAVILERING, "solve"], [sys.executable, "-P", first_cover.__file__])
        )
    yield Row(
        "`havilering solve`, whole process", f"{ours:.2f} s", f"xcover's first cover: {theirs:.2f} s", theirs / ours
    )


def _plain_model(tricks):
    model, holding = cp_model.CpModel(), {card: [] for card in havilering.DECK}
    for trick in tricks:
        chosen = model.new_bool_var("")
        for card in trick:
            holding[card].append(chosen)
    for options in holding.values():
        model.add_exactly_one(options)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL


def cpsat():
    tricks = first_cover.pointless_tricks()
    with one_core():
        ours, theirs = (
            best_seconds(lambda: next(havilering.partitions(method="cpsat"))),
            seconds(lambda: _plain_model(tricks)),
        )
    yield Row("first partition by CP-SAT", f"{ours:.3f} s", f"64,512 Booleans: {theirs:.1f} s", theirs / ours)


def rebuild():
    rows, partitions = havilering.partition_array(50_000, seed=1), list(havilering.partitions(500, seed=1))

    def compiled():
        rebuilt = rebuild_array(rows, "D", JACK_WINNERS["other"], Budget())
        checked_batch(rebuilt.cards, rebuilt.leaders, "D", STANDARD)

    with one_core():
        ours = len(rows) / best_seconds(compiled)
        plain = len(partitions) / best_seconds(lambda: [plain_rebuild.rebuild(each.tricks) for each in partitions], 2)
        by_cpsat = 8 / seconds(lambda: [havilering.rebuild(each, method="cpsat") for each in partitions[:8]])
    work = "games rebuilt a second, checked"
    yield Row(work, f"{ours:,.0f}", f"plain Python: {plain:,.0f}", ours / plain)
    yield Row(work, f"{ours:,.0f}", f"our CP-SAT model: {by_cpsat:.1f}", ours / by_cpsat)


def bulk():
    with tempfile.TemporaryDirectory() as folder, one_core():
        command = [*HAVILERING, "solve", "-n", 100_000, "--seed", 1, "--workers", 1, "--out", f"{folder}/games.parquet"]
        rate = 100_000 / min(measured(*command)[0] for _ in range(3))
    yield Row("games a second, `solve -n 100000` to Parquet, whole process", f"{rate:,.0f}")
