"""Batches as JSON Lines, built from tables of text pieces so that no Python object is made for a card."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec
import numpy as np

from havilering.checking.batches import GameBatch, PartitionBatch
from havilering.checking.tables import checker_tables
from havilering.jit import Array
from havilering.rules.cards import DECK
from havilering.rules.game import game_fields
from havilering.rules.partition import partition_fields

_encode = msgspec.json.encode


def pieces(texts: Iterable[str | bytes], choice: Array) -> Array:
    """The bytes of the chosen texts, padded with zeros to one width: shape (*choice.shape, width)."""
    table = np.array([text.encode() if isinstance(text, str) else text for text in texts])
    return np.asarray(table[choice].reshape(*choice.shape, 1).view(np.uint8))


def _numbers(values: Array) -> Array:
    distinct, choice = np.unique(values, return_inverse=True)
    return pieces(map(str, distinct.tolist()), choice)


def _joined(shape: tuple[int, ...], *parts: bytes | Array) -> Array:
    """Lay the parts side by side, for each place in `shape`."""
    columns = [
        np.broadcast_to(np.frombuffer(part, np.uint8), (*shape, len(part)))
        if isinstance(part, bytes)
        else part.reshape(*shape, -1)
        for part in parts
    ]
    return np.concatenate(columns, axis=-1)


def _list(items: Array) -> Array:
    """A JSON list of the items along the last but one axis."""
    listed = _joined(items.shape[:-1], b",", items)
    listed[..., 0, 0] = ord("[")
    return _joined(items.shape[:-2], listed, b"]")


def _card_lists(cards: Array) -> Array:
    return _list(_list(pieces(map(_encode, DECK), cards)))


class _Text(NamedTuple):
    """A column that is JSON already."""

    rows: Array


def _lines(count: int, fields: dict[str, Any]) -> bytes:
    """An object to a line. A field is the same for all, or an array of numbers, or a `_Text`."""
    parts: list[bytes | Array] = []
    for key, value in fields.items():
        parts.append((b"," if parts else b"{") + _encode(key) + b":")
        if isinstance(value, _Text):
            parts.append(value.rows)
        else:
            parts.append(_numbers(value) if isinstance(value, np.ndarray) else _encode(value))
    return _joined((count,), *parts, b"}\n").tobytes().translate(None, b"\0")


def game_lines(batch: GameBatch) -> bytes:
    lookup, categories = checker_tables(batch.rules)
    seats = (batch.leaders[:, :, None] + np.arange(4)) % 4
    plays = pieces((_encode([card, seat]) for seat in range(4) for card in DECK), seats * 52 + batch.cards)
    labels, choice = np.unique(batch.labels, return_inverse=True)
    scored = pieces((b",%d,%s]" % (lookup.points[label], _encode(categories[label])) for label in labels), choice)
    rows = _joined(batch.winners.shape, b"[", _list(plays), b",", pieces("0123", batch.winners), scored)
    hands = _Text(_card_lists(batch.hands))
    return _lines(len(batch), game_fields(batch, batch.dealers, batch.totals, hands, _Text(_list(rows))))


def partition_lines(batch: PartitionBatch) -> bytes:
    cursors = _Text(pieces(map(_encode, batch.cursors), np.arange(len(batch)))) if batch.cursors else None
    tricks = _Text(_card_lists(batch.cards))
    return _lines(len(batch), partition_fields(tricks, 0, cursors, batch.ranks, batch.rules))
