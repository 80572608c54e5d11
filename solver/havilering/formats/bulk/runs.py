"""The records of a piece of text that pass in bulk, with their places in it."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from havilering.checking.batches import RecordBatch
from havilering.formats.bulk.batches import Model, Passed, Scans, model_of, passing_batches
from havilering.formats.bulk.scanned import PADDING, Scan, Scanned, new_scan
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.jit import Int64s, Records, UInt8s

_MAX_FRAMES = 256  # that are remembered


class Run(NamedTuple):
    """Records that follow one another. `start` and `end` are places in the text. Lines count from the first's."""

    start: int
    end: int
    batch: RecordBatch
    lines: Int64s
    last_line: int
    commas: int  # how many of them have a comma before them, not counting the first
    assumptions: list[str]


def _name_in(written: bytes) -> str:
    with suppress(ValueError):
        return str(json.loads(written))
    return ""


def _run_of(records: Records[Scanned], passed: Passed) -> Run:
    run = records[passed.rows]
    head, tail = run[0], run[-1]
    lines, commas = run["line"] - head.line, int(run["has_comma"][1:].sum())
    last_line = int(tail.last_line - head.line)
    return Run(int(head.start), int(tail.end), passed.batch, lines, last_line, commas, passed.assumptions)


def _in_characters(runs: list[Run], data: bytes) -> Iterator[Run]:
    """Their places are in bytes."""
    done = characters = 0
    for run in runs:
        start = characters + len(data[done : run.start].decode())
        done, characters = run.end, start + len(data[run.start : run.end].decode())
        yield run._replace(start=start, end=characters)


class RunFinder:
    """Of one input. Any thread may use it.

    `scan` fills in the records that it recognises, and returns how many. `object_of` gives the JSON object that one
    record's text stands for; it is also told which fields the scanner found there.
    """

    def __init__(
        self, scan: Callable[[Scan, UInt8s], int], object_of: Callable[[str, int], object], defaults: Defaults
    ) -> None:
        self._scan, self._object_of, self._defaults = scan, object_of, defaults
        self._models: dict[object, Model] = {}

    def _model_at(self, scan: Scan, data: bytes, index: int) -> Model | None:
        record = scan.records[index]
        frame = scan.frames[record.frame_start : record.frame_end].tobytes(), record.fields, record.tricks, record.held
        if not (model := self._models.get(frame)):
            text = data[record.start : record.end].decode()
            model = model_of(partial(self._object_of, text, int(record.fields)), self._defaults)
            if model and len(self._models) < _MAX_FRAMES:
                self._models[frame] = model
        return model

    def runs_in(self, text: str) -> list[Run]:
        data = text.encode() + PADDING
        scan, letters = new_scan(len(data)), np.frombuffer(data, np.uint8)
        records = scan.records[: self._scan(scan, letters)]
        if (records["end"] - records["start"] >= MOST_RECORD).any():
            return []
        names = [_name_in(data[start:end]) for start, end in scan.scanner.names[: scan.scanner.name_count].tolist()]
        passing = passing_batches(Scans(records, names, letters), partial(self._model_at, scan, data))
        runs = [_run_of(records, passed) for passed in passing]
        return runs if text.isascii() else list(_in_characters(runs, data))
