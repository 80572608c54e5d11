"""The book of numbers."""

import base64
import csv
import re
import statistics
from collections import Counter

import numpy as np
import pytest

import havilering
from havilering.bots.levels import built_in
from havilering.measuring.match_courses import chances_of_winning
from havilering.results.documents import Chart
from havilering.studies.reports.numbers import book_of, first_leads

pytestmark = pytest.mark.alone


def test_the_book_of_house_rules(run, tmp_path):
    (tmp_path / "own.toml").write_text('"15" = 2\n[categories]\n"=<b>$x$" = {count = 21, points = 1}')
    outcome = run("report", "--rules", "own.toml", "-n", 300, "--out", "book.html", "--plots", "plots", "--no-dealing")
    page = (tmp_path / "book.html").read_text()
    assert outcome.code == 0
    assert "fifteens score 2 (usually 1)" in page
    assert "mostly noise" in page
    assert "<b>" not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    captions = re.findall("<figcaption>(.*?)<span", page)
    downloads = dict(re.findall(r'download="(.*?)" href="data:.*?base64,(.*?)"', page))
    assert len(downloads) == 2 * len(captions) == 2 * len(list(tmp_path.glob("plots/*.png"))) > 30
    assert [caption for caption in captions if not re.search("Exact|exact|Measured|proven", caption)] == []
    for name, data in downloads.items():
        assert base64.b64decode(data) == (tmp_path / "plots" / name).read_bytes()

    header, *rows = csv.reader((tmp_path / "plots/trick-scores.csv").read_text().splitlines())
    assert header[1:] == ["share of tricks: house rules", "share of tricks: standard rules"]
    assert float(rows[0][2]) == pytest.approx(64_512 / 270_725, abs=1e-6)
    assert "'=<b>$x$" in (tmp_path / "plots/categories.csv").read_text()


def test_the_figures_equal_counting_the_games_one_by_one():
    charts = {part.name: part for part in book_of(havilering.Rules(), 200, "H", 1) if isinstance(part, Chart)}
    games = list(havilering.simulate(200, seed=2, bots="network", season="H"))

    def values(name):
        return pytest.approx(dict(charts[name].series[0].values))

    def shares(counts):
        return {value: times / counts.total() for value, times in counts.items()}

    def lead_with(card, game):
        seat = next(seat for seat, hand in enumerate(game.hands) if card in hand)
        return game.scores[seat % 2] - game.scores[1 - seat % 2]

    assert shares(Counter(trick.score for game in games for trick in game.tricks)) == values("trick-scores-in-play")
    assert shares(Counter(game.line.index("JH") // 4 + 1 for game in games)) == values("jack-havel-by-trick")
    assert shares(Counter(2 * game.scores[game.dealer % 2] - game.total for game in games)) == values("dealers-edge")
    worth = {
        rank.replace("T", "10"): statistics.fmean(lead_with(rank + "H", game) for game in games)
        for rank in "23456789TJQKA"
    }
    assert worth == values("card-worth-in-season")


def test_a_first_lead_gains_what_playing_on_from_it_does():
    cards, gains = first_leads(havilering.Rules(), 2, "D", built_in("network"), 1)
    deal = next(havilering.deals(number=2))
    starts = [havilering.Position(deal, [havilering.DECK[card]]) for card in cards[0]]
    games = havilering.simulate(13, deals=starts, bots="network", play_on=True)
    leads = np.array([game.scores[0] - game.scores[1] for game in games])
    assert gains[0] == pytest.approx(leads - leads.mean(), abs=1e-4)


def test_the_chance_of_a_match_equals_playing_the_hands_in_turn():
    chance = np.random.default_rng(1)
    points = chance.integers(1, 9, (20, 3, 1)) * np.eye(2, dtype=int)[chance.integers(0, 2, (20, 3))]

    def first_dealer_wins(start, needs):
        scores = np.zeros(2)
        for hand in range(99):
            for trick in points[(start + hand) % 20]:
                scores += trick[::-1] if hand % 2 else trick
                if (scores >= needs).any():
                    return scores[0] >= needs[0]

    needs = [(30, 30), (12, 25), (40, 3)]
    expected = [statistics.fmean(first_dealer_wins(start, each) for start in range(20)) for each in needs]
    assert chances_of_winning(points, needs) == pytest.approx(expected)


def test_a_designers_category_is_not_taken_for_ours_of_the_same_words():
    own = {"pairs": {"count": 20, "points": 1}, "fifteens": {"count": 25, "points": 1}}
    parts = book_of(havilering.Rules(categories=own), 50, "D", 1)
    (chart,) = (part for part in parts if isinstance(part, Chart) and part.name == "category-shares")
    assert sum(chart.series[0].values.values()) == pytest.approx(1, abs=1e-3)
    assert {"pairs", "pairs (house)", "fifteens", "fifteens (house)"} <= set(map(chart.label_of, chart.places))
