"""A record as one flat row, as in Parquet and in the answers of `sql`, and the JSON object that it stands for."""

import json
from typing import Any

from havilering.errors import ReadError
from havilering.rules.game import GAME_FORMAT, ROWS_KEY

_ROW_COLUMNS = ("tricks", "leaders", "winners", "scores", "categories")  # what a game's rows become


def is_flat_row(value: dict[str, Any]) -> bool:
    return str(value.get("format")).startswith("havilering.") and (
        isinstance(value.get("extra", 0), str | None) or "leaders" in value
    )


def rows_of_columns(columns: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Turn pandas' default layout, which has an object for each column, into records by their index."""
    if not all(isinstance(cells, dict) for cells in columns.values()):
        raise ReadError('these columns are not all alike; in pandas, write to_json(orient="records")')
    return {
        index: {name: cells[index] for name, cells in columns.items() if cells.get(index) is not None}
        for index in columns["format"]
    }


def _game_rows(fields: dict[str, Any]) -> list[Any]:
    rows = []
    for cards, leader, winner, score, categories in zip(*(fields.pop(key) for key in _ROW_COLUMNS), strict=True):
        plays = [[card, (leader + place) % 4 if place else leader] for place, card in enumerate(cards.split())]
        names = None if categories is None else [name for name in categories.split(",") if name]
        rows.append([plays, winner, score, names])
    return rows


def object_of(row: dict[str, Any]) -> dict[str, Any]:
    fields = {key: value for key, value in row.items() if value is not None}
    try:
        if str(fields.get("extra")).startswith("{"):
            fields |= json.loads(fields.pop("extra"))
        if isinstance(fields.get("rules"), str):
            fields["rules"] = json.loads(fields["rules"])
        if fields.get("format") == GAME_FORMAT and ROWS_KEY not in fields:
            fields[ROWS_KEY] = _game_rows(fields)
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise ReadError(f"the columns are not those that havilering writes: {error!r:.80}") from None
    return fields
