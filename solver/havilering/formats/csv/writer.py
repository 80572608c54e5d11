"""Results as rows of a spreadsheet."""

import codecs
import csv
import io
import mmap
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np

from havilering.catalogue.trick_batches import TrickBatch
from havilering.checking.batches import GameBatch, PartitionBatch
from havilering.errors import WriteError
from havilering.formats.csv.analysis_rows import analysis_row
from havilering.formats.csv.formulas import quoted_if_formula
from havilering.formats.csv.game_rows import game_row
from havilering.formats.csv.reader import PARTITION_COLUMNS
from havilering.formats.json.lines import Writer, is_spelt, json_text
from havilering.formats.json.templates import source_parts
from havilering.formats.spelling import Choice, Part, Speller
from havilering.jit import Array
from havilering.results.analyses import Analysis
from havilering.results.balances import Balance
from havilering.results.comparisons import Comparison, Ranking
from havilering.results.kinds import ArrayBatch, Item, Writable, as_json, each
from havilering.results.rows import Rows
from havilering.results.verdicts import Verdicts
from havilering.rules.cards import DECK, RANKS, SEATS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.partition import Partition

_VERDICT_COLUMNS = ("valid", "total", "problem", "kind", "complete", "source", "rules", "note")
_CARDS = [card.encode() for card in DECK]


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = json_text(value)
    return quoted_if_formula(value) if isinstance(value, str) else value


def _flattened(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        yield from _flattened(value, f"{prefix}{key}_") if isinstance(value, dict) else [(prefix + key, value)]


def _lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _spaced(cards: Array) -> Choice:
    return Choice(_CARDS, cards, [b" "] * (cards[0].size - 1) + [b""])


def _cell_text(value: Any) -> bytes:
    """A lone empty cell would be quoted, so this one is written beside another."""
    return _lines([[value, None]]).removesuffix(b",\r\n")


def _varying_cells(batch: ArrayBatch) -> dict[str, list[Part]]:
    """Return the columns that differ from row to row."""
    if isinstance(batch, GameBatch):
        numbers = batch.figures | {name: value for name, value in batch.origin.items() if isinstance(value, np.ndarray)}
        hands = {f"hand{seat}": _spaced(batch.hands[:, seat]) for seat in SEATS}
        columns: dict[str, Part] = {**numbers, **hands, "line": _spaced(batch.cards)}
        return {name: [part] for name, part in columns.items()}
    if isinstance(batch, TrickBatch):
        categories = Choice([_cell_text(",".join(names)) for names in batch.category_lists], batch.kinds)
        return {"cards": [_spaced(batch.cards)], "points": [batch.points], "categories": [categories]}
    assert isinstance(batch, Verdicts)
    source: list[Part] = [_cell_text(batch.source + ",")[:-2], *source_parts(batch), b'"']  # the comma has it quoted
    return {"source": source, **({} if batch.totals is None else {"total": [batch.totals]})}


class CsvWriter(Writer):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._columns: list[str] | None = None
        self._partitions = 0
        self._is_ascii = True
        self._speller = Speller(self._template_of)

    def _template_of(self, batch: ArrayBatch) -> list[Part]:
        if not isinstance(batch, PartitionBatch):
            varying, first = _varying_cells(batch), next(self._rows(next(each(batch))))
            cells = [[*(varying.get(name) or [_cell_text(value)]), b","] for name, value in first.items()]
            return [*[part for cell in cells for part in cell][:-1], b"\r\n"]
        numbers = self._partitions + np.arange(len(batch))  # `write` has counted the first
        self._partitions += len(batch) - 1
        rows = (
            (numbers, b",", Choice(_CARDS, trick, [b",", b",", b",", b"\r\n"])) for trick in batch.cards.swapaxes(0, 1)
        )
        return [part for row in rows for part in row]

    def prepare(self, result: Writable) -> None:
        if isinstance(result, GameBatch) and is_spelt(result):  # partitions must wait for their numbers
            self._speller.prepare(result)

    def _put(self, text: bytes | memoryview) -> None:
        self._is_ascii = self._is_ascii and np.frombuffer(text, np.uint8).max(initial=0) < 0x80
        self.file.write(text)

    def finish(self) -> None:
        """Excel reads a file with accents as UTF-8 only if it starts with a byte-order mark."""
        if not self._is_ascii:
            length = self.file.tell()
            self.file.write(codecs.BOM_UTF8)
            self.file.flush()
            with mmap.mmap(self.file.fileno(), 0) as whole:
                whole.move(len(codecs.BOM_UTF8), 0, length)
                whole[: len(codecs.BOM_UTF8)] = codecs.BOM_UTF8

    def _columns_for(self, rows: list[dict[str, Any]]) -> list[str]:
        if self._columns is None:
            self._columns = list(rows[0])
            self._put(_lines([self._columns]))
        if not all(row.keys() <= set(self._columns) for row in rows):
            raise WriteError("these results do not share their columns; use .jsonl")
        return self._columns

    def write(self, result: Writable) -> None:
        if is_spelt(result):
            if self._columns_for(first := list(self._rows(next(each(result))))) != list(first[0]):
                raise WriteError("these results do not share their columns; use .jsonl")
            with self._speller.text_of(result) as text:
                self._put(text)
            return
        if isinstance(result, Rows):
            rows, columns = list(result), self._columns_for([dict.fromkeys(result.batch.schema.names)])
        elif rows := [row for item in each(result) for row in self._rows(item)]:
            columns = self._columns_for(rows)
        self._put(_lines([row.get(column) for column in columns] for row in rows))

    def _rows(self, item: Item) -> Iterator[dict[str, Any]]:
        if isinstance(item, Deal):
            raise WriteError("a deal is not a table; use .json, .jsonl or .parquet")
        if isinstance(item, Game | Analysis):
            yield game_row(item) if isinstance(item, Game) else analysis_row(item)
            return
        if isinstance(item, Partition):
            if item.ranks != RANKS or item.rules != STANDARD:
                raise WriteError("CSV cannot record a smaller deck or house rules; use .json, .jsonl or .parquet")
            self._partitions += 1
            for trick in item.tricks:
                yield dict(zip(PARTITION_COLUMNS, (self._partitions, *trick), strict=True))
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
