"""Batches as JSON Lines, built from tables of text pieces so that no Python object is made for a card."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from havilering.checking.batches import GameBatch, PartitionBatch, replay_batch
from havilering.checking.tables import checker_tables
from havilering.errors import HavileringError
from havilering.formats.records import record_from
from havilering.formats.source import Defaults
from havilering.rules.cards import DECK
from havilering.rules.game import ROWS_KEY, Game
from havilering.rules.house import rules_field
from havilering.rules.partition import ranks_field
from havilering.runtime.cache import Array

_encode = msgspec.json.encode
_CARD_OF_BYTES = np.full((256, 256), -1, np.int8)
_CARD_OF_BYTES[[ord(card[0]) for card in DECK], [ord(card[1]) for card in DECK]] = range(52)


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


def _fields(fields: dict[str, Any]) -> list[bytes | Array]:
    parts: list[bytes | Array] = []
    for key, value in fields.items():
        parts += [b",%s:" % _encode(key), _numbers(value) if isinstance(value, np.ndarray) else _encode(value)]
    return parts


def _lines(count: int, *parts: bytes | Array) -> bytes:
    return _joined((count,), *parts, b"}\n").tobytes().translate(None, b"\0")


def game_lines(batch: GameBatch) -> bytes:
    lookup, categories = checker_tables(batch.rules)
    seats = (batch.leaders[:, :, None] + np.arange(4)) % 4
    plays = pieces((_encode([card, seat]) for seat in range(4) for card in DECK), seats * 52 + batch.cards)
    labels, choice = np.unique(batch._labels, return_inverse=True)
    scored = pieces((b",%d,%s]" % (lookup.points[label], _encode(categories[label])) for label in labels), choice)
    rows = _joined(batch.winners.shape, b"[", _list(plays), b",", pieces("0123", batch.winners), scored)
    head = {
        "dealer": batch.dealers,
        "total": batch.totals,
        "players": batch.players,
        "seasonal_suit": batch.seasonal_suit,
    }
    return _lines(
        len(batch),
        b'{"format":"havilering.game/1"',
        *_fields(head),
        b',"hands":',
        _card_lists(batch.hands),
        b',"%s":' % ROWS_KEY.encode(),
        _list(rows),
        *_fields({**ranks_field(batch.ranks), **batch.origin, **rules_field(batch.rules)}),
    )


def partition_lines(batch: PartitionBatch) -> bytes:
    cursors = [b',"cursor":"', pieces(batch.cursors, np.arange(len(batch))), b'"'] if batch.cursors else []
    return _lines(
        len(batch),
        b'{"format":"havilering.partition/1","tricks":',
        _card_lists(batch.cards),
        b',"points":0',
        *cursors,  # type: ignore[arg-type]
        *_fields(ranks_field(batch.ranks) | rules_field(batch.rules)),
    )


def games_like(first: Game, ranks: Array, suits: Array, leaders: Array, hand_numbers: Array | None) -> GameBatch | None:
    """Games from the two bytes of each card played, with the other fields of `first`; None if any is illegal."""
    cards = _CARD_OF_BYTES[ranks, suits].reshape(-1, 13, 4)
    batch, legal = replay_batch(cards, leaders.reshape(-1, 13), first.seasonal_suit, first.rules)
    origin = {**first.origin, **({} if hand_numbers is None else {"hand": hand_numbers})}
    return replace(batch, players=first.players, origin=origin) if legal.all() else None


def games_in_lines(lines: bytes, defaults: Defaults) -> GameBatch | None:
    """The lines as a batch, if they are legal games and byte for byte what we would write for them."""
    try:
        first = record_from(json.loads(lines[: lines.index(b"\n")]), defaults)
    except (HavileringError, ValueError, RecursionError):
        return None
    text, count = np.frombuffer(lines, np.uint8), lines.count(b"\n")
    (plays,) = ((text[4:-3] == ord('"')) & (text[5:-2] == ord(",")) & (text[7:] == ord("]"))).nonzero()  # ["9D",0]
    if not isinstance(first, Game) or len(plays) != 52 * count:
        return None
    hands = np.array(re.findall(rb',"hand":(\d{1,18})', lines), np.int64) if "hand" in first.origin else None
    if hands is not None and (len(hands) != count or not hands.all()):
        return None
    batch = games_like(first, text[plays + 2], text[plays + 3], text[plays[::4] + 6] & 3, hands)
    return batch if batch and game_lines(batch) == lines else None
