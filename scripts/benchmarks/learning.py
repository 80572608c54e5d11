"""Training, the trained bots, and puzzles."""

import tempfile
from functools import partial

import havilering
from benchmarks.baselines import baseline_output
from benchmarks.timing import HAVILERING, Row, measured, one_core, seconds
from havilering.results.puzzles import GRADES

_GAMES = 30_000
_BASELINE_SECONDS = 15


def train():
    """The baseline is the method's prototype, in C++. It trains for so many seconds, and prints its number of games."""
    with tempfile.TemporaryDirectory() as folder:
        havilering.train(path := f"{folder}/bot.npz", 1)
        with one_core():
            alone = seconds(lambda: havilering.train(path, _GAMES))
            printed = baseline_output("HAVILERING_SELFPLAY_BASELINE", _BASELINE_SECONDS, f"{folder}/baseline")
        together = seconds(lambda: havilering.train(path, _GAMES))
    row = Row(f"games a second, learning from {_GAMES:,}", f"{_GAMES / alone:,.0f}")
    if printed:
        theirs = int(printed.split()[0]) / _BASELINE_SECONDS
        row = row._replace(beside=f"C++ prototype: {theirs:,.0f}", ratio=_GAMES / alone / theirs)
    yield row
    yield Row(
        "the same on every core", f"{_GAMES / together:,.0f}", f"one core: {_GAMES / alone:,.0f}", alone / together
    )


def trained_bots():
    next(havilering.simulate(bots="network"))
    with tempfile.TemporaryDirectory() as folder, one_core():
        taken, _ = measured(
            *HAVILERING, "simulate", "-n", _GAMES, "--bots", "network", "--out", f"{folder}/games.parquet"
        )
        a_game = seconds(lambda: list(havilering.simulate(10, seed=1000, bots="master"))) / 10
    yield Row("checked games of `network` a second, to Parquet, whole process", f"{_GAMES / taken:,.0f}")
    yield Row("a card of `master`, on average", f"{1000 * a_game / 52:.0f} ms")


def puzzles():
    for kind, tricks in (("rebuild", None), ("ending", 3), ("ending", 5), ("ending", 7)):
        next(havilering.puzzles(kind, grade="easy", tricks=tricks and 3))
        with one_core():
            times = [
                seconds(partial(list, havilering.puzzles(kind, 10, number=1000, grade=grade, tricks=tricks)))
                for grade in ("easy", "medium", "hard")
            ]
        name = f"endings of {tricks} tricks" if tricks else "rebuild puzzles"
        yield Row(f"ten {name}", {grade: f"{each:.1f} s" for grade, each in zip(GRADES, times, strict=True)})
