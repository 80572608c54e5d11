"""Time and node limits, and cancelling work that runs on other threads."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from havilering.base.clock import clock
from havilering.errors import UsageError, require_range
from havilering.runtime.metering import Meter

UNLIMITED = 2**62


def new_meter(allowed: int = UNLIMITED) -> Meter:
    meter = Meter()
    meter.allowed = allowed
    return meter


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.seconds is not None and not (math.isfinite(self.seconds) and self.seconds >= 0):
            raise UsageError(f"seconds must be 0 or more, not {self.seconds}")
        if self.nodes is not None:
            require_range("nodes", self.nodes, 0, UNLIMITED)


NO_LIMITS = Limits()


class Cancellation:
    """Lets one thread stop the searches of others."""

    def __init__(self) -> None:
        self.requested = False
        self._stoppers: list[Callable[[], None]] = []

    def request(self) -> None:
        self.requested = True
        for stop in list(self._stoppers):
            stop()

    @contextmanager
    def calling(self, stop: Callable[[], None]) -> Iterator[None]:
        self._stoppers.append(stop)
        try:
            if self.requested:
                stop()
            yield
        finally:
            self._stoppers.remove(stop)


current_cancellation: ContextVar[Cancellation] = ContextVar("cancellation")


def cancellation() -> Cancellation:
    return current_cancellation.get(None) or Cancellation()


class Budget:
    """What is left of the limits of one search. The clock starts now."""

    def __init__(self, limits: Limits = NO_LIMITS) -> None:
        self.node_limit = UNLIMITED if limits.nodes is None else limits.nodes
        self.meter = new_meter(self.node_limit)
        self._deadline = math.inf if limits.seconds is None else clock.now() + limits.seconds
        self._cancellation = cancellation()

    @property
    def nodes(self) -> int:
        return int(self.meter.nodes)

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - clock.now())

    @property
    def spent(self) -> bool:
        return self.nodes >= self.node_limit or self._cancellation.requested or not self.seconds_left

    def charge(self, nodes: int) -> None:
        """Count work that was done outside this budget's meter."""
        self.meter.nodes += nodes

    def give_up(self) -> None:
        self._deadline = 0.0

    def allow(self, nodes: int) -> None:
        """Let kernels run for one slice of at most this many nodes."""
        self.meter.allowed = min(self.node_limit, self.nodes + nodes)

    def share(self, parts: int) -> Limits:
        """Limits for the next of `parts` searches that divide what is left."""
        return Limits(
            self.seconds_left / parts if self._deadline < math.inf else None,
            max(0, self.node_limit - self.nodes) // parts if self.node_limit < UNLIMITED else None,
        )

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Halt the meter at the deadline or on cancellation, for kernels that do not run in slices."""

        def halt() -> None:
            self.meter.halt = 1

        def halt_at_the_deadline() -> None:
            while not is_over.wait(min(self.seconds_left, threading.TIMEOUT_MAX)):
                if not self.seconds_left:  # the clock may have stood still meanwhile
                    halt()
                    return

        is_over = threading.Event()
        if self._deadline < math.inf:
            threading.Thread(target=halt_at_the_deadline, daemon=True).start()
        try:
            with self._cancellation.calling(halt), cancellation().calling(halt):  # this may be another thread's
                yield
        finally:
            is_over.set()
