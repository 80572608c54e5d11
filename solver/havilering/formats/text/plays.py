"""Which lines of a text are a play. They become the fact `played`, whose items are the rows of a sheet.

A play follows `Played:` or a header of tricks. Without those, lines of cards are a play if their record names a dealer,
a leader or a hand, and otherwise a partition.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile

from havilering.errors import ReadError
from havilering.formats.sheets import SheetRow
from havilering.formats.text.columns import Columns
from havilering.formats.text.facts import Facts, split_facts
from havilering.formats.text.lines import Line, parse_line
from havilering.formats.text.names import Source
from havilering.formats.text.rows import Row, rows_and_lines
from havilering.formats.text.significant import normalised
from havilering.formats.text.trick_rows import (
    CARDS,
    could_be_a_card,
    ends_in_a_lone_rank,
    free_row,
    split_asides,
    stray,
    take_aside,
    tokens_in,
)
from havilering.formats.text.trick_tables import Header, rows_turned_back, side_label
from havilering.rules.game import NO_PLAYERS

_PLAYED = re.compile(
    r'[\s*_"]{0,4}(?:cards )?played(?: so far)?[\s*_"]{0,4}(?:[:=,;\t]|$)(?:\W*(?:none|nothing)\W*$)?', re.IGNORECASE
)
_TRICK_LABEL = re.compile(r"[\W_]*trick[\W_]*([0-9]+)", re.IGNORECASE)
_SEAT_LABEL = re.compile(
    r"[\W_]*(?:north|east|south|west|seat\W?[0-9]|[NESW])(?![\w']| *(?:leads|led)\b)", re.IGNORECASE
)
_PRINTED_TOTAL = re.compile(r"Total ([0-9]{1,5})[^()]{0,40}\([^:]{1,60}: ([0-9]+), [^:]{1,60}: ([0-9]+)\)")
_OF_ANY_LINE = {"dealer", "leader", "seasonal_suit", "seats_by_number"}  # facts that may stand beside a trick
_FEWEST_BARE_ROWS = 5  # fewer could be the hands of an ending
_CONTEXT = 80  # lines above or below, in which to look for the rest of a record


class _Kind(Enum):
    BLANK = auto()
    CARDS = auto()
    NOTE = auto()  # words or figures about the play
    OTHER = auto()


def _cards_in(text: str) -> list[str]:
    return [card for token in tokens_in(split_asides(text)[0]) if token.kind == "cards" for card in token.cards]


def _kind_of(source: Source, header: Header | None) -> _Kind:
    text = normalised(source.text).strip()
    if source.gives_names or source.fault or _PLAYED.match(text) or Header.of(text):
        return _Kind.OTHER
    if not re.search(r"[^\W_]|[♠♥♦♣?]", text):
        return _Kind.BLANK
    body = split_asides(text)[0]
    line = parse_line(source.number, body)
    has_cards = (
        any(token.kind == "cards" and could_be_a_card(token) for token in tokens_in(body))
        or len(CARDS.findall(body)) > 1
    )
    if line.facts.keys() - (_OF_ANY_LINE if has_cards else set()) and not (header and has_cards and header.delimiter):
        return _Kind.OTHER
    if (
        any(group.is_hand and len(group.cards) != 1 for group in line.groups)
        and (not has_cards or not _TRICK_LABEL.match(text))
        and len(_cards_in(text)) != sum(len(group.cards) for group in line.groups)
    ):
        return _Kind.OTHER
    if has_cards:
        return _Kind.CARDS
    return (
        _Kind.OTHER
        if line.labels and not line.words and not re.search("[0-9]", re.sub(r"(?i)seat\W?[0-9]", "", body))
        else _Kind.NOTE
    )


class _Extent:
    """Finds where a play ends."""

    def __init__(self, sources: Sequence[Source], header: Header | None, played: list[str]) -> None:
        self._sources, self._header, self.played = sources, header, played
        self._may_have_leaders = not played or bool(header)
        self.rows: list[list[str]] = []  # their cards

    def _text(self, index: int) -> str:
        text = normalised(self._sources[index].text)
        return self._header.without_remarks(text) if self._header else text

    def _begins_another(self, index: int, is_after_a_gap: bool) -> bool:
        """A deal or a partition holds the pack again, and a new play starts again from trick 1."""
        text = self._text(index)
        cards = _cards_in(text)
        if _SEAT_LABEL.match(text) and not (self._may_have_leaders and len(cards) <= 4):
            return True
        if not self.played:
            return False
        label = _TRICK_LABEL.match(text)
        if len(self.played) >= 52 and len(cards) > 1:
            return True
        if not is_after_a_gap:
            return bool(label and label[1] == "1")
        following = (source.text for source in self._sources[index : index + 13])
        run = {card for text in takewhile(CARDS.search, map(normalised, following)) for card in _cards_in(text)}
        return bool(label and label[1] == "1") or set(self.played) <= run

    def end(self, start: int) -> int:
        """Notes are a part of it if they touch it, or if it goes on after them."""
        end = start
        for index in range(start, len(self._sources)):
            kind = _kind_of(self._sources[index], self._header)
            if kind is _Kind.OTHER or (kind is _Kind.CARDS and self._begins_another(index, index > end)):
                break
            text = self._text(index)
            if _PRINTED_TOTAL.fullmatch(text.strip()):
                return index + 1
            if kind is _Kind.CARDS:
                self._may_have_leaders &= bool(self._header or _SEAT_LABEL.match(text))
                self.rows.append(_cards_in(text))
                self.played = [*self.played, *self.rows[-1]]
            if kind is _Kind.CARDS or (kind is _Kind.NOTE and index == end):
                end = index + 1
        return end


def _note(source: Source, header: Header | None, facts: Facts) -> SheetRow:
    text, row = normalised(source.text).strip(), SheetRow(source.number)
    if printed := _PRINTED_TOTAL.fullmatch(text):
        return SheetRow(source.number, total=int(printed[1]), sides={0: int(printed[2]), 1: int(printed[3])})
    body, asides = split_asides(text)
    tokens = tokens_in(body)
    if [token.kind for token in tokens if token.text.lower() != "trick"] == ["number"]:
        if not (header or _TRICK_LABEL.match(body) or re.match(r"\s*[0-9]+[.:)]", body)):
            raise stray(tokens[0])
        return row  # a row of the form that is not yet filled in
    if doubtful := list(filter(could_be_a_card, tokens)):
        raise stray(doubtful[0])
    if header and header.delimiter and tokens and tokens[0].text.lower().startswith("total"):
        row = header.row(source._replace(text=re.sub(r"(?i)totals?", "", text)), facts)
        return SheetRow(
            row.line, sides=row.sides, says_whose=row.says_whose, total=row.points if row.total is None else row.total
        )
    for aside in (body, *asides):
        take_aside(row, aside)
    return row


def _sheet_line(source: Source, header: Header | None) -> Line:
    line = Line(source.number, {"played": []})
    try:
        kind = _kind_of(source, header)
        if kind is _Kind.NOTE:
            line.facts["played"].append(_note(source, header, line.facts))
        elif kind is not _Kind.BLANK and header:
            line.facts["played"].append(header.row(source, line.facts))
        elif kind is not _Kind.BLANK:
            body, asides = split_asides(normalised(source.text))
            facts, rest = split_facts(body) if "dealer" in body.lower() or "season" in body.lower() else ({}, body)
            row = free_row(source.number, rest)
            for aside in asides:
                take_aside(row, aside)
            line.facts |= facts | {"played": [row]}
    except ReadError as error:
        line.fault = error
    return line


def _sheet_lines(sources: Sequence[Source], header: Header | None) -> list[Line]:
    lines = [_sheet_line(source, header) for source in sources]
    with_points = [
        (line, source)
        for line, source in zip(lines, sources, strict=True)
        for row in line.facts["played"]
        if row.cards and row.points is not None
    ]
    if not header and len(with_points) == 1:
        for token in ends_in_a_lone_rank(normalised(with_points[0][1].text)):
            with_points[0][0].fault = stray(token)
    return lines


def _on_its_side(sources: Sequence[Source], start: int) -> int | None:
    """Where it ends, if the lines there are a sheet with a row for each seat."""
    labels = list(takewhile(bool, (side_label(source.text) for source in sources[start : start + 12])))
    seats = [label[0].seat for label in labels if label and label[0].kind == "seat"]
    has_hands = any(label and re.search(r"[0-9TJQKA]\.[0-9TJQKA]", label[1]) for label in labels)
    return start + len(labels) if sorted(seats) == [0, 1, 2, 3] and not has_hands else None


class _Record:
    """What the lines above say of the record that is being read."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.hands: list[Row] = []
        self.names_a_dealer = False
        for item in rows_and_lines(parse_line(0, text) for text in texts):
            self._take(item)

    def _take(self, item: Row | Line) -> None:
        names_a_dealer = bool(item.facts.keys() & {"dealer", "leader"})
        is_a_hand = isinstance(item, Row) and bool(item.label or item.is_hand or len(item.cards) > 4)
        ends_it = not is_a_hand if isinstance(item, Row) else bool(item.facts.keys() & {"points", "cursor"})
        begins_another = (is_a_hand and len(self.hands) == 4) or ("dealer" in item.facts and self.names_a_dealer)
        if ends_it or (begins_another and isinstance(item, Line)):
            self.hands, self.names_a_dealer = [], False
        elif begins_another and len(self.hands) == 4:
            self.hands = []
        self.names_a_dealer |= names_a_dealer
        if is_a_hand and isinstance(item, Row):
            self.hands.append(item)


class _Walk:
    def __init__(self, sources: list[Source]) -> None:
        self._sources = sources
        self._columns = Columns()
        self._above: list[str] = []  # the lines since the latest cards that were no hand
        self._header: Header | None = None  # the latest, while its table goes on

    def _line(self, source: Source) -> Line:
        self._above.append(text := self._columns.explained(source.text))
        if source.fault or source.gives_names:
            return Line(source.number, {} if source.fault else {"players": list(source.players)}, fault=source.fault)
        return parse_line(source.number, text)

    def _below(self, start: int, record: _Record, follows_played: bool) -> tuple[bool, bool]:
        """Whether a dealer touches the play from below, and whether a hand comes before any other record does."""
        has_a_dealer, touches = False, True
        for source in self._sources[start : start + _CONTEXT]:
            line = parse_line(source.number, source.text)
            if line.groups:
                return has_a_dealer, any(
                    group.label or (group.is_hand and len(group.cards) > 4) for group in line.groups
                ) and not _TRICK_LABEL.match(source.text)
            if _PLAYED.match(source.text) or (record.names_a_dealer and "dealer" in line.facts):
                break
            touches &= source.gives_names or not line.is_blank
            has_a_dealer |= touches and bool(line.facts.keys() & {"dealer", "leader"})
            if not (touches or record.names_a_dealer or follows_played):
                break
        return has_a_dealer, False

    def _is_a_play(self, start: int, end: int, rows: list[list[str]], record: _Record) -> bool:
        """Of lines of cards that nothing heads."""
        first = normalised(self._sources[start].text)
        is_labelled = bool(self._header or _TRICK_LABEL.match(first))
        if len(record.hands) == 4 and (not is_labelled or len(rows) == len(record.hands[0].cards)):
            # Beside a whole deal, they may be a record of their own. A played trick has a card of every hand.
            fitting = sum(all(set(row) & set(hand.cards) for hand in record.hands) for row in rows)
            return 2 * fitting > len(rows) and len(record.hands[0].cards) > 4
        if not is_labelled and (len(rows) < _FEWEST_BARE_ROWS or 2 * sum(len(row) == 4 for row in rows) <= len(rows)):
            return False
        if _SEAT_LABEL.match(first):  # labelled hands come in fours
            return len(rows) == 13
        has_a_dealer, has_a_hand = self._below(end, record, follows_played=False)
        has_a_leader = any(
            token.kind == "seat" for token in takewhile(lambda token: token.kind != "cards", tokens_in(first))
        )
        return (
            record.names_a_dealer
            or has_a_dealer
            or has_a_leader
            or (is_labelled and (has_a_hand or bool(record.hands)))
        )

    def _play(self, lines: list[Line], end: int, is_announced: bool) -> Iterator[Row | Line]:
        """A record is made of rows, so one that has nothing but its play gets an empty one."""
        record, first = _Record(self._above[-_CONTEXT:]), self._sources[lines[0].number - 1]
        if not record.hands and not self._below(end, record, is_announced)[1]:
            yield Row(lines[0].number, (), is_play=True)
        if first.players != NO_PLAYERS:
            lines[0].facts["players"] = list(first.players)
        yield from lines
        self._above, self._columns = [], Columns()
        if self._header and self._header.is_printed:  # each game that we print has its own
            self._header = None

    def _skip_blanks(self, index: int) -> int:
        blank = (at for at in range(index, len(self._sources)) if _kind_of(self._sources[at], None) is not _Kind.BLANK)
        return next(blank, len(self._sources))

    def _announced_play(self, index: int, rest: str) -> tuple[list[Line], int]:
        """From `Played:` on."""
        sources, start = self._sources, self._skip_blanks(index + 1)
        first = sources[index]._replace(text=rest)
        played = _cards_in(rest)
        if not played and start < len(sources):
            if end := _on_its_side(sources, start):
                return [_sheet_line(first, None), _turned_back(sources[start:end])], end
            if header := Header.of(normalised(sources[start].text)):
                self._header, end = header, _Extent(sources, header, []).end(start + 1)
                return [_sheet_line(first, None), *_sheet_lines(sources[start + 1 : end], header)], end
        end = _Extent(sources, None, played).end(index + 1)
        return _sheet_lines([first, *sources[index + 1 : end]], None), end

    def items(self) -> Iterator[Row | Line]:
        sources, index = self._sources, 0
        while index < len(sources):
            text, end = normalised(sources[index].text), index + 1
            header = Header.of(text)
            if announced := _PLAYED.match(text):
                lines, end = self._announced_play(index, text[announced.end() :])
                yield from self._play(lines, end, is_announced=True)
            elif header or (0 < len(_cards_in(text)) <= 4 and _kind_of(sources[index], self._header) is _Kind.CARDS):
                self._header, start = header or self._header, index + bool(header)
                extent = _Extent(sources, self._header, [])
                end = max(end, extent.end(start))
                if self._heads_a_play(start, end, extent.rows):
                    heading = [Line(sources[index].number, {"played": []})]
                    yield from self._play(
                        heading + _sheet_lines(sources[start:end], self._header), end, is_announced=False
                    )
                else:
                    yield from map(self._line, sources[index:end])
                    if _TRICK_LABEL.match(text) or [len(row) for row in extent.rows] == [4] * 13:
                        self._above = []  # a partition ends its record
            else:
                self._header = None if CARDS.search(text) else self._header
                yield self._line(sources[index])
            index = end

    def _heads_a_play(self, start: int, end: int, rows: list[list[str]]) -> bool:
        if any(len(row) > 5 for row in rows[:1]):
            return False
        if self._header and (self._header.makes_a_play or self._header.is_by_seat):
            return self._header.makes_a_play and (bool(rows) or not self._header.is_by_seat)
        return bool(rows) and self._is_a_play(self._skip_blanks(start), end, rows, _Record(self._above[-_CONTEXT:]))


def _turned_back(sources: Sequence[Source]) -> Line:
    try:
        return Line(sources[0].number, {"played": rows_turned_back(sources)})
    except ReadError as error:
        return Line(error.line or sources[0].number, {"played": []}, fault=error)


def with_plays(sources: Iterator[Source]) -> Iterator[Row | Line]:
    """The text's lines, with those of each play read already."""
    return _Walk(list(sources)).items()
