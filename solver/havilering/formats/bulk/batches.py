"""From scanned records to checked batches, for every kind of record and every format."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from havilering.checking.batches import DealBatch, Origins, RecordBatch
from havilering.checking.checks import are_splits, replay_batch, scored_partitions
from havilering.checking.tables import checker_tables
from havilering.errors import HavileringError
from havilering.formats.bulk.scanned import (
    CURSOR,
    HANDS,
    MAX_CURSOR,
    NAME_BITS,
    NUMBER_FIELDS,
    ROWS,
    TRICKS,
    Scanned,
)
from havilering.formats.defaults import Defaults
from havilering.formats.json.records import playable_from
from havilering.jit import (
    Array,
    Bools,
    Int8s,
    Int16s,
    Int64s,
    Records,
    UInt8s,
    bit,
    bits_below,
    has_bit,
    inline,
    kernel,
)
from havilering.results.kinds import Playable
from havilering.rules.cards import DECK, ranks_of
from havilering.rules.deal import ORIGIN_FIELDS, Deal
from havilering.rules.game import ROWS_KEY, Game
from havilering.rules.house import Rules, categories_of, category_name
from havilering.rules.partition import Partition

_KNOWN_KEYS = {
    *NUMBER_FIELDS, *ORIGIN_FIELDS, "cursor", "hands", "tricks", ROWS_KEY, "format", "players", "seasonal_suit",
    "ranks", "rules",
}  # fmt: skip
_CARD_FIELDS = bit(HANDS) | bit(TRICKS) | bit(ROWS)
_UNKNOWN = bits_below(NAME_BITS)  # a category that the rules lack
_TRIES_FOR_A_MODEL = 3  # since the first record of a frame may itself be a bad one
_CURSOR_BYTES = np.isin(np.arange(256), list(b"0123456789abcdef.-"))


class Model(NamedTuple):
    """One record of a frame, as the plain reader has it, and what that reader assumed."""

    record: Playable
    assumptions: list[str]


class Scans(NamedTuple):
    """A scanner's work. `names` are the categories that it met, and `text` holds the cursors."""

    records: Records[Scanned]
    names: Sequence[str]
    text: UInt8s


class Passed(NamedTuple):
    """Scanned records that follow one another, and passed."""

    rows: slice
    batch: RecordBatch
    assumptions: list[str]


def model_of(read_object: Callable[[], object], defaults: Defaults) -> Model | None:
    """Read one record in full. Return None unless it is a whole deal, partition or game with only our usual keys."""
    assumptions: list[str] = []
    with suppress(HavileringError, ValueError, RecursionError):
        fields = read_object()
        if isinstance(fields, dict) and not all(value is None or key in _KNOWN_KEYS for key, value in fields.items()):
            return None
        record = playable_from(fields, replace(defaults, tell=assumptions.append))
        is_whole = record.complete if isinstance(record, Game) else isinstance(record, Partition) or record.is_whole
        return Model(record, assumptions) if is_whole else None
    return None


class _Replayed(NamedTuple):
    hands: Int8s
    leaders: Int8s
    winners: Int8s
    scores: Int16s
    labels: Int16s
    categories: Int64s  # by label, packed, in the numbers of the rules
    numbering: Int64s  # by the scanner's number of a name: that of the rules


@inline
def _renumbered(packed: int, numbering: Int64s) -> int:
    renumbered = shift = 0
    while packed >> shift:
        renumbered |= numbering[(packed >> shift) & bits_below(NAME_BITS)] << shift
        shift += NAME_BITS
    return renumbered


@inline
def _agrees(record: Scanned, true: _Replayed, game: int) -> bool:
    faults = 0
    for trick in range(record.tricks * has_bit(record.fields, ROWS)):
        for place in range(4):
            faults |= record.seats[trick, place] ^ (true.leaders[game, trick] + place) & 3
        faults |= record.winners[trick] ^ true.winners[game, trick]
        faults |= record.scores[trick] ^ true.scores[game, trick]
        faults |= _renumbered(record.categories[trick], true.numbering) ^ true.categories[true.labels[game, trick]]
    for seat in range(4):
        written = dealt = 0
        for place in range(record.tricks):
            written |= bit(record.hands[seat, place] & 63)
            dealt |= bit(true.hands[game, seat, place])
        faults |= written ^ dealt
    return faults == 0


@kernel("the reader of many records")
def _compare(records: Records[Scanned], true: _Replayed, passed: Bools) -> None:
    for game in range(len(records)):
        passed[game] = passed[game] and _agrees(records[game], true, game)


@kernel("the reader of many records")
def _copy_cursors(records: Records[Scanned], text: UInt8s, allowed: Bools, cursors: UInt8s, passed: Bools) -> None:
    for row in range(len(records)):
        start, length = records[row].cursor_start, records[row].cursor_end - records[row].cursor_start
        passed[row] = 0 < length <= cursors.shape[1]
        for offset in range(length * passed[row]):
            cursors[row, offset] = text[start + offset]
            passed[row] &= allowed[text[start + offset]]


@functools.lru_cache(maxsize=16)
def _packed_categories(rules: Rules) -> Int64s:
    """By label; -1 where there are too many to pack."""
    numbers = {name: number for number, name in enumerate(categories_of(rules), 1)}
    packed = [
        functools.reduce(lambda so_far, name: so_far << NAME_BITS | numbers[name], names, 0)
        for names in checker_tables(rules).categories
    ]
    return np.array([each if each < 2**62 else -1 for each in packed], np.int64)


def _numbering(names: Sequence[str], rules: Rules) -> Int64s:
    numbers = {name: number for number, name in enumerate(categories_of(rules), 1)}
    return np.array([0, *(numbers.get(category_name(name), _UNKNOWN) for name in names)], np.int64)


def _stated(records: Records[Scanned]) -> dict[str, Array]:
    numbers, fields = records["numbers"], records[0].fields
    return {name: numbers[:, index] for index, name in enumerate(NUMBER_FIELDS) if has_bit(fields, index)}


def _are_true(records: Records[Scanned], true: Mapping[str, Array]) -> Array:
    passed = np.ones(len(records), bool)
    for name, values in _stated(records).items():
        if name in true:
            passed &= values == true[name]
    return passed


def _origins(records: Records[Scanned], model: Game | Deal, passed: Bools) -> Origins:
    """Return the model's origin with each record's own numbers, and fail those whose numbers are not from 1 up."""
    numbered = {name: values.copy() for name, values in _stated(records).items() if name in model.origin}
    for values in numbered.values():
        passed &= values > 0
    return {**model.origin, **numbered}


def _holders(hands: Array, cards: Array) -> Array:
    """Return the seat that holds each of a game's `cards`."""
    seats = np.zeros((len(hands), len(DECK)), np.int8)
    for seat in range(4):
        np.put_along_axis(seats, hands[:, seat], seat, axis=1)
    return np.take_along_axis(seats, cards, axis=1)


def _games(scans: Scans, model: Game) -> tuple[RecordBatch, Bools]:
    records, tricks = scans.records, len(model.tricks)
    cards, hands = records["cards"][:, :tricks], records["hands"][:, :, :tricks].copy()
    has_seats = has_bit(records[0].fields, ROWS)
    leaders = records["seats"][:, :tricks, 0] if has_seats else _holders(hands, cards[..., 0])
    batch, passed = replay_batch(cards, leaders, model.seasonal_suit, model.rules, model.ranks)
    replayed = batch.hands, batch.leaders, batch.winners, batch.scores, batch.labels
    _compare(
        records, _Replayed(*replayed, _packed_categories(model.rules), _numbering(scans.names, model.rules)), passed
    )
    passed &= _are_true(records, batch.figures)
    return replace(batch, hands=hands, players=model.players, origin=_origins(records, model, passed)), passed


def _deals(scans: Scans, model: Deal) -> tuple[RecordBatch, Bools]:
    records = scans.records
    hands = records["hands"][:, :, : model.tricks_left].copy()
    dealers = _stated(records).get("dealer", np.full(len(records), model.dealer)).copy()
    passed = are_splits(hands, ranks_of(card for hand in model.hands for card in hand)) & (dealers >= 0) & (dealers < 4)
    return DealBatch(hands, dealers, model.seasonal_suit, model.rules, _origins(records, model, passed)), passed


def _partitions(scans: Scans, model: Partition) -> tuple[RecordBatch, Bools]:
    records, cursors = scans.records, None
    has_a_cursor = np.ones(len(records), bool)
    if has_bit(records[0].fields, CURSOR):
        width = int(np.clip((records["cursor_end"] - records["cursor_start"]).max(), 1, MAX_CURSOR))
        letters = np.zeros((len(records), width), np.uint8)
        _copy_cursors(records, scans.text, _CURSOR_BYTES, letters, has_a_cursor)
        cursors = letters.view(f"S{width}").ravel()
    batch, passed = scored_partitions(records["cards"][:, : len(model.tricks)], cursors, model.ranks, model.rules)
    return batch, passed & has_a_cursor & _are_true(records, {"points": batch.points})


def _checked(scans: Scans, model: Playable) -> tuple[RecordBatch, Bools] | None:
    """Return None if the scanner took out other cards than such a record has."""
    first = scans.records[0]
    found = first.fields & _CARD_FIELDS, first.held, first.tricks
    if isinstance(model, Partition):
        return _partitions(scans, model) if found == (bit(TRICKS), 0, len(model.tricks)) else None
    size = len(model.hands[0])
    if isinstance(model, Deal):
        return _deals(scans, model) if found == (bit(HANDS), size, 0) else None
    return _games(scans, model) if found in [(bit(HANDS) | bit(play), size, size) for play in (ROWS, TRICKS)] else None


def passing_batches(scans: Scans, model_at: Callable[[int], Model | None]) -> Iterator[Passed]:
    """`model_at` reads in full the record that has an index."""
    starts: Any = np.flatnonzero(scans.records["goes_on"] == 0).tolist()
    for start, stop in pairwise([*starts, len(scans.records)]):
        if not scans.records[start].fields:
            continue
        model = next(filter(None, map(model_at, range(start, stop)[:_TRIES_FOR_A_MODEL])), None)
        if model and (checked := _checked(scans._replace(records=scans.records[start:stop]), model.record)):
            batch, passed = checked
            edges = np.flatnonzero(np.diff(passed, prepend=False, append=False)).tolist()
            for first, last in zip(edges[::2], edges[1::2], strict=True):
                yield Passed(slice(start + first, start + last), batch[first:last], model.assumptions)
