"""A game as one row of a CSV file, and back."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from havilering.errors import HavileringError, ReadError
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.formulas import without_formula_quote
from havilering.rules.deal import ORIGIN_FIELDS, Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, rules_field
from havilering.rules.house_files import rules_from
from havilering.rules.notation import parse_cards
from havilering.rules.position import Position

_FIRST_COLUMNS = ["total", "score_02", "score_13"]
_DELIMITERS = ",;\t"


def game_row(game: Game) -> dict[str, Any]:
    return {
        **dict(zip(_FIRST_COLUMNS, (game.total, *game.scores), strict=True)),
        "dealer": game.dealer,
        "seasonal_suit": game.seasonal_suit,
        **{name: game.origin.get(name) for name in ORIGIN_FIELDS},
        **{f"player{seat}": name for seat, name in enumerate(game.players)},
        **{f"hand{seat}": " ".join(hand) for seat, hand in enumerate(game.hands)},
        "line": " ".join(game.line),
        "rules": rules_field(game.rules).get("rules"),
    }


def delimiter_of_games(text: str) -> str | None:
    """None unless the text starts with our header, which a spreadsheet may have saved with another delimiter."""
    start = text[:64].replace('"', "")
    return next((each for each in _DELIMITERS if start.startswith(each.join(_FIRST_COLUMNS))), None)


def _game_object(row: dict[str, str]) -> dict[str, Any]:
    rules = rules_from(json.loads(row["rules"]), "rules") if row["rules"] else STANDARD
    origin = {name: kind(row[name]) for name, kind in ORIGIN_FIELDS.items() if row[name]}
    hands = tuple(parse_cards(row[f"hand{seat}"]) for seat in range(4))
    deal = Deal(hands, row["seasonal_suit"], int(row["dealer"]), rules=rules, origin=origin)
    game = Position(deal, row["line"]).as_game(tuple(without_formula_quote(row[f"player{seat}"]) for seat in range(4)))
    if game.scores != (int(row["score_02"]), int(row["score_13"])):
        raise ReadError(f"the sides score {game.scores[0]} and {game.scores[1]}, which the row does not say")
    return game.to_json() | {"total": int(row["total"])}


def game_row_entries(name: str, text: str, delimiter: str) -> Iterator[RawEntry]:
    rows = csv.DictReader(io.StringIO(text), delimiter=delimiter, restval="")
    try:
        for row in rows:
            place = Place(name, rows.line_num, "line")
            try:
                if any(row.values()):
                    yield Entry(place, _game_object(row))
            except HavileringError as error:
                yield Entry(place, error)
            except (KeyError, ValueError) as error:
                yield Entry(place, ReadError(f"a column is missing, or is not as havilering writes it: {error}"))
    except csv.Error as error:
        raise ReadError(f"line {rows.line_num}: {error}") from None
