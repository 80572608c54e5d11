"""The games of one partition: one, several, a fair draw, or how many. Any of them may be under constraints."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from havilering.base.splitmix import SplitMix64, derive
from havilering.checking.batches import GameBatch
from havilering.checking.checks import card_numbers
from havilering.compiled.cards import card_set
from havilering.compiled.play import trumps_for
from havilering.errors import (
    HavileringError,
    NoSolutionError,
    StoppedError,
    UsageError,
    require_choice,
    require_range,
)
from havilering.jit import Array, bit, has_bit
from havilering.results.counts import GameCount
from havilering.results.games import Games
from havilering.rules.cards import CARD_INDEX, DEFAULT_DEALER, SEATS, seasonal_suit
from havilering.rules.constraints import Constraints, Given, parse_constraints, require_met
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.partition import Partition
from havilering.rules.referee import as_partition
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import interruptible
from havilering.search.rebuild.backtracking import JACK_WINNERS, JackWinner
from havilering.search.rebuild.first_games import Terms, first_games
from havilering.search.rebuild.game_counts import BASE, count_from_start, new_graph, new_memo, unrank
from havilering.search.rebuild.plays import Plays, plays_of
from havilering.search.shared.domains import blame, culprits, domains_of
from havilering.search.shared.methods import METHODS, Method, undecided

_MEMO_BITS = (22, 23)  # 100 MB, and then 200 MB for a partition that needs more
_QUICK_MEMO_BITS = 16
_BATCH = 1024


@dataclass(frozen=True)
class Question:
    """Which games of a partition are wanted."""

    partition: Partition
    jack: JackWinner = "other"
    suit: str = "D"
    dealer: int = DEFAULT_DEALER
    constraints: Constraints = ()

    @classmethod
    def parse(
        cls,
        record: Partition | Game | Deal,
        jack: str,
        season: str | None,
        dealer: int | None,
        constraints: Constraints,
    ) -> "Question":
        """A game supplies its own season and dealer, unless others are given."""
        own_suit, own_dealer = (
            (record.seasonal_suit, record.dealer) if isinstance(record, Game) else ("D", DEFAULT_DEALER)
        )
        return cls(
            as_partition(record),
            require_choice("jack", jack, tuple(JACK_WINNERS)),
            own_suit if season is None else seasonal_suit(season),
            own_dealer if dealer is None else require_range("the dealer", dealer, 0, 3),
            constraints,
        )

    @property
    def first_leader(self) -> int:
        return (self.dealer + 1) % 4

    @property
    def terms(self) -> Terms:
        return Terms(self.jack, self.suit, self.partition.ranks, self.partition.rules)

    @property
    def cards(self) -> Array:
        """The partition, as a batch of one."""
        return card_numbers([self.partition.tricks])

    def plays(self) -> Plays:
        tricks = self.cards[0]
        winners = sum(bit((self.first_leader + seat) % 4) for seat in SEATS if has_bit(JACK_WINNERS[self.jack], seat))
        trumps = trumps_for(self.partition.rules.trumps, self.suit)
        plays = plays_of(trumps, tricks, domains_of(self.constraints), CARD_INDEX["J" + self.suit], winners)
        deck = card_set(card for trick in self.partition.tricks for card in trick)
        lacks_jack = self.jack == "dealer" and "J" not in self.partition.ranks
        if lacks_jack or any(
            card_set(c.cards) & ~deck or max(c.tricks, default=0) > len(tricks) for c in self.constraints
        ):
            plays.allowed[:] = False
        return plays

    def checked(self, cards: Array, leaders: Array) -> GameBatch:
        batch = self.terms.checked(cards, leaders, self.cards, self.dealer)
        for game in batch if self.constraints else ():
            require_met(game, self.constraints)
        return batch

    def impossible(self) -> NoSolutionError:
        def is_plainly_impossible(constraints: Constraints) -> bool:
            try:
                return not _Games(replace(self, constraints=constraints), Budget(), True, (_QUICK_MEMO_BITS,)).count
            except StoppedError:
                return False

        if not self.constraints:
            return self.terms.unplayable()
        at_fault = blame(culprits(self.constraints, is_plainly_impossible))
        return NoSolutionError(f"proven: no game of these tricks{self.terms.jack_clause} {at_fault}")


class _Games:
    """A question's games, counted and so numbered."""

    def __init__(
        self, question: Question, budget: Budget, stop_at_first: bool, memo_bits: Iterable[int] = _MEMO_BITS
    ) -> None:
        self._question = question
        self._graph = new_graph(question.plays(), question.first_leader, stop_at_first)
        for bits in memo_bits:
            self._memo = new_memo(bits)
            high, low = interruptible(lambda: self._count(budget))
            if not self._memo.usage.gave_up:
                self.count = int(high) * BASE + int(low)
                return
            if budget.spent:
                raise undecided(budget)
        raise StoppedError("stopped: these tricks have more positions than 200 MB can hold")

    def _count(self, budget: Budget) -> tuple[int, int]:
        with budget.watching():
            return count_from_start(self._graph, self._memo, budget.meter)

    def ranked(self, ranks: Iterator[int]) -> Iterator[GameBatch]:
        tricks = len(self._question.partition.tricks)
        while some := [divmod(rank, BASE) for rank in islice(ranks, _BATCH)]:
            cards = np.zeros((len(some), tricks, 4), np.int8)
            leaders = np.zeros((len(some), tricks), np.int8)
            unrank(self._graph, self._memo, np.array(some, np.int64), cards, leaders)
            yield self._question.checked(cards, leaders)


def _random_ranks(count: int, generator: SplitMix64, independent: bool) -> Iterator[int]:
    """Independent draws; or else a Fisher–Yates shuffle of range(count) that keeps only what it has moved."""
    while independent:
        yield generator.below_any(count)
    moved: dict[int, int] = {}
    for index in range(count):
        other = index + generator.below_any(count - index)
        yield moved.get(other, other)
        moved[other] = moved.pop(index, index)


def _by_cpsat(question: Question, n: int, seed: int, limits: Limits) -> Iterator[GameBatch]:
    from havilering.search.rebuild.model import RebuildModel

    model = RebuildModel(question.plays(), question.first_leader)
    found = 0
    for cards, leaders in islice(model.games(Budget(limits), seed), n):
        found += 1
        yield question.checked(cards[None], leaders[None])
    if not found:
        raise question.impossible()


def games_for(
    question: Question, n: int, seed: int | None, uniform: bool, method: Method, limits: Limits
) -> Iterator[GameBatch]:
    """Raises NoSolutionError if there is none, and StoppedError at a limit."""
    any_will_do = n == 1 and seed is None and not uniform
    if method == "cpsat":
        yield from _by_cpsat(question, n, seed or 0, limits)
    elif any_will_do and not question.constraints:
        ((_, answer),) = first_games(question.cards, np.array([question.dealer]), question.terms, limits)
        if isinstance(answer, HavileringError):
            raise answer
        yield answer
    else:
        games = _Games(question, Budget(limits), stop_at_first=any_will_do)
        if not games.count:
            raise question.impossible()
        yield from games.ranked(islice(_random_ranks(games.count, SplitMix64(derive("games", seed or 0)), uniform), n))


def count_for(question: Question, limits: Limits) -> GameCount:
    return GameCount(_Games(question, Budget(limits), stop_at_first=False).count, question.partition.rules)


def require_method(method: str, uniform: bool = False, count: bool = False) -> Method:
    chosen = require_choice("the method", method, METHODS)
    if chosen == "cpsat" and (uniform or count):
        raise UsageError("the method cpsat can neither count nor draw uniformly; use backtrack")
    return chosen


def games_of(
    partition: Partition | Game,
    n: int = 1,
    *,
    seed: int | None = None,
    uniform: bool = False,
    method: Method = "backtrack",
    jack: JackWinner = "other",
    season: str | None = None,
    dealer: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
) -> Games:
    """Up to `n` different games made of these tricks; or, with `uniform`, `n` independent draws of equal probability.

    The other arguments are those of `rebuild`.
    """
    question = Question.parse(
        partition, jack, season, dealer, parse_constraints(holds=holds, play=play, at=at, wins=wins)
    )
    n = require_range("n", n, 1, sys.maxsize)
    return Games(games_for(question, n, seed, uniform, require_method(method, uniform), Limits(seconds, nodes)))


def rebuild(
    partition: Partition | Game,
    *,
    method: Method = "backtrack",
    jack: JackWinner = "other",
    season: str | None = None,
    dealer: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
) -> Game:
    """A legal game made of these tricks. `jack` says who wins Jack Havel: `other`, `dealer` or `any`.

    A game keeps its own season and dealer unless you give others. For a partition they default to diamonds and seat 3.

    The constraints are written as on the command line, `holds="0:AS KS"`, or as mappings, `wins={0: range(1, 14)}`.
    Raises NoSolutionError if there is no such game, and StoppedError at a limit.
    """
    constraints: dict[str, Any] = {"holds": holds, "play": play, "at": at, "wins": wins}
    setting: dict[str, Any] = {"method": method, "jack": jack, "season": season, "dealer": dealer}
    return next(games_of(partition, seed=seed, seconds=seconds, nodes=nodes, **setting | constraints))


def count_games(
    partition: Partition | Game,
    *,
    jack: JackWinner = "other",
    season: str | None = None,
    dealer: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
) -> GameCount:
    """How many different sequences of cards are games of these tricks. The arguments are those of `rebuild`."""
    question = Question.parse(
        partition, jack, season, dealer, parse_constraints(holds=holds, play=play, at=at, wins=wins)
    )
    return count_for(question, Limits(seconds, nodes))
