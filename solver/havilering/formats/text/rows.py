"""Rows: whole hands or tricks. A hand may take a line, a part of one, several lines, or a column."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from havilering.errors import ReadError
from havilering.formats.text.facts import Facts
from havilering.formats.text.lines import Group, Line
from havilering.formats.text.significant import EXAMPLE
from havilering.rules.card_tokens import Token
from havilering.rules.cards import Cards


@dataclass
class Row:
    line: int
    cards: Cards
    label: Token | None = None
    is_hand: bool = False
    abreast: int = 1  # how many rows stand side by side with it, itself included
    index: int | None = None  # from a numbering column
    is_named: bool = False  # by a word that is no seat
    facts: Facts = field(default_factory=dict)  # on its own line
    suits: str = ""  # named so far
    fault: ReadError | None = None
    is_play: bool = False  # it stands for a record that gives its play and no hand


def _in_rotation(groups: list[Group]) -> None:
    """As in PBN, one label before four hands names the first, and the rest follow round the table."""
    first = groups[0].label
    if len(groups) == 4 and first and not any(group.label for group in groups[1:]):
        for offset, group in enumerate(groups):
            group.label = first._replace(seat=(first.seat + offset) % 4) if first.seat < 4 else first


class _RowBuilder:
    def __init__(self) -> None:
        self.open: list[Row] = []  # side by side, and perhaps to be added to
        self._in_columns = False  # whether the open rows gain a card from each line
        self._labels: Line | None = None  # a line of labels above
        self._labels_were_used = False

    def close(self) -> Iterator[Row]:
        yield from self.open
        self.open = []
        self._in_columns = False

    def drop_labels(self) -> Iterator[Line]:
        if self._labels and not self._labels_were_used:
            yield Line(self._labels.number, fault=ReadError(f"it names a seat, but no hand follows; {EXAMPLE}"))
        self._labels = None

    def set_labels(self, line: Line) -> None:
        self._labels = line
        self._labels_were_used = False

    def is_waiting_for_a_column(self) -> bool:
        return self._in_columns and len(self.open[0].cards) < 13

    def add(self, line: Line) -> Iterator[Row | Line]:
        above = self._labels.labels if self._labels else []
        first = line.groups[0]
        is_column_row = (
            len(above) == 4 == len(first.cards) and len(line.groups) == 1 and not (first.is_hand or first.label)
        )
        if is_column_row:
            line.groups = [Group((card,)) for card in first.cards]
        if self._continues(line, is_column_row):
            for row, group in zip(self.open, line.groups, strict=True):
                row.cards += group.cards
                row.suits += group.suits
            return
        yield from self.close()
        _in_rotation(line.groups)
        if len(above) == len(line.groups) and not any(group.label for group in line.groups):
            for group, label in zip(line.groups, above, strict=True):
                group.label = label
            self._labels_were_used = True
        if len(above) < 4 or not self._labels_were_used:  # four labels are a header, which goes on applying
            yield from self.drop_labels()
        self._in_columns = is_column_row
        abreast = len(line.groups)
        self.open = [
            Row(
                line.number,
                each.cards,
                each.label,
                each.is_hand,
                abreast,
                line.index,
                bool(line.words),
                line.facts,
                each.suits,
            )
            for each in line.groups
        ]

    def _continues(self, line: Line, is_column_row: bool) -> bool:
        if len(line.groups) != len(self.open) or line.is_trick or any(group.label for group in line.groups):
            return False
        if line.facts and line.facts != self.open[0].facts:
            return False
        if is_column_row:
            return self.is_waiting_for_a_column()
        pairs = zip(self.open, line.groups, strict=True)
        return all(row.suits and len(group.suits) == 1 and group.suits not in row.suits for row, group in pairs)


def rows_and_lines(lines: Iterable[Row | Line]) -> Iterator[Row | Line]:
    """The rows, and between them the lines that hold none."""
    builder = _RowBuilder()
    for line in lines:
        if isinstance(line, Row):
            yield from builder.close()
            yield line
        elif line.fault and line.groups:  # it still takes its place, so that the rows after it keep theirs
            yield from builder.close()
            yield from (Row(line.number, group.cards, group.label, fault=line.fault) for group in line.groups)
        elif line.groups:
            yield from builder.add(line)
        elif not (line.is_blank and builder.is_waiting_for_a_column()):
            yield from builder.close()
            if line.labels:
                yield from builder.drop_labels()
                builder.set_labels(line)
            if line.facts or line.fault or not line.labels:
                yield line
    yield from builder.close()
    yield from builder.drop_labels()
