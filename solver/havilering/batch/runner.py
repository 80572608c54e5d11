"""The one batch runner: on this machine's cores or on Dask, with or without a store."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from havilering.base.notices import messages, tally
from havilering.batch.jobs import Done, Job, JobResult, Task, run_task
from havilering.errors import StoppedError, require_range
from havilering.results.kinds import size_of
from havilering.runtime.threads import fitted_workers, ordered_map

Folder = str | os.PathLike[str]
MOST_RESULTS = 2**32 - 1
_preparation: ContextVar[Callable[[JobResult], None]] = ContextVar("preparation", default=lambda _: None)


@contextmanager
def preparing(prepare: Callable[[JobResult], None]) -> Iterator[None]:
    """Have each result of a job given to `prepare` by the thread that made it, before it is handed on."""
    token = _preparation.set(prepare)
    try:
        yield
    finally:
        _preparation.reset(token)


def _run_and_prepare(job: Job, task: Task) -> Done:
    done = run_task(job, task)
    for result in done.results:
        _preparation.get()(result)
    return done


def run(
    job: Job, n: int, workers: int | None, store: Folder | None, scheduler: str | None
) -> Generator[JobResult, None, None]:
    """The job's first `n` results in order, as objects or batches. Raises StoppedError if a limit cuts them short."""
    if scheduler is not None and workers is not None:
        messages.warning("The number of workers makes no difference with a scheduler, which has its own.")
    return _results(
        job, require_range("n", n, 1, MOST_RESULTS), fitted_workers(workers, job.megabytes_a_worker), store, scheduler
    )


def _tasks(n: int, chunk_size: int) -> Iterator[Task]:
    for chunk, before in enumerate(range(0, n, chunk_size)):
        yield Task(chunk, 0, min(chunk_size, n - before), chunk_size)


def _results(
    job: Job, n: int, workers: int, folder: Folder | None, scheduler: str | None
) -> Generator[JobResult, None, None]:
    def compute(tasks: Iterator[Task]) -> Generator[Done, None, None]:
        if scheduler is None:
            return ordered_map(partial(_run_and_prepare, job), tasks, workers, ahead=3)
        from havilering.batch.cluster import cluster_map

        return cluster_map(job, tasks, scheduler)

    count = 0
    if n > 1:
        tally.info("0 of %s %s", f"{n:,}", job.noun)
    with ExitStack() as stack:
        if folder is None:
            completed = compute(_tasks(n, job.chunk_size))
        else:
            from havilering.batch.store import Store

            store = stack.enter_context(Store(Path(folder), job))
            completed = store.completed(_tasks(n, store.chunk_size), compute)
        for done in stack.enter_context(closing(completed)):
            for result in done.results:
                count += size_of(result)
                if count < n:
                    tally.info("%s of %s %s", f"{count:,}", f"{n:,}", job.noun)
                yield result
            if done.error:
                raise done.error
            if done.size < done.task.wanted:
                if done.cancelled:
                    raise KeyboardInterrupt
                raise StoppedError(f"a limit stopped the search, with {count:,} of {n:,} {job.noun} found")
