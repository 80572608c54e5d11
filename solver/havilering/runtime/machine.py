"""The cores and memory that this process may use. A container's limits are in its control groups, which Linux lists."""

import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path

_MEMBERSHIPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def _words_in(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []


def _groups(controller: str) -> Iterator[Path]:
    """Ours and those above it, whose limits bind too. Version 1 has a tree for each controller, and version 2 one."""
    for line in _words_in(_MEMBERSHIPS):
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (_GROUPS / controllers / group for group in (own, *own.parents))


def _numbers_in(group: Path, *names: str) -> list[int]:
    """Where there is no limit, a file says "max" or -1, and so gives no number."""
    return [int(word) for name in names for word in _words_in(group / name) if word.isdecimal()]


@functools.cache
def _quotas_in_cores() -> list[int]:
    quotas = (_numbers_in(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups("cpu"))
    return [math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2]  # microseconds in each period


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas_in_cores()])


def usable_bytes() -> int:
    """A group's own figure of use counts cached files, which it would give up. So only this process is taken off."""
    import psutil

    limits = [
        limit for group in _groups("memory") for limit in _numbers_in(group, "memory.max", "memory.limit_in_bytes")
    ]
    ours = psutil.Process().memory_info().rss
    return int(min([psutil.virtual_memory().available, *(limit - ours for limit in limits)]))
