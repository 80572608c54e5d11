"""Files out, by extension. A file is replaced whole, and only when there is something to put in it."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from havilering.errors import UsageError, WriteError
from havilering.files.atomic import Unfinished, replacing
from havilering.formats.csv.formulas import quoted_if_formula
from havilering.formats.csv.game_rows import game_row
from havilering.formats.foreign.pbn import to_pbn
from havilering.formats.json.lines import Writer, json_lines, json_text
from havilering.results.balances import Balance
from havilering.results.comparisons import Comparison, Ranking
from havilering.results.kinds import Batch, Exportable, Item, Several, Writable, as_json, each, size_of
from havilering.results.rows import Rows, Statistics
from havilering.rules.cards import RANKS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.notation import shortened
from havilering.rules.partition import Partition
from havilering.runtime.interrupts import uninterrupted

RECORDS = (".json", ".jsonl", ".parquet")
_VERDICT_COLUMNS = ("valid", "total", "problem", "kind", "complete", "source", "rules", "note")


class _JsonList(Writer):
    _started = False

    def write(self, result: Writable) -> None:
        if lines := json_lines(result):
            self.file.write((b",\n" if self._started else b"[\n") + lines[:-1].replace(b"\n", b",\n"))
            self._started = True

    def finish(self) -> None:
        self.file.write(b"\n]\n" if self._started else b"[]\n")


class _Pbn(Writer):
    def write(self, result: Writable) -> None:
        for item in each(result):
            if not isinstance(item, Deal | Game):
                raise WriteError("PBN holds only deals")
            self.file.write(to_pbn(item.deal if isinstance(item, Game) else item).encode())


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = json_text(value)
    return quoted_if_formula(value) if isinstance(value, str) else value


def _flattened(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        yield from _flattened(value, f"{prefix}{key}_") if isinstance(value, dict) else [(prefix + key, value)]


class _Csv(Writer):
    _columns: list[str] | None = None
    _partitions = 0

    def write(self, result: Writable) -> None:
        text = io.StringIO()
        writer = csv.writer(text)
        rows = list(result) if isinstance(result, Rows) else [row for item in each(result) for row in self._rows(item)]
        if self._columns is None:
            self._columns = result.batch.schema.names if isinstance(result, Rows) else list(rows[0])
            writer.writerow(map(_cell, self._columns))
        for row in rows:
            if not isinstance(result, Rows) and not row.keys() <= set(self._columns):
                raise WriteError("these results do not share their columns; use .jsonl")
            writer.writerow(_cell(row.get(column)) for column in self._columns)
        self.file.write(text.getvalue().encode())

    def _rows(self, item: Item) -> Iterator[dict[str, Any]]:
        if isinstance(item, Deal):
            raise WriteError("a deal is not a table; use .json, .jsonl or .parquet")
        if isinstance(item, Game):
            yield game_row(item)
            return
        if isinstance(item, Partition):
            if item.ranks != RANKS or item.rules != STANDARD:
                raise WriteError("CSV cannot record a smaller deck or house rules; use .json, .jsonl or .parquet")
            self._partitions += 1
            for trick in item.tricks:
                yield {"partition": self._partitions} | {f"card{place}": card for place, card in enumerate(trick, 1)}
            return
        if isinstance(item, Ranking):  # in the columns of its comparisons, with all the others as the second bot
            for name, lead in item.bots:
                yield from self._rows(Comparison((name, "all the others"), item.deals, lead, item.seed, item.rules))
            return
        row = dict(as_json(item))
        if row["format"] == "havilering.trick/1":
            row |= {"cards": " ".join(row["cards"]), "categories": ",".join(row["categories"])}
        if row["format"] == "havilering.verdict/1":
            row = {column: row.get(column) for column in _VERDICT_COLUMNS}
        if isinstance(item, Balance | Comparison):
            rules = row.pop("rules", None)
            row = dict(_flattened(row)) | {"rules": rules}
        yield {key: value for key, value in row.items() if key != "format"}


def _parquet(file: IO[bytes]) -> Writer:
    from havilering.formats.parquet.files import ParquetWriter

    return ParquetWriter(file)


Writers = Mapping[str, Callable[[IO[bytes]], Writer]]
WRITERS: Writers = {".json": _JsonList, ".jsonl": Writer, ".parquet": _parquet, ".csv": _Csv, ".pbn": _Pbn}


class _NothingToWriteError(Exception):
    pass


@contextmanager
def writing(path: Path, writers: Writers = WRITERS) -> Iterator[Callable[[Writable], None]]:
    """Yield a function that adds results to the file. An error keeps the old file, and Ctrl-C that and the results."""
    if (extension := path.suffix.lower()) not in writers:
        raise UsageError(f"cannot write {path}: these results need one of the extensions {', '.join(writers)}")
    written, interrupted = False, False

    def add(result: Writable) -> None:
        nonlocal written
        with uninterrupted():
            if isinstance(result, Statistics) and extension in (".csv", ".parquet"):
                result = result.as_rows()
            writer.write(result)
            written = True

    with suppress(_NothingToWriteError), replacing(path) as file:
        writer = writers[extension](file)
        try:
            try:
                yield add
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
    with writing(Path(path)) as add:
        for result in [results] if isinstance(results, Exportable) else results:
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
