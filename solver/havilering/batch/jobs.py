"""Jobs: long work cut into numbered chunks, whose results depend only on the job and their place in it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple

from havilering.checking.batches import GameBatch, Interleaved
from havilering.dealing.to_order import DealOrder
from havilering.errors import BotError
from havilering.results.analyses import Analysis
from havilering.results.goals import Goal
from havilering.results.kinds import size_of
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.runtime.limits import NO_LIMITS, Limits, cancellation
from havilering.search.shared.methods import Method

JobResult = GameBatch | Interleaved | Game | Analysis


class Task(NamedTuple):
    """The rows `start` up to `stop` of one chunk, counted from 0."""

    chunk: int
    start: int
    stop: int
    chunk_size: int

    @property
    def wanted(self) -> int:
        return self.stop - self.start

    @property
    def row_numbers(self) -> range:
        """Within the whole job, counted from 1."""
        before = self.chunk * self.chunk_size
        return range(before + self.start + 1, before + self.stop + 1)


class Done(NamedTuple):
    task: Task
    results: list[JobResult]
    cancelled: bool = False  # so its results are only the best so far
    error: BotError | None = None  # what ended it early; the results before that are sound

    @property
    def size(self) -> int:
        return sum(map(size_of, self.results))


class Job(ABC):
    command: ClassVar[str]
    noun: ClassVar[str] = "games"
    megabytes_a_worker: ClassVar[int] = 60

    @property
    @abstractmethod
    def chunk_size(self) -> int:
        """For a new run. A store keeps the size that it began with."""

    @abstractmethod
    def options(self) -> dict[str, Any]:
        """What was asked for, as a store records it. Released stores are matched against this, so keep its keys."""

    @abstractmethod
    def engines(self) -> dict[str, int | str]:
        """The version of each solver or bot that makes the results."""

    def limits_in_force(self) -> Limits:
        return NO_LIMITS

    def essentials(self, description: dict[str, Any]) -> dict[str, Any]:
        """The part of a store's description that must agree with this job's, for the job to extend it."""
        return description

    def how_to_match(self, key: str, stored: dict[str, Any]) -> str:
        """The options that would make this job agree with a store's in that key, if they are not plain to see."""
        return ""

    @property
    def turns(self) -> int:
        """How many kinds of game the rows take in turn."""
        return 1

    @abstractmethod
    def results(self, task: Task) -> Iterable[JobResult]:
        """Fewer than the task wants only if a limit stopped it."""


def run_task(job: Job, task: Task) -> Done:
    results: list[JobResult] = []
    try:
        for result in job.results(task):
            results.append(result)
    except BotError as error:
        return Done(task, results, error=error)
    return Done(task, results, cancellation().requested)


@dataclass(frozen=True)
class Solve(Job):
    command = "solve"
    seed: int
    method: Method
    uniform: bool
    suit: str
    limits: Limits
    rules: Rules

    @property
    def chunk_size(self) -> int:
        return 16 if self.method == "cpsat" else 8192

    def options(self) -> dict[str, Any]:
        plain = {"seed": self.seed, "method": self.method, "uniform": self.uniform, "suit": self.suit}
        return plain | {"limits": asdict(self.limits), "rules": self.rules.to_json()}

    def engines(self) -> dict[str, int | str]:
        from havilering.search.pointless import engine_version

        return {self.method: engine_version(self.method)}

    def limits_in_force(self) -> Limits:
        return self.limits

    def results(self, task: Task) -> list[JobResult]:
        from havilering.search.pointless import pointless_games

        batch = pointless_games(task.chunk, task.stop, **vars(self))[task.start :]
        return [batch] if batch else []


@dataclass(frozen=True)
class Survey(Job):
    """Row k is the analysis of hand k of the deal number."""

    command = "survey"
    noun = "analyses"
    megabytes_a_worker = 140
    number: int
    goal: Goal
    style: str
    suit: str
    limits: Limits
    rules: Rules
    order: DealOrder | None = None

    @property
    def chunk_size(self) -> int:
        return self.goal.deals_a_chunk

    def options(self) -> dict[str, Any]:
        plain = {"number": self.number, "goal": self.goal.name, "style": self.style, "suit": self.suit}
        return (
            plain
            | {"limits": asdict(self.limits), "rules": self.rules.to_json()}
            | (self.order.options() if self.order else {})
        )

    def engines(self) -> dict[str, int | str]:
        return {self.goal.name: self.goal.version}

    def limits_in_force(self) -> Limits:
        from havilering.search.analysis.analyser import limits_in_force

        return limits_in_force(self.goal, self.limits)

    def results(self, task: Task) -> list[JobResult]:
        from havilering.bots.simulation import independent_deal
        from havilering.search.analysis.analyser import analyse_within

        analyses: list[JobResult] = []
        for hand in task.row_numbers:
            if cancellation().requested:
                break
            deal = independent_deal(self.number, hand, self.style, self.suit, self.rules, self.order)
            analyses.append(analyse_within(deal, self.goal, self.limits))
        return analyses
