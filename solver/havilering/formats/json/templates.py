"""The JSON of batches, as templates for `spelling.py`. The text is just what their objects would give."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
import numpy as np

from havilering.catalogue.trick_batches import TrickBatch
from havilering.checking.batches import DealBatch, GameBatch, PartitionBatch
from havilering.checking.tables import checker_tables
from havilering.formats.spelling import Choice, Part, spelt_out
from havilering.jit import Array, Int8s, Int16s, Int32s, kernel, unsigned
from havilering.results.kinds import ArrayBatch
from havilering.results.verdicts import Verdicts
from havilering.rules.cards import DECK, SEATS
from havilering.rules.deal import deal_fields
from havilering.rules.game import game_fields
from havilering.rules.house import Rules
from havilering.rules.partition import partition_fields
from havilering.rules.tricks import trick_fields

_encode = msgspec.json.encode
_CARDS = [_encode(card) for card in DECK]
_PLAYS = [_encode([card, seat]) for seat in SEATS for card in DECK]
_FIRST_ENDING = len(_PLAYS)  # of a row: its winner, and what it scored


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


class _Tricks(NamedTuple):
    cards: Int8s
    leaders: Int8s
    winners: Int8s
    labels: Int16s


@kernel("the writer of text")
def _pick_rows(tricks: _Tricks, places: Int32s, picks: Int32s) -> None:
    """`places` is by label, and -1 at first. Labels are numbered as they are met, so that only those need a text."""
    met = 0
    for game in range(len(picks)):
        for trick in range(picks.shape[1]):
            for place in range(4):
                seat = (tricks.leaders[game, trick] + place) & 3
                picks[game, trick, place] = 52 * seat + tricks.cards[game, trick, place]
            label = unsigned(tricks.labels[game, trick])
            if places[label] < 0:
                places[label] = met
                met += 1
            picks[game, trick, 4] = _FIRST_ENDING + 4 * places[label] + tricks.winners[game, trick]


def _rows(batch: GameBatch) -> _Parts:
    """Each has five picks: its plays, and then its winner with what it scored."""
    count, tricks = batch.leaders.shape
    scorings = _scorings(batch.rules)
    places, picks = np.full(len(scorings), -1, np.int32), np.empty((count, tricks, 5), np.int32)
    columns = map(np.ascontiguousarray, (batch.cards, batch.leaders, batch.winners, batch.labels))
    _pick_rows(_Tricks(*columns), places, picks)
    met = sorted(np.flatnonzero(places >= 0).tolist(), key=places.item)
    texts = _PLAYS + [b"%d%s" % (winner, scorings[label]) for label in met for winner in SEATS]
    gaps = [b",", b",", b",", b"],", b",[["] * tricks
    return _Parts([b"[[[", Choice(texts, picks, [*gaps[:-1], b"]"])])


def source_parts(batch: Verdicts) -> list[Part]:
    """Return what follows the file's name in the source of each verdict."""
    parts: list[Part] = [f", {batch.unit} ".encode(), batch.numbers]
    if batch.first_index is not None:
        parts += [b", $[", batch.first_index + np.arange(len(batch)), b"]"]
    return parts


def _fields_of(batch: ArrayBatch) -> dict[str, Any]:
    match batch:
        case GameBatch():
            return game_fields(batch, batch.dealers, batch.totals, _card_lists(batch.hands), _rows(batch))
        case DealBatch():
            return deal_fields(batch, batch.dealers, _card_lists(batch.hands))
        case PartitionBatch():
            cursors = None if batch.cursors is None else _Parts([b'"', spelt_out(batch.cursors), b'"'])
            return partition_fields(_card_lists(batch.cards), batch.points, cursors, batch.ranks, batch.rules)
        case TrickBatch():
            cards = _Parts([b"[", Choice(_CARDS, batch.cards, [b",", b",", b",", b"]"])])
            categories = _Parts([Choice(list(map(_encode, batch.category_lists)), batch.kinds)])
            return trick_fields(cards, batch.points, categories, None, batch.rules)
        case Verdicts():
            source = _Parts([_encode(batch.source)[:-1], *source_parts(batch), b'"'])
            return next(iter(batch)).to_json() | {"total": batch.totals, "source": source}


def template_of(batch: ArrayBatch) -> list[Part]:
    return list(_object(_fields_of(batch)))
