"""The search for the smallest change that meets every want.

Playing a set of rules takes seconds, and scoring old games under new points takes milliseconds. So each candidate is
first *forecast* from the games of the nearest one that was played. Bots change their play with the points, so a
forecast is only a guide: going from the smallest changes up, each candidate that might do is really played, first on a
few deals and then, unless it clearly fails, on all. Its games then sharpen the forecasts of its neighbours.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, takewhile
from typing import NamedTuple

from havilering.base.clock import clock
from havilering.base.notices import progress, without_progress
from havilering.measuring.findings import Findings
from havilering.measuring.hands import Hands, NothingScoresError
from havilering.results.measures import Measure
from havilering.rules.house import Rules, categories_of, in_lowest_terms, with_points
from havilering.studies.tuning.space import Candidate, distance
from havilering.studies.tuning.wants import Want

_FIRST_HEAT = 5  # it has one in so many of the deals
# A candidate is played if its forecast misses no want by more than these shares of its margin and of its shift from
# the games that it rests on.
_FOR_CHANCE = 0.5
_FOR_NEW_PLAY = 0.3
_NEAREST_TO_PLAY = 6  # if no candidate meets every want

Play = Callable[[Candidate, int], Hands]  # on the first so many deals
Measured = Callable[[Candidate, Hands], Findings]


class _Played(NamedTuple):
    candidate: Candidate
    hands: Hands
    measures: list[Measure]  # by want


class _Forecast(NamedTuple):
    basis: Candidate
    shortfall: float
    might_do: bool


def _family(rules: Rules) -> object:
    """Rules of one family differ only in their points and target."""
    return in_lowest_terms(with_points(rules, dict.fromkeys(categories_of(rules), 1)))


class Search:
    def __init__(
        self, start: Candidate, wants: Sequence[Want], play: Play, measured: Measured, deals: int, seconds: float | None
    ) -> None:
        self._start, self._wants, self._play, self._measured, self._deals = start, wants, play, measured, deals
        self._deadline = None if seconds is None else clock.now() + seconds
        self._forecasts: dict[Candidate, _Forecast] = {}
        self._families: dict[object, list[_Played]] = {}
        self._usual: dict[int, Findings] = {}  # the start's, by the number of deals
        self._flattery = [0.0] * len(wants)  # how much better these deals have made a want look than fresh ones did
        self.played: dict[Candidate, _Played] = {}  # on all the deals
        self.tried: set[Candidate] = set()
        self.stopped = False

    def _measures(self, candidate: Candidate, hands: Hands) -> list[Measure]:
        if hands.deals not in self._usual:
            own = self.played[self._start].hands if self.played else hands
            self._usual[hands.deals] = self._measured(self._start, own.part(slice(hands.deals)))
        findings = self._measured(candidate, hands)
        findings.tally.last_block.require_points()
        return [want.measure(findings, self._usual[hands.deals]) for want in self._wants]

    def _slacks(self, measures: Sequence[Measure]) -> list[float]:
        rows = zip(self._wants, measures, self._flattery, strict=True)
        return [want.slack(measure.mean) - flattery for want, measure, flattery in rows]

    def shortfall(self, slacks: Sequence[float]) -> float:
        """The sum over the wants, each as a share of its own size; if none falls short, minus the least slack."""
        usual = self._usual[self._deals]
        sizes = [max(abs(want.bound), abs(usual.measure(want.key).mean), 1e-3) for want in self._wants]
        gaps = [-slack / size for slack, size in zip(slacks, sizes, strict=True)]
        return sum(gap for gap in gaps if gap > 0) or max(gaps)

    def _shortfall(self, measures: Sequence[Measure]) -> float:
        return self.shortfall(self._slacks(measures))

    def _games(self, candidate: Candidate, deals: int) -> Hands:
        progress.info("sets of rules played: %s; now %s", len(self.tried), candidate.name)
        with without_progress():
            hands = self._play(candidate, deals)
        self.tried.add(candidate)
        return hands

    def _play_in_full(self, candidate: Candidate) -> None:
        hands = self._games(candidate, self._deals)
        self.played[candidate] = played = _Played(candidate, hands, self._measures(candidate, hands))
        self._families.setdefault(_family(candidate.rules), []).append(played)

    def _misses(self, measures: Sequence[Measure]) -> bool:
        return any(want.status(each) == "missed" for want, each in zip(self._wants, measures, strict=True))

    def may_do(self, candidate: Candidate) -> bool:
        """Whether no want is clearly missed when it is really played: on a few deals, and then on all."""
        try:
            if candidate not in self.played:
                if self._misses(self._measures(candidate, self._games(candidate, max(2, self._deals // _FIRST_HEAT)))):
                    return False
                self._play_in_full(candidate)
        except NothingScoresError:
            return False
        return not self._misses(self.played[candidate].measures)

    def _forecast(self, candidate: Candidate) -> _Forecast:
        if _family(candidate.rules) not in self._families:
            self._play_in_full(candidate)
        family = self._families[_family(candidate.rules)]
        basis = min(family, key=lambda played: distance(played.candidate.values, candidate.values)[::-1])
        if candidate not in self._forecasts or self._forecasts[candidate].basis != basis.candidate:
            measures = self._measures(candidate, basis.hands)
            might_do = all(
                slack >= -_FOR_CHANCE * new.margin - _FOR_NEW_PLAY * abs(new.mean - old.mean)
                for slack, new, old in zip(self._slacks(measures), measures, basis.measures, strict=True)
            )
            self._forecasts[candidate] = _Forecast(basis.candidate, self._shortfall(measures), might_do)
        return self._forecasts[candidate]

    def is_out_of_time(self) -> bool:
        self.stopped |= self._deadline is not None and clock.now() > self._deadline
        return self.stopped

    def _by_promise(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Those under which nothing scores are left out."""
        shortfalls = {}
        for each in takewhile(lambda _: not self.is_out_of_time(), candidates):
            with suppress(NothingScoresError):
                shortfalls[each] = self._forecast(each).shortfall
        return sorted(shortfalls, key=shortfalls.__getitem__)

    def _those_that_do(self, of_one_size: Iterable[Candidate]) -> Iterator[Candidate]:
        waiting = list(of_one_size)
        while waiting := [each for each in self._by_promise(waiting) if self._forecast(each).might_do]:
            candidate = waiting.pop(0)
            if self.may_do(candidate) and self._shortfall(self.played[candidate].measures) <= 0:
                yield candidate

    def _size(self, candidate: Candidate) -> tuple[int, int]:
        return distance(candidate.values, self._start.values)

    def nearest(self) -> Candidate:
        """Of those played in full, the smallest change that will do, or else the one that falls least short."""
        return min(
            self.played, key=lambda each: (max(0, self._shortfall(self.played[each].measures)), self._size(each))
        )

    def note_miss(self, candidate: Candidate, fresh_slacks: Sequence[float]) -> None:
        """These deals flattered it, and will flatter its like. So those must now do better by as much."""
        for index, (slack, fresh) in enumerate(
            zip(self._slacks(self.played[candidate].measures), fresh_slacks, strict=True)
        ):
            if fresh < 0 <= slack:
                self._flattery[index] += slack - fresh
        self._forecasts.clear()

    def choices(self, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
        """Each that meets every want on these deals, the smallest changes first; and at last the nearest."""
        self._play_in_full(self._start)
        others = sorted((each for each in candidates if each.values != self._start.values), key=self._size)
        for _, of_one_size in groupby([self._start, *others], key=self._size):
            yield from self._those_that_do(of_one_size)
        waiting = self._by_promise(others)
        for _ in range(_NEAREST_TO_PLAY):
            if waiting := self._by_promise([each for each in waiting[:100] if each not in self.played]):
                with suppress(NothingScoresError):
                    self._play_in_full(waiting[0])
        yield self.nearest()
