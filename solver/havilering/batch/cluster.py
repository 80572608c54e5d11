"""Tasks on Dask distributed. Results come back to the client, so workers need no shared disk."""

import logging
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any

from havilering.base.notices import messages
from havilering.base.release import release
from havilering.batch.jobs import Done, Job, Task, run_task
from havilering.errors import HavileringError, UsageError

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1
_AHEAD = 3  # tasks in hand for each of the cluster's threads


# Workers get this as text: bytecode would crash another version of Python, and a name would not be found where
# havilering is older or missing. It does the pickled work only if the worker's software is the wanted one.
_GUARD = """
import importlib.metadata, pickle, sys

try:
    from havilering.base.release import release
    own = release()
except ImportError:
    own = next((found.version for found in importlib.metadata.distributions(name="havilering")), "none")
software = {"Python": "%d.%d" % sys.version_info[:2], "havilering": own}
result = None
if software == wanted and work is not None:
    function, *arguments = pickle.loads(work)
    result = function(*arguments)
"""
_GUARDED = "(exec(guard, scope), scope['software'], scope['result'])[1:]"


def _software() -> dict[str, str]:
    return {"Python": f"{sys.version_info.major}.{sys.version_info.minor}", "havilering": release()}


def _guarded(work: bytes | None) -> Callable[[], Any]:
    """A call for a worker, made only of built-in functions and data, which every version of Python unpickles."""
    return partial(eval, _GUARDED, {"guard": _GUARD, "scope": {"wanted": _software(), "work": work}})


def _accepted(worker: str, software: dict[str, str], result: Any) -> Any:
    for name, wanted in _software().items():
        if software[name] != wanted:
            raise UsageError(
                f"the Dask worker {worker} has another version of {name}: {software[name]}, not {wanted}; "
                "install the same one on every machine"
            )
    return result


def _result_of(client: Any, future: Any) -> Done:
    has_workers = True
    while True:
        try:
            software, result = future.result(timeout=_POLL_SECONDS)
        except TimeoutError:
            had_workers = has_workers
            has_workers = bool(client.nthreads())
            if had_workers and not has_workers:
                messages.warning("The scheduler has no workers now. Waiting for one; Ctrl-C keeps what is done.")
        else:
            workers = [] if software == _software() else client.who_has([future])[future.key]
            done: Done = _accepted(" or ".join(workers), software, result)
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
    pending: deque[Any] = deque()
    with client:
        try:
            # Each task checks again, for the sake of workers that join later.
            for worker, answer in client.run(_guarded(None), on_error="ignore").items():
                _accepted(worker, *answer)
            for task in tasks:
                pending.append(client.submit(_guarded(cloudpickle.dumps((run_task, job, task))), pure=False))
                while len(pending) >= _AHEAD * max(1, sum(client.nthreads().values())):
                    yield _result_of(client, pending.popleft())
            while pending:
                yield _result_of(client, pending.popleft())
        except HavileringError:
            raise
        except Exception as error:  # whatever a worker or the network raised
            raise UsageError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from error
