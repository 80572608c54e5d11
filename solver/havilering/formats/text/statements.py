"""The lines of a text, each read as a statement by the reader that suits it."""

import re
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice, takewhile

from havilering.errors import ReadError, at_line
from havilering.formats.text.drafts import Drafts
from havilering.formats.text.forms import FACTS, FIGURES, FIRST_LEADER, Statement, read_facts
from havilering.formats.text.hands import Hand, hands_in, read_round_the_hands
from havilering.formats.text.leftovers import EXAMPLE, TO_NAME_THE_PLAYERS, not_a_card, not_understood, settle
from havilering.formats.text.lexer import CARD_KINDS, PUNCTUATION, Token, cards_of, lex, mark
from havilering.formats.text.players import Source, sources_of
from havilering.formats.text.printed import Printed
from havilering.formats.text.tables import Table, cells_of, column_under
from havilering.formats.text.trick_lines import (
    read_aside,
    read_cards,
    read_round_the_cards,
    split_asides,
    without_comment,
)
from havilering.rules.notation import normalised, shortened

_MAX_AHEAD = 20  # lines that one row, or one sheet on its side, can take
_MAX_LISTED = 12  # texts in the notice of what was passed over
_SIDE_HEADS = ("seat", "number", "leader", "winner", "points", "total", "side")


class Line:
    """A line, which is lexed when it is first looked at."""

    def __init__(self, source: Source) -> None:
        self.source, self.text = source, normalised(source.text)

    @cached_property
    def tokens(self) -> list[Token]:
        return [] if self.source.is_only_names else lex(self.text, self.source.players)

    @cached_property
    def parts(self) -> tuple[list[Token], list[list[Token]]]:
        """Its body and its asides, if it is taken as a trick."""
        return split_asides(list(takewhile(lambda token: token.kind != "HASH", self.tokens)))

    @cached_property
    def words(self) -> list[Token]:
        return [token for token in self.parts[0] if token.kind not in PUNCTUATION]

    @cached_property
    def cards(self) -> list[Token]:
        """The tokens that hold cards, apart from those of facts such as `Jack Havel: JS` or `season: ♠`."""
        kinds = ["", *(token.kind for token in self.words), ""]
        return [
            token
            for before, token, after in zip(kinds, self.words, kinds[2:], strict=False)
            if token.kind in CARD_KINDS and before not in ("JACK", "SEASON", "RANKS") and "LED_THIS" not in kinds[:3]
            and (token.cards or after != "SEASON")
        ]  # fmt: skip

    @cached_property
    def label(self) -> int | None:
        """The seat that begins it, or that follows its cards in brackets."""
        is_a_label = (
            self.words and self.words[0].kind == "SEAT" and {"LEADS"} != {each.kind for each in self.words[1:2]}
        )
        return self.words[0].value if is_a_label else None

    @property
    def is_card_by_card(self) -> bool:
        return bool(self.cards) and all(token.kind == "CARD" or len(token.cards) == 1 for token in self.cards)

    @property
    def is_by_suit(self) -> bool:
        return bool(self.cards) and not any(token.kind == "CARD" or len(token.cards) == 1 for token in self.cards[:2])

    @property
    def is_short(self) -> bool:
        """Whether it could be one trick."""
        return self.is_card_by_card and len(cards_of(self.cards)) <= 4


class Statements:
    """The reader of lines. What a line of cards is depends on the heading above it and on the record so far."""

    def __init__(self, text: str, drafts: Drafts) -> None:
        self._lines, self._drafts = map(Line, sources_of(text)), drafts
        self._ahead: deque[Line] = deque()
        self._printed = Printed()
        self._table: Table | None = None
        self._labels: tuple[Statement, list[Token]] | None = None  # a line of seats, above their hands
        self._short_hands = 0  # lines still to come of an ending, whose hands are as short as tricks
        self._passed_over: dict[str, int] = {}  # each text, with its first line

    @property
    def notice(self) -> str | None:
        listed = [f"{text} (line {line})" for text, line in islice(self._passed_over.items(), _MAX_LISTED)]
        more = ", and more" if len(self._passed_over) > _MAX_LISTED else ""
        return f"this text is passed over: {', '.join(listed)}{more}" if listed else None

    def _following(self) -> Iterator[Line]:
        for index in range(_MAX_AHEAD):
            if index == len(self._ahead):
                self._ahead.extend(islice(self._lines, 1))
            if index == len(self._ahead):
                return
            yield self._ahead[index]

    def __iter__(self) -> Iterator[Statement]:
        while next(self._following(), None):
            if side := self._lines_on_their_side():
                yield from self._turned_back(side)
                continue
            line = self._ahead.popleft()
            statement = Statement(line.source.number, line.text, fault=line.source.fault)
            try:
                self._settle(statement, self._read(line, statement))
            except ReadError as error:
                statement.fault = error
            if self._labels and not (statement.is_blank or self._labels[0] is statement):
                yield from self._unused_labels()
            if line.source.is_only_names or statement.hands or statement.row or statement.is_play:
                statement.players = line.source.players
            yield statement
        yield from self._unused_labels()

    def _unused_labels(self) -> Iterator[Statement]:
        if self._labels:
            yield Statement(self._labels[0].line, fault=ReadError(f"it names a seat, but no hand follows; {EXAMPLE}"))
        self._labels = None

    def _settle(self, statement: Statement, tokens: list[Token]) -> None:
        settle(statement.text, tokens)
        passed = [token for token in tokens if token.fate == "passed over"]
        is_worth_telling = any(token.kind not in ("AND", "TO", "CARDS", "TRICK", "LABEL") for token in passed)
        if is_worth_telling and len(self._passed_over) <= _MAX_LISTED:
            self._passed_over.setdefault(shortened(statement.text[passed[0].start : passed[-1].end]), statement.line)
        has_content = statement.hands or statement.row or statement.is_play
        statement.is_break |= not has_content and bool(passed or statement.facts.keys() & {"label", "number"})

    def _read(self, line: Line, statement: Statement) -> list[Token]:
        """Fill in the statement, and return the line's tokens."""
        if line.source.is_only_names:
            return []
        line.text = statement.text = self._printed.read(line.source.text, line.text, statement)
        if line.text != normalised(line.source.text):
            line = Line(line.source._replace(text=line.text))
        if self._table and self._table.delimiter and (cells := self._cells(line, statement, self._table)) is not None:
            return [token for cell in cells for token in cell]
        if self._table and (kept := self._table.without_remarks(line.tokens)) is not line.tokens:
            line = Line(line.source)
            line.tokens = kept
        if not any(token.kind not in PUNCTUATION for token in line.tokens):
            statement.is_blank = statement.is_break = not (statement.facts or statement.is_trailing)
            if self._table and self._table.ends_at_a_blank_line:
                self._table = None
        elif table := Table.headed_by(line.text, line.tokens, line.source.players):
            self._table, statement.is_break = table, True
            table.ends_at_a_blank_line = statement.is_announcement  # Each game that we print has its own heading.
            mark(line.tokens, "used")
        elif not (tokens := without_comment(line.tokens)):
            pass
        elif self._announces_a_play(line) or (line.cards and self._is_a_trick(line)):
            self._read_trick(line, statement)
        elif line.cards or [token.kind for token in tokens] == ["SEAT", "DASH"]:
            self._read_hands(line, tokens, statement)
        else:
            self._read_words(line, tokens, statement)
        return line.tokens

    # Rows under a heading

    def _cells(self, line: Line, statement: Statement, table: Table) -> list[list[Token]] | None:
        """Read a line as a row of cells, if it is one."""
        assert table.delimiter
        if table.delimiter not in line.text:
            return None
        taken = count()
        rest = (each.text + "\n" for each, _ in zip(self._following(), taken, strict=False))
        texts = cells_of(
            iter([line.text + "\n"]) if line.text.count('"') % 2 == 0 else _chained(line, rest), table.delimiter
        )
        more_lines = list(islice(self._following(), next(taken)))
        if more_lines and not re.search(rf'"\s*(?:{re.escape(table.delimiter)}|$)', more_lines[-1].text):
            raise ReadError("a quote opens a cell here, and is never closed")
        cells = table.lexed(texts, line.source.players)
        if not table.has_as_a_row(cells):
            return None
        for _ in more_lines:
            self._ahead.popleft()
        statement.text = table.delimiter.join(texts)
        table.read(statement, cells)
        self._place_row(statement, table)
        return cells

    def _place_row(self, statement: Statement, table: Table) -> None:
        """Under seats alone, and with no `Played:`, the columns are hands."""
        row = statement.row
        statement.is_play |= bool(row and row.cards and table.is_play)
        if statement.hands:
            statement.row = None
        elif row and row.cards and row.seats and not (statement.is_play or self._drafts.current.is_announced):
            statement.hands = [
                Hand((card,), seat, is_a_column=True) for card, seat in zip(row.cards, row.seats, strict=True)
            ]
            statement.row = None
        elif row and not row.cards:
            row.number, statement.facts = None, {}  # It is a row of sums, or one that is not yet filled in.

    def _lines_on_their_side(self) -> list[Line]:
        """Return the next lines, if they are a sheet with a row for each seat."""
        first, draft = self._ahead[0], self._drafts.current
        numbers_tricks = re.match(r"\W*tricks?\W+1\W+2\W+3\b", first.text, re.IGNORECASE)
        if not (
            numbers_tricks or (draft.is_announced and not (draft.rows or self._table or self._drafts.has_moved_on(())))
        ):
            return []
        lines = list(takewhile(lambda line: column_under(line.words[:1], "").kind in _SIDE_HEADS, self._following()))
        seats = [line.label for line in lines if line.label is not None and not line.is_by_suit]
        return (
            lines
            if sorted(seats) == [0, 1, 2, 3] and all(line.label is not None or not line.cards for line in lines)
            else []
        )

    def _turned_back(self, lines: list[Line]) -> Iterator[Statement]:
        table = Table([column_under(line.words[:1], line.words[0].text) for line in lines])
        items = [[each for token in line.words[1:] for each in _one_by_one(token)] for line in lines]
        first = next(line.source for line in lines if line.label is not None)
        for _ in lines:
            self._ahead.popleft()
        if (longest := max(map(len, items))) > 13:
            line = lines[[len(each) for each in items].index(longest)]
            yield Statement(
                line.source.number,
                fault=ReadError(f"it has {longest} items, but a hand has 13 tricks"),
                is_trailing=True,
            )
        for trick in range(min(longest, 13)):
            statement = Statement(first.number, is_play=True, players=first.players)
            cells = [each[trick : trick + 1] for each in items]
            try:
                for line, column, cell in zip(lines, table.columns, cells, strict=True):
                    with at_line(line.source.number):
                        table.require_suitable(column, cell, line.parts[1])
                table.read(statement, cells)
                self._place_row(statement, table)
            except ReadError as error:
                yield Statement(first.number, fault=error, is_trailing=True)
                return
            yield statement

    # Lines with cards

    @staticmethod
    def _announces_a_play(line: Line) -> bool:
        kinds = [token.kind for token in line.words[:2]]
        has_none = [token.text.lower() for token in line.words[1:]] in ([], ["none"], ["nothing"])
        return kinds[:1] == ["PLAYED"] and (
            has_none or kinds[1] in ("CARD", "HOLDING", "ODD", "SCRAP") or bool(line.cards)
        )

    def _is_a_trick(self, line: Line) -> bool:
        """Decide whether a line's cards are tricks, rather than hands."""
        draft, cards = self._drafts.current, cards_of(line.cards)
        if self._short_hands:
            self._short_hands -= 1
            return False
        is_among_tricks = bool(draft.rows) and not self._drafts.has_moved_on(cards)
        if is_among_tricks and len(cards) < 7 and sum(token.kind == "CARD" for token in line.cards) > 2:
            return line.label is None or draft.rows[0].leader is not None or not draft.is_announced
        if (
            self._labels
            or not cards
            or not (line.is_card_by_card or sum(each.kind == "CARD" for each in line.cards) == 4)
        ):
            return False
        if line.words[0].kind == "TRICK":
            return True
        if draft.is_announced and not self._drafts.has_moved_on(cards):
            has_leaders = all(row.leader is not None for row in draft.rows if row.cards)
            return line.label is None or (line.is_short and (has_leaders or self._table is not None))
        if not line.is_short or (len(line.cards) < 3 and line.cards[0].kind == "HOLDING" and not draft.rows):
            return False
        if (
            self._table
            and (self._table.is_play or self._table.seats)
            and (line.label is None or "leader" in self._table.kinds)
        ):
            return True
        run = [line, *takewhile(lambda each: each.is_short, islice(self._following(), 12))]
        if (
            draft.rows
            and not self._drafts.has_moved_on(cards)
            and (line.label is None or draft.rows[0].leader is not None)
        ):
            return True
        if line.label is not None:  # Labelled hands come in fours, whereas a seat may lead any number of tricks.
            labels = [each.label for each in run]
            return len(set(labels[:4])) < len(labels[:4]) or (
                len(run) == 13 and len(set(cards_of([token for each in run for token in each.cards]))) == 52
            )
        has_labels_last = all(
            [[token.kind for token in aside] for aside in each.parts[1]] == [["SEAT"]] for each in run
        )
        is_an_ending = len(run) == 4 and (has_labels_last or all(len(cards_of(each.cards)) < 4 for each in run))
        self._short_hands = 3 * is_an_ending
        return not is_an_ending

    def _read_trick(self, line: Line, statement: Statement) -> None:
        body, asides = line.parts
        if self._announces_a_play(line):
            mark(line.words[: 1 if line.cards or line.words[-1].kind != "WORD" else 2], "used")
            statement.is_play = statement.is_announcement = True
            self._table = None
        table = self._table if self._table and self._table.has_cards else None
        if not self._drafts.current.rows:
            following = takewhile(lambda each: each.is_short, islice(self._following(), 12))
            statement.run = [cards_of(each.cards) for each in (line, *following)]
        if not table:
            read_facts(statement, body, FACTS)
        before, among, after = read_cards(statement, body)
        if table and among and statement.claims().seats is None:
            table.read(statement, table.typed_cells(before, among, after))
        read_round_the_cards(statement, before, [token for token in after if not token.fate])
        for aside in asides:
            read_aside(statement, aside)
        row = statement.claims()
        statement.is_play |= any(each is not None for each in (row.leader, row.winner, row.winning_side))
        statement.is_play |= row.seats is not None and (
            not table or (row.number is not None and line.words[0].kind == "TRICK")
        )
        if table:
            self._place_row(statement, table)
        elif row.points is not None and [token.kind for token in after] == ["NUMBER"] and 2 <= row.points <= 10:
            row.lone_rank = after[0].text

    def _read_hands(self, line: Line, tokens: list[Token], statement: Statement) -> None:
        read_facts(statement, tokens, FACTS, FIRST_LEADER)
        hands = statement.hands = hands_in(line.text, tokens)
        above = self._labels[1] if self._labels else self._table.seats if self._table else []
        if len(above) == len(hands) and all(hand.seat is None for hand in hands):
            if self._labels or not self._drafts.current.goes_on_with(hands):
                for hand, label in zip(hands, above, strict=True):
                    hand.label_with(label)
            self._labels = None
        for hand in hands:
            hand.abreast, hand.index = len(hands), statement.facts.get("label")
        read_round_the_hands(line.text, tokens, hands)
        if len(hands) > 4 and all(len(hand.cards) == 4 and hand.seat is None for hand in hands):
            statement.claims().cards, statement.hands = cards_of(line.cards), []  # They are tricks, all on one line.

    # Lines with no cards

    def _read_words(self, line: Line, tokens: list[Token], statement: Statement) -> None:
        in_a_play = bool(self._drafts.current.rows or self._drafts.current.is_announced)
        if in_a_play and self._read_bare_figures(line, statement):
            return
        FIGURES.read(statement, tokens)
        read_facts(statement, tokens, FACTS, FIRST_LEADER)
        left = [token for token in tokens if not token.fate and token.kind not in PUNCTUATION]
        kinds = {token.kind for token in left}
        below = next((each for each in self._following() if each.words), None) if left else None
        if "SEAT" in kinds and kinds <= {"SEAT", "LABEL", "CARDS"} and not (below and below.is_short and len(left) > 2):
            labels = [token for token in left if token.kind == "SEAT"]
            self._labels = statement, list({token.value: token for token in labels}.values())
            mark(left, "used")
        elif below and below.is_short:
            self._read_above_tricks(left, below, statement)
        elif (
            below
            and below.cards
            and below.label is None
            and any(each.kind == "SEAT" and ":" not in each.gap for each in left)
        ):
            raise not_understood(
                line.text, "put a seat alone above its hand, or before it, as in `N: AJ84.K93.QT62.75`"
            )
        if in_a_play and left and kinds <= {"ODD", "NUMBER", "TO"} and self._drafts.is_touching:
            raise not_a_card(left[0])

    def _read_bare_figures(self, line: Line, statement: Statement) -> bool:
        """Read a row that is not yet filled in, or a typed row of sums. Return whether the line is one."""
        kinds = [token.kind for token in line.words]
        numbers = [token for token in line.words if token.kind == "NUMBER"]
        columns = self._table.columns if self._table else []
        has_numbers = any(column.kind == "number" for column in columns) and line.text[:6].strip()
        is_numbered = kinds == ["TRICK", "NUMBER"] or (
            kinds == ["NUMBER"] and (has_numbers or re.search(r"[0-9][.:)]", line.text))
        )
        figures = [column for column in columns if column.kind in ("points", "side", "total")]
        figures = figures if len(figures) == len(numbers) else [column for column in figures if column.kind == "side"]
        if is_numbered and not line.parts[1] and 0 < numbers[0].value <= 13:
            mark(line.words, "used")
        elif (
            numbers
            and len(figures) == len(numbers)
            and kinds[-len(numbers) :] == ["NUMBER"] * len(numbers)
            and kinds[: -len(numbers)] in ([], ["TOTAL"])
            and not line.parts[1]
        ):
            mark(line.words, "checked")
            Table(figures).read(statement, [[number] for number in numbers])
        else:
            return False
        return True

    def _read_above_tricks(self, words: list[Token], below: Line, statement: Statement) -> None:
        """A line with a word for each column may be a heading that we do not understand."""
        draft, kinds = self._drafts.current, [token.kind for token in words]
        if len(words) < 4 or (draft.rows and not self._drafts.has_moved_on(cards_of(below.cards))):
            return
        has_a_word_for_each = len(words) <= len(below.words) + len(below.parts[1])
        is_marked = draft.is_announced or bool({"TRICK", "SEAT", "SIDE"} & {*kinds})
        error = ReadError(
            f"these headings are not seats or players' names: {shortened(statement.text)}; {TO_NAME_THE_PLAYERS}"
        )
        if (is_marked and has_a_word_for_each) or kinds[0] == "TRICK":
            statement.fault_in_a_play = error
            if {"SEAT", "WINS", "LEADER"} & {*kinds}:
                raise error
        statement.may_be_a_heading = True


def _chained(line: Line, rest: Iterator[str]) -> Iterator[str]:
    yield line.text + "\n"
    yield from rest


def _one_by_one(token: Token) -> list[Token]:
    if len(token.cards) < 2:
        return [token]
    return [Token("CARD", card, token.start, token.end, (card,)) for card in token.cards]
