"""Jobs: long work cut into numbered chunks, whose results depend only on the job and their place in it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple

from havilering.bots.players import Player, playouts_of
from havilering.checking.batches import GameBatch
from havilering.errors import BotError
from havilering.results.analyses import Analysis
from havilering.results.games import Games
from havilering.results.goals import Goal
from havilering.results.kinds import size_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.runtime.limits import NO_LIMITS, Limits, cancellation
from havilering.search.shared.methods import Method

JobResult = GameBatch | Game | Analysis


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


def _games_a_chunk(playouts: int) -> int:
    return max(1, min(1024, 200_000 // max(1, playouts)))


@dataclass(frozen=True)
class Simulate(Job):
    """Row k is hand k of the deal number, or else is played on the given deals in turn."""

    command = "simulate"
    number: int
    deals: tuple[Deal | Game, ...]
    style: str
    bots: tuple[Player, ...]
    reward: str
    suit: str
    rules: Rules

    @property
    def chunk_size(self) -> int:
        return _games_a_chunk(sum(map(playouts_of, self.bots)))

    def options(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "deals": [deal.to_json() for deal in self.deals],
            "style": self.style,
            "bots": [bot.name for bot in self.bots],
            "reward": self.reward,
            "suit": self.suit,
            "rules": self.rules.to_json(),
        }

    def engines(self) -> dict[str, int | str]:
        return {bot.name: bot.version for bot in self.bots}

    def results(self, task: Task) -> Iterable[JobResult]:
        from havilering.bots.simulation import simulated_games

        return simulated_games(task.row_numbers, **vars(self))


class Seating(NamedTuple):
    """The bot of seats 0 and 2, that of seats 1 and 3, and their rules."""

    even: Player
    odd: Player
    rules: Rules


@dataclass(frozen=True)
class Duplicate(Job):
    """Each hand of the deal number is played by every seating in turn, so that a run cut short has whole deals."""

    command = "duplicate"

    number: int
    seatings: tuple[Seating, ...]
    style: str
    suit: str

    @property
    def chunk_size(self) -> int:
        playouts = sum(2 * (playouts_of(each.even) + playouts_of(each.odd)) for each in self.seatings)
        return _games_a_chunk(playouts // len(self.seatings))

    def options(self) -> dict[str, Any]:
        # Versions are part of the job: a lead that mixed two versions of a bot would be neither's.
        return {
            "number": self.number,
            "bots": [[each.even.name, each.odd.name] for each in self.seatings],
            "rule_sets": [each.rules.to_json() for each in self.seatings],
            "versions": self.engines(),
            "style": self.style,
            "suit": self.suit,
        }

    def engines(self) -> dict[str, int | str]:
        versions: dict[str, dict[int | str, None]] = {}  # bots that were trained for different rules share a name
        for bot in (bot for each in self.seatings for bot in (each.even, each.odd)):
            versions.setdefault(bot.name, {})[bot.version] = None
        return {name: " ".join(map(str, found)) for name, found in versions.items()}

    def results(self, task: Task) -> Iterable[JobResult]:
        rows = [divmod(row - 1, len(self.seatings)) for row in task.row_numbers]
        played = []  # by seating, since compiled bots are quickest on many deals at once
        for index, (even, odd, rules) in enumerate(self.seatings):
            before = [hand for hand, seating in rows if seating == index]
            job = Simulate(self.number, (), self.style, (even, odd, even, odd), "competitive", self.suit, rules)
            played.append(Games(iter(job.results(Task(0, before[0], before[-1] + 1, 0)) if before else ())))
        for _, index in rows:
            if (game := next(played[index], None)) is None:
                return  # cancelled
            yield game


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

    @property
    def chunk_size(self) -> int:
        return self.goal.deals_a_chunk

    def options(self) -> dict[str, Any]:
        plain = {"number": self.number, "goal": self.goal.name, "style": self.style, "suit": self.suit}
        return plain | {"limits": asdict(self.limits), "rules": self.rules.to_json()}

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
            deal = independent_deal(self.number, hand, self.style, self.suit, self.rules)
            analyses.append(analyse_within(deal, self.goal, self.limits))
        return analyses
