"""The search for the smallest change that meets every want.

Playing a set of rules takes seconds, and scoring old games under new points takes milliseconds. So each candidate is
first *forecast* from the games of the nearest one that was played. Bots change their play with the points, so a
forecast is only a guide: going from the smallest changes up, each candidate that might do is really played, first on a
few deals and then, unless it clearly fails, on all. Its games then sharpen the forecasts of its neighbours.
"""

import time
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from havilering.base.notices import progress, without_progress
from havilering.measuring.findings import Findings
from havilering.measuring.hands import Hands
from havilering.measuring.table import MEASURES
from havilering.measuring.tally import Tally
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


def findings_of(candidate: Candidate, hands: Hands) -> Findings:
    """Of under two blocks of deals, so any measure may be asked for."""
    return Findings(Tally(candidate.name, candidate.rules, list(MEASURES)).add(hands))


class Search:
    def __init__(self, start: Candidate, wants: Sequence[Want], play: Play, deals: int, seconds: float | None) -> None:
        self._start, self._wants, self._play, self._deals = start, wants, play, deals
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._forecasts: dict[Candidate, _Forecast] = {}
        self._families: dict[object, list[_Played]] = {}
        self._usual: dict[int, Findings] = {}  # the start's, by the number of deals
        self.played: dict[Candidate, _Played] = {}  # on all the deals
        self.tried: set[Candidate] = set()
        self.stopped = False

    def _measures(self, candidate: Candidate, hands: Hands) -> list[Measure]:
        if hands.deals not in self._usual:
            own = self.played[self._start].hands if self.played else hands
            self._usual[hands.deals] = findings_of(self._start, own.part(slice(hands.deals)))
        findings = findings_of(candidate, hands)
        return [want.measure(findings, self._usual[hands.deals]) for want in self._wants]

    def _shortfall(self, measures: Sequence[Measure]) -> float:
        """The sum over the wants, each as a share of its own size; if none falls short, minus the least slack."""
        usual = self._usual[self._deals]
        sizes = [max(abs(want.bound), abs(usual.measure(want.key).mean), 1e-3) for want in self._wants]
        gaps = [-want.slack(each.mean) / size for want, each, size in zip(self._wants, measures, sizes, strict=True)]
        return sum(gap for gap in gaps if gap > 0) or max(gaps)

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

    def _clearly_fails(self, candidate: Candidate) -> bool:
        measures = self._measures(candidate, self._games(candidate, max(2, self._deals // _FIRST_HEAT)))
        return any(want.status(each) == "missed" for want, each in zip(self._wants, measures, strict=True))

    def _forecast(self, candidate: Candidate) -> _Forecast:
        if _family(candidate.rules) not in self._families:
            self._play_in_full(candidate)
        family = self._families[_family(candidate.rules)]
        basis = min(family, key=lambda played: distance(played.candidate.values, candidate.values)[::-1])
        if candidate not in self._forecasts or self._forecasts[candidate].basis != basis.candidate:
            measures = self._measures(candidate, basis.hands)
            might_do = all(
                want.slack(new.mean) >= -_FOR_CHANCE * new.margin - _FOR_NEW_PLAY * abs(new.mean - old.mean)
                for want, new, old in zip(self._wants, measures, basis.measures, strict=True)
            )
            self._forecasts[candidate] = _Forecast(basis.candidate, self._shortfall(measures), might_do)
        return self._forecasts[candidate]

    def _is_out_of_time(self) -> bool:
        self.stopped |= self._deadline is not None and time.monotonic() > self._deadline
        return self.stopped

    def _by_promise(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        shortfalls = {each: self._forecast(each).shortfall for each in candidates if not self._is_out_of_time()}
        return sorted(shortfalls, key=shortfalls.__getitem__)

    def _one_that_will_do(self, of_one_size: Sequence[Candidate]) -> Candidate | None:
        waiting = list(of_one_size)
        while waiting := [each for each in self._by_promise(waiting) if self._forecast(each).might_do]:
            candidate = waiting.pop(0)
            if candidate not in self.played and not self._clearly_fails(candidate):
                self._play_in_full(candidate)
            if candidate in self.played and self._shortfall(self.played[candidate].measures) <= 0:
                return candidate
        return None

    def _size(self, candidate: Candidate) -> tuple[int, int]:
        return distance(candidate.values, self._start.values)

    def nearest(self) -> Candidate:
        """Of those played in full, the smallest change that will do, or else the one that falls least short."""
        return min(
            self.played, key=lambda each: (max(0, self._shortfall(self.played[each].measures)), self._size(each))
        )

    def run(self, candidates: Sequence[Candidate]) -> Candidate:
        self._play_in_full(self._start)
        others = sorted((each for each in candidates if each.values != self._start.values), key=self._size)
        for _, of_one_size in groupby([self._start, *others], key=self._size):
            if found := self._one_that_will_do(list(of_one_size)):
                return found
        waiting = self._by_promise(others)
        for _ in range(_NEAREST_TO_PLAY):
            if waiting := self._by_promise([each for each in waiting[:100] if each not in self.played]):
                self._play_in_full(waiting[0])
        return self.nearest()
