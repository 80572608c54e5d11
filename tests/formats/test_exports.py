"""Our own files, after other programs or small slips."""

import codecs
import csv
import dataclasses
import io
import json

import pytest

import havilering
from havilering.formats.defaults import Defaults
from havilering.formats.reader import entries
from helpers import GAMES, SAMPLES

EXPORTS = SAMPLES / "reading/exports"
NAMED = dataclasses.replace(GAMES[1], players=("Zoë", "Bea\xa0B", "Cal", "Dee"))


def verdicts(text):
    return list(havilering.verify_file(io.BytesIO(text.encode())))


@pytest.mark.parametrize(
    "name", ["joined.csv", "na-in-empty-cells.csv", "duckdb-mixed-rules.jsonl", "pandas-default.json"]
)
def test_what_other_programs_wrote(run, name):
    outcome = run("verify", EXPORTS / name, "--json")
    assert (outcome.code, {verdict["kind"] for verdict in outcome.objects}) == (0, {"game"})


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("stray-quote.csv", "line 3: a quote opens"),
        ("pretty-list.json", "line 408, $[0]: not valid JSON"),
        ("no-commas.json", "$[1]: not valid JSON"),
    ],
)
def test_one_fault_is_placed_and_hides_no_later_record(name, fault):
    found = list(havilering.verify_file(EXPORTS / name))
    assert [fault in each.problem for each in found if each.kind == "unreadable"] == [True]
    assert found[-1].kind == "game"


def test_a_long_list_needs_its_commas_too():
    lines = [json.dumps(game.to_json()) for game in havilering.solve(200)]
    assert [
        at for at, each in enumerate(verdicts(f"[{','.join(lines[:150])}\n{','.join(lines[150:])}]")) if not each
    ] == [150]


def test_an_odd_space_between_tokens_changes_no_name():
    line = json.dumps(NAMED.to_json(), ensure_ascii=False)
    assert havilering.parse(line.replace(": ", ":\xa0", 1) + "\n" + line) == [NAMED, NAMED]


def test_only_a_csv_with_accents_has_a_byte_order_mark(tmp_path):
    for games, has_a_mark in (([GAMES[1]], False), ([GAMES[1], NAMED], True)):
        havilering.write(path := tmp_path / "games.csv", games)
        assert (path.read_bytes().startswith(codecs.BOM_UTF8), list(havilering.read(path))[-1].players) == (
            has_a_mark,
            games[-1].players,
        )
    assert list(havilering.read(io.BytesIO(path.read_bytes() * 2))) == list(havilering.read(path)) * 2


@pytest.mark.parametrize(
    "change",
    [
        lambda match: match["stand_ins"].append({"hand": 9, "seat": 0}),
        lambda match: match["games"][1].update(hand=7),
        lambda match: match["games"][1]["players"].reverse(),
    ],
    ids=["stand-in", "renumbered", "reversed"],
)
def test_a_shared_match_must_agree_with_itself(change):
    path = max((SAMPLES / "released/shared-1").glob("*.json"), key=lambda each: each.stat().st_size)
    change(match := json.loads(path.read_text())[0])
    assert (all(havilering.verify_file(path)), all(verdicts(json.dumps(match)))) == (True, False)


def test_a_blank_score_sheet_reads_back_once_it_is_filled_in(run, tmp_path):
    match = havilering.match(number=3, bots="random", season="S", target=45)
    assert run("show", "--score-sheet", "--season", "S", "--out", "sheet.csv").code == 0
    rows = list(csv.reader((tmp_path / "sheet.csv").read_text().splitlines()))
    rows[1][1:5], rows[3][1] = ["Andy", "Bea", "Cal", "Dee"], "Dee"
    for hand, game in enumerate(match.games):
        for row, trick in zip(rows[5 + 13 * hand :], game.tricks, strict=False):
            row[2:8] = [*(trick.cards[trick.seats.index(seat)] for seat in range(4)), "NESW"[trick.winner], trick.score]
    csv.writer(text := io.StringIO()).writerows(rows)
    assert [each.scores for each in verdicts(text.getvalue())] == [game.scores for game in match.games]
    assert next(entries(io.BytesIO(text.getvalue().encode()), Defaults())).value.players[1] == "Bea"
    assert (run("show", "--score-sheet", "--out", "sheet.html").code, run("show", "--score-sheet").code) == (0, 2)


def test_a_picture_uses_the_players_names(tmp_path):
    havilering.save_picture(tmp_path / "game.svg", dataclasses.replace(NAMED, players=("Andy", "Bea", "Cal", "Dee")))
    assert "seat" not in (text := (tmp_path / "game.svg").read_text()).lower()
    assert "Andy and Cal" in text
