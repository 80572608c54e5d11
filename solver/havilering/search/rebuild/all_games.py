"""The games of one partition: one, several, a fair draw, or how many.

The request may have constraints, but no figures.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from havilering.base.splitmix import SplitMix64, derive
from havilering.checking.batches import GameBatch
from havilering.checking.checks import card_numbers
from havilering.compiled.cards import card_set
from havilering.compiled.play import trumps_for
from havilering.errors import HavileringError, NoSolutionError, StoppedError
from havilering.jit import Array, bit, has_bit
from havilering.results.counts import GameCount
from havilering.rules.cards import CARD_INDEX, SEATS, deck_of
from havilering.rules.requests import Request, Want
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import interruptible
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.first_games import checked_rebuilds, first_games, unplayable
from havilering.search.rebuild.game_counts import BASE, count_from_start, new_graph, new_memo, unrank
from havilering.search.rebuild.games import rebuild_array
from havilering.search.rebuild.plays import Plays, plays_of
from havilering.search.shared.domains import culprits, domains_of, no_such_game
from havilering.search.shared.methods import STOPPED, YES, Method, undecided

_MEMO_BITS = (22, 23)  # 100 MB, and then 200 MB for a partition that needs more
_QUICK_MEMO_BITS = (16, 20, 23)
_BATCH = 1024


def first_leader_of(request: Request) -> int:
    return (request.dealer + 1) % 4


def plays_for(request: Request) -> Plays:
    (tricks,), constraints = card_numbers([request.partition]), request.constraints
    seats = (first_leader_of(request) + seat for seat in SEATS if has_bit(JACK_WINNERS[request.jack], seat))
    trumps = trumps_for(request.rules.trumps, request.suit)
    winners = sum(bit(seat % 4) for seat in seats)
    plays = plays_of(trumps, tricks, domains_of(constraints), CARD_INDEX["J" + request.suit], winners)
    deck, partition = card_set(deck_of(request.ranks)), set(map(card_set, request.partition))
    lacks_jack = request.jack == "dealer" and "J" not in request.ranks
    lacks_a_pin = any(card_set(each.cards) not in partition for each in constraints if each.option == "with")
    is_beyond = any(card_set(each.cards) & ~deck or max(each.tricks, default=0) > len(tricks) for each in constraints)
    if lacks_jack or lacks_a_pin or is_beyond:
        plays.allowed[:] = False
    return plays


def _checked(request: Request, cards: Array, leaders: Array) -> GameBatch:
    batch = checked_rebuilds(request, cards, leaders, card_numbers([request.partition]), request.dealer)
    for game in batch if request.wants else ():
        request.require_met(game)
    return batch


def _impossible(request: Request) -> NoSolutionError:
    def is_plainly_impossible(wants: tuple[Want, ...]) -> bool:
        try:
            return not _Games(replace(request, wants=wants), Budget(), True, _QUICK_MEMO_BITS[:1]).count
        except StoppedError:
            return False

    return (
        no_such_game(request, culprits(request.wants, is_plainly_impossible)) if request.wants else unplayable(request)
    )


class _Games:
    """A request's games, counted and so numbered."""

    def __init__(
        self, request: Request, budget: Budget, stop_at_first: bool, memo_bits: Iterable[int] = _MEMO_BITS
    ) -> None:
        self._tricks = len(request.partition)
        self._graph = new_graph(plays_for(request), first_leader_of(request), stop_at_first)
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

    def ranked(self, ranks: Iterator[int]) -> Iterator[tuple[Array, Array]]:
        """Yield the games of these ranks, unchecked, as arrays of cards and of leaders."""
        while some := [divmod(rank, BASE) for rank in islice(ranks, _BATCH)]:
            cards = np.zeros((len(some), self._tricks, 4), np.int8)
            leaders = np.zeros((len(some), self._tricks), np.int8)
            unrank(self._graph, self._memo, np.array(some, np.int64), cards, leaders)
            yield cards, leaders


def quick_play(request: Request, budget: Budget) -> tuple[Array, Array] | None:
    """Return one unchecked game, as a batch, or None if there is none. Raises StoppedError if that is hard to tell."""
    if request.wants or (request.jack == "dealer" and "J" not in request.ranks):
        games = _Games(request, budget, True, _QUICK_MEMO_BITS)
        return next(games.ranked(iter(range(games.count))), None)
    tricks = card_numbers([request.partition])
    cards, leaders, (status,) = rebuild_array(
        tricks, request.suit, JACK_WINNERS[request.jack], budget, rules=request.rules
    )
    if status == STOPPED:
        raise undecided(budget)
    return (cards, (leaders + first_leader_of(request)) % 4) if status == YES else None


def _random_ranks(count: int, generator: SplitMix64, independent: bool) -> Iterator[int]:
    """Independent draws; or else a Fisher–Yates shuffle of range(count) that keeps only what it has moved."""
    while independent:
        yield generator.below_any(count)
    moved: dict[int, int] = {}
    for index in range(count):
        other = index + generator.below_any(count - index)
        yield moved.get(other, other)
        moved[other] = moved.pop(index, index)


def _by_cpsat(request: Request, n: int, seed: int, limits: Limits) -> Iterator[GameBatch]:
    from havilering.search.rebuild.model import RebuildModel

    model = RebuildModel(plays_for(request), first_leader_of(request))
    found = 0
    for cards, leaders in islice(model.games(Budget(limits), seed), n):
        found += 1
        yield _checked(request, cards[None], leaders[None])
    if not found:
        raise _impossible(request)


def games_for(
    request: Request, n: int, seed: int | None, uniform: bool, method: Method, limits: Limits
) -> Iterator[GameBatch]:
    """Raises NoSolutionError if there is none, and StoppedError at a limit."""
    any_will_do = n == 1 and seed is None and not uniform
    if method == "cpsat":
        yield from _by_cpsat(request, n, seed or 0, limits)
    elif any_will_do and not request.wants:
        ((_, answer),) = first_games(card_numbers([request.partition]), np.array([request.dealer]), request, limits)
        if isinstance(answer, HavileringError):
            raise answer
        yield answer
    else:
        games = _Games(request, Budget(limits), stop_at_first=any_will_do)
        if not games.count:
            raise _impossible(request)
        ranks = islice(_random_ranks(games.count, SplitMix64(derive("games", seed or 0)), uniform), n)
        yield from (_checked(request, cards, leaders) for cards, leaders in games.ranked(ranks))


def count_for(request: Request, limits: Limits) -> GameCount:
    return GameCount(_Games(request, Budget(limits), stop_at_first=False).count, request.rules)
