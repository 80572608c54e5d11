"""Large runs, on every core."""

import tempfile
from collections import deque

from distributed import LocalCluster

import havilering
from benchmarks.timing import HAVILERING, Row, best_seconds, measured


def million():
    with tempfile.TemporaryDirectory() as folder:
        for extension in ("parquet", "jsonl"):
            made, checked = {}, {}
            for n in (100_000, 1_000_000):
                made[n] = measured(
                    *HAVILERING, "solve", "-n", n, "--seed", 1, "--out", path := f"{folder}/games.{extension}"
                )
                checked[n] = measured(*HAVILERING, "verify", path, "--json")
            for command, runs in (("solve", made), ("verify", checked)):
                small, large = ("{:.1f} s, {:.0f} MB".format(*run) for run in runs.values())
                yield Row(
                    f"`{command}`, 1,000,000 games, .{extension}",
                    large,
                    f"100,000 games: {small}",
                    runs[1_000_000][0] / runs[100_000][0],
                )


def workers():
    def timed(**options):
        return best_seconds(lambda: deque(havilering.simulate(400, **options), 0))

    one, two = timed(workers=1), timed(workers=2)
    yield Row("400 games of `ismcts:1000`, two workers", f"{two:.1f} s", f"one worker: {one:.1f} s", one / two)
    on_dask = []
    for count in (1, 2):
        with LocalCluster(n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
            on_dask.append(timed(scheduler=cluster.scheduler_address))
    yield Row(
        "the same on two Dask workers",
        f"{on_dask[1]:.1f} s",
        f"one Dask worker: {on_dask[0]:.1f} s",
        on_dask[0] / on_dask[1],
    )
    yield Row("the same", f"{on_dask[1]:.1f} s", f"two local workers: {two:.1f} s", two / on_dask[1])
