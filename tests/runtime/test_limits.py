import time

import pytest

from havilering.base.clock import clock
from havilering.runtime import machine

MEGABYTE = 1_000_000


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000", "a/b/memory.max": "90000000"}),
        ("0::/a b", {"a b/cpu.max": "100000 100000", "a b/memory.max": "max", "a b/memory.high": "90000000"}),
        (
            "0::/a",
            {
                "cpu.max": "100000 100000",
                "memory.max": "500000000",
                "memory.current": "480000000",
                "memory.stat": "anon 410000000\nactive_file 30000000\ninactive_file 40000000",
            },
        ),
        (
            "4:cpuacct,cpu:/docker/7\n3:memory:/docker/7",
            {
                "cpu,cpuacct/cpu.cfs_quota_us": "100000",
                "cpu,cpuacct/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": "200000000",
                "memory/memory.usage_in_bytes": "150000000",
                "memory/memory.stat": "inactive_file 7\ntotal_inactive_file 40000000",
            },
        ),
    ],
)
def test_a_containers_limits_bound_the_workers(membership, files, tmp_path, monkeypatch):
    for name, text in {"cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "_quotas_in_cores", machine._quotas_in_cores.__wrapped__)
    assert machine.usable_cores() == 1
    assert machine.usable_bytes() == 90 * MEGABYTE


def test_a_limit_does_not_count_compiling():
    before = clock.now()
    with clock.paused():
        start = clock.now()
        time.sleep(0.01)
        assert clock.now() == start >= before
