"""The one batch runner: on this machine's cores or on Dask, with or without a store."""

import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from havilering.errors import StoppedError, require_range
from havilering.formats.results import size_of
from havilering.runtime.notices import progress
from havilering.runtime.threads import ordered_map, worker_count
from havilering.studies.jobs import Chunk, Job, Task, run_task

Folder = str | os.PathLike[str]
MOST_RESULTS = 2**32 - 1


def run(job: Job, n: int, workers: int | None, store: Folder | None, scheduler: str | None) -> Iterator[Any]:
    """The job's first `n` results in order, as objects or batches. Raises StoppedError if a limit cuts them short."""
    return _results(job, require_range("n", n, 1, MOST_RESULTS), worker_count(workers), store, scheduler)


def _results(job: Job, n: int, workers: int, folder: Folder | None, scheduler: str | None) -> Iterator[Any]:
    size, done = job.chunk_size, 0
    tasks = (Task(number, min(size, n - number * size)) for number in range(-(-n // size)))

    def compute(tasks: Iterator[Task]) -> Generator[Chunk, None, None]:
        if scheduler is None:
            return ordered_map(partial(run_task, job), tasks, workers, ahead=3)
        from havilering.studies.cluster import cluster_map

        return cluster_map(job, tasks, scheduler)

    with ExitStack() as stack:
        if folder is None:
            chunks = compute(tasks)
        else:
            from havilering.studies.store import Store

            chunks = stack.enter_context(Store(Path(folder), job)).chunks(tasks, compute)
        for chunk in stack.enter_context(closing(chunks)):
            for result in chunk.results:
                done += size_of(result)
                if done < n:
                    progress.info("%s of %s %s", f"{done:,}", f"{n:,}", job.noun)
                yield result
            if chunk.size < chunk.task.wanted:
                if chunk.cancelled:
                    raise KeyboardInterrupt
                raise StoppedError(f"a limit stopped the search, with {done:,} of {n:,} {job.noun} found")
