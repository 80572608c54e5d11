import csv
import io

import havilering
from havilering import simulate
from helpers import GAMES


def test_a_csv_of_games_survives_a_spreadsheet(tmp_path):
    games = list(simulate(2, bots="easy"))
    havilering.write(tmp_path / "games.csv", games)
    header, *rows = csv.reader((tmp_path / "games.csv").read_text().splitlines())
    rows = [[f"{cell}.0" if cell.isdecimal() else cell for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(
        [["My games"], [name.upper() for name in header[::-1]], *(row[::-1] for row in rows)]
    )
    assert havilering.parse(f"sep=;\n{text.getvalue()}   \n") == games


def test_games_go_to_csv_and_back(tmp_path):
    position = havilering.Position(GAMES[0])
    games = [position.as_game(("=1+1", "a,b", "Zoë", "")), *simulate(3, bots="easy", rules={"Pair": 5})]
    path = tmp_path / "games.csv"
    havilering.write(path, games)
    assert "'=1+1" in path.read_text()
    assert list(havilering.read(path)) == games
    path.write_text(path.read_text().replace(f"\n{games[0].total},", "\n99,", 1))
    assert not next(havilering.verify_file(path)).valid
