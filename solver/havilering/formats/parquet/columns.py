"""Results as Arrow columns, which is what Parquet files hold.

A game's hands and tricks are lists of strings such as "9D 8D QD 2H": quick to write, and easy to query.
Fields with no column of their own go to `extra`, as JSON.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from havilering.checking.batches import GameBatch
from havilering.checking.tables import checker_tables
from havilering.formats.json.bulk_writing import pieces
from havilering.formats.json.lines import json_text
from havilering.jit import Array
from havilering.rules.cards import DECK
from havilering.rules.deal import ORIGIN_FIELDS
from havilering.rules.game import GAME_FORMAT, ROWS_KEY, Game, game_fields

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
    "havilering.analysis/1": {
        "goal": _TEXT, "status": _TEXT, "value": _WHOLE, "bound": _WHOLE, "lower": _WHOLE, "upper": _WHOLE,
        "line": _TEXTS, **_ORIGIN,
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


def holds_games(schema: Any) -> bool:
    """Whether these are our columns for games. The first release's lack the sides' scores."""
    ours = schema_of(GAME_FORMAT)
    return bool(schema.equals(ours) or schema.equals(pa.schema([field for field in ours if field.name not in _SIDES])))


def table_of(objects: list[dict[str, Any]]) -> Any:
    """JSON objects of one format, as a table."""
    schema, rows = schema_of(objects[0]["format"]), []
    names = set(schema.names)
    for fields in map(dict, objects):
        if ROWS_KEY in fields:
            played = fields.pop(ROWS_KEY)
            fields["tricks"] = [[card for card, _ in plays] for plays, *_ in played]
            fields["leaders"] = [plays[0][1] for plays, *_ in played]
            fields["winners"], fields["scores"] = [row[1] for row in played], [row[2] for row in played]
            fields["categories"] = [None if row[3] is None else ",".join(row[3]) for row in played]
            for side, name in enumerate(_SIDES):
                fields[name] = sum(score for _, winner, score, _ in played if winner in (side, side + 2))
        if fields["format"] == "havilering.match/1":
            fields |= dict(zip(_SIDES, fields["scores"], strict=True))
            fields |= {"hands_played": len(fields["games"]), "players": fields["games"][0]["players"]}
        row = {key: fields.pop(key) for key in names & fields.keys()}
        row |= {key: [" ".join(cards) for cards in row[key]] for key in ("hands", "tricks") if key in row}
        rows.append(row | {"rules": json_text(row["rules"]) if "rules" in row else None})
        rows[-1]["extra"] = json_text(fields) if fields else None
    return pa.Table.from_pylist(rows, schema)


# Arrays are made from buffers because pa.array() imports pandas, which takes longer than a small job.
def _numbers(values: Array, kind: Any) -> Any:
    data = np.ascontiguousarray(values, f"i{kind.bit_width // 8}")
    return pa.Array.from_buffers(kind, data.size, [None, pa.py_buffer(data)])


def _strings(padded: Array) -> Any:
    """Rows of bytes, padded with zeros, as strings."""
    padded = padded.reshape(-1, padded.shape[-1])
    if padded.all():
        data, ends = np.ascontiguousarray(padded), np.arange(len(padded) + 1, dtype=np.int32) * padded.shape[1]
    else:
        data, ends = padded[padded > 0], np.append(0, (padded > 0).sum(axis=1).cumsum()).astype(np.int32)
    return pa.Array.from_buffers(_TEXT, len(padded), [None, pa.py_buffer(ends), pa.py_buffer(data)])


def _chosen(texts: list[str], choice: Array) -> Any:
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    table = pa.Array.from_buffers(_TEXT, len(texts), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))])
    return table.take(_numbers(choice, pa.int32()))


def _lists(values: Any, count: int) -> Any:
    return pa.ListArray.from_arrays(_numbers(np.arange(count + 1) * (len(values) // count), pa.int32()), values)


def _spelt(cards: Array) -> Any:
    text = pieces((card + " " for card in DECK), cards).reshape(-1, 3 * cards.shape[-1])
    return _lists(_strings(text[:, :-1]), len(cards))


def table_of_games(batch: GameBatch) -> Any:
    count = len(batch)
    schema = schema_of(GAME_FORMAT)
    categories = [",".join(names) for names in checker_tables(batch.rules).categories]
    columns = {"tricks": _spelt(batch.cards), "categories": _lists(_chosen(categories, batch._labels), count)}
    for name, values in (("leaders", batch.leaders), ("winners", batch.winners), ("scores", batch.scores)):
        columns[name] = _lists(_numbers(values, schema.field(name).type.value_type), count)
    for side, name in enumerate(_SIDES):
        columns[name] = _numbers((batch.scores * (batch.winners % 2 == side)).sum(axis=1), pa.int32())
    fields = game_fields(batch, batch.dealers, batch.totals, _spelt(batch.hands), rows=None)
    del fields[ROWS_KEY]
    for name, value in fields.items():
        if isinstance(value, dict):
            value = json_text(value)
        if isinstance(value, pa.Array):
            columns[name] = value
        elif isinstance(value, list):
            columns[name] = _lists(_chosen(value, np.tile(np.arange(len(value)), count)), count)
        elif isinstance(value, str):
            columns[name] = _chosen([value], np.zeros(count, np.int32))
        else:
            columns[name] = _numbers(np.broadcast_to(value, count), schema.field(name).type)
    arrays = [columns[field.name] if field.name in columns else pa.nulls(count, field.type) for field in schema]
    return pa.Table.from_arrays(arrays, schema=schema)


def games_of(rows: Any, first: Game) -> GameBatch | None:
    """The rows as a batch, if they are legal games whose every column is just what we would write for them."""
    from havilering.formats.json.bulk_reading import games_like  # this loads the compiled checker

    count = rows.num_rows
    tricks, leaders = rows["tricks"].flatten(), rows["leaders"].flatten()
    if len(tricks) != 13 * count or len(leaders) != 13 * count or tricks.null_count or leaders.null_count:
        return None
    start = np.frombuffer(tricks.buffers()[1], np.int32)[tricks.offset]
    text = np.frombuffer(tricks.buffers()[2], np.uint8)[start : start + 143 * count]
    if len(text) != 143 * count:
        return None
    text = text.reshape(count, 13, 11)
    hands = _values(rows["hand"]) if "hand" in first.origin else None
    if not (batch := games_like(first, text[:, :, 0::3], text[:, :, 1::3], _values(leaders), hands)):
        return None
    expected = table_of_games(batch)
    return batch if all(expected[name].chunk(0).equals(rows[name]) for name in rows.schema.names) else None


def _values(array: Any) -> Array:
    return np.frombuffer(array.buffers()[1], f"i{array.type.bit_width // 8}")[array.offset : array.offset + len(array)]
