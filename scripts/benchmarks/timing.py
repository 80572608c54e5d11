"""Clocks, cores and processes."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
HAVILERING = [sys.executable, "-m", "havilering"]


class Row(NamedTuple):
    work: str
    ours: str | dict[str, str]  # several figures go by their names
    beside: str = ""
    ratio: float = 0


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_seconds(work, repeats=3):
    return min(seconds(work) for _ in range(repeats))


@contextmanager
def on_cores(*cores):
    """For this thread, and the threads and processes that it starts."""
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, usual)


def one_core():
    return on_cores(max(os.sched_getaffinity(0)))


def measured(*command):
    """The seconds and the peak megabytes of a process.

    A child's peak starts from its parent's, so a small process stands between.
    """
    between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    return tuple(map(float, subprocess.check_output([sys.executable, "-c", between, *map(str, command)]).split()))
