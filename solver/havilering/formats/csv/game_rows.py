"""A game as one row of a CSV file, and back."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from havilering.errors import HavileringError, ReadError, TooLargeError
from havilering.formats.csv.formulas import without_formula_quote
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json import fields
from havilering.formats.text.significant import first_that_matters, normalised
from havilering.rules.cards import SEATS
from havilering.rules.deal import ORIGIN_FIELDS, Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, rules_field
from havilering.rules.house_files import rules_from_json
from havilering.rules.notation import parse_cards, shortened
from havilering.rules.position import Position
from havilering.rules.standing import ending_of

_FIRST_COLUMNS = ["total", "score_02", "score_13"]
_COLUMNS = [
    *_FIRST_COLUMNS, "dealer", "seasonal_suit", *ORIGIN_FIELDS,
    *(f"{name}{seat}" for name in ("player", "hand") for seat in SEATS), "line", "rules",
]  # fmt: skip
_MATCH_COLUMNS = ["match_02", "match_13", "target", "finish"]  # only for the games of a match
_DELIMITERS = ",;\t|"
_MOST_ROWS_ABOVE = 20


def _standing_cells(game: Game, scores: tuple[int, int]) -> dict[str, Any]:
    return dict(zip(_MATCH_COLUMNS, (*scores, ending_of(game, game.rules).target, game.finish), strict=True))


def _standing_in(row: dict[str, str]) -> dict[str, Any]:
    if not any(map(row.get, _MATCH_COLUMNS)):
        return {}
    even, odd, target = (_integer(dict.fromkeys(_MATCH_COLUMNS, "") | row, column) for column in _MATCH_COLUMNS[:3])
    return {"match_scores": [even, odd], "target": target, "finish": row.get("finish")}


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
        **({} if game.match_scores is None else _standing_cells(game, game.match_scores)),
    }


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def header_of_games(text: str) -> Header | None:
    """Our header, if it is there. A spreadsheet may have changed its delimiter, order and case, or put rows above."""
    for number, line in enumerate(text[: 1 << 14].split("\n")[:_MOST_ROWS_ABOVE], 1):
        for delimiter in _DELIMITERS:
            columns = [name.strip().strip('"').strip().lower().replace(" ", "_") for name in line.split(delimiter)]
            if {"score_02", "score_13"} <= set(columns):
                return Header(number, delimiter, columns)
    return None


def _integer(row: dict[str, str], column: str) -> int:
    if not (whole := re.fullmatch(r"([0-9]{1,20})(?:[.,]0{1,2})?", row[column])):
        raise fields.wrong(column, "a whole number", row[column])
    return int(whole[1])


def _game_object(cells: dict[str, str]) -> dict[str, Any]:
    row = {column: cell.strip() for column, cell in cells.items()}
    origin: dict[str, int | str] = {
        name: _integer(row, name) if kind is int else row[name] for name, kind in ORIGIN_FIELDS.items() if row[name]
    }
    hands = tuple(parse_cards(row[f"hand{seat}"]) for seat in SEATS)
    rules = rules_from_json(row["rules"], "rules") if row["rules"] else STANDARD
    deal = Deal(hands, row["seasonal_suit"], _integer(row, "dealer"), rules=rules, origin=origin)
    game = Position(deal, row["line"]).as_game(tuple(without_formula_quote(row[f"player{seat}"]) for seat in SEATS))
    if game.scores != (_integer(row, "score_02"), _integer(row, "score_13")):
        raise ReadError(f"the sides score {game.scores[0]} and {game.scores[1]}, which the row does not say")
    return game.to_json() | {"total": _integer(row, "total")} | _standing_in(row)


def _require_our_columns(header: Header, above: list[str], defaults: Defaults) -> None:
    for number, line in enumerate(above, 1):
        if first_that_matters(normalised(line)):
            raise ReadError(f"line {number}: {shortened(line)} stands above the header, and may matter")
    for column in _COLUMNS:
        if (times := header.columns.count(column)) != 1:
            raise ReadError(f"line {header.line}: the column {column} is {'given twice' if times else 'missing'}")
    if others := [column for column in header.columns if column and column not in _COLUMNS + _MATCH_COLUMNS]:
        defaults.tell(f"these columns are not ours, and are passed over: {', '.join(map(shortened, others))}")


def _lines_of(pieces: Iterator[str]) -> Iterator[str]:
    rest, count = "", 0
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        yield from (line + "\n" for line in lines)
        count += len(lines)
        if len(rest) > MOST_RECORD:
            raise TooLargeError(f"line {count + 1} is longer than the limit of {MOST_RECORD >> 20} MB")
    yield rest


def game_row_entries(name: str, pieces: Iterator[str], header: Header, defaults: Defaults) -> Iterator[RawEntry]:
    """It streams, so the file may be of any length."""
    lines = _lines_of(pieces)
    _require_our_columns(header, [line.rstrip("\n") for line in islice(lines, header.line)][:-1], defaults)
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    width = len(header.columns)
    try:
        for cells in rows:
            place = Place(name, header.line + rows.line_num, "line")
            if "".join(cells[width:]).strip():
                yield Entry(place, ReadError(f"the row has {len(cells)} cells, but the header only {width}"))
            elif "".join(cells).strip():
                try:
                    yield Entry(place, _game_object(dict(zip_longest(header.columns, cells[:width], fillvalue=""))))
                except HavileringError as error:
                    yield Entry(place, error)
    except csv.Error as error:
        raise ReadError(f"line {header.line + rows.line_num}: {error}") from None
