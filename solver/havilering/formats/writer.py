"""Files out, by extension. A file is replaced whole, and only when there is something to put in it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from havilering.base.iterators import Results, as_made
from havilering.errors import UsageError, WriteError
from havilering.files.atomic import Unfinished, replacing, start_flushing
from havilering.formats.csv.writer import CsvWriter
from havilering.formats.foreign.pbn import to_pbn
from havilering.formats.json.lines import JsonLines, JsonList, Writer
from havilering.results.kinds import Batch, Exportable, Several, Writable, each, size_of
from havilering.results.rows import Statistics
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.notation import shortened
from havilering.runtime.interrupts import uninterrupted

RECORDS = (".json", ".jsonl", ".parquet")


class _Pbn(Writer):
    def write(self, result: Writable) -> None:
        for item in each(result):
            if not isinstance(item, Deal | Game):
                raise WriteError("PBN holds only deals")
            self.file.write(to_pbn(item.deal if isinstance(item, Game) else item).encode())


def _parquet(file: IO[bytes]) -> Writer:
    from havilering.formats.parquet.files import ParquetWriter

    return ParquetWriter(file)


Writers = Mapping[str, Callable[[IO[bytes]], Writer]]
WRITERS: Writers = {".json": JsonList, ".jsonl": JsonLines, ".parquet": _parquet, ".csv": CsvWriter, ".pbn": _Pbn}


class _NothingToWriteError(Exception):
    pass


class Sink(NamedTuple):
    add: Callable[[Writable], None]
    prepare: Callable[[Writable], None]  # as a `Writer` has it


@contextmanager
def writing(path: Path, writers: Writers = WRITERS) -> Iterator[Sink]:
    """Yield the way to add results to the file. An error keeps the old file, and Ctrl-C that and the results."""
    if (extension := path.suffix.lower()) not in writers:
        raise UsageError(f"cannot write {path}: these results need one of the extensions {', '.join(writers)}")
    written, interrupted = False, False

    def add(result: Writable) -> None:
        nonlocal written
        with uninterrupted():
            if isinstance(result, Statistics) and extension in (".csv", ".parquet"):
                result = result.as_rows()
            start = file.tell()
            writer.write(result)
            start_flushing(file, start)
            written = True

    with suppress(_NothingToWriteError), replacing(path) as file:
        writer = writers[extension](file)
        try:
            try:
                yield Sink(add, writer.prepare)
            except KeyboardInterrupt:
                interrupted = True
            if not written:
                raise KeyboardInterrupt if interrupted else _NothingToWriteError
            try:
                with uninterrupted():
                    writer.finish()
            except KeyboardInterrupt:
                interrupted = True
        except BaseException:
            writer.abandon()
            raise
        if interrupted:
            raise Unfinished


def write(path: str | os.PathLike[str], results: Exportable | Iterable[Any]) -> int:
    """Write results to .json, .jsonl, .parquet, .csv or .pbn, atomically. Returns how many there were."""
    count = 0
    with writing(Path(path)) as (add, _):
        listed = [results] if isinstance(results, Exportable) else results
        for result in as_made(listed) if isinstance(listed, Results) else listed:
            if isinstance(result, list | tuple) and not isinstance(result, Exportable):
                result = Several(result)
            if not all(
                isinstance(item, Batch | dict | Exportable)
                for item in (result if isinstance(result, Several) else [result])
            ):
                raise UsageError(f"only results can be written, not {shortened(result)}")
            add(result)
            count += size_of(result)
    return count
