"""Confirming the search's choices on fresh deals, and making sure that no part of the change is needless."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from havilering.base.notices import messages
from havilering.errors import with_partial
from havilering.measuring.findings import Findings
from havilering.measuring.hands import NothingScoresError
from havilering.results.tunings import Tuning, WantResult
from havilering.studies.tuning.search import Search
from havilering.studies.tuning.space import Candidate, Space
from havilering.studies.tuning.study import Study
from havilering.studies.tuning.wants import Want


class _Trial(NamedTuple):
    """A candidate and the start, on deals that nothing else was played on."""

    candidate: Candidate
    own: Findings
    usual: Findings
    results: tuple[WantResult, ...]
    slacks: list[float]

    @property
    def passes(self) -> bool:
        """On average; the deals may still be too few to be sure."""
        return min(self.slacks) >= 0

    @property
    def is_sure(self) -> bool:
        return all(result.status == "met" for result in self.results)


class Chooser:
    def __init__(self, study: Study, space: Space, wants: Sequence[Want], seconds: float | None) -> None:
        self._study, self._space, self._wants = study, space, wants
        playing = study.play_to_choose, study.measured, study.deals_to_search()
        self._search = Search(space.start, wants, *playing, seconds)
        self._trials: dict[Candidate, _Trial] = {}
        self._best: _Trial | None = None

    def _judged(self, candidate: Candidate, own: Findings, usual: Findings) -> _Trial:
        results = tuple(want.result(own, usual) for want in self._wants)
        return _Trial(
            candidate, own, usual, results, [want.slack(want.measure(own, usual).mean) for want in self._wants]
        )

    def _trial(self, candidate: Candidate) -> _Trial:
        if candidate not in self._trials:
            series, start = self._study.fresh_deals(len(self._trials)), self._space.start
            usual = self._study.findings(start, series)
            own = usual if candidate.rules == start.rules else self._study.findings(candidate, series)
            self._trials[candidate] = self._judged(candidate, own, usual)
        return self._trials[candidate]

    def _first_that_passes(self, candidates: Sequence[Candidate]) -> _Trial:
        """Or else the nearest."""
        for candidate in self._search.choices(candidates):
            if (trial := self._trial(candidate)).passes:
                return trial
            self._search.note_miss(candidate, trial.slacks)
        return min(self._trials.values(), key=lambda trial: self._search.shortfall(trial.slacks))

    def _smaller_than(self, chosen: _Trial) -> _Trial | None:
        """A forecast, or the luck of the search's deals, may have hidden one."""
        for candidate in self._space.nearer(chosen.candidate):
            if not self._search.is_out_of_time() and self._search.may_do(candidate):
                with suppress(NothingScoresError):
                    trial = self._trial(candidate)
                    if trial.is_sure or (trial.passes and not chosen.is_sure):
                        return trial
        return None

    def _tuning(self, trial: _Trial, stopped: bool) -> Tuning:
        pair = (self._space.start, trial.usual), (trial.candidate, trial.own)
        rows = tuple(self._study.row(candidate, own, trial.usual) for candidate, own in pair)
        return Tuning(rows, len(self._search.tried), trial.results, stopped)

    def _so_far(self) -> Tuning | None:
        if self._best:
            return self._tuning(self._best, stopped=True)
        if not (played := self._search.played):
            return None
        messages.warning("These are the nearest rules so far. They are not confirmed on fresh deals.")
        nearest = self._search.nearest()
        own, usual = (self._study.measured(each, played[each].hands) for each in (nearest, self._space.start))
        trial = self._judged(nearest, own, usual)
        # The deals that chose these rules flatter them, so no want gets a verdict.
        unclear = tuple(result._replace(status="unclear") for result in trial.results)
        return self._tuning(trial._replace(results=unclear), stopped=True)

    def choose(self, candidates: Sequence[Candidate]) -> Tuning:
        with with_partial(self._so_far):
            self._best = self._first_that_passes(candidates)
            while self._best.passes and (smaller := self._smaller_than(self._best)):
                self._best = smaller
            return self._tuning(self._best, self._search.stopped)
