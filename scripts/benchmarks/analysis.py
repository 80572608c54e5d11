"""Open-hand analysis, on hands of deal number 1000, which played no part in tuning."""

import json
import statistics
import time
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

import havilering
from benchmarks.baselines import baseline_output
from benchmarks.timing import ROOT, Row, one_core, seconds
from havilering.formats.json.analyses import analysis_from
from havilering.results.goals import GOALS
from havilering.rules.house import STANDARD_POINTS
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import ordered_map
from havilering.search.analysis.analyser import analyser_for
from havilering.search.analysis.root import Aims
from havilering.studies.confirming import tested
from research.endings import played_endings
from research.proofs import cadical_on

_HOUSE_RULES = {"3-run = 20": {"3-run": 20}, "Pair = 0": {"Pair": 0}}


def _timed_analysis(deal, goal, limit=None, **aims):
    """Its analysis, seconds and nodes."""
    with analyser_for(deal, GOALS[goal]) as analyser:
        start = time.perf_counter()
        budget = Budget(Limits(limit))
        return analyser.bounds(budget, aims=Aims(**aims)), time.perf_counter() - start, budget.nodes


@cache
def _warm_up(goal):
    """Load the kernels. A whole deal reaches some that an ending does not."""
    for deal in (next(havilering.deals(number=5)), *played_endings(5, 1, 8)):
        havilering.analyse(deal, goal, nodes=100_000)


@one_core()
def _timed(deals, goal, limit, **aims):
    _warm_up(goal)
    return [_timed_analysis(deal, goal, limit, **aims) for deal in deals]


def _proven(results):
    return f"{sum(analysis.status == 'proven' for analysis, _, _ in results):,} of {len(results):,}"


def least():
    results = _timed(havilering.deals(3000, number=1000), "min", 10)
    _, times, nodes = zip(*results, strict=True)
    mean = statistics.fmean(min(each, 3) for each in times)
    yield Row("least totals proven within 10 s", _proven(results))
    yield Row("mean time a deal, stopped at 3 s", f"{1000 * mean:.1f} ms")
    yield Row(
        "the least total of a deal",
        {
            "median time": f"{1000 * statistics.median(times):.1f} ms",
            "nodes a second": f"{sum(nodes) / sum(times):,.0f}",
        },
    )


def least_beside_cadical():
    """CaDiCaL gets the two formulas that settle each deal, and is not charged for writing them or for knowing the
    total.
    """
    deals = list(havilering.deals(100, number=2027))
    results, theirs = _timed(deals, "min", None), []
    with one_core():
        for deal, (analysis, _, _) in zip(deals, results, strict=True):
            answers = [cadical_on(deal, analysis.value - below) for below in (0, 1)]
            assert [is_satisfiable for is_satisfiable, _ in answers] == [True, False]
            theirs.append(sum(taken for _, taken in answers))
    ours = [taken for _, taken, _ in results]
    for name, sum_up in (("in all", sum), ("the worst", max)):
        yield Row(
            f"least totals of 100 deals, {name}",
            f"{sum_up(ours):.3f} s",
            f"CaDiCaL: {sum_up(theirs):.1f} s",
            sum_up(theirs) / sum_up(ours),
        )
    lead = min(other / own for own, other in zip(ours, theirs, strict=True))
    yield Row("our smallest lead on any of them", f"{lead:.1f} times")
    with one_core():
        proofs = [seconds(lambda each=each: tested(each, Limits())) for each, _, _ in results[:30]]
    yield Row(
        "`verify --proofs` on 30 of them",
        {"median": f"{statistics.median(proofs):.2f} s", "worst": f"{max(proofs):.2f} s"},
    )


def greatest_on_two_cores():
    deals = list(havilering.deals(60, number=2027))
    _warm_up("max")
    results = [_timed_analysis(deal, "max", 10, threads=2) for deal in deals]
    median = statistics.median(each for _, each, _ in results)
    yield Row("greatest total in 10 s, on two threads", {"proven": _proven(results), "median time": f"{median:.2f} s"})
    hardest = sorted(range(len(deals)), key=lambda index: results[index][1])[-5:]
    two = sum(_timed_analysis(deals[index], "max", 120, threads=2)[1] for index in hardest)
    one = sum(_timed_analysis(deals[index], "max", 120)[1] for index in hardest)
    yield Row("the five hardest of those, to the end", f"two threads: {two:.1f} s", f"one: {one:.1f} s", one / two)


def greatest():
    results = _timed(havilering.deals(60, number=1000), "max", 10)
    widest = max(analysis.bound / analysis.value - 1 for analysis, _, _ in results)
    median = statistics.median(each for _, each, _ in results)
    yield Row(
        "greatest total in 10 s",
        {"proven": _proven(results), "widest gap": f"{widest:.1%}", "median time": f"{median:.2f} s"},
    )
    endings = [ending for rules in ({}, *_HOUSE_RULES.values()) for ending in played_endings(1000, 30, 7, rules=rules)]
    slowest = max(each for _, each, _ in _timed(endings, "max", None))
    yield Row(
        f"the slowest of {len(endings)} played endings of 7 tricks, under three sets of rules", f"{slowest:.2f} s"
    )


def greatest_of_known_deals():
    article = next(havilering.read(ROOT / "data/published/game-1-pointless.json")).deal
    a_suit_each = havilering.Deal([havilering.DECK[suit::4] for suit in range(4)])
    for name, deal in (("the article's deal", article), ("a deal of one suit to each seat", a_suit_each)):
        ((_, taken, _),) = _timed([deal], "max", None)
        yield Row(f"greatest total of {name}", f"{taken:.2f} s")


def variants():
    """Each search has run before, under other rules, and no rules need compiling."""
    for trumps in ("cycle", "reversed", "season", "none"):
        rules = havilering.Rules(trumps=trumps)
        with one_core():
            solving = [
                seconds(lambda seed=seed, rules=rules: next(havilering.solve(seed=seed, rules=rules)))
                for seed in range(50)
            ]
        results = _timed(havilering.deals(200, number=1000, rules=rules), "min", 10)
        medians = (1000 * statistics.median(times) for times in (solving, [each for _, each, _ in results]))
        yield Row(
            f"trumps `{trumps}`",
            {
                "median `solve`": f"{medians[0]:.1f} ms",
                "median least total": f"{medians[1]:.1f} ms",
                "least totals proven in 10 s": _proven(results),
            },
        )


def duel_baseline():
    """The baseline is a plain MTD(f) in C++. It reads endings, and prints a status, two bounds, nodes and seconds."""
    for tricks, count in ((9, 20), (10, 8)):
        endings = list(played_endings(1000, count, tricks))
        lines = (f"D {each.dealer} {each.first_seat} {tricks} {' '.join(chain(*each.hands))}\n" for each in endings)
        results = _timed(endings, "duel", None)
        ours = sum(each for _, each, _ in results)
        with one_core():
            printed = baseline_output("HAVILERING_DUEL_BASELINE", 600, stdin="".join(lines))
        row = Row(f"{count} played endings of {tricks} tricks, in all", f"{ours:.1f} s")
        if printed:
            _, values, _, _, times = zip(*map(str.split, printed.splitlines()), strict=True)
            assert list(map(int, values)) == [analysis.value for analysis, _, _ in results]
            theirs = list(map(float, times))
            typical = statistics.geometric_mean(other / own for other, (_, own, _) in zip(theirs, results, strict=True))
            beside = f"C++ baseline: {sum(theirs):.1f} s; geometric mean of the ratios {typical:.1f}"
            row = row._replace(beside=beside, ratio=sum(theirs) / ours)
        yield row


def duel_threads():
    endings = list(played_endings(1000, 8, 10))
    _timed(endings[:1], "duel", None, depth=2, threads=2)
    runs = {
        threads: np.sum([_timed_analysis(each, "duel", threads=threads)[1:] for each in endings], axis=0)
        for threads in (1, 2, 8, 16)
    }
    alone, nodes_alone = runs.pop(1)
    for threads, (taken, nodes) in runs.items():
        ours = f"{taken:.1f} s, {nodes / nodes_alone:.2f} times the nodes"
        yield Row(
            f"8 played endings of 10 tricks, {threads} threads", ours, f"one thread: {alone:.1f} s", alone / taken
        )


def duel_depths():
    for tricks in (7, 9):
        endings = list(played_endings(1000, 10, tricks))
        *shallow, proof = (
            sum(each for _, each, _ in _timed(endings, "duel", None, depth=depth)) for depth in range(1, tricks + 1)
        )
        yield Row(
            f"10 played endings of {tricks} tricks, estimated at the slowest `--depth`",
            f"{max(shallow):.2f} s",
            f"proving them: {proof:.2f} s",
            proof / max(shallow),
        )


def whole_duels():
    for deal in havilering.deals(5, number=1000):
        start = time.perf_counter()
        analysis = havilering.analyse(deal, "duel", seconds=600, threads=2, table_megabytes=512)
        verdict = f"stopped, from {analysis.lower} to {analysis.upper}" if analysis.gap else f"proven, {analysis.value}"
        yield Row(f"hand {deal.origin['hand']}, on two threads", f"{verdict}; {time.perf_counter() - start:.0f} s")


def duel():
    """Endings of hands that bots have played. Each hand is tried with one more trick until it is not proven."""
    hands = 7
    endings = {tricks: list(played_endings(1000, hands, tricks)) for tricks in range(7, 14)}
    reach = [0] * hands
    for tricks, deals in endings.items():
        open_hands = [hand for hand in range(hands) if tricks == 7 or reach[hand] == tricks - 1]
        if len(open_hands) <= hands // 2:
            break
        results = _timed([deals[hand] for hand in open_hands], "duel", 10)
        for hand, (analysis, _, _) in zip(open_hands, results, strict=True):
            reach[hand] = reach[hand] if analysis.gap else tricks
        median = statistics.median(each for _, each, _ in results)
        yield Row(
            f"played endings of {tricks} tricks in 10 s", {"proven": _proven(results), "median time": f"{median:.2f} s"}
        )
    yield Row("tricks proven in 10 s, at the median", f"{statistics.median(reach)}")


def _mean_errors(endings, depths):
    values = ordered_map(lambda ending: havilering.analyse(ending, "duel", nodes=10**12).value, endings, None)
    errors = {depth: [] for depth in depths}
    for ending, value in zip(endings, values, strict=True):
        for depth, found in errors.items():
            found.append(abs(havilering.analyse(ending, "duel", depth=depth).best_guess - value))
    return ", ".join(f"{statistics.fmean(found):.2f}" for found in errors.values())


def estimate():
    """No ending of this deal number played a part in the training."""
    endings = list(played_endings(1000, 100, 9))
    yield Row(
        f"mean error in points on {len(endings)} played endings of 9 tricks, looking 1, 2, 3 and 4 tricks ahead",
        _mean_errors(endings, range(1, 5)),
    )
    for name, rules in _HOUSE_RULES.items():
        yield Row(
            f"mean error in points on 25 such endings, looking 4 tricks ahead, under the rule {name}",
            _mean_errors(list(played_endings(1000, 25, 9, rules=rules)), [4]),
        )
    for limit in (1, 10):
        depths = [analysis.depth for analysis, _, _ in _timed(havilering.deals(5, number=1000), "duel", limit)]
        yield Row(f"tricks looked ahead in {limit} s on 5 whole deals", f"{min(depths)} to {max(depths)}")


def corpus():
    solved = [analysis_from(json.loads(line)) for line in (ROOT / "data/solved-deals.jsonl").read_text().splitlines()]
    for goal in ("min", "max", "duel"):
        known = [each for each in solved if each.goal == goal]
        analyses, times, nodes = zip(*_timed([each.deal for each in known], goal, None), strict=True)
        assert [each.value for each in analyses] == [each.value for each in known]
        yield Row(f"the {len(known)} solved positions for `{goal}`", f"{sum(times):.2f} s, {sum(nodes):,} nodes")


def dear_points():
    """The work of no goal should grow with the size of the points."""
    (ending,) = havilering.read(ROOT / "tests/samples/dear-ending.json")
    dear = havilering.Rules({name: 8 * points + 1 for name, points in STANDARD_POINTS.items() if points})
    positions = [havilering.Position(game.deal, game.line[:24]) for game in havilering.simulate(10, bots="standard")]
    usual = [position.as_deal() for position in positions]

    def seconds(deals, goal):
        havilering.analyse(deals[0], goal)  # compiles, and builds the tables of these rules
        start = time.process_time()
        statuses = {havilering.analyse(deal, goal).status for deal in deals}
        assert statuses == {"proven"}
        return time.process_time() - start

    for goal in ("min", "max", "duel", "side"):
        ours, theirs = seconds([replace(deal, rules=dear) for deal in usual], goal), seconds(usual, goal)
        work = f"`{goal}`, ten endings of 7 tricks, with about eight times the points"
        dearest = f"{ours:.2f} s; the sample `dear-ending.json`, {seconds([ending], goal):.2f} s"
        yield Row(work, dearest, f"standard points: {theirs:.2f} s", theirs / ours)
