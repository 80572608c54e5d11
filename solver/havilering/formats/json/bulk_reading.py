"""Reading JSON games many at once. A game passes only if it is legal, and says just what its replay does.

Whatever does not pass is left for the plain reader, which alone words the errors.
"""

import functools
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.checks import replay_like
from havilering.checking.tables import checker_tables
from havilering.errors import HavileringError
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.json.records import playable_from
from havilering.formats.json.scanning import DEALER, KEYS, NAME_BITS, PADDING, TOTAL, Scanned, new_scan, scan_games
from havilering.jit import Bools, Int8s, Int16s, Int64s, Records, bit, bits_below, has_bit, inline, kernel
from havilering.rules.deal import ORIGIN_FIELDS
from havilering.rules.game import Game
from havilering.rules.house import Rules, categories_of, category_name

_KNOWN_KEYS = {*KEYS, *ORIGIN_FIELDS, "format", "players", "seasonal_suit", "ranks", "rules"}
_MOST_FRAMES = 256  # that are remembered
_UNKNOWN = bits_below(NAME_BITS)  # a category that the rules lack


class Run(NamedTuple):
    """Games that follow one another. `start` and `end` are places in the text. Lines count from the first game's."""

    start: int
    end: int
    batch: GameBatch
    lines: Int64s
    last_line: int
    has_commas: bool
    assumptions: list[str]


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
    faults = total = 0
    for trick in range(record.tricks):
        for place in range(4):
            faults |= record.seats[trick, place] ^ (true.leaders[game, trick] + place) & 3
        faults |= record.winners[trick] ^ true.winners[game, trick]
        faults |= record.scores[trick] ^ true.scores[game, trick]
        faults |= _renumbered(record.categories[trick], true.numbering) ^ true.categories[true.labels[game, trick]]
        total += true.scores[game, trick]
    for seat in range(4):
        written = dealt = 0
        for place in range(record.tricks):
            written |= bit(record.hands[seat, place])
            dealt |= bit(true.hands[game, seat, place])
        faults |= written ^ dealt
    if has_bit(record.keys, DEALER):
        faults |= record.numbers[DEALER] ^ (true.leaders[game, 0] + 3) & 3
    if has_bit(record.keys, TOTAL):
        faults |= record.numbers[TOTAL] ^ total
    return faults == 0


@kernel("the reader of JSON")
def _compare(records: Records[Scanned], true: _Replayed, passed: Bools) -> None:
    for game in range(len(records)):
        passed[game] = (
            passed[game] and records[game].tricks == true.leaders.shape[1] and _agrees(records[game], true, game)
        )


@functools.lru_cache(maxsize=16)
def _packed_categories(rules: Rules) -> Int64s:
    """By label; -1 where there are too many to pack."""
    numbers = {name: number for number, name in enumerate(categories_of(rules), 1)}
    packed = [
        functools.reduce(lambda so_far, name: so_far << NAME_BITS | numbers[name], names, 0)
        for names in checker_tables(rules).categories
    ]
    return np.array([each if each < 2**62 else -1 for each in packed], np.int64)


@functools.lru_cache(maxsize=1024)
def _number_of(written: bytes, rules: Rules) -> int:
    with suppress(ValueError):
        name: str = json.loads(written)
        return categories_of(rules).index(category_name(name)) + 1
    return _UNKNOWN


def _plain_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return fields


class _Model(NamedTuple):
    """One game of a frame, as the plain reader has it."""

    game: Game
    assumptions: list[str]


class BulkReader:
    """Of one input. Any thread may use it."""

    def __init__(self, defaults: Defaults) -> None:
        self._defaults = defaults
        self._models: dict[tuple[bytes, int], _Model] = {}

    def _read_in_full(self, written: bytes, keys: int) -> _Model | None:
        assumptions: list[str] = []
        with suppress(HavileringError, ValueError, RecursionError):
            fields = json.loads(written, object_pairs_hook=_plain_keys)
            if fields.keys() <= _KNOWN_KEYS and keys == sum(bit(KEYS.index(key)) for key in fields if key in KEYS):
                game = playable_from(fields, replace(self._defaults, tell=assumptions.append))
                return _Model(game, assumptions) if isinstance(game, Game) and game.complete else None
        return None

    def _model_for(self, records: Records[Scanned], frame: bytes, data: bytes) -> _Model | None:
        key = frame, int(records[0].tricks)
        if not (model := self._models.get(key)):
            model = self._read_in_full(data[records[0].start : records[0].end], int(records[0].keys))
            if model and len(self._models) < _MOST_FRAMES:
                self._models[key] = model
        return model

    def _replayed(self, records: Records[Scanned], model: Game, names: list[bytes]) -> tuple[GameBatch, Bools]:
        tricks = len(model.tricks)
        numbered = {key: records["numbers"][:, KEYS.index(key)].copy() for key in model.origin if key in KEYS}
        batch, passed = replay_like(model, records["cards"][:, :tricks], records["seats"][:, :tricks, 0], numbered)
        numbering = np.array([0, *(_number_of(name, model.rules) for name in names)], np.int64)
        arrays = batch.hands, batch.leaders, batch.winners, batch.scores, batch.labels
        _compare(records, _Replayed(*arrays, _packed_categories(model.rules), numbering), passed)
        passed &= records["end"] - records["start"] < MOST_RECORD
        return replace(batch, hands=records["hands"][:, :, :tricks].copy()), passed

    def runs_in(self, text: str) -> list[Run]:
        data = text.encode() + PADDING
        scan = new_scan(len(data))
        records = scan.records[: scan_games(scan, np.frombuffer(data, np.uint8))]
        names = [data[start:end] for start, end in scan.scanner.names[: scan.scanner.name_count].tolist()]
        runs: list[Run] = []
        for first, last in pairwise([*np.flatnonzero(records["goes_on"] == 0).tolist(), len(records)]):
            alike = records[first:last]
            if model := self._model_for(alike, scan.frames[alike[0].frame_start : alike[0].frame_end].tobytes(), data):
                runs += _runs_that_pass(alike, *self._replayed(alike, model.game, names), model.assumptions)
        return runs if text.isascii() else list(_in_characters(runs, data))


def _runs_that_pass(
    records: Records[Scanned], batch: GameBatch, passed: Bools, assumptions: list[str]
) -> Iterator[Run]:
    edges = np.flatnonzero(np.diff(passed, prepend=False, append=False)).tolist()
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        run = records[first:last]
        head, tail = run[0], run[-1]
        lines = run["line"] - head.line
        has_commas = bool(run["has_comma"][1:].any())
        yield Run(
            int(head.start),
            int(tail.end),
            batch[first:last],
            lines,
            int(tail.last_line - head.line),
            has_commas,
            assumptions,
        )


def _in_characters(runs: list[Run], data: bytes) -> Iterator[Run]:
    """Their places are in bytes."""
    done = characters = 0
    for run in runs:
        start = characters + len(data[done : run.start].decode())
        done, characters = run.end, start + len(data[run.start : run.end].decode())
        yield run._replace(start=start, end=characters)
