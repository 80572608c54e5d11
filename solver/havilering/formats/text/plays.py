"""Which lines of a text are a play. They become the fact `played`, whose items are the rows of a sheet.

A play follows `Played:` or a header of tricks. Without those, lines of cards are a play if their record names a dealer,
a leader or a hand, and otherwise a partition.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from havilering.errors import ReadError
from havilering.formats.text.columns import Columns
from havilering.formats.text.line_kinds import PLAYED, SEAT_LABEL, TRICK_LABEL, Kind, cards_in, kind_of
from havilering.formats.text.lines import Line, parse_line
from havilering.formats.text.names import Source, heads_with_unknown_names
from havilering.formats.text.play_extents import Extent, on_its_side
from havilering.formats.text.rows import Row, rows_and_lines
from havilering.formats.text.sheet_lines import sheet_line, sheet_lines, turned_back
from havilering.formats.text.significant import TO_NAME_THE_PLAYERS
from havilering.formats.text.trick_rows import CARDS, tokens_in
from havilering.formats.text.trick_tables import Header
from havilering.rules.game import NO_PLAYERS
from havilering.rules.notation import normalised

_FEWEST_BARE_ROWS = 5  # fewer could be the hands of an ending
_CONTEXT = 80  # lines above or below, in which to look for the rest of a record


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
                ) and not TRICK_LABEL.match(source.text)
            if PLAYED.match(source.text) or (record.names_a_dealer and "dealer" in line.facts):
                break
            touches &= source.gives_names or not line.is_blank
            has_a_dealer |= touches and bool(line.facts.keys() & {"dealer", "leader"})
            if not (touches or record.names_a_dealer or follows_played):
                break
        return has_a_dealer, False

    def _is_a_play(self, start: int, end: int, rows: list[list[str]], record: _Record) -> bool:
        """Of lines of cards that nothing heads."""
        first = normalised(self._sources[start].text)
        is_labelled = bool(self._header or TRICK_LABEL.match(first))
        if len(record.hands) == 4 and (not is_labelled or len(rows) == len(record.hands[0].cards)):
            # Beside a whole deal, they may be a record of their own. A played trick has a card of every hand.
            fitting = sum(all(set(row) & set(hand.cards) for hand in record.hands) for row in rows)
            return 2 * fitting > len(rows) and len(record.hands[0].cards) > 4
        if not is_labelled and (len(rows) < _FEWEST_BARE_ROWS or 2 * sum(len(row) == 4 for row in rows) <= len(rows)):
            return False
        if SEAT_LABEL.match(first):  # labelled hands come in fours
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
        yield from self._unknown_headings(lines[0].number, end)
        yield from lines
        self._above, self._columns = [], Columns()
        if self._header and self._header.is_printed:  # each game that we print has its own
            self._header = None

    def _unknown_headings(self, first_line: int, end: int) -> Iterator[Line]:
        """Or else the columns of players would be read as if they were in playing order."""
        for source in self._sources[max(0, first_line - 3) : end]:
            text = normalised(source.text)
            if source.number >= first_line and cards_in(text):
                return  # words below the first trick are a remark
            if heads_with_unknown_names(text, source.number > first_line) and not Header.of(text):
                fault = ReadError(f"these headings are not seats or players' names; {TO_NAME_THE_PLAYERS}")
                yield Line(source.number, {"played": []}, fault=fault)

    def _skip_blanks(self, index: int) -> int:
        blank = (at for at in range(index, len(self._sources)) if kind_of(self._sources[at], None) is not Kind.BLANK)
        return next(blank, len(self._sources))

    def _announced_play(self, index: int, rest: str) -> tuple[list[Line], int]:
        """From `Played:` on."""
        sources, start = self._sources, self._skip_blanks(index + 1)
        first = sources[index]._replace(text=rest)
        played = cards_in(rest)
        if not played and start < len(sources):
            if end := on_its_side(sources, start):
                return [sheet_line(first, None), turned_back(sources[start:end])], end
            if header := Header.of(normalised(sources[start].text)):
                self._header, end = header, Extent(sources, header, []).end(start + 1)
                return [sheet_line(first, None), *sheet_lines(sources[start + 1 : end], header)], end
        end = Extent(sources, None, played).end(index + 1)
        return sheet_lines([first, *sources[index + 1 : end]], None), end

    def items(self) -> Iterator[Row | Line]:
        sources, index = self._sources, 0
        while index < len(sources):
            text, end = normalised(sources[index].text), index + 1
            header = Header.of(text)
            if announced := PLAYED.match(text):
                lines, end = self._announced_play(index, text[announced.end() :])
                yield from self._play(lines, end, is_announced=True)
            elif header or (0 < len(cards_in(text)) <= 4 and kind_of(sources[index], self._header) is Kind.CARDS):
                self._header, start = header or self._header, index + bool(header)
                extent = Extent(sources, self._header, [])
                end = max(end, extent.end(start))
                if self._heads_a_play(start, end, extent.rows):
                    heading = [Line(sources[index].number, {"played": []})]
                    yield from self._play(
                        heading + sheet_lines(sources[start:end], self._header), end, is_announced=False
                    )
                else:
                    yield from map(self._line, sources[index:end])
                    if TRICK_LABEL.match(text) or [len(row) for row in extent.rows] == [4] * 13:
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


def with_plays(sources: Iterator[Source]) -> Iterator[Row | Line]:
    """The text's lines, with those of each play read already."""
    return _Walk(list(sources)).items()
