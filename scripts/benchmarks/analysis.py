"""Open-hand analysis, on hands of deal number 1000, which played no part in tuning."""

import json
import statistics
import time

import havilering
from benchmarks import total_model
from benchmarks.timing import ROOT, Row, one_core, seconds
from havilering.formats.analyses import analysis_from
from havilering.results.goals import GOALS
from havilering.runtime.limits import Budget, Limits
from havilering.search.analysis.analyser import analyser_for


@one_core()
def _timed(deals, goal, limit):
    """Each deal's analysis, seconds and nodes."""
    results = []
    for deal in deals:
        with analyser_for(deal, GOALS[goal]) as analyser:
            start = time.perf_counter()
            budget = Budget(Limits(limit))
            results.append((analyser.bounds(budget), time.perf_counter() - start, budget.nodes))
    return results


def _proven(results):
    return f"{sum(analysis.status == 'proven' for analysis, _, _ in results):,} of {len(results):,}"


def least():
    results = _timed(havilering.deals(3000, number=1000), "min", 10)
    _, times, nodes = zip(*results, strict=True)
    mean = statistics.fmean(min(each, 3) for each in times)
    yield Row("least totals proven within 10 s", _proven(results))
    yield Row("mean time a deal, stopped at 3 s", f"{1000 * mean:.1f} ms")
    yield Row(
        "median time and nodes a deal; nodes a second",
        f"{1000 * statistics.median(times):.1f} ms, {statistics.median(nodes):,.0f}; {sum(nodes) / sum(times):,.0f}",
    )


def least_by_cpsat():
    small = havilering.rebuild(next(havilering.partitions(ranks="2468J", seed=1))).deal
    for goal in ("min", "max"):  # the model must be of the same question
        assert total_model.solve(small, goal, 60)[:2] == (True, havilering.analyse(small, goal).value)
    deals, limit, answers = list(havilering.deals(3, number=1000)), 10, []
    ours = statistics.median(each for _, each, _ in _timed(deals, "min", limit))
    with one_core():
        theirs = statistics.median(
            min(limit, seconds(lambda deal=deal: answers.append(total_model.solve(deal, "min", limit))))
            for deal in deals
        )
        _, found, _ = total_model.solve(deals[0], "max", limit)
    beside = f"CP-SAT, stopped at {limit} s: {theirs:.1f} s, {sum(proven for proven, _, _ in answers)} proven"
    yield Row(f"median time for the least total of {len(deals)} deals", f"{1000 * ours:.1f} ms", beside, theirs / ours)
    ((analysis, _, _),) = _timed(deals[:1], "max", limit)
    yield Row(
        f"greatest total of one deal in {limit} s",
        f"{analysis.value}, bound {analysis.bound}",
        f"CP-SAT: {found or 'no game'}",
    )


def greatest():
    results = _timed(havilering.deals(15, number=1000), "max", 10)
    gaps = [analysis.bound / analysis.value - 1 for analysis, _, _ in results]
    yield Row(
        "greatest total in 10 s: proven; median and widest gap",
        f"{_proven(results)}; {statistics.median(gaps):.1%}, {max(gaps):.1%}",
    )


def duel():
    for tricks, count in ((7, 20), (8, 10), (9, 6), (10, 3), (13, 1)):
        packs = (
            havilering.full_shuffle(havilering.DECK, havilering.shuffler(1000, hand)) for hand in range(1, count + 1)
        )
        results = _timed(
            (havilering.Deal([pack[seat : 4 * tricks : 4] for seat in range(4)]) for pack in packs), "duel", 10
        )
        width = statistics.median(analysis.upper - analysis.lower for analysis, _, _ in results)
        median = statistics.median(each for _, each, _ in results)
        yield Row(
            f"duels of {tricks} tricks in 10 s: proven; median time; median upper − lower",
            f"{_proven(results)}; {median:.2f} s; {width:g}",
        )


def corpus():
    solved = [analysis_from(json.loads(line)) for line in (ROOT / "data/solved-deals.jsonl").read_text().splitlines()]
    for goal in ("min", "max", "duel"):
        known = [each for each in solved if each.goal == goal]
        analyses, times, nodes = zip(*_timed([each.deal for each in known], goal, None), strict=True)
        assert [each.value for each in analyses] == [each.value for each in known]
        yield Row(f"the {len(known)} solved positions for `{goal}`", f"{sum(times):.2f} s, {sum(nodes):,} nodes")
