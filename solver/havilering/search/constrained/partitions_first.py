"""The method for extreme points: CP-SAT lists the partitions that could serve, and each is then rebuilt."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np

from havilering.base.splitmix import SplitMix64, derive
from havilering.catalogue.tables import every_trick
from havilering.checking.batches import card_names
from havilering.errors import StoppedError
from havilering.jit import Array, each_bit
from havilering.rules.constraints import Constraint
from havilering.rules.requests import Request
from havilering.runtime.limits import Budget
from havilering.search.constrained import tallies as t
from havilering.search.constrained.figure_model import RankModel
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.refuting import refutation_by
from havilering.search.constrained.search import NoMoreGames, Plays, Search, Turns, luby
from havilering.search.partitions.models import Kind, SuitModel
from havilering.search.rebuild.all_games import quick_play

_RANDOM_SUITINGS = 3
_MAX_SUITINGS = 20_000  # of one outline, for a proof
_ANNEALING_NODES = 3000
_NODES_AN_OUTLINE = 30_000
_NODES_A_PARTITION = 2000


def _implied_winners(wish: Wish, points: Array) -> Iterator[Constraint]:
    """A side that must score nothing wins no trick that scores. This is of use only if they all do."""
    for side in range(2):
        if wish.range_of(t.SIDE_POINTS + side).high == 0 and points.min() > 0:
            yield Constraint("wins", seat=1 - side, tricks=tuple(range(1, wish.tricks + 1)), is_for_the_side=True)


def _ways_to_play(wish: Wish, cards: Array) -> Iterator[Request]:
    """Yield a request to rebuild for each winner of Jack Havel that the total allows.

    No game that is wanted is lost.
    """
    request, every = wish.request, every_trick(wish.rules)
    points, totals = every.points[every.places_of(cards)], wish.range_of(t.TOTAL)
    wants = (*request.constraints, *_implied_winners(wish, points))
    rebuilding = replace(request, wants=wants, where=None, partition=tuple(map(tuple, card_names(cards))))
    for seat, jack in ((wish.first_leader, "other"), (request.dealer, "dealer")):
        total = int(points.sum()) + wish.certain_points + wish.jack_points[seat]
        if wish.jack_winners[seat] and totals.low <= total <= totals.high:
            yield replace(rebuilding, jack="dealer" if jack == "dealer" else "other")


class PartitionsFirst:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._model = RankModel(search.wish, search.seed)
        self._cards = list(each_bit(search.wish.deck))
        self._tried: set[frozenset[bytes]] = set()
        self._open: list[Array] = []  # the partitions that may have games which are still to be found
        self._is_complete = True

    def _games_of(self, cards: Array) -> Turns:
        search = self._search
        if (key := frozenset(trick.tobytes() for trick in cards)) in self._tried:
            return
        self._tried.add(key)
        search.budget.charge(_NODES_A_PARTITION)
        is_open, found = False, None
        for request in _ways_to_play(search.wish, cards):
            try:
                if play := quick_play(request, Budget(search.budget.share(1))):
                    is_open, found = True, found or search.sieved(*play)
            except StoppedError:
                is_open = True
        if is_open:
            self._open.append(cards)
            found = found or search.annealed(_ANNEALING_NODES, tricks=cards)
        if found or not search.has_time:
            yield found

    def _suitings_of(self, outline: list[Kind]) -> list[Array]:
        found: list[Array] = []

        def visit(cards: Array) -> bool:
            found.append(cards)
            return len(found) == _MAX_SUITINGS

        try:
            self._is_complete &= not SuitModel(self._model.patterns, outline, self._cards).visit_all(
                visit, self._search.budget
            )
        except StoppedError:
            self._is_complete = False
        return found

    def _each_outline(self) -> Generator[Plays | None, None, list[list[Kind]]]:
        """An outline can have very many suitings, so each gets a few tries before any is searched in full."""
        search, model = self._search, self._model
        generator, outlines = SplitMix64(derive("suits", search.seed)), []
        while outline := (
            yield from search.answer_of(
                lambda budget, **limit: model.outlines.next_outline(budget, **model.parameters | limit)
            )
        ):
            outlines.append(outline)
            search.budget.charge(_NODES_AN_OUTLINE)
            for _ in range(_RANDOM_SUITINGS):
                cards = None
                with suppress(StoppedError):
                    cards = SuitModel(model.patterns, outline, self._cards).near_random(generator, search.budget)
                if cards is None:
                    break
                yield from self._games_of(np.asarray(cards))
            if not search.has_time:
                yield None
        return outlines

    def turns(self) -> Turns:
        search = self._search
        outlines = yield from self._each_outline()
        if not outlines:
            raise refutation_by(RankModel)
        for outline in outlines:
            for cards in self._suitings_of(outline):
                yield from self._games_of(cards)
        if not self._open:
            if self._is_complete:
                raise NoMoreGames("none of the partitions that score so can be played so")
            return
        for restart in count(1):
            for cards in self._open:
                found = search.annealed(_ANNEALING_NODES * luby(restart), tricks=cards)
                if found or not search.has_time:
                    yield found
