"""What one record costs in every command, format and function that takes many, with the worst first."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import HAVILERING, ROOT, Row, best_seconds, on_cores

_MANY = 300_000
_FORMATS = ("jsonl", "json", "parquet", "csv")
_HOUSE = f"--rules {ROOT}/data/variants/aces-11.toml"


def _processor_seconds(command, folder):
    """Of a whole process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    for written in Path(folder).glob("out.*"):
        written.unlink()
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _command(line, count=_MANY):
    words = line.format(n=count).split()
    if words[0] == "python":
        return [sys.executable, "-c", "import collections, havilering as h, pyarrow\n" + " ".join(words[1:])]
    takes_workers = words[0] not in ("partitions", "deal", "tricks", "match", "hint", "puzzles", "sql")
    return [*HAVILERING, *words, *["--workers", "1"] * takes_workers]


def _make(folder, count, *lines):
    for line in lines:
        subprocess.run(_command(line, count), cwd=folder, check=True, capture_output=True)


def _respace(source, target):
    with open(source) as lines, open(target, "w") as file:
        file.writelines(json.dumps(json.loads(line), sort_keys=True) + "\n" for line in lines)


def _inputs(folder, count):
    _make(
        folder,
        count,
        *(f"partitions -n {{n}} --seed 5 --out p{{n}}.{kind}" for kind in _FORMATS),
        *(f"deal -n {{n}} --number 5 --out d{{n}}.{kind}" for kind in _FORMATS[:3]),
        *(f"simulate -n {{n}} --seed 5 --bots random --out g{{n}}.{kind}" for kind in _FORMATS),
    )


def beside_solve():
    """Each as a multiple of `solve --out games.jsonl`, in processor time of whole processes on one worker."""
    lines = [
        *(
            f"{command} p{{n}}.{kind}{out}"
            for command, out in (("rebuild", " --out out.jsonl"), ("verify", ""))
            for kind in ("jsonl", "parquet", "csv")
        ),
        *(f"verify d{{n}}.{kind}" for kind in ("jsonl", "parquet")),
        "rebuild house.jsonl --out out.jsonl",
        "rebuild respaced.jsonl --out out.jsonl",
        *(f"show g{{n}}.{one} --out out.{other}" for one in _FORMATS for other in _FORMATS if one != other),
        *(f"partitions -n {{n}} --seed 1 --out out.{kind}" for kind in _FORMATS),
        *(f"deal -n {{n}} --number 1 --out out.{kind}" for kind in _FORMATS[:3]),
    ]
    with tempfile.TemporaryDirectory() as folder:

        def timed(line, count=_MANY):
            return min(_processor_seconds(_command(line, count), folder) for _ in range(2))

        _inputs(folder, _MANY)
        _make(folder, _MANY, f"partitions -n {{n}} --seed 5 {_HOUSE} --out house.jsonl", "partitions --out one.json")
        _respace(f"{folder}/p{_MANY}.jsonl", f"{folder}/respaced.jsonl")
        solve = timed("solve -n {n} --out out.jsonl")
        for line in lines:
            ours = timed(line)
            yield Row(f"`{line.format(n=_MANY)}`", f"{ours:.2f} s", f"`solve`: {solve:.2f} s", ours / solve)
        given, numbered = (
            timed(f"simulate {deals} --bots standard --out out.jsonl") for deals in ("--deal d{n}.jsonl", "-n {n}")
        )
        yield Row("`simulate --deal`", f"{given:.2f} s", f"with `-n`: {numbered:.2f} s", given / numbered)
        more, fewer = (timed("rebuild one.json -n {n} --out out.jsonl", count) for count in (104_000, 4_000))
        each, a_game = (more - fewer) / 100_000 * 1e6, solve / _MANY * 1e6
        yield Row("`rebuild -n`, a game after the count", f"{each:.1f} µs", f"`solve`: {a_game:.1f} µs", each / a_game)


def records_on_two_cores():
    """In time on the clock, so the machine must be idle."""
    cores = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as folder:
        _make(folder, 1_000_000, "partitions -n {n} --seed 1 --out p.jsonl", "rebuild p.jsonl --out g.json")
        for line in ("rebuild p.jsonl --out out.json", "verify g.json", "show g.json --out out.parquet"):
            times = []
            for used in (cores[:1], cores):
                with on_cores(*used):
                    times.append(
                        best_seconds(lambda line=line: _processor_seconds([*HAVILERING, *line.split()], folder), 2)
                    )
            yield Row(
                f"`{line}`, a million", f"two cores: {times[1]:.2f} s", f"one: {times[0]:.2f} s", times[0] / times[1]
            )


# Each piece of work, by the size of its large input. The small input has a hundredth as many records.
_WORK = {
    100_000: [
        *(
            f"{make} --out out.{kind}"
            for make in ("solve -n {n}", "partitions -n {n}", "simulate -n {n} --bots standard")
            for kind in _FORMATS
        ),
        *(f"deal -n {{n}} --number 3 --out out.{kind}" for kind in (*_FORMATS[:3], "pbn")),
        *(f"verify {name}{{n}}.{kind}" for name in "pg" for kind in _FORMATS),
        *(f"verify g{{n}}.jsonl --out out.{kind}" for kind in _FORMATS),
        *(f"rebuild g{{n}}.{kind} --out out.{kind}" for kind in _FORMATS),
        *(f"show {name}{{n}}.jsonl --out out.parquet" for name in "pdg"),
        "show g{n}.jsonl --out out.pbn",
        "deal -n {n} --holds 0:AS,KS --out out.jsonl",
        "partitions -n {n} --uniform --out out.jsonl",
        "simulate --deal g{n}.parquet --bots standard --out out.parquet",
        "sql SUMMARIZE/**/games g{n}.jsonl",
        "report g{n}.parquet --out out.html",
        "compare standard easy -n {n}",
        *(
            f"python collections.deque(h.{call}, 0)"
            for call in ("solve({n})", "partitions({n})", "deals({n})", "read('g{n}.csv')", "verify_file('g{n}.json')")
        ),
        *(f"python pyarrow.table(h.{call})" for call in ("solve({n})", "deals({n})", "read('p{n}.jsonl')")),
        "python [game.to_json() and 0 for game in h.solve({n})]",
        "python h.write('out.jsonl', h.solve({n}))",
    ],
    2_000: [
        "solve -n {n}",
        "deal -n {n}",
        "partitions -n {n}",
        "simulate -n {n} --out out.jsonl",
        "deal -n {n} --style whist --out out.jsonl",
        "simulate -n {n} --style manille --bots standard --out out.jsonl",
        "survey -n {n} --out out.jsonl",
        "analyse d{n}.jsonl --out out.jsonl",
        "balance -n {n} --bots standard --weaker easy",
    ],
    200: [
        "match -n {n} --out out.jsonl",
        "hint d{n}.jsonl --bot network --out out.jsonl",
        "puzzles -n {n} --out out.jsonl",
    ],
}


def records():
    """Processor time on one worker. A record's cost is what the large input adds to the small one."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for large, lines in _WORK.items():
            small = large // 100
            for count in (small, large):
                _inputs(folder, count)
            for line in lines:
                _processor_seconds(_command(line, small), folder)  # which compiles whatever it needs
                start, whole = (_processor_seconds(_command(line, count), folder) for count in (small, large))
                costs.append(((whole - start) / (large - small) * 1e6, line.format(n=large), small, start))
    for cost, line, small, start in sorted(costs, reverse=True):
        yield Row(f"`{line}`", f"{cost:,.1f} µs a record", f"{small:,} records in all: {start:.2f} s")
