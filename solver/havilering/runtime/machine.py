"""The cores and memory that this process may use.

psutil knows the machine's. A container's limits are in its control groups, which are read here, since loky and Dask
look only at the top group.
"""

import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path

_MEMBERSHIPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def _lines_in(path: Path) -> list[str]:
    try:
        return os.fsdecode(path.read_bytes()).splitlines()
    except OSError:
        return []


def _groups(controller: str) -> Iterator[Path]:
    """Ours and those above it, whose limits bind too. Version 1 has a tree for each controller, and version 2 one."""
    for line in _lines_in(_MEMBERSHIPS):
        _, controllers, path = line.split(":", 2)
        if not controllers:
            trees = [_GROUPS]
        elif controller in controllers.split(","):  # a tree's name may list them in another order
            trees = [tree for tree in _GROUPS.glob("*") if controller in tree.name.split(",")]
        else:
            continue
        own = Path(path.lstrip("/"))
        yield from (tree / group for tree in trees for group in (own, *own.parents))


def _numbers_in(group: Path, *names: str) -> list[int]:
    """Where there is no limit, a file says "max" or -1, and so gives no number."""
    return [
        int(word) for name in names for line in _lines_in(group / name) for word in line.split() if word.isdecimal()
    ]


@functools.cache
def _quotas_in_cores() -> list[int]:
    quotas = (_numbers_in(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups("cpu"))
    return [math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2]  # microseconds in each period


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas_in_cores()])


def _bytes_held(group: Path) -> int:
    """By all of a group's processes. Its own figure counts cached files too, which it would give up."""
    used = sum(_numbers_in(group, "memory.current", "memory.usage_in_bytes"))
    figures = dict(line.split() for line in _lines_in(group / "memory.stat"))
    # In version 1, only the figures named total_ include the groups below.
    cached = sum(int(figures.get(f"total_{name}", figures.get(name, 0))) for name in ("active_file", "inactive_file"))
    return max(0, used - cached)


def usable_bytes() -> int:
    import psutil

    rooms = [
        limit - _bytes_held(group)
        for group in _groups("memory")
        for limit in _numbers_in(group, "memory.max", "memory.high", "memory.limit_in_bytes")
    ]
    return max(0, min([psutil.virtual_memory().available, *rooms]))
