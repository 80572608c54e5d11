"""Whole commands on two cores, beside one."""

import os
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.timing import HAVILERING, ROOT, Row, measured, on_cores

_COMMANDS = (  # each takes about 20 s on one core
    ("simulate", "-n", 2_000_000, "--bots", "standard", "--out", "games.parquet"),
    ("balance", ROOT / "data/variants/aces-11.toml", "-n", 500_000, "--bots", "standard", "--weaker", "easy"),
    ("solve", "-n", 2_000_000, "--seed", 8, "--out", "games.parquet"),
)


def _shown(command):
    return f"`{' '.join(part.name if isinstance(part, Path) else str(part) for part in command)}`"


def two_cores():
    """In time on the clock, so the machine must be idle. A copy on each core at once shows what the machine allows."""
    first, second = sorted(os.sched_getaffinity(0))[:2]

    def run(command, *cores):
        with tempfile.TemporaryDirectory() as folder, on_cores(*cores):
            arguments = [Path(folder, part) if part == "games.parquet" else part for part in command]
            return measured(*HAVILERING, *arguments)

    for command in _COMMANDS:
        one = statistics.mean(run(command, core)[0] for core in (first, second))
        two, megabytes = run(command, first, second)
        with ThreadPoolExecutor() as pool:
            allowed = sum(one / seconds for seconds, _ in pool.map(run, (command, command), (first, second)))
        ours = f"two cores: {two:.1f} s, {megabytes:.0f} MB"
        yield Row(
            _shown(command), ours, f"one: {one:.1f} s; the most that the host allows: {allowed:.2f} times", one / two
        )
