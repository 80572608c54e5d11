import csv
import itertools
import json
import statistics

import numpy as np
import pytest

import havilering
from havilering import balance, compare, simulate
from havilering.results.comparisons import SCALE_FREE_TITLES
from havilering.rules.house import STANDARD_POINTS
from havilering.studies.balance.match_courses import match_courses
from havilering.studies.intervals import proportion, ratio_samples, share_of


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

    found = np.stack(match_courses(points, 121)[:4], axis=-1)
    assert found == pytest.approx(np.array([[course(first, start) for start in range(count)] for first in (0, 1)]))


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


def test_doubling_every_point_and_the_target_changes_no_measure_of_play():
    doubled = {"points": {name: 2 * points for name, points in STANDARD_POINTS.items()}, "target": 242}
    standard, twice = balance(doubled, 80, bots="random", weaker="random")
    for name in SCALE_FREE_TITLES:
        assert (twice.measures[name], twice.change[name]) == (standard.measures[name], (0, 0, 0))
    assert twice.total.mean == pytest.approx(2 * standard.total.mean)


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
    assert "&lt;b&gt;: 4 deals" in (tmp_path / "page.html").read_text()
