"""Tasks on Dask distributed. Results come back to the client, so workers need no shared disk."""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import Any

from havilering.errors import HavileringError, UsageError
from havilering.notices import messages
from havilering.release import release
from havilering.studies.jobs import Done, Job, Task, run_task

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1
_AHEAD = 3  # tasks in hand for each of the cluster's threads


def _guard() -> Callable[..., Any]:
    """A function for workers, which does the pickled work only if their release is the wanted one.

    It is nested, so that Dask sends its code and not its name: it must also run where havilering is older or missing.
    """

    def guarded(wanted: str, work: bytes | None, dask_worker: Any = None) -> tuple[str, str, Any]:
        import importlib.metadata

        import distributed

        try:
            from havilering.release import release

            own = release()
        except ImportError:
            own = next((found.version for found in importlib.metadata.distributions(name="havilering")), "none")
        address = (dask_worker or distributed.get_worker()).address
        if own != wanted or work is None:
            return address, own, None
        function, *arguments = pickle.loads(work)
        return address, own, function(*arguments)

    return guarded


def _accepted(address: str, own: str, result: Any) -> Any:
    if own != release():
        raise UsageError(
            f"the Dask worker {address} has another version of havilering: {own}, not {release()}; "
            "install the same one on every machine"
        )
    return result


def _result_of(client: Any, future: Any) -> Done:
    has_workers = True
    while True:
        try:
            done: Done = _accepted(*future.result(timeout=_POLL_SECONDS))
        except TimeoutError:
            had_workers = has_workers
            has_workers = bool(client.nthreads())
            if had_workers and not has_workers:
                messages.warning("The scheduler has no workers now. Waiting for one; Ctrl-C keeps what is done.")
        else:
            return done


def cluster_map(job: Job, tasks: Iterator[Task], address: str) -> Generator[Done, None, None]:
    try:
        import cloudpickle  # unlike pickle, it can send a user's bot
        import distributed
    except ImportError:
        raise UsageError("a scheduler needs Dask: install havilering with the extra `cluster`") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report each failure ourselves
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    guarded = _guard()
    pending: deque[Any] = deque()
    with client:
        try:
            # Each task checks again, for the sake of workers that join later.
            for answer in client.run(guarded, release(), None, on_error="ignore").values():
                _accepted(*answer)
            for task in tasks:
                pending.append(client.submit(guarded, release(), cloudpickle.dumps((run_task, job, task)), pure=False))
                while len(pending) >= _AHEAD * max(1, sum(client.nthreads().values())):
                    yield _result_of(client, pending.popleft())
            while pending:
                yield _result_of(client, pending.popleft())
        except HavileringError:
            raise
        except Exception as error:  # whatever a worker or the network raised
            raise UsageError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from error
