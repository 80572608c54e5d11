"""Deals with given cards, and analyses as rows."""

import pytest

import havilering
from havilering.base.release import release
from havilering.formats.defaults import Defaults
from havilering.formats.reader import entries
from helpers import FREE_PAIRS, SAMPLES, random_ending

HOLDS = ["0:AS KS", "2:2D"]


def test_survey_and_simulate_have_the_deals_of_deal(run):
    dealt = [deal.hands for deal in havilering.deals(5, number=7, holds=HOLDS)]
    assert [each.deal.hands for each in havilering.survey(5, seed=7, holds=HOLDS)] == dealt
    for bot in ("easy", lambda view, rng: view.legal_cards[0]):
        assert [game.hands for game in havilering.simulate(5, seed=7, holds=HOLDS, bots=bot)] == dealt
    for command in (["survey"], ["simulate", "--bots", "easy"]):
        command += ["--store", command[0]]
        assert run(*command, "--holds", "0:AS KS").code == run(*command, "-n", 2, "--holds", "0:ks as").code == 0
        assert "different job" in run(*command).err
        assert run(*command, "--holds", "0:AS", "--style", "whist").code == 2


@pytest.mark.parametrize("extension", [".parquet", ".csv"])
def test_an_analysis_has_real_columns_and_reads_back(tmp_path, extension):
    analyses = [
        havilering.analyse(next(havilering.deals(number=1)), "max", nodes=50),
        havilering.analyse(random_ending(1, 4, played=2, rules=FREE_PAIRS), "duel", cards=True, seconds=9.5),
    ]
    havilering.write(path := tmp_path / f"analyses{extension}", analyses)
    read = [entry.unwrapped() for entry in entries(path, Defaults(), also=havilering.Analysis)]
    assert [each.to_json() for each in read] == [each.to_json() for each in analyses]
    names = ["lower", "upper", "seconds", "nodes"]
    expected = [
        {"dealer": each.deal.dealer, "release": release(), **{name: getattr(each, name) for name in names}}
        for each in analyses
    ]
    columns = ", ".join(["dealer", "release", *names])
    assert list(havilering.sql(f"SELECT {columns} FROM '{path}'")) == expected
    assert list(havilering.sql(f"SELECT {columns} FROM analyses", files=path)) == expected


@pytest.mark.parametrize(("view", "store"), [("analyses", "store-1-survey"), ("games", "store-1-solve")])
def test_a_released_store_has_suit_lengths(view, store):
    rows = list(havilering.sql(f"SELECT * FROM {view}", store=SAMPLES / "released" / store))
    assert rows
    for row in rows:
        lengths = [[hand.count(suit) for suit in "DHSC"] for hand in row["hands"]]
        assert (row["suit_lengths"], row["voids"]) == (lengths, sum(hand.count(0) for hand in lengths))
        assert view == "games" or row["lower"] <= row["value"] <= row["upper"]
