"""The JSON of batches, as templates for `spelling.py`. The text is just what their objects would give."""

import functools
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from havilering.checking.batches import GameBatch, PartitionBatch
from havilering.checking.tables import checker_tables
from havilering.formats.spelling import Choice, Part
from havilering.jit import Array
from havilering.results.verdicts import Verdicts
from havilering.rules.cards import DECK, SEATS
from havilering.rules.game import game_fields
from havilering.rules.house import Rules
from havilering.rules.partition import partition_fields

_encode = msgspec.json.encode
_CARDS = [_encode(card) for card in DECK]
_PLAYS = [_encode([card, seat]) for seat in SEATS for card in DECK]
# By leader: what each card of a trick must be raised by, to name its play.
_SEAT_OFFSETS = (np.add.outer(SEATS, SEATS) % 4 * len(DECK)).astype(np.uint8).view(np.uint32)[:, 0]


class _Parts(tuple[Part, ...]):
    """A value that is a template already."""


def _object(fields: dict[str, Any]) -> Iterator[Part]:
    for index, (key, value) in enumerate(fields.items()):
        yield (b"," if index else b"{") + _encode(key) + b":"
        yield from value if isinstance(value, _Parts) else [value if isinstance(value, np.ndarray) else _encode(value)]
    yield b"}"


def _card_lists(cards: Array) -> _Parts:
    _, lists, length = cards.shape
    gaps = ([b","] * (length - 1) + [b"],["]) * lists
    return _Parts([b"[[", Choice(_CARDS, cards, [*gaps[:-1], b"]]"])])


@functools.lru_cache(maxsize=16)
def _scorings(rules: Rules) -> list[bytes]:
    """By label."""
    lookup, categories = checker_tables(rules)
    return [b",%d,%s]" % (lookup.points[label], _encode(names)) for label, names in enumerate(categories)]


def _rows(batch: GameBatch) -> _Parts:
    """Each has five picks: its plays, and then its winner with what it scored."""
    count, tricks = batch.leaders.shape
    picks = np.empty((count, tricks, 5), np.int32)
    plays = (
        _SEAT_OFFSETS[batch.leaders] + np.ascontiguousarray(batch.cards).view(np.uint32)[..., 0]
    )  # four bytes at once
    picks[..., :4] = plays[..., None].view(np.uint8)
    used = np.flatnonzero(np.bincount(batch.labels.ravel()))
    first_of_label = np.zeros(used[-1] + 1, np.int32)
    first_of_label[used] = len(_PLAYS) + 4 * np.arange(len(used))
    picks[..., 4] = first_of_label[batch.labels] + batch.winners
    scorings = _scorings(batch.rules)
    texts = _PLAYS + [b"%d%s" % (winner, scorings[label]) for label in used.tolist() for winner in SEATS]
    gaps = [b",", b",", b",", b"],", b",[["] * tricks
    return _Parts([b"[[[", Choice(texts, picks, [*gaps[:-1], b"]"])])


def _verdict_fields(batch: Verdicts) -> dict[str, Any]:
    source: list[Part] = [_encode(f"{batch.source}, {batch.unit} ")[:-1], batch.numbers]
    if batch.first_index is not None:
        source += [b", $[", batch.first_index + np.arange(len(batch)), b"]"]
    return next(iter(batch)).to_json() | {"total": batch.totals, "source": _Parts([*source, b'"'])}


def template_of(batch: GameBatch | PartitionBatch | Verdicts) -> list[Part]:
    if isinstance(batch, GameBatch):
        fields = game_fields(batch, batch.dealers, batch.totals, _card_lists(batch.hands), _rows(batch))
    elif isinstance(batch, PartitionBatch):
        cursors = batch.cursors and _Parts([Choice(list(map(_encode, batch.cursors)), np.arange(len(batch)))])
        fields = partition_fields(_card_lists(batch.cards), 0, cursors, batch.ranks, batch.rules)
    else:
        fields = _verdict_fields(batch)
    return list(_object(fields))
