import json
import signal
import statistics

import numpy as np
import pytest

import havilering
from havilering import compare, simulate
from havilering.measuring.intervals import deviation_samples, ratio_samples
from havilering.results.measures import measure_of
from helpers import started, wait_until


def test_a_comparison_is_the_mean_of_both_sides():
    first, second = (simulate(50, seed=4, bots=seats * 2) for seats in (["standard", "easy"], ["easy", "standard"]))
    leads = [(a.scores[0] - a.scores[1] + b.scores[1] - b.scores[0]) / 2 for a, b in zip(first, second, strict=True)]
    lead = compare("standard", "easy", 50, seed=4).lead
    assert lead.mean == pytest.approx(statistics.fmean(leads))
    assert lead.high - lead.mean == pytest.approx(2.0096 * statistics.stdev(leads) / 50**0.5, rel=1e-3)
    assert compare("easy", "easy", 5).lead == (0, 0, 0)


def test_intervals_cover_the_truth_about_95_times_in_100():
    rng, covered = np.random.default_rng(1), np.zeros(2)
    for _ in range(300):
        parts, rest = rng.poisson([[2], [6]], (2, 200))
        measures = [
            measure_of(each.tolist())
            for each in (deviation_samples(rest, rest**2, np.ones(200)), ratio_samples(parts, parts + rest))
        ]
        covered += [each.low < truth < each.high for each, truth in zip(measures, (6**0.5, 0.25), strict=True)]
    assert all(270 <= count <= 295 for count in covered)


def test_a_bots_error_keeps_the_deals_that_were_finished(run, tmp_path):
    fifth = sorted(next(havilering.deals(number=1, hand=5)).hands[0])
    (tmp_path / "frail.py").write_text(
        f"def play(view, rng):\n    assert sorted(view.hand) != {fifth}\n    return view.legal_cards[0]\n"
    )
    outcome = run("compare", "frail.py:play", "easy", "-n", "9", "--json")
    assert (outcome.code, outcome.objects) == (2, run("compare", "frail.py:play", "easy", "-n", "4", "--json").objects)
    assert run("balance", "--bots", "frail.py:play", "-n", "9", "--json").objects[0]["deals"] == 4


def test_ctrl_c_gives_the_result_so_far_and_a_store_resumes(tmp_path):
    store = tmp_path / "store"
    with started("compare", "expert:20", "easy", "-n", 100_000, "--store", store, "--json") as child:
        wait_until(lambda: len(list(store.glob("part-*.parquet"))) > 1)
        child.send_signal(signal.SIGINT)
        found = json.loads(child.communicate()[0])
    assert child.returncode == 130
    assert compare("expert:20", "easy", found["deals"] + 5, store=store) == compare(
        "expert:20", "easy", found["deals"] + 5
    )
    assert found == compare("expert:20", "easy", found["deals"], store=store).to_json()


def test_a_tournament_ranks_by_the_mean_lead(run, tmp_path):
    *pairs, ranking = run("compare", "easy", "standard", "random", "-n", "60", "--json", "--out", "all.csv").objects
    assert pairs == [compare(*pair["bots"], 60).to_json() for pair in pairs]
    assert ranking == havilering.tournament(["easy", "standard", "random"], 60).to_json()
    assert [bot["name"] for bot in ranking["bots"]] == ["standard", "easy", "random"]
    assert ranking["bots"][0]["lead"]["mean"] == pytest.approx(
        (pairs[2]["lead"]["mean"] - pairs[0]["lead"]["mean"]) / 2, abs=1e-4
    )
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 7


def test_a_few_deals_give_no_verdict():
    leads = [compare("easy", "standard", deals, seed=seed).lead for seed in range(1, 41) for deals in (2, 5)]
    assert all(lead.low < lead.high for lead in leads)
    assert not any(lead.low > 0 for lead in leads)
    assert sum(lead.low <= -4.6 <= lead.high for lead in leads) >= 76


def test_two_bots_with_helpers_of_one_name_keep_their_own(run, tmp_path):
    for folder, index in ((tmp_path, 0), (tmp_path / "old", -1)):
        (folder / "lib").mkdir(parents=True)
        (folder / "lib/pick.py").write_text(f"def card(view):\n    return view.legal_cards[{index}]\n")
        (folder / "mine.py").write_text("from lib import pick\n\ndef bot(view, rng):\n    return pick.card(view)\n")
    different = run("compare", "mine.py:bot", "old/mine.py:bot", "-n", 6, "--json")
    assert (different.objects[0]["lead"]["mean"] != 0, "very same cards" in different.err) == (True, False)
    (tmp_path / "twin.py").write_text("def bot(view, rng):\n    return view.legal_cards[0]\n")
    assert "very same cards" in run("compare", "mine.py:bot", "twin.py:bot", "-n", 6).err
