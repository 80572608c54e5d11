"""Chunks on Dask distributed. Results come back to the client, so workers need no shared disk."""

import logging
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any

from havilering.errors import HavileringError, UsageError
from havilering.runtime.notices import messages
from havilering.studies.jobs import Chunk, Job, Task, run_task

_CONNECT_SECONDS = 10
_AHEAD = 3  # chunks in hand for each of the cluster's threads


def cluster_map(job: Job, tasks: Iterator[Task], address: str) -> Generator[Chunk, None, None]:
    try:
        import distributed
    except ImportError:
        raise UsageError("a scheduler needs Dask: install havilering with the extra `cluster`") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report each failure ourselves
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    pending: deque[Any] = deque()
    with client:
        try:
            if not client.nthreads():
                messages.info("The scheduler has no workers yet. Waiting for one.")
            for task in tasks:
                pending.append(client.submit(run_task, job, task, pure=False))
                while len(pending) >= _AHEAD * max(1, sum(client.nthreads().values())):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except HavileringError:
            raise
        except Exception as error:  # whatever a worker or the network raised
            raise UsageError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from error
