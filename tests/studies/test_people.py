"""The report on games that people played."""

import re
from dataclasses import replace

import havilering
from havilering.studies.reports import people
from havilering.studies.reports.sources import Tallies
from helpers import GAMES, SAMPLES

NAMES = ("Andy", "<i>Bea", "Cal", "Dee")


def verdict_on(bots, first_number):
    """Scripted games, under people's names."""
    matches = havilering.matches(6, number=first_number, bots=bots)
    games = [replace(game, players=NAMES, origin={}) for match in matches for game in match.games]
    return list(people._beside_bots(games, "easy", 1))[-1]


def test_only_a_real_difference_is_called_clear():
    assert sum("clearly differ" in verdict_on("easy", 100 * trial + 1) for trial in range(12)) <= 2
    misere = [replace(game, players=NAMES, origin={}) for game in havilering.simulate(30, reward="misere")]
    assert "clearly differ from the bots in: all points" in list(people._beside_bots(misere, "standard", 1))[-1]


def test_who_is_a_person():
    sheet, app = (next(havilering.read(SAMPLES / name)) for name in ("reading/sheets/reference.txt", "app-log.json"))
    others = [*GAMES[:6], next(havilering.simulate()), next(havilering.solve()), havilering.match(number=1).games[0]]
    assert [people.people_in(game) for game in (sheet, app, *others)] == [[0, 1, 2, 3], [0]] + [[]] * len(others)


def test_a_sheet_gives_each_players_points_and_costs(tmp_path):
    sheet = SAMPLES / "reading/sheets/names.txt"
    (game,) = havilering.read(sheet)
    havilering.report(sheet, tmp_path / "evening.html")
    page = (tmp_path / "evening.html").read_text()
    cells = re.findall("<td>(.*?)</td>", re.search("<tr><td>Bea</td>.*?</tr>", page)[0])
    own = sum(trick.score for trick in game.tricks if trick.winner == 1)
    assert cells[4:7] == [str(own), str(game.scores[1]), f"{havilering.review(game, seat=1).players[0].loss:.2f}"]
    assert "too few hands to tell" in page


def test_people_are_known_in_a_file_that_is_read_in_bulk(tmp_path):
    havilering.write(path := tmp_path / "games.jsonl", [replace(game, players=NAMES) for game in havilering.solve(300)])
    tallies = Tallies(havilering.Report(""))
    tallies.read(path)
    assert [len(games) for games in tallies.peoples.values()] == [300]
