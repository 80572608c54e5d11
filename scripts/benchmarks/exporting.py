"""The main job: from a command to a checked file of games. Each command runs in this process, once it is warm."""

import io
import json
import os
import sys
import tempfile
import time
from collections import deque
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial

import duckdb

import havilering
from benchmarks.timing import Row, best_seconds, on_cores
from havilering.cli.main import main

_GAMES = 500_000


def _command(*arguments):
    sys.argv = ["havilering", *map(str, arguments)]
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())), redirect_stderr(io.StringIO()):
        try:
            main()
        except SystemExit as ended:
            if ended.code:
                raise


def _microseconds(*works):
    """Of processor time, a game. The works take turns, and each has the best of three."""

    def timed(work):
        start = time.process_time()
        work()
        return (time.process_time() - start) / _GAMES * 1e6

    return [min(times) for times in zip(*([timed(work) for work in works] for _ in range(3)), strict=True)]


def _solve(path, *more):
    with suppress(FileNotFoundError):
        os.unlink(path)
    _command("solve", "-n", _GAMES, "--seed", 1, "--out", path, *more)


def _parse(path):
    """Every column is counted, so that none is skipped."""
    with duckdb.connect(config={"threads": 1}) as database:
        reader = "read_csv" if path.endswith(".csv") else "read_json"
        database.execute(f"SELECT count(COLUMNS(*)) FROM {reader}(?)", [path]).fetchall()


def _as_python_dumps(source, target):
    with open(source) as lines, open(target, "w") as file:
        for index, line in enumerate(lines):
            file.write((", " if index else "[") + json.dumps(json.loads(line), sort_keys=True))
        file.write("]")


def export():
    def search():
        deque(havilering.solve(_GAMES, seed=1, workers=1).batches(), 0)

    with tempfile.TemporaryDirectory() as folder:
        paths = {kind: f"{folder}/games{kind}" for kind in (".jsonl", ".json", ".csv")}
        alone, *written = _microseconds(search, *(partial(_solve, path, "--workers", 1) for path in paths.values()))
        for kind, ours in zip(paths, written, strict=True):
            yield Row(
                f"`solve --out` to `{kind}`, a game",
                f"{ours:.1f} µs",
                f"the search alone: {alone:.1f} µs",
                alone / ours,
            )
        _as_python_dumps(paths[".jsonl"], dumped := f"{folder}/dumped.json")
        for name, path in {
            "`.jsonl`": paths[".jsonl"],
            "`.json`": paths[".json"],
            "a list from `json.dump`": dumped,
            "`.csv`": paths[".csv"],
        }.items():
            ours, theirs = _microseconds(partial(_command, "verify", path, "--workers", 1), partial(_parse, path))
            yield Row(
                f"`verify` of {name}, a game", f"{ours:.1f} µs", f"DuckDB, only parsing: {theirs:.1f} µs", theirs / ours
            )


def export_on_two_cores():
    """In time on the clock, so the machine must be idle."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/games.jsonl"
        for name, work in {
            "`solve --out`": partial(_solve, path),
            "`verify`": partial(_command, "verify", path),
        }.items():
            with on_cores(cores[0]):
                one = best_seconds(work)
            with on_cores(*cores):
                two = best_seconds(work)
            yield Row(
                f"{name}, {_GAMES:,} games as `.jsonl`", f"two cores: {two:.2f} s", f"one: {one:.2f} s", one / two
            )
