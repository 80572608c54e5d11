"""What a release wrote must still open. Add to these samples; never change them."""

import datetime
import json
import shutil

import pytest

import havilering
from havilering.base.release import release
from havilering.formats.defaults import Defaults
from havilering.formats.reader import batched_entries
from havilering.puzzle_making.free import free_puzzle
from havilering.results.analyses import Analysis
from helpers import SAMPLES

RELEASED = SAMPLES / "released"
FIRST_BOTS = {"bots": "standard", "weaker": "easy"}


def lines_of(name):
    return [json.loads(line) for line in (RELEASED / name).read_text().splitlines()]


def objects_in(name):
    return [entry.value.to_json() for entry in batched_entries(RELEASED / name, Defaults(), also=Analysis)]


def with_scores(match, **usual):
    """A stored match's games gain the score at which each began."""
    ending = {
        key: match[key]
        for key, standard in (("target", 121), ("finish", "trick"))
        if match.get(key, standard) != standard
    }
    games, scores = [], [0, 0]
    for game in match["games"]:
        games.append(game | {"match_scores": scores.copy()} | usual | ending)
        for _, winner, points, _ in game["tricks_score_cards_winner_cats"]:
            scores[winner % 2] += points
    return games


@pytest.mark.parametrize("kind", ["partitions", "deals", "analyses"])
def test_exports_open_whole(kind):
    assert objects_in(f"{kind}-1.jsonl") == objects_in(f"{kind}-1.parquet") == lines_of(f"{kind}-1.jsonl")


def test_the_other_exports_open():
    games = json.loads((RELEASED / "games-1.json").read_text())
    assert objects_in("games-1.json") == objects_in("games-1.parquet") == games
    assert havilering.load_rules(RELEASED / "rules.toml").to_json() == games[1]["rules"]
    (match,) = lines_of("match-1.jsonl")
    assert objects_in("match-1.jsonl") == with_scores(match, finish="hand")
    for name, key in (("deals-1.pbn", "hands"), ("partitions-1.csv", "tricks")):
        expected = lines_of(name.partition(".")[0] + ".jsonl")
        assert [list(map(set, each[key])) for each in objects_in(name)] == [
            list(map(set, each[key])) for each in expected
        ]
    moves = json.loads((RELEASED / "backup-1.txt").read_text())["game"]["moves"]
    assert [list(game.line) for game in havilering.read(RELEASED / "details-1.txt")] == moves


def test_deal_details_go_on_under_the_rule_that_they_began_with():
    (match,) = lines_of("match-1.jsonl")
    games = list(havilering.read(RELEASED / "match-1.jsonl"))
    hands = "".join(f"Hand {hand}: {' '.join(game.line)}\n" for hand, game in enumerate(games, 1))
    body = f"Deal: {match['number']}\nSeason: D\nDealing: random\n{hands}"
    assert [game.line for game in havilering.parse(f"Havilering deal details, version 1\n{body}")] == [
        g.line for g in games
    ]
    with pytest.raises(havilering.IllegalPlayError, match="already over"):
        havilering.parse(f"Havilering deal details, version 2\nFinish: trick\n{body}")


def test_deal_details_keep_their_house_rules():
    (game,) = havilering.read(RELEASED / "details-3.txt")
    assert game.rules == havilering.Rules(
        {"Trick": 1}, trumps="season", ranks="789TJQKA", categories={"Royal pair": {"ranks": "KQ", "points": 2}}
    )
    assert (len(game.line), game.total) == (32, 35)


def test_extremes_keep_their_requests_and_certificates():
    verdicts = havilering.verify_file(RELEASED / "extremes-1-requests.jsonl")
    assert [(verdict.total, verdict.claim) for verdict in verdicts] == [(181, "confirmed"), (5, "confirmed")]


def test_cursors_resume():
    for sample in lines_of("cursors-1.jsonl") + lines_of("cursors-1-where.jsonl"):
        found = next(havilering.partitions(resume=sample["cursor"], **sample["options"]))
        assert list(map(" ".join, found.tricks)) == sample["next"]


def test_numbers_give_the_same_cards():
    for sample in lines_of("deal-numbers-1.jsonl"):
        assert list(map(" ".join, next(havilering.deals(**sample["options"])).hands)) == sample["hands"]
    assert havilering.todays_number(datetime.date(2026, 12, 25)) == 1994848085
    assert list(map(" ".join, free_puzzle(1).partition.tricks)) == (RELEASED / "puzzle-1.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("command", "options"),
    [("solve", {"seed": 1}), ("simulate", {"bots": "easy,standard,expert,ismcts:20"}), ("survey", {})],
)
def test_stores_open_and_extend_as_they_began(command, options, tmp_path):
    store, job = shutil.copytree(RELEASED / f"store-1-{command}", tmp_path / "store"), getattr(havilering, command)
    stored = list(job(2, store=store, **options))
    assert list(job(3, store=store, **options))[:2] == stored
    assert (store / "part-0000000000.parquet").read_bytes() == (
        RELEASED / f"store-1-{command}/part-0000000000.parquet"
    ).read_bytes()
    old, new = havilering.sql("SELECT first_row, rows, release, nodes FROM parts ORDER BY first_row", store=store)
    assert old == {"first_row": 1, "rows": 2, "release": "0.1.0", "nodes": 10_000_000 if command == "survey" else None}
    assert (new["first_row"], new["rows"], new["release"]) == (3, 1, release())


def test_the_second_releases_exports_open_whole():
    games = lines_of("games-1-sides.jsonl")
    assert objects_in("games-1.csv") == objects_in("games-1-sides.parquet") == games
    (match,) = lines_of("match-1-finish.jsonl")
    assert objects_in("match-1-finish.jsonl") == objects_in("match-1-finish.parquet") == with_scores(match)
    assert objects_in("analyses-1-estimate.jsonl") == lines_of("analyses-1-estimate.jsonl")
    assert [len(game.line) for game in havilering.read(RELEASED / "details-2.txt")] == [52]


def test_a_store_of_version_2_opens_and_extends(tmp_path):
    store = shutil.copytree(RELEASED / "store-2-simulate", tmp_path / "store")
    games = [game.to_json() for game in havilering.simulate(3, bots="easy", store=store)]
    assert (len(games), games[:2]) == (3, lines_of("games-1-sides.jsonl"))


def test_the_second_releases_answers_keep_their_fields():
    partition = next(havilering.partitions(ranks="2356"))
    today = [havilering.count_games(partition), havilering.compare("standard", "easy", 20)]
    released = lines_of("answers-1.jsonl")
    assert today[0].to_json() == released[0]
    assert today[1].to_json() == released[1] | {"lead": pytest.approx(released[1]["lead"], abs=0.01)}
    for row, old in zip(havilering.balance({"Pair": 0}, 20, **FIRST_BOTS), released[2:], strict=True):
        new = row.to_json()
        assert old.keys() <= new.keys()
        assert [new[key] for key in ("total", "skill")] == [
            pytest.approx(old[key], abs=0.01) for key in ("total", "skill")
        ]
        assert new.get("rules") == old.get("rules")
        assert old["shares"].keys() == new["shares"].keys()


def test_the_third_releases_answers_keep_their_fields(run):
    ranking, *rows, training, hint = lines_of("answers-3.jsonl")
    today = havilering.tournament(["standard", "easy", "random"], 4).to_json()
    assert today.keys() >= ranking.keys()
    assert [(bot["name"], bot["lead"]["mean"]) for bot in today["bots"]] == [
        (bot["name"], bot["lead"]["mean"]) for bot in ranking["bots"]
    ]
    for row, old in zip(havilering.balance({"Pair": 4}, 4, **FIRST_BOTS), rows, strict=True):
        assert row.to_json().keys() >= old.keys()
        assert row.to_json()["change"].keys() >= old["change"].keys()
    assert havilering.train("bot.npz", 1).to_json() == training
    (advice,) = run("hint", RELEASED / "view-1.json", "--cards", "--bot", "expert:16", "--json").objects
    assert advice.keys() >= hint.keys()
    assert (advice["seat"], advice["cards"].keys()) == (hint["seat"], hint["cards"].keys())


def test_stores_of_compare_and_balance_extend(run):
    shutil.copytree(RELEASED / "store-2-compare", "compare")
    shutil.copytree(RELEASED / "store-2-balance", "balance")
    bots = ["standard", "easy", "random"]
    assert havilering.tournament(bots, 6, store="compare") == havilering.tournament(bots, 6)
    for row, old in zip(
        havilering.balance({"Pair": 4}, 4, store="balance", **FIRST_BOTS), lines_of("answers-3.jsonl")[1:3], strict=True
    ):
        assert row.total.mean == old["total"]["mean"]
    assert [row.deals for row in havilering.balance({"Pair": 4}, 6, store="balance", **FIRST_BOTS)] == [6, 6]


def test_a_stored_rules_sheet_and_tuning_give_their_rules():
    (sheet,), (tuning,) = lines_of("rules-1.jsonl"), lines_of("tuning-1.jsonl")
    assert havilering.Rules(**sheet["rules"]) == havilering.load_rules(RELEASED / "rules.toml")
    assert havilering.Rules(**tuning["rules"]) == havilering.Rules(**tuning["balance"]["rules"])


def test_a_store_of_tune_is_read_and_not_played_again(tmp_path):
    store = shutil.copytree(RELEASED / "store-2-tune", tmp_path / "store")
    before = set(store.rglob("*.parquet"))
    rows = havilering.tune({"points.15": [2]}, n=4, bots="expert:3", store=store).balances
    assert rows[1].total.mean == lines_of("tuning-1.jsonl")[0]["balance"]["total"]["mean"]
    assert set(store.rglob("*.parquet")) == before


def test_analyses_with_their_limits_and_counts_of_deals_open():
    expected = lines_of("analyses-1-columns.jsonl")
    assert objects_in("analyses-1-columns.parquet") == objects_in("analyses-1-columns.csv") == expected
    exact, estimate = lines_of("deal-counts-1.jsonl")
    ending, whole = havilering.read(RELEASED / "deal-counts-1.jsonl")
    assert (havilering.count_deal(ending).to_json(), whole.to_json()) == (exact, estimate["deal"])
