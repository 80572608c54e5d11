"""tune."""

import json
import signal

import pytest

import havilering
from havilering import Rules, UsageError, tune
from havilering.rules.house import STANDARD_POINTS
from havilering.studies.tuning.search import Search
from havilering.views.charts.measures import change_charts
from helpers import started, wait_until

SPACE = {"points.15": range(1, 4), "points.Pair": [0, 1, 3], "points.Flush": "0..3"}
QUICK = {"bots": "standard", "weaker": "easy"}


def size_of(rules):
    gaps = [abs(rules[name] - Rules()[name]) for name in ("15", "Pair", "Flush")]
    return sum(map(bool, gaps)), sum(gaps)


def test_a_sweep_gives_the_rows_of_balance():
    rows = tune({"points.fifteen": [2, 3], "trumps": "cycle,none"}, n=50, seed=4, **QUICK).balances
    variants = [Rules({"15": points}, trumps=trumps) for points in (2, 3) for trumps in ("cycle", "none")]
    for row, same in zip(rows, havilering.balance(variants, 50, seed=4, **QUICK), strict=True):
        assert row.to_json() == same.to_json() | {"name": row.name}
    assert rows[-1].name == "points.15=3, trumps=none"


def test_the_search_finds_as_small_a_change_as_playing_them_all():
    every = tune(SPACE | {"points.Pair": range(4)}, n=1000, **QUICK).balances
    good = [row.rules for row in every if row.shares["15"].mean >= 0.43 and row.shares["Flush"].mean >= 0.19]
    found = tune(SPACE, ["shares.15>=43%", "shares.flush >= 0.19"], n=1000, **QUICK)
    assert size_of(found.rules) == min(map(size_of, good)) >= (2, 0)
    assert found.tried < 10
    assert "missed" not in [want.status for want in found.wants]


def test_the_choice_is_confirmed_on_the_deals_of_the_seed_against_the_start():
    start = Rules({"Last": 5})
    found = tune({"points.15": range(1, 4)}, "total>=start+10", start=start, n=300, seed=7, **QUICK)
    before, after = havilering.balance([start, found.rules], 300, seed=7, **QUICK)[1:]
    assert (found.rules, found.balance.total) == (Rules({"Last": 5, "15": 3}), after.total)
    assert found.wants[0].measure.mean == pytest.approx(after.total.mean - before.total.mean)


def test_the_command_writes_the_rules_and_exits_by_the_wants(run, tmp_path):
    common = ("tune", "--vary", "points.15=1..3", "-n", 300)
    assert run(*common, "--want", "shares.15>=30%", "--out", "best.toml").code == 0
    assert havilering.load_rules(tmp_path / "best.toml") == Rules({"15": 2})
    missed = run(*common, "--want", "shares.15>=90%", "--json")
    (found,) = missed.objects
    assert (missed.code, found["rules"], found["wants"][0]["status"]) == (1, {"points": {"15": 3}}, "missed")
    assert found["balance"]["bots"] == "network"
    assert run(*common, "--want", "shares.15>=90%", "--out", "page.html").code == 1
    assert "No rules were found that meet every want" in (tmp_path / "page.html").read_text()
    assert [row["format"] for row in run(*common, "--json").objects] == ["havilering.balance/1"] * 4
    assert run(*common, "--out", "best.toml").code == 2


def test_a_store_and_the_workers_change_nothing(tmp_path):
    def found(**options):
        return json.dumps(tune({"points.15": [2]}, "shares.15>=30%", n=100, **QUICK, **options).to_json())

    assert found(workers=1) == found(workers=2, store=tmp_path / "store") == found(store=tmp_path / "store")


def test_ctrl_c_keeps_the_old_rules_and_the_nearest_so_far(tmp_path):
    (out := tmp_path / "best.toml").write_text("precious")
    with started("tune", "--vary", "points.15=1..3", "--want", "shares.15>=30%", "-n", 10**6, "--out", out) as child:
        wait_until(lambda: "3,000,000 games" in child.stderr.readline())
        child.send_signal(signal.SIGINT)
        _, said = child.communicate(timeout=120)
    assert (child.returncode, out.read_text()) == (130, "precious")
    assert havilering.load_rules(tmp_path / "best.partial.toml") == Rules({"15": 2})
    assert "not confirmed" in said


def test_a_percentage_of_points_is_in_proportion_to_the_start():
    found = tune({"points.15": range(1, 5)}, "total>=start+40%", n=500, **QUICK)
    start, chosen = found.balances
    assert 1.4 < chosen.total.mean / start.total.mean < 1.6
    assert found.wants[0].bound == pytest.approx(0.4 * start.total.mean, abs=1e-3)
    assert found.to_json()["format"] == "havilering.tuning/2"


def test_the_search_goes_on_after_a_miss():
    found = tune({"target": "148..159"}, "match_hands>=8.01", bots="standard", n=100_000, seed=5)
    assert (found.rules.target, found.wants[0].status) == (151, "met")


def test_a_needless_key_and_a_needless_step_are_taken_back(monkeypatch):
    def too_much(search, candidates):
        search._play_in_full(search._start)
        yield next(each for each in candidates if each.rules == Rules({"15": 4, "Last": 3}))

    monkeypatch.setattr(Search, "choices", too_much)
    assert tune({"15": "1..4", "Last": "2..3"}, "shares.15>=35%", n=300, **QUICK).rules == Rules({"15": 2})


def test_rules_under_which_nothing_scores_are_passed_over():
    start = Rules(dict.fromkeys(STANDARD_POINTS, 0) | {"Last": 1}, ranks="258J")
    assert [row.name for row in tune({"Last": "0..4:2"}, start=start, n=9, **QUICK).balances[1:]] == [
        "points.Last=2",
        "points.Last=4",
    ]
    assert tune({"Last": "0..2", "3-run": [5]}, "total>=1.5", start=start, n=9, **QUICK).rules["Last"] == 2


def test_a_sweeps_charts_have_every_row():
    rows = tune({"target": "100..144"}, n=4, **QUICK).balances
    assert sum(len(chart.places) for chart in change_charts(rows, "")) == 45


def test_a_limit_stops_the_search_and_keeps_the_file(run, tmp_path):
    (out := tmp_path / "best.toml").write_text("precious")
    stopped = run("tune", "--vary", "15=1..3", "--want", "shares.15>=40%", "-n", 100, "--seconds", 0, "--out", out)
    assert (stopped.code, out.read_text()) == (3, "precious")
    found = tune(SPACE, "shares.15>=40%", n=100, seconds=1e-6, **QUICK)
    assert (found.stopped, found.rules, found.wants[0].status) == (True, Rules(), "missed")


@pytest.mark.parametrize(
    ("vary", "want", "message"),
    [
        ({"points.Piar": [1]}, (), "the keys are points.15, points.31, points.Pair"),
        ({"points.15": "1..300"}, (), "cannot vary points.15: .* 100"),
        ({"points.15": "3..1"}, (), "lower end first"),
        ({"trumps": "cycel"}, (), "cannot vary trumps: .*cycle"),
        ({"points.15": range(30), "points.31": range(30)}, (), "900 sets of rules, and the limit is 200"),
        ({"points.15": [1], "15": [2]}, (), "varied twice"),
        ({"target": "1..99999"}, "total>=1", "from 1 to 20,000 values"),
        ({"wrap": "false"}, "dealer_win<=0.5", "the measures are skill_hands, dealer_wins"),
        ({"wrap": "false"}, "shares.15>=25", "out of range"),
        ({"wrap": "false"}, "shares.15>25%", ">= or <="),
        ({"wrap": "false"}, "total>=50%", "total is in points"),
        ({"target": "61..121:0"}, (), "step"),
        ({"wrap": "false"}, "total>=start2", "cannot read the want"),
    ],
)
def test_what_is_refused(vary, want, message):
    with pytest.raises(UsageError, match=message):
        tune(vary, want)
