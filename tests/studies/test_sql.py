import json
import os
from pathlib import Path

import pytest

import havilering
from havilering import simulate
from havilering.files.scratch import scratch_folder
from helpers import FREE_PAIRS, GAMES


@pytest.mark.parametrize(
    "source", ["'g.parquet'", "'*.parquet'", "read_parquet('./g' || '.parquet')", "'link.parquet'"]
)
def test_an_out_that_the_query_reads_is_refused(run, source):
    havilering.write("g.parquet", GAMES)
    Path("link.parquet").symlink_to("g.parquet")
    outcome = run("sql", f"SELECT total FROM {source}", "--out", "g.parquet")
    assert (outcome.code, "read by the query" in outcome.err) == (2, True)
    assert list(havilering.read("g.parquet")) == GAMES
    assert run("sql", "SELECT 'g.parquet' AS name", "--out", "g.parquet").code == 0


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("INTERVAL 36 HOURS", "36:00:00"),
        ("[INTERVAL 1 DAY]", ["1 day"]),
        ("{'a': union_value(n := 2)}", {"a": "2"}),
        ("(10::HUGEINT ** 30)::HUGEINT // 10::HUGEINT::BIGINT > 0", True),
        ("-12345678901234567890123456789012345678::HUGEINT", -12345678901234567890123456789012345678),
        ("('1' || repeat('0', 50))::BIGNUM", "1" + "0" * 50),
        ("'101'::BIT", "101"),
        ("DATE '2026-12-25'", "2026-12-25"),
        ("170141183460469231731687303715884105727::HUGEINT", None),
        ("340282366920938463463374607431768211455::UHUGEINT", None),
        ("DATE '200000-01-01'", None),
        ("'infinity'::TIMESTAMP", None),
    ],
)
def test_odd_types_give_their_value_or_a_clear_error(run, expression, expected):
    query = f"SELECT {expression} AS x"
    outcomes = [run("sql", query, *options) for options in (["--json"], [], ["--out", "x.csv"])]
    assert [outcome.code for outcome in outcomes] == [2 if expected is None else 0] * 3
    assert expected is None or outcomes[0].objects[0]["x"] == expected


@pytest.mark.parametrize("out", ["copy.parquet", "copy.jsonl", "copy.json"])
def test_games_that_pass_through_a_query_read_back(run, out):
    games = list(havilering.simulate(70, bots="easy", rules=FREE_PAIRS, store="store"))
    havilering.write("g.parquet", games)
    for arguments in (["SELECT * FROM 'g.parquet'"], ["SELECT * FROM games ORDER BY game", "--store", "store"]):
        assert run("sql", *arguments, "--out", out).code == 0
        assert [game.to_json() for game in havilering.read(out)] == [game.to_json() for game in games]
    assert run("sql", "SELECT 1", "--store", "store", "--out", "store/job.json").code == 2
    assert json.loads(Path("store/job.json").read_text())["job"]


def test_what_a_killed_query_spilled_is_removed_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("HAVILERING_CACHE", str(tmp_path))
    with scratch_folder() as live:
        for folder in (live, tmp_path / "spill/killed"):
            folder.mkdir()
            (folder / "block.tmp").touch()
        (tmp_path / "spill/killed.lock").touch()
        with scratch_folder():
            assert (live.exists(), (tmp_path / "spill/killed").exists()) == (True, False)
    assert os.listdir(tmp_path / "spill") == []


def test_sql_reads_several_stores_and_a_repeated_option_is_warned_of(run):
    for name, count in (("a", 2), ("b", 3)):
        assert "played by easy" in run("simulate", "-n", count, "--bots", "easy", "--store", name).out
    query = "SELECT store, count(*) AS n FROM games GROUP BY store ORDER BY store"
    assert [row["n"] for row in run("sql", query, "--store", "a", "--store", "b", "--json").objects] == [2, 3]
    assert "--seed is given 2 times" in run("solve", "--seed", "1", "--seed", "2").err


@pytest.mark.parametrize("name", ["games.parquet", "games.jsonl", "games.csv"])
def test_sql_has_the_store_views_over_files(tmp_path, name):
    games = [*simulate(3, bots="easy"), *simulate(2, bots="easy", rules={"Last": 9})]
    havilering.write(tmp_path / name, games)
    rows = havilering.sql("SELECT reduced_total, score_02, score_13 FROM games ORDER BY game", files=tmp_path / name)
    assert [tuple(row.values()) for row in rows] == [(game.reduced_total, *game.scores) for game in games]
