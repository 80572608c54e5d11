"""Jobs: long work cut into numbered chunks, whose results depend only on the job and the chunk's number."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

from havilering.formats.results import size_of
from havilering.rules.deal import Deal
from havilering.rules.house import Rules
from havilering.runtime.limits import Limits, cancellation


class Job(ABC):
    """A store keeps a job's description and its chunks, so a change to a chunk's results needs a new version."""

    noun = "games"

    @property
    @abstractmethod
    def chunk_size(self) -> int: ...

    @abstractmethod
    def results(self, number: int, count: int) -> list[Any]:
        """The first `count` results of a chunk, as objects or batches. Fewer only if a limit stopped it."""

    def describe(self) -> dict[str, Any]:
        options = {name: _plain(value) for name, value in vars(self).items()}
        return {"command": type(self).__name__.lower(), "chunk_size": self.chunk_size, **options}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return vars(value) if isinstance(value, Limits) else value.to_json() if hasattr(value, "to_json") else value


class Task(NamedTuple):
    number: int
    wanted: int


class Chunk(NamedTuple):
    task: Task
    results: list[Any]
    cancelled: bool = False  # so its results are only the best so far

    @property
    def size(self) -> int:
        return sum(map(size_of, self.results))


def run_task(job: Job, task: Task) -> Chunk:
    results = job.results(*task)
    return Chunk(task, results, cancellation().requested)


@dataclass(frozen=True)
class Solve(Job):
    seed: int
    method: str
    uniform: bool
    suit: str
    limits: Limits
    rules: Rules

    @property
    def chunk_size(self) -> int:
        return 16 if self.method == "cpsat" else 8192

    def results(self, number: int, count: int) -> list[Any]:
        from havilering.search.solve import pointless_games

        batch = pointless_games(number, count, **vars(self))
        return [batch] if batch else []


@dataclass(frozen=True)
class Simulate(Job):
    """Game k is hand k + 1 of the deal number, or else is played on the given deals in turn."""

    number: int
    deals: tuple[Deal, ...]
    style: str
    bots: tuple[str, ...]
    reward: str
    suit: str
    rules: Rules

    @property
    def chunk_size(self) -> int:
        from havilering.play.bots import playouts_a_move

        return max(1, min(1024, 200_000 // max(1, sum(map(playouts_a_move, self.bots)))))

    def results(self, number: int, count: int) -> list[Any]:
        from havilering.play.simulation import simulated_games

        first = number * self.chunk_size + 1
        return list(simulated_games(range(first, first + count), **vars(self)))


@dataclass(frozen=True)
class Survey(Job):
    """Analysis k is of hand k + 1 of the deal number."""

    number: int
    goal: str
    style: str
    suit: str
    limits: Limits
    rules: Rules
    noun = "analyses"

    @property
    def chunk_size(self) -> int:
        return 50 if self.goal == "min" else 1

    def results(self, number: int, count: int) -> list[Any]:
        from havilering.play.simulation import independent_deal
        from havilering.search.analysis.positions import analyse_within

        first, analyses = number * self.chunk_size + 1, []
        for hand in range(first, first + count):
            if cancellation().requested:
                break
            deal = independent_deal(self.number, hand, self.style, self.suit, self.rules)
            analyses.append(analyse_within(deal, self.goal, self.limits))
        return analyses
