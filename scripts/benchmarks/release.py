"""This clone beside an earlier release, as whole processes, in processor time. Git supplies the release's source."""

import functools
import io
import os
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.timing import HAVILERING, ROOT, Row, measured, on_cores

RELEASE = "77b5461"
_DEAL = ROOT / "data/published/game-5-lowest-misere.json"
_FIRST_USES = (
    ("solve",),
    ("solve", "-n", 40),
    ("analyse", _DEAL, "--goal", "min"),
    ("simulate", "--bots", "standard"),
    ("hint", "deal.json"),
)
# Each prints its seconds, once it is warm. They use only what both versions offer.
_KERNELS = {
    "array": "havilering.partition_array(3_000_000)",
    "rebuild": "list(havilering.solve(100_000, seed=1, workers=1).batches())",
    "corpus": "[havilering.analyse(deal, goal) for deal, goal in corpus]",
    "ismcts": "list(havilering.simulate(20, workers=1))",
    "train": "havilering.train('bot.npz', 1000, workers=1)",
}
_TIMER = f"""
import json, sys, time, havilering
lines = open({str(ROOT / "data/solved-deals.jsonl")!r}).readlines()
corpus = [(havilering.parse(line)[0], json.loads(line)["goal"]) for line in lines]
for work in sys.stdin:
    start = time.process_time()
    eval(work)
    print(time.process_time() - start, flush=True)
"""


@functools.cache
def _scratch():
    folder = tempfile.TemporaryDirectory()
    archive = subprocess.check_output(["git", "archive", RELEASE, "solver"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder.name, filter="data")
    deal = subprocess.check_output([*HAVILERING, "deal", "--number", "42", "--json"])
    Path(folder.name, "deal.json").write_bytes(deal)
    return folder


def _settings(cache=None):
    """For a process of this clone, and for one of the release."""
    folder = _scratch().name
    env = os.environ | ({"HAVILERING_CACHE": cache} if cache else {})
    return {"cwd": folder, "env": env}, {"cwd": folder, "env": env | {"PYTHONPATH": f"{folder}/solver"}}


def _processor_seconds(arguments, setting):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([*HAVILERING, *map(str, arguments)], capture_output=True, check=True, **setting)
    return used() - before


def first_uses():
    with tempfile.TemporaryDirectory() as our_cache, tempfile.TemporaryDirectory() as their_cache:
        settings = _settings(our_cache)[0], _settings(their_cache)[1]
        times = [[_processor_seconds(command, setting) for setting in settings] for command in _FIRST_USES]
    ours, theirs = zip(*times, strict=True)

    def listed(seconds):
        return f"{sum(seconds):.0f} s ({', '.join(f'{each:.0f}' for each in seconds)})"

    work = "from an empty cache: `solve`, `solve -n 40`, `analyse --goal min`, `simulate --bots standard`, `hint`"
    yield Row(work, listed(ours), f"{RELEASE}: {listed(theirs)}", sum(theirs) / sum(ours))


def warm_kernels():
    """The two take turns, and each has the best of five."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    for name, work in _KERNELS.items():
        timers = [subprocess.Popen([sys.executable, "-c", _TIMER], **pipes, **setting) for setting in _settings()]

        def timed(timer, work=work):
            print(work, file=timer.stdin, flush=True)
            return float(timer.stdout.readline())

        _, *rounds = ([timed(timer) for timer in timers] for _ in range(6))
        for timer in timers:
            timer.communicate()
        ours, theirs = map(min, zip(*rounds, strict=True))
        yield Row(f"the work of `{name}`", f"{ours:.3f} s", f"{RELEASE}: {theirs:.3f} s", theirs / ours)


_BULK = (
    ("simulate", "-n", 60_000, "--bots", "standard", "--out", "games.parquet"),
    ("balance", ROOT / "data/variants/aces-11.toml", "-n", 10_000),
    ("solve", "-n", 500_000, "--seed", 8, "--out", "games.parquet"),
    ("solve",),
)
_LONG = {"simulate": 2_000_000, "balance": 500_000, "solve": 2_000_000}  # about 20 s on one core


def _shown(command):
    return f"`{' '.join(part.name if isinstance(part, Path) else str(part) for part in command)}`"


def in_bulk():
    """Warm, on one worker. The two take turns, and each has the best of two."""
    for command in _BULK:
        once = [(*command, "--workers", 1)] * 3
        _, *rounds = ([_processor_seconds(arguments, setting) for setting in _settings()] for arguments in once)
        ours, theirs = map(min, zip(*rounds, strict=True))
        yield Row(_shown(command), f"{ours:.2f} s", f"{RELEASE}: {theirs:.2f} s", theirs / ours)


def two_cores():
    """In time on the clock, so the machine must be idle. A copy on each core at once shows what the machine allows."""
    first, second = sorted(os.sched_getaffinity(0))[:2]

    def run(command, *cores):
        with tempfile.TemporaryDirectory() as folder, on_cores(*cores):
            arguments = [Path(folder, part) if part == "games.parquet" else part for part in command]
            return measured(*HAVILERING, *arguments)

    for command in _BULK[:3]:
        long = list(command)
        long[long.index("-n") + 1] = _LONG[command[0]]
        _, short_megabytes = run(command, first, second)
        one = statistics.mean(run(long, core)[0] for core in (first, second))
        two, megabytes = run(long, first, second)
        with ThreadPoolExecutor() as pool:
            allowed = sum(one / seconds for seconds, _ in pool.map(run, (long, long), (first, second)))
        ours = f"two cores: {two:.1f} s, {megabytes:.0f} MB ({short_megabytes:.0f} MB at the `-n` of `in_bulk`)"
        yield Row(_shown(long), ours, f"one: {one:.1f} s; two copies at once gain {allowed:.2f}", one / two)
