import collections
import csv
import functools
import itertools
import json
import statistics

import numpy as np
import pytest

import havilering
from havilering import compare, simulate
from havilering.bots.levels import built_in
from havilering.measuring.findings import Findings
from havilering.measuring.hands import hands_of, joined_hands
from havilering.measuring.intervals import proportion, ratio_samples, share_of
from havilering.measuring.match_courses import leads_by_stage, match_courses
from havilering.measuring.table import MEASURES
from havilering.measuring.tally import Tally
from havilering.measuring.verdicts import headline_keys
from havilering.rules.house import STANDARD_POINTS
from havilering.studies.balance.rows import entry_for
from havilering.studies.series import Series

balance = functools.partial(havilering.balance, bots="standard", weaker="easy")


@pytest.mark.parametrize(("count", "most"), [(2, 2), (7, 20), (30, 45), (31, 7)])
def test_match_courses_equal_playing_the_hands_in_turn(count, most):
    points = (
        np.random.default_rng(count).integers(1, most + 1, (2, count, 3, 1))
        * np.eye(2, dtype=int)[np.random.default_rng(most).integers(0, 2, (2, count, 3))]
    )

    def course(first_dealer, start):
        scores, first_to_half = np.zeros(2), None
        for hands in itertools.count():
            for trick in points[(first_dealer + start + hands) % 2, (start + hands) % count]:
                scores += trick
                if first_to_half is None and scores.max() >= 60.5:
                    first_to_half = scores.argmax()
                if scores.max() >= 121:
                    return hands + 1, scores.argmax(), np.ptp(scores) / 121, first_to_half != scores.argmax()

    found = np.stack(match_courses(points, 121), axis=-1)
    assert found == pytest.approx(np.array([[course(first, start) for start in range(count)] for first in (0, 1)]))
    leads = leads_by_stage(points, 121)
    assert not leads[:, 0].any()
    assert leads[:, -1] == pytest.approx(found[0, :, 2])


def test_a_rare_share_is_covered_and_never_leaves_its_range():
    chance, covered, truth = np.random.default_rng(1), 0, 12 * 0.001 / (30 + 12 * 0.001)
    for _ in range(400):
        parts = 12 * chance.poisson(0.001, 300)
        totals = parts + chance.poisson(30, 300)
        share = share_of(ratio_samples(parts, totals), 12 / totals.sum())
        assert 0 <= share.low < share.high <= 1
        covered += share.low <= truth <= share.high
    assert covered >= 380
    assert proportion(1.0, 10).low < 0.8


@pytest.mark.parametrize("bot", ["standard", "network", "expert:3", "ismcts:8", "master:2"])
@pytest.mark.parametrize("factor", [2, 3])
def test_scaling_every_point_and_the_target_changes_no_measure_of_play(bot, factor):
    scaled = {"points": {name: factor * points for name, points in STANDARD_POINTS.items()}, "target": 121 * factor}
    standard, larger = balance(scaled, 20, bots=bot)
    for name in (name for name, kind in MEASURES.items() if kind.unit != "points"):
        assert (larger.measures[name], larger.change[name]) == (standard.measures[name], (0, 0, 0))
    assert (larger.total.mean, larger.even_target) == (pytest.approx(factor * standard.total.mean), 121 * factor)


def test_a_target_moves_only_matches_and_the_even_target_restores_them(run, tmp_path):
    standard, longer, dear = balance([{"target": 200}, {"Trick": 2}], 3000)
    assert (longer.change["skill_hands"], longer.even_target) == ((0, 0, 0), 121)
    _, restored = balance({"Trick": 2, "target": dear.even_target}, 3000)
    assert restored.match_hands.mean == pytest.approx(standard.match_hands.mean, abs=0.05)
    (tmp_path / "long.toml").write_text("target = 200")
    text = run("balance", "long.toml").out
    assert "No clear change in how it plays." in text
    assert "A target of 121 would restore that" in text
    assert "Legal cards" not in text


def test_a_category_that_never_came_up_may_still_have_changed():
    _, dear = balance({"Morny": 100}, 30)
    change = dear.share_changes["Morny"]
    assert change.low < change.mean == 0 < change.high


@pytest.mark.parametrize(("target", "deals"), [(121, 200), (1000, 200), (1000, 600), (20_000, 100)])
def test_the_intervals_of_matches_cover_the_truth(target, deals):
    rules = havilering.Rules(target=target)
    seatings = entry_for("", rules, built_in("standard"), built_in("easy")).seatings
    hands = joined_hands(list(map(hands_of, Series(100 * deals, 1, "random", "D", None, None, None).games(seatings))))
    truth = Findings(Tally("", rules, list(MEASURES)).add(hands.part(slice(16_000))))
    samples = [
        Findings(Tally("", rules, list(MEASURES)).add(hands.part(slice(at, at + deals))))
        for at in range(0, hands.deals, deals)
    ]
    for key in ("match_margin", "match_hands", "skill_wins", "comebacks", "skill_hands", "swing"):
        mean = truth.measure(key).mean
        assert sum(each.measure(key).low <= mean <= each.measure(key).high for each in samples) >= 88, key


def test_identical_rules_seldom_get_a_headline():
    rules, keys, deals = havilering.Rules(), list(MEASURES), 100
    seatings = entry_for("", rules, built_in("standard"), built_in("easy")).seatings
    hands = joined_hands(list(map(hands_of, Series(200_000, 1, "random", "D", None, None, None).games(seatings))))
    found = [Findings(Tally("", rules, keys).add(hands.part(slice(at, at + deals)))) for at in range(0, 200_000, deals)]
    false = [
        headline_keys(
            lambda key, tail, own=own, usual=usual: own.change(key, usual, tail), usual.measure("match_hands").mean, 1
        )
        for own, usual in zip(found[::2], found[1::2], strict=True)
    ]
    assert 0 < sum(map(bool, false)) <= 0.065 * len(false)  # 5%, and two standard errors


def test_blocks_and_groups_add_up_to_the_same_means():
    (row,) = balance(n=20_001, seed=3, bots="random", weaker="random")
    totals = np.concatenate([batch.totals for batch in simulate(20_001, seed=3, bots="random").batches()])
    assert row.total.mean == pytest.approx(totals.mean(), abs=1e-5)
    assert row.total.margin == pytest.approx(1.96 * totals.std() / 20_001**0.5, rel=0.1)
    assert row.histograms["total"] == collections.Counter(totals.tolist())


def test_train_checks_its_numbers_first_and_keeps_its_bots(run, tmp_path):
    (tmp_path / "flat.toml").write_text('trumps = "none"')
    refused = run("balance", "flat.toml", "--train", 0)
    assert (refused.code, "Training" in refused.err) == (2, False)
    rows = run("balance", "flat.toml", "-n", 20, "--train", 64, "--keep-bots", "bots", "--json").objects
    assert {"flat.npz", "standard.npz"} <= {path.name for path in (tmp_path / "bots").iterdir()}
    assert (
        balance(tmp_path / "flat.toml", 20, bots=tmp_path / "bots/flat.npz")[1].total.mean == rows[1]["total"]["mean"]
    )
    assert compare(tmp_path / "bots/standard.npz", "standard", 200).lead.low > 5  # it started from the shipped networks


def test_the_measures_of_play_equal_counting_by_hand():
    (row,) = balance(n=30, seed=2)
    games, choices = list(simulate(30, seed=2, bots="standard")), []
    for game in games:
        position = havilering.Position(game.deal)
        for card in game.line:
            choices.append(len(position.legal_cards))
            position.play(card)
    blanks = [not havilering.score(trick.cards).points for game in games for trick in game.tricks]
    edges = np.array([game.scores[game.dealer % 2] - game.scores[1 - game.dealer % 2] for game in games])
    expected = (statistics.fmean(choices), statistics.fmean(blanks), ((edges > 0) + (edges == 0) / 2).mean())
    assert (row.choices.mean, row.blank_tricks.mean, row.dealer_wins.mean) == pytest.approx(expected, abs=1e-4)
    tricks = [trick for game in games for trick in game.tricks]
    assert row.scoreless_tricks.mean == pytest.approx(statistics.fmean(not trick.score for trick in tricks), abs=1e-4)
    for category, share in row.frequencies.items():
        assert share.mean == pytest.approx(statistics.fmean(category in trick.categories for trick in tricks), abs=1e-4)
    sides = [simulate(30, seed=2, bots=bots * 2) for bots in (["standard", "easy"], ["easy", "standard"])]
    leads = np.array([game.scores[side] - game.scores[1 - side] for side in (0, 1) for game in sides[side]])
    assert row.skill_hands.mean == pytest.approx(((leads > 0) + (leads == 0) / 2).mean(), abs=1e-4)
    assert row.skill_wins.mean > 0.6
    assert (row.pointless_game, balance({"ranks": "5TJ"}, 4)[1].pointless_game) == (True, False)


def test_balance_measures_the_games_that_simulate_plays(tmp_path):
    standard, same, dear = balance([{"wrap": True}, {"Last": 30}], 60, seed=2)
    games = list(simulate(60, seed=2, bots="standard"))
    edges = [game.scores[game.dealer % 2] - game.scores[1 - game.dealer % 2] for game in games]
    assert standard.total.mean == pytest.approx(statistics.fmean(game.total for game in games))
    assert standard.dealer_edge.mean == pytest.approx(statistics.fmean(edges), abs=1e-4)
    assert standard.swing.mean == pytest.approx(statistics.stdev(game.scores[0] - game.scores[1] for game in games))
    assert standard.skill == compare("standard", "easy", 60, seed=2).lead
    assert sum(share.mean for share in dear.shares.values()) == pytest.approx(1, abs=1e-3)
    assert not any(change.clear for change in same.change.values())
    assert dear.change["total"].low > 20
    assert dear.change["match_hands"].mean < 0
    havilering.write(tmp_path / "balance.csv", [standard, dear])
    rows = list(csv.DictReader((tmp_path / "balance.csv").read_text().splitlines()))
    assert [row["change_total_clear"] for row in rows] == ["False", "True"]


def test_the_commands_keep_their_json_clean_and_make_a_page(run, tmp_path):
    (tmp_path / "loud.py").write_text("def bot(view, rng):\n    print('hm')\n    return view.legal_cards[0]\n")
    outcome = run("compare", f"{tmp_path}/loud.py:bot", "easy", "-n", "2", "--json")
    assert (json.loads(outcome.out)["deals"], "hm" in outcome.err) == (2, True)
    (tmp_path / "<b>.toml").write_text("Last = 9")
    assert run("balance", tmp_path / "<b>.toml", "-n", "4", "--out", tmp_path / "page.html").code == 0
    assert "<h2>&lt;b&gt;</h2>" in (tmp_path / "page.html").read_text()
