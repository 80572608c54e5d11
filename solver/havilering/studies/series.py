"""Playing the same deals with several seatings, through the batch runner."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from havilering.base.notices import messages
from havilering.batch.bot_jobs import Duplicate, Seating
from havilering.batch.runner import Folder, run
from havilering.bots.players import Player, warn_of_other_rules
from havilering.bots.suited import suited
from havilering.checking.batches import GameBatch, Interleaved, joined
from havilering.checking.checks import as_batch
from havilering.dealing.names import STYLE_NAMES
from havilering.dealing.shuffles import number_from_seed
from havilering.errors import require_choice, require_range, with_partial
from havilering.rules.cards import seasonal_suit
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.runtime.interrupts import uninterrupted

_MOST_DEALS = 1_000_000

Outcome = TypeVar("Outcome")


def both_sides(first: Player, second: Player, rules: Rules) -> list[Seating]:
    return [Seating(first, second, rules), Seating(second, first, rules)]


def _by_turn(result: object, turns: int) -> Sequence[GameBatch]:
    """The games of each seating, from that of the result's first row on."""
    if isinstance(result, Interleaved):
        return result.batches
    if isinstance(result, Game):
        return [as_batch(result)]
    assert isinstance(result, GameBatch)
    return [result[turn::turns] for turn in range(min(turns, len(result)))]


def _whole_deals(results: Iterable[object], turns: int) -> Iterator[list[GameBatch]]:
    """A batch for each seating, all on the same deals. A result may begin or end in the middle of a deal."""
    waiting: list[list[GameBatch]] = [[] for _ in range(turns)]
    rows = 0
    for result in results:
        batches = _by_turn(result, turns)
        for offset, batch in enumerate(batches):
            waiting[(rows + offset) % turns].append(batch)
        rows += sum(map(len, batches))
        if deals := sum(map(len, waiting[-1])):
            games = [each[0] if len(each) == 1 else joined(each) for each in waiting]
            waiting = [[batch[deals:]] if len(batch) > deals else [] for batch in games]
            yield [batch[:deals] for batch in games]


@dataclass(frozen=True)
class Series:
    """Hands 1 to `n` of a deal number, and where to play them."""

    n: int
    seed: int
    style: str
    season: str
    workers: int | None
    store: Folder | None
    scheduler: str | None

    def __post_init__(self) -> None:
        require_range("n", self.n, 2, _MOST_DEALS)  # an interval needs two deals
        require_choice("the style", self.style, STYLE_NAMES)
        seasonal_suit(self.season)
        number_from_seed(self.seed)

    def job(self, seatings: Sequence[Seating]) -> Duplicate:
        ready = tuple(
            Seating(suited(even, rules, self.workers), suited(odd, rules, self.workers), rules)
            for even, odd, rules in seatings
        )
        return Duplicate(number_from_seed(self.seed), ready, self.style, seasonal_suit(self.season))

    def games(self, seatings: Sequence[Seating]) -> Iterator[list[GameBatch]]:
        """Some deals at a time, with a batch for each seating."""
        job = self.job(seatings)
        with closing(run(job, self.n * len(seatings), self.workers, self.store, self.scheduler)) as results:
            yield from _whole_deals(results, len(seatings))

    def play(
        self, seatings: Sequence[Seating], take: Callable[[list[GameBatch]], None], conclude: Callable[[int], Outcome]
    ) -> Outcome:
        """Give `take` the games, and then `conclude` the number of deals.

        If Ctrl-C or a bot's error comes first, the exception's `partial` is the outcome of the deals that were done.
        """
        for rules in dict.fromkeys(seating.rules for seating in seatings):
            warn_of_other_rules([seating.even for seating in seatings if seating.rules == rules], rules)
        done = 0

        def so_far() -> Outcome | None:
            if done < 2:
                return None
            messages.warning("This is the result of the first %s of the %s deals.", f"{done:,}", f"{self.n:,}")
            return conclude(done)

        with with_partial(so_far):
            for batches in self.games(seatings):
                with uninterrupted():
                    take(batches)
                    done += len(batches[0])
        return conclude(done)
