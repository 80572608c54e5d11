"""A game as one row of a CSV file, and back."""

from typing import Any

from havilering.errors import ReadError
from havilering.formats.csv.cells import Row, RowKind, deal_in, hand_cells, integer
from havilering.formats.csv.formulas import without_formula_quote
from havilering.rules.cards import SEATS
from havilering.rules.deal import ORIGIN_FIELDS
from havilering.rules.game import Game
from havilering.rules.house import rules_field
from havilering.rules.position import Position
from havilering.rules.standing import ending_of

_FIRST_COLUMNS = ["total", "score_02", "score_13"]
_COLUMNS = [
    *_FIRST_COLUMNS, "dealer", "seasonal_suit", *ORIGIN_FIELDS,
    *(f"{name}{seat}" for name in ("player", "hand") for seat in SEATS), "line", "rules",
]  # fmt: skip
_MATCH_COLUMNS = ["match_02", "match_13", "target", "finish"]  # only for the games of a match


def _standing_cells(game: Game, scores: tuple[int, int]) -> dict[str, Any]:
    return dict(zip(_MATCH_COLUMNS, (*scores, ending_of(game, game.rules).target, game.finish), strict=True))


def _standing_in(row: dict[str, str]) -> dict[str, Any]:
    if not any(map(row.get, _MATCH_COLUMNS)):
        return {}
    even, odd, target = (integer(dict.fromkeys(_MATCH_COLUMNS, "") | row, column) for column in _MATCH_COLUMNS[:3])
    return {"match_scores": [even, odd], "target": target, "finish": row.get("finish")}


def game_row(game: Game) -> dict[str, Any]:
    return {
        **dict(zip(_FIRST_COLUMNS, (game.total, *game.scores), strict=True)),
        "dealer": game.dealer,
        "seasonal_suit": game.seasonal_suit,
        **{name: game.origin.get(name) for name in ORIGIN_FIELDS},
        **{f"player{seat}": name for seat, name in enumerate(game.players)},
        **hand_cells(game.hands),
        "line": " ".join(game.line),
        "rules": rules_field(game.rules).get("rules"),
        **({} if game.match_scores is None else _standing_cells(game, game.match_scores)),
    }


def _game_object(row: Row) -> dict[str, Any]:
    players = tuple(without_formula_quote(row[f"player{seat}"]) for seat in SEATS)
    game = Position(deal_in(row), row["line"]).as_game(players)
    if game.scores != (integer(row, "score_02"), integer(row, "score_13")):
        raise ReadError(f"the sides score {game.scores[0]} and {game.scores[1]}, which the row does not say")
    return game.to_json() | {"total": integer(row, "total")} | _standing_in(row)


GAME_ROWS = RowKind({"score_02", "score_13"}, _COLUMNS, _MATCH_COLUMNS, _game_object)
