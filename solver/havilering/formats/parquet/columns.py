"""Results as Arrow columns, which is what Parquet files hold.

A game's hands and tricks are lists of strings such as "9D 8D QD 2H": quick to write, and easy to query.
Fields with no column of their own go to `extra`, as JSON.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from havilering.catalogue.trick_batches import TrickBatch
from havilering.checking.batches import DealBatch, GameBatch, Interleaved, PartitionBatch
from havilering.checking.tables import checker_tables
from havilering.formats.json.lines import json_text
from havilering.formats.parquet.arrays import (
    byte_strings,
    chosen_lists,
    chosen_strings,
    in_equal_lists,
    integers,
    rows_at,
    strings_of_one_width,
    truths,
)
from havilering.jit import Array, Int8s, kernel
from havilering.results.analyses import ANALYSIS_FORMAT
from havilering.results.kinds import ArrayBatch
from havilering.results.verdicts import Verdicts
from havilering.rules.cards import DECK
from havilering.rules.deal import ORIGIN_FIELDS, deal_fields
from havilering.rules.game import GAME_FORMAT, ROWS_KEY, game_fields
from havilering.rules.partition import partition_fields
from havilering.rules.tricks import trick_fields

_SPACE = ord(" ")
_LETTERS = np.array([list(card.encode()) for card in DECK], np.int8)
_TEXT, _TEXTS, _WHOLE = pa.string(), pa.list_(pa.string()), pa.int64()
_GAME_ORIGIN = {name: _WHOLE if kind is int else _TEXT for name, kind in ORIGIN_FIELDS.items()}
_ORIGIN = {name: kind for name, kind in _GAME_ORIGIN.items() if name != "reward"}
_SIDES = {"score_02": pa.int32(), "score_13": pa.int32()}  # for queries; a reader works them out again
_COLUMNS = {
    GAME_FORMAT: {
        "dealer": pa.int8(), "total": pa.int32(), "seasonal_suit": _TEXT, "players": _TEXTS, "hands": _TEXTS,
        "tricks": _TEXTS, "leaders": pa.list_(pa.int8()), "winners": pa.list_(pa.int8()),
        "scores": pa.list_(pa.int16()), "categories": _TEXTS, "ranks": _TEXT, **_GAME_ORIGIN, **_SIDES,
    },
    "havilering.partition/1": {"tricks": _TEXTS, "points": _WHOLE, "cursor": _TEXT, "ranks": _TEXT},
    "havilering.deal/1": {
        "seasonal_suit": _TEXT, "dealer": _WHOLE, "hands": _TEXTS, "leader": _WHOLE, "trick": _TEXTS, **_ORIGIN,
    },
    "havilering.trick/1": {"cards": _TEXTS, "points": _WHOLE, "categories": _TEXTS, "winner": _WHOLE},
    "havilering.verdict/1": {
        "valid": pa.bool_(), "total": _WHOLE, "problem": _TEXT, "kind": _TEXT, "complete": pa.bool_(), "source": _TEXT,
    },
    ANALYSIS_FORMAT: {
        "goal": _TEXT, "status": _TEXT, "value": _WHOLE, "bound": _WHOLE, "lower": _WHOLE, "upper": _WHOLE,
        "line": _TEXTS, **_ORIGIN, "dealer": pa.int8(), "seasonal_suit": _TEXT, "hands": _TEXTS, "leader": pa.int8(),
        "trick": _TEXTS, "seconds": pa.float64(), "nodes": _WHOLE, "release": _TEXT,
    },
    "havilering.extreme/1": {"name": _TEXT, "status": _TEXT, "value": _WHOLE, "bound": _WHOLE},
    "havilering.match/1": {
        "number": _WHOLE, "style": _TEXT, "target": _WHOLE, "finish": _TEXT, "winner": _WHOLE, **_SIDES,
        "hands_played": _WHOLE, "players": _TEXTS,
    },
    "havilering.game_count/1": {"count": _TEXT},
    "havilering.count/1": {"ranks": _TEXT, "count": _TEXT},
}  # fmt: skip


def schema_of(format_name: str) -> Any:
    return pa.schema({"format": _TEXT, **_COLUMNS.get(format_name, {}), "rules": _TEXT, "extra": _TEXT})


def _play_columns(tricks: list[Any]) -> dict[str, Any]:
    """A game's JSON has a row for each trick. Here each item of those rows is a list of its own."""
    plays, winners, scores, categories = zip(*tricks, strict=True) if tricks else ((), (), (), ())
    won = list(zip(winners, scores, strict=True))
    return {
        "tricks": [[card for card, _ in trick] for trick in plays],
        "leaders": [first_seat for (_, first_seat), *_ in plays],
        "winners": list(winners),
        "scores": list(scores),
        "categories": [None if names is None else ",".join(names) for names in categories],
        **{name: sum(score for seat, score in won if seat in (side, side + 2)) for side, name in enumerate(_SIDES)},
    }


def _match_columns(match: dict[str, Any]) -> dict[str, Any]:
    sides = dict(zip(_SIDES, match["scores"], strict=True))
    return sides | {"hands_played": len(match["games"]), "players": match["games"][0]["players"]}


def _analysis_columns(analysis: dict[str, Any]) -> dict[str, Any]:
    """For queries. Its deal or game stays in `extra` too, and is what a reader goes by."""
    start = analysis.get("deal") or analysis["game"]
    ends = (
        sorted((analysis["value"], analysis["bound"]))
        if "bound" in analysis
        else (analysis["lower"], analysis["upper"])
    )
    columns = {key: start[key] for key in ("dealer", "seasonal_suit", "hands")}
    first_trick = {"leader": start.get("leader", (start["dealer"] + 1) % 4), "trick": start.get("trick", [])}
    return columns | first_trick | dict(zip(("lower", "upper"), ends, strict=True))


def _row_of(record: dict[str, Any], columns: set[str]) -> dict[str, Any]:
    fields = dict(record)
    if ROWS_KEY in fields:
        fields |= _play_columns(fields.pop(ROWS_KEY))
    if fields["format"] == "havilering.match/1":
        fields |= _match_columns(fields)
    if fields["format"] == ANALYSIS_FORMAT:
        fields |= _analysis_columns(fields)
    row = {name: fields.pop(name) for name in columns & fields.keys()}
    for name in row.keys() & {"hands", "tricks"}:
        row[name] = [" ".join(cards) for cards in row[name]]
    rules = json_text(row["rules"]) if "rules" in row else None
    return row | {"rules": rules, "extra": json_text(fields) if fields else None}


def table_of(records: list[dict[str, Any]]) -> Any:
    """JSON objects of one format, as a table."""
    schema = schema_of(records[0]["format"])
    columns = set(schema.names)
    return pa.Table.from_pylist([_row_of(record, columns) for record in records], schema)


@kernel("the writer of Parquet")
def _spell(groups: Int8s, letters: Int8s, text: Int8s) -> None:
    """Each row of cards, with a space between two cards. `letters` has each card's rank and suit."""
    for group in range(len(groups)):
        for place in range(groups.shape[1]):
            if place:
                text[group, 3 * place - 1] = _SPACE
            text[group, 3 * place] = letters[groups[group, place], 0]
            text[group, 3 * place + 1] = letters[groups[group, place], 1]


def _text_width(cards: int) -> int:
    return 3 * cards - 1


def _cards_column(cards: Array) -> Any:
    """From an array by game, hand or trick, and place."""
    groups = np.array(cards, order="C").reshape(-1, cards.shape[-1])
    text = np.empty((len(groups), _text_width(cards.shape[-1])), np.int8)
    _spell(groups, _LETTERS, text)
    return in_equal_lists(strings_of_one_width(text, text.shape[1]), len(cards))


def _column_of(value: Any, kind: Any, count: int) -> Any:
    """A field of a batch: an array with a row for each record, or one value for them all."""
    if value is None or isinstance(value, pa.Array):
        return pa.nulls(count, kind) if value is None else value
    if isinstance(value, bool):
        return truths(value, count)
    if isinstance(value, list):
        return in_equal_lists(chosen_strings(value, np.tile(np.arange(len(value), dtype=np.int32), count)), count)
    if isinstance(value, str | dict):
        return chosen_strings([value if isinstance(value, str) else json_text(value)], np.zeros(count, np.int32))
    if pa.types.is_list(kind):
        return in_equal_lists(integers(value, kind.value_type), count)
    return integers(np.broadcast_to(value, count), kind)


def _game_fields(batch: GameBatch) -> dict[str, Any]:
    figures = batch.figures
    category_lists = [",".join(names) for names in checker_tables(batch.rules).categories]
    return game_fields(batch, figures["dealer"], figures["total"], _cards_column(batch.hands), rows=None) | {
        "tricks": _cards_column(batch.cards),
        "leaders": batch.leaders,
        "winners": batch.winners,
        "scores": batch.scores,
        "categories": in_equal_lists(chosen_strings(category_lists, batch.labels), len(batch)),
        **figures,
    }


def _sources(batch: Verdicts) -> Any:
    import pyarrow.compute as pc

    parts = [f"{batch.source}, {batch.unit} ", batch.numbers]
    if batch.first_index is not None:
        parts += [", $[", batch.first_index + np.arange(len(batch)), "]"]
    columns = [_column_of(part, _WHOLE, len(batch)).cast(_TEXT) for part in (*parts, "")]
    return pc.binary_join_element_wise(*columns)


def _fields_of(batch: ArrayBatch) -> dict[str, Any]:
    match batch:
        case GameBatch():
            return _game_fields(batch)
        case DealBatch():
            return deal_fields(batch, batch.dealers, _cards_column(batch.hands))
        case PartitionBatch():
            cursors = None if batch.cursors is None else byte_strings(batch.cursors)
            return partition_fields(_cards_column(batch.cards), batch.points, cursors, batch.ranks, batch.rules)
        case TrickBatch():
            cards = _cards_column(batch.cards[:, :, None])
            return trick_fields(cards, batch.points, chosen_lists(batch.category_lists, batch.kinds), None, batch.rules)
        case Verdicts():
            return next(iter(batch)).to_json() | {"total": batch.totals, "source": _sources(batch)}


def table_of_batch(batch: ArrayBatch | Interleaved) -> Any:
    if isinstance(batch, Interleaved):
        turns = len(batch.batches)
        rows = np.concatenate([np.arange(turn, len(batch), turns) for turn in range(turns)])
        return rows_at(pa.concat_tables(map(table_of_batch, batch.batches)), rows.argsort())
    fields = _fields_of(batch)
    schema = schema_of(fields["format"])
    columns = [_column_of(fields.get(column.name), column.type, len(batch)) for column in schema]
    return pa.Table.from_arrays(columns, schema=schema)
