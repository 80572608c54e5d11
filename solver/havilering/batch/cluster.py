"""Tasks on Dask distributed. Results come back to the client, so workers need no shared disk."""

import logging
import pickle
import sys
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any

from havilering.base.notices import messages
from havilering.base.release import release
from havilering.batch.jobs import Done, Job, Task, run_task
from havilering.errors import HavileringError, UsageError

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1
_AHEAD = 3  # tasks in hand for each of the cluster's threads


def _software() -> dict[str, str]:
    return {"Python": f"{sys.version_info.major}.{sys.version_info.minor}", "havilering": release()}


def _require_same(worker: str, software: dict[str, str]) -> None:
    for name, wanted in _software().items():
        if software.get(name, wanted) != wanted:
            raise UsageError(
                f"the Dask worker {worker} has another version of {name}: {software[name]}, not {wanted}; "
                "install the same one on every machine"
            )


def _require_same_workers(client: Any) -> None:
    """Dask's own report needs none of our code on a worker, so it works where havilering is missing."""
    for worker, versions in client.get_versions(packages=["havilering"])["workers"].items():
        packages = versions["packages"]
        missing = {} if packages.get("havilering") else {"havilering": "none that gives its version"}
        _require_same(worker, {"Python": ".".join(packages["python"].split(".")[:2])} | missing)


def _run_if_same(wanted: dict[str, str], work: bytes) -> tuple[dict[str, str], Done | None]:
    """Run on a worker, which may have joined late, or be a clone that differs under the same version number.

    The work stays pickled until then, since a bot's bytecode would crash another version of Python.
    """
    software = _software()
    return software, run_task(*pickle.loads(work)) if software == wanted else None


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
            _require_same(" or ".join(workers), software)
            done: Done = result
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
            _require_same_workers(client)
            for task in tasks:
                pending.append(client.submit(_run_if_same, _software(), cloudpickle.dumps((job, task)), pure=False))
                while len(pending) >= _AHEAD * max(1, sum(client.nthreads().values())):
                    yield _result_of(client, pending.popleft())
            while pending:
                yield _result_of(client, pending.popleft())
        except HavileringError:
            raise
        except Exception as error:  # whatever a worker or the network raised
            raise UsageError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from error
