"""Tricks under a line of headings, typed or as CSV; and the same turned on its side."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple, Self

from havilering.errors import ReadError, at_line
from havilering.formats.json import fields
from havilering.formats.sheets import SheetRow
from havilering.formats.text.columns import cells_of
from havilering.formats.text.facts import Facts, add_facts
from havilering.formats.text.names import Source
from havilering.formats.text.trick_rows import (
    CARDS,
    Token,
    around_the_cards,
    is_a_remark,
    split_asides,
    stray,
    take_aside,
    take_the_rest,
    tokens_in,
    without_comment,
)
from havilering.rules.notation import normalised

_JOIN = r" ?(?:[-/&+]|and)? ?"
_HEADINGS = {
    "side_0": rf"n{_JOIN}s(?: score| total)?|north{_JOIN}south|seats 0 and 2|score 02|us|we",
    "side_1": rf"e{_JOIN}w(?: score| total)?|east{_JOIN}west|seats 1 and 3|score 13|them|they",
    "seat": r"north|east|south|west|seat ?[0-3]|[nesw]",
    "card": r"cards? ?[1-4]|c[1-4]|cards played|cards?|play(?:ed)?"
    r"|(?:1st|2nd|3rd|4th|first|second|third|fourth)(?: card)?",
    "number": r"trick ?(?:no\.?|number|#)|tricks?|no\.?|nr\.?|#",
    "leader": r"led by|on lead|leader|leads?|led",
    "winner": r"won by|taken by|winner|wins|won",
    "total": r"running(?: total| score)?|total",
    "points": r"points?|pts\.?|score",
    "dealer": r"dealer",
    "seasonal_suit": r"season(?:al suit)?",
    "label": r"hand|deal|board|game|date",
    "remark": r"notes?|remarks?|comments?|categories|scored",
}
_HEADING = re.compile(
    "|".join(rf"(?P<{kind}>(?:{words})(?![^\W_]))" for kind, words in _HEADINGS.items()), re.IGNORECASE
)
_PRINTED = re.compile(r"Trick +Leader +Cards +Winner +Points")
_PRINTED_ROW = re.compile(
    rf"( *[0-9]+ +(?:seat )?\w+ +(?:{CARDS.pattern} +){{4}})(.+? [0-9]+)(?:  (.*))?", re.IGNORECASE
)
_LONGEST_HEADER = 400


class Column(NamedTuple):
    kind: str
    text: str
    middle: float = 0  # its place in the line

    @property
    def seat(self) -> int:
        return Token("seat", self.text, 0).seat

    @property
    def place(self) -> int:
        """Of a card in its trick; 0 if the heading does not say."""
        words = ("1|first|lead|^led", "2|second", "3|third", "4|fourth")
        return next((place for place, word in enumerate(words, 1) if re.search(word, self.text, re.IGNORECASE)), 0)


def _column(cell: str) -> Column:
    found = _HEADING.fullmatch(cell.strip(" *_:").replace("_", " "))
    return Column(found.lastgroup or "", found[0]) if found else Column("remark" if cell else "number or none", cell)


def _claim(row: SheetRow, column: Column, token: Token) -> None:
    if column.kind in ("leader", "winner") and token.kind in ("seat", "number"):
        setattr(row, column.kind, token.seat)
    elif token.kind == "number" and column.kind.startswith("side_"):
        row.sides[int(column.kind[-1])] = token.number
        row.says_whose &= column.text.lower() not in ("us", "we", "them", "they")
    elif token.kind == "number" and column.kind in ("number", "number or none", "points", "total"):
        setattr(row, column.kind.partition(" ")[0], token.number)
    else:
        raise ReadError(f"{token.text!r} cannot stand under the heading {column.text!r}")


class Header:
    def __init__(self, columns: list[Column], delimiter: str | None, is_printed: bool = False) -> None:
        if {column.place for column in columns if column.kind == "card"} == {2, 3, 4}:  # then Lead heads the first
            columns = [
                column._replace(kind="card") if column.text.lower() in ("lead", "led") else column for column in columns
            ]
        self.columns, self.delimiter, self.is_printed = columns, delimiter, is_printed
        self.kinds = {column.kind for column in columns}
        self._seats = [column for column in columns if column.kind == "seat"]

    @classmethod
    def of(cls, text: str) -> Self | None:
        """None for a line that is no header of tricks."""
        if len(text) > _LONGEST_HEADER or not _HEADING.search(text):
            return None
        delimiter = max(",;\t|", key=text.count)
        if sum(map(bool, cells := cells_of(text, delimiter))) > 1:
            header = cls(list(map(_column, cells)), delimiter)
        else:
            words = text.rstrip(',;"').replace('"', " ")
            if re.search(r"\w", _HEADING.sub("", words)):
                return None
            found = _HEADING.finditer(words)
            header = cls(
                [Column(each.lastgroup or "", each[0], sum(each.span()) / 2) for each in found],
                None,
                bool(_PRINTED.fullmatch(text)),
            )
        has_cards = (
            len({column.seat for column in header._seats}) == len(header._seats) == 4
            or ("card" in header.kinds and not header._seats and len(header.kinds - {"remark", "number or none"}) > 1)
            or sum(column.kind == "card" for column in header.columns) == 4
        )
        is_data = any(column.kind == "remark" and CARDS.search(column.text) for column in header.columns)
        return header if has_cards and not is_data else None

    @property
    def makes_a_play(self) -> bool:
        """By itself. Other headers need `Played:` or a dealer, or else head hands or a partition."""
        return bool(self.kinds & ({"number", "leader", "winner"} if self._seats else {"leader", "dealer"}))

    @property
    def is_by_seat(self) -> bool:
        return bool(self._seats)

    def without_remarks(self, text: str) -> str:
        if not self.delimiter or self.delimiter not in text or "remark" not in self.kinds:
            return text
        cells = zip_longest(self.columns, cells_of(text, self.delimiter))
        return self.delimiter.join(cell or "" for column, cell in cells if not column or column.kind != "remark")

    def row(self, source: Source, facts: Facts) -> SheetRow:
        """Columns for the dealer and the season go to the facts."""
        row = self._row_as_written(source, facts)
        places = [column.place for column in self.columns if column.kind == "card"]
        if row.cards and places != sorted(places):
            if sorted(places) != [1, 2, 3, 4] or len(row.cards) != 4:
                raise ReadError("the columns of cards are out of order, so each row needs all four")
            row.cards = tuple(card for _, card in sorted(zip(places, row.cards, strict=True)))
        return row

    def _row_as_written(self, source: Source, facts: Facts) -> SheetRow:
        text = normalised(source.text)
        if self.delimiter and self.delimiter in text:
            return self._row_of_cells(source.number, cells_of(text, self.delimiter), facts)
        if self.is_printed and (printed := _PRINTED_ROW.fullmatch(text)):
            row = self._row_of_words(source.number, printed[1] + printed[2])
            # A category may have a player's name, which must not become a seat.
            names = _PRINTED_ROW.fullmatch(normalised(source.as_written)) or printed
            row.categories = tuple(name.strip() for name in (names[3] or "").split(",") if name.strip())
            return row
        return self._row_of_words(source.number, text)

    def _row_of_cells(self, line: int, cells: list[str], facts: Facts) -> SheetRow:
        row = SheetRow(line, seats=() if self._seats else None)
        has_a_gap = False
        for column, cell in zip([*self.columns, *[Column("remark", "")] * len(cells)], cells, strict=False):
            if column.kind == "remark":
                if column.text or is_a_remark(cell):  # a column of the writer's own is theirs to fill
                    continue
                take_aside(row, without_comment(cell))
            else:
                has_a_gap |= self._take_cell(row, column, cell, facts, has_a_gap)
            if "#" in cell[1:] or cell.startswith("# "):
                break
        return row

    def _take_cell(self, row: SheetRow, column: Column, cell: str, facts: Facts, is_after_a_gap: bool) -> bool:
        """Whether it is a gap among cards in playing order."""
        text, asides = split_asides(cell)
        tokens = [token for token in tokens_in(text) if token.text.lower() != "trick"]
        for aside in asides:
            take_aside(row, aside)
        if column.kind in ("seat", "card"):
            cards = tuple(card for token in tokens if token.kind == "cards" for card in token.cards)
            if strays := [token for token in tokens if token.kind != "cards"]:
                raise stray(strays[0])
            if cards and (is_after_a_gap or (row.seats is not None and len(cards) > 1)):
                raise ReadError(f"each cell must have one card, and that is not so up to the heading {column.text!r}")
            row.cards += cards
            row.seats = None if row.seats is None else (*row.seats, *[column.seat] * len(cards))
            return column.kind == "card" and not cards
        if column.kind == "dealer" and tokens:
            add_facts(facts, {"dealer": fields.seat(text.strip(), "the dealer")})
        elif column.kind == "seasonal_suit" and tokens:
            add_facts(facts, {"seasonal_suit": fields.suit(text.strip(), "the season")})
        elif column.kind == "number or none" and is_a_remark(text):
            take_aside(row, text)
        elif column.kind != "label" and tokens:
            if tokens[1:]:
                raise stray(tokens[-1] if tokens[0].kind in ("seat", "number") else tokens[0])
            _claim(row, column, tokens[0])
        return False

    def _row_of_words(self, line: int, text: str) -> SheetRow:
        """The headings before the cards are matched from the right, and those after them from the left."""
        text, asides = split_asides(text)
        before, among, after = around_the_cards(text)
        row = SheetRow(line, tuple(card for token in among for card in token.cards))
        places = [index for index, column in enumerate(self.columns) if column.kind in ("seat", "card")]
        for tokens, columns, end in (
            (before, self.columns[: places[0]][::-1], -1),
            (after, self.columns[places[-1] + 1 :], 0),
        ):
            for column in columns:
                if tokens and tokens[end].kind in ("seat", "number") and column.kind not in ("remark", "label"):
                    _claim(row, column, tokens.pop(end))
        take_the_rest(row, before, after, asides)
        if self._seats:
            row.seats = self._seats_of(among, len(row.cards))
        return row

    def _seats_of(self, cards: list[Token], count: int) -> tuple[int, ...]:
        if count == 4:
            return tuple(column.seat for column in self._seats)
        nearest = tuple(min(self._seats, key=lambda column: abs(column.middle - card.middle)).seat for card in cards)
        if count > 4 or len(set(nearest)) != count:
            raise ReadError(f"there are {count} cards, and it is unclear whose they are; put each under its seat")
        return nearest


def side_label(text: str) -> tuple[Column, str] | None:
    """The heading that begins a line of a sheet on its side, and the rest of that line."""
    found = _HEADING.match(plain := normalised(text).lstrip(' "*_|'))
    if not found or found.lastgroup in ("card", "dealer", "seasonal_suit", "label", "remark"):
        return None
    return Column(found.lastgroup or "", found[0]), plain[found.end() :]


def rows_turned_back(sources: Sequence[Source]) -> list[SheetRow]:
    """From a line for each seat, and perhaps lines for the tricks' numbers, leaders, winners and figures."""
    labelled = [(source.number, *label) for source in sources if (label := side_label(source.text))]
    rows = [SheetRow(next(line for line, column, _ in labelled if column.kind == "seat"), seats=()) for _ in range(13)]
    for line, column, rest in labelled:
        with at_line(line):
            text, asides = split_asides(rest)
            if not all(map(is_a_remark, asides)):
                raise ReadError(f"cannot tell which trick {asides[0]!r} belongs to")
            items = [each for token in tokens_in(text) for each in (token.cards if token.kind == "cards" else [token])]
            if len(items) > len(rows):
                raise ReadError(f"this line has {len(items)} items, and a hand has at most {len(rows)} tricks")
            for row, item in zip(rows, items, strict=False):
                if isinstance(item, str) != (column.kind == "seat"):
                    raise (
                        ReadError(f"{item} cannot stand beside {column.text!r}")
                        if isinstance(item, str)
                        else stray(item)
                    )
                if isinstance(item, str):
                    row.cards, row.seats = (*row.cards, item), (*(row.seats or ()), column.seat)
                else:
                    _claim(row, column, item)
    return [row for row in rows if row.cards or row.winner is not None or row.points is not None]
