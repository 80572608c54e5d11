"""The one table reader. Typed columns, CSV, workbooks and sheets on their side all become cells under headings."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple, Self

from havilering.errors import ReadError
from havilering.formats.json import fields
from havilering.formats.text.forms import AFTER_CARDS, Statement, add_facts, seat_of
from havilering.formats.text.hands import hands_in
from havilering.formats.text.leftovers import not_a_card
from havilering.formats.text.lexer import CARD_KINDS, PUNCTUATION, Token, cards_of, lex, mark
from havilering.formats.text.trick_lines import read_aside, split_asides, without_comment
from havilering.rules.card_tokens import BRIDGE_ORDER
from havilering.rules.notation import shortened

# What a column holds, by the kind of the token that heads it.
_COLUMNS = {
    "SEAT": "seat", "SIDE": "side", "PLACE": "card", "CARDS": "card", "PLAYED": "card",
    "SUIT": "suit", "HOLDING": "suit",
    "TRICK": "number", "INDEX": "number", "HASH": "number", "LEADER": "leader", "LEADS": "leader", "WINS": "winner",
    "POINTS": "points", "SCORE": "points", "TOTAL": "total", "DEALER": "dealer", "SEASON": "seasonal_suit",
    "JACK": "seasonal_suit", "RANKS": "ranks", "LABEL": "label", "DATE": "date", "WHOSE": "whose", "NOTES": "remark",
    "VULNERABLE": "vulnerable",
}  # fmt: skip
_FIGURES = ("side", "points", "total")
_OF_CARDS = ("seat", "card", "suit")
_OF_SEATS = ("leader", "winner", "dealer", "whose")
_NEVER_PASSED_OVER = {*CARD_KINDS, "SCRAP", "SEAT", "SIDE", "SUIT"}
_SPREADSHEET_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+][0-9]{2})?")
_MAX_HEADING = 2000  # characters


class Column(NamedTuple):
    kind: str  # also "unknown", or "index" if it has no heading
    text: str
    head: Token | None = None

    @property
    def place(self) -> int:
        """Return the place of its card in a trick, or 0 if the heading does not say."""
        words = ("1|first|^lead|^led", "2|second", "3|third", "4|fourth")
        return next((place for place, word in enumerate(words, 1) if re.search(word, self.text, re.IGNORECASE)), 0)

    def accepts(self, token: Token) -> bool:
        """Whether a typed word could be this column's cell."""
        if self.kind in _OF_SEATS:
            return token.kind in ("SEAT", "SIDE", "NUMBER", "WORD")
        return token.kind == "NUMBER" or self.kind not in (*_FIGURES, "number")


def column_under(tokens: Sequence[Token], text: str) -> Column:
    words = [token for token in tokens if token.kind not in PUNCTUATION]
    kinds = {token.kind for token in words}
    for main, optional in (("SIDE", {"POINTS", "SCORE", "TOTAL"}), ("SEAT", {"CARDS", "LABEL"})):
        heads = [token for token in words if token.kind == main]
        if len({token.value for token in heads}) == 1 and kinds <= {main, *optional}:
            return Column(_COLUMNS[main], text, heads[0])
    if len(words) == 1 and words[0].kind in _COLUMNS and not words[0].cards:
        return Column(_COLUMNS[words[0].kind], text, words[0])
    return Column("unknown" if words else "index", text, words[0] if words else None)


def _typed_columns(text: str, tokens: Sequence[Token]) -> list[Column]:
    """Each word heads a column, apart from those that only add to the one before, as in `N (Andy)` or `NS score`."""
    words = [token for token in tokens if token.kind not in PUNCTUATION]
    after_sides = [other.kind for one, other in pairwise(words) if one.kind == "SIDE"]
    groups: list[list[Token]] = []
    for token in words:
        previous = groups[-1][-1] if groups else Token("", "", 0, 0)
        is_unknown = token.gap == " " and token.kind == previous.kind == "WORD"
        is_the_same_seat = token.kind == previous.kind == "SEAT" and token.value == previous.value
        if is_unknown or is_the_same_seat or (previous.kind == "SIDE" and after_sides == [token.kind] * 2):
            groups[-1].append(token)
        else:
            groups.append([token])
    return [column_under(group, text[group[0].start : group[-1].end]) for group in groups]


def cells_of(lines: Iterable[str], delimiter: str) -> list[str]:
    """Return the cells of the first row, which a quoted cell may carry over several lines."""
    try:
        return [cell.strip() for cell in next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error as error:
        raise ReadError(f"this row cannot be read: {error}") from None


class Table:
    def __init__(self, columns: list[Column], delimiter: str | None = None) -> None:
        if {column.place for column in columns if column.kind == "card"} == {
            2,
            3,
            4,
        }:  # Then Lead heads the first card.
            columns = [each._replace(kind="card") if each.text.lower() in ("lead", "led") else each for each in columns]
        self.columns, self.delimiter, self.ends_at_a_blank_line = columns, delimiter, False
        self.kinds = {column.kind for column in columns}
        self.seats = [column.head for column in columns if column.kind == "seat" and column.head]
        self.has_cards = bool(self.kinds & {*_OF_CARDS})
        telling = {"number", "leader", "winner", *_FIGURES} if self.seats else {"leader", "winner", "dealer"}
        self.is_play = bool(self.kinds & telling)  # Other rows of four cards may be hands, or a partition.

    @classmethod
    def headed_by(cls, text: str, tokens: Sequence[Token], players: tuple[str, ...]) -> Self | None:
        """Return the table that a line heads, if it is a heading that we understand."""
        known = sum(token.kind in _COLUMNS for token in tokens)
        names_teams = [token.kind for token in tokens].count("AND") > 1 and not {"SIDE"} & {
            each.kind for each in tokens
        }
        if known < 2 or names_teams or len(text) > _MAX_HEADING or cards_of(tokens):
            return None
        delimiter = max(",;\t|", key=text.count)
        cells = cells_of([text], delimiter)
        if sum(map(bool, cells)) > 1:
            spelt = [re.sub(r"(?i)^c([1-4])$", r"card \1", cell) for cell in cells]
            table = cls([column_under(lex(cell, players), cell) for cell in spelt], delimiter)
        else:
            table = cls(_typed_columns(text, tokens))
        return table if table._is_a_heading(text) else None

    def _is_a_heading(self, text: str) -> bool:
        kinds = [column.kind for column in self.columns if column.kind != "index"]
        states_a_value = re.search(r":\s*\w", text) or any(column.text.isdecimal() for column in self.columns)
        if self.seats or states_a_value:
            return sorted(seat.value for seat in self.seats) in ([0, 1, 2, 3], [1, 2, 3, 4]) and not states_a_value
        is_prose = not self.delimiter and ("unknown" in kinds or "HASH" in text.replace("#", "HASH")[1:].split())
        if "card" in kinds:
            return kinds.count("card") == 4 or (len({*kinds} - {"unknown", "remark"}) > 1 and not is_prose)
        names_a_fact = {*kinds} & {"dealer", "seasonal_suit", "leader", "whose", "ranks", "vulnerable"}
        holds_hands = kinds.count("suit") == 4 or (names_a_fact and "label" in kinds) or "whose" in kinds
        return bool(self.delimiter and (holds_hands or (names_a_fact and len(kinds) > 2 and "suit" not in kinds)))

    def lexed(self, texts: list[str], players: tuple[str, ...]) -> list[list[Token]]:
        """Lex a row's cells. Each token's position is that in the cells' texts, joined by the delimiter."""
        cells, offset = [], 0
        for column, text in zip_longest(self.columns[: len(texts)], texts, fillvalue=None):
            text = text or ""
            if column and column.kind == "suit":
                text = "♠♥♦♣"[BRIDGE_ORDER.index(fields.suit(column.text, "the heading"))] + text
            elif column and column.kind in (*_FIGURES, "number", "label") and _SPREADSHEET_NUMBER.fullmatch(text):
                text = f"{float(text.replace(',', '.')):.9g}"
            cells.append(lex(text, players))
            for token in cells[-1]:
                token.start, token.end = token.start + offset, token.end + offset
            offset += len(text) + 1
        return cells

    def has_as_a_row(self, cells: list[list[Token]]) -> bool:
        """Whether cells have cards where we expect them, or else only figures. Other lines may stand among the rows."""
        filled = [(column, cell) for column, cell in zip(self.columns, cells, strict=False) if cell]
        kinds = {token.kind for column, cell in filled if column.kind != "remark" for token in cell}
        if not kinds & CARD_KINDS:
            is_figures = all(cell[0].kind != "NUMBER" or column.kind not in _OF_CARDS for column, cell in filled)
            is_unfilled = len(cells) >= len(self.columns) and "SIDE" not in kinds and not kinds & {"DEALER", "SEASON"}
            return bool(filled) and is_figures and is_unfilled and kinds <= {"NUMBER", "TOTAL", "FINAL", "SEAT", "SUIT"}
        return len(cells) >= sum(column.kind in _OF_CARDS for column in self.columns) and not kinds & {"JACK", "PLAYED"}

    def without_remarks(self, tokens: list[Token]) -> list[Token]:
        """Mark what a typed row has under a last column of remarks, which may name cards too. Return the rest."""
        last, cards = self.columns[-1], 0
        for index, token in enumerate(tokens if last.kind == "remark" else ()):
            if cards >= 4 and token.kind not in ("NUMBER", "SEAT", "SIDE", "TO"):
                mark(tokens[index:], "remark")
                return tokens[:index]
            cards += len(token.cards)
        return tokens

    @staticmethod
    def require_suitable(column: Column, cell: list[Token], asides: list[list[Token]]) -> None:
        """Check a cell of a sheet on its side, whose faults belong to its own line."""
        for aside in asides:
            if not any(token.kind == "WORD" for token in aside) or {each.kind for each in aside} & {
                "WINS",
                "POINTS",
                "DEALER",
                "DEALS",
                "SEASON",
            }:
                raise ReadError("cannot tell which trick the text in brackets belongs to; a remark goes after #")
        for token in cell:
            if bool(token.cards) != (column.kind == "seat") or not column.accepts(token):
                raise (
                    not_a_card(token)
                    if column.kind == "seat"
                    else ReadError(f"{shortened(token.text)} cannot stand beside {shortened(column.text)}")
                )

    def typed_cells(self, before: list[Token], among: list[Token], after: list[Token]) -> list[list[Token]]:
        """Share a typed row's tokens among the columns, working outwards from the cards."""
        places = [index for index, column in enumerate(self.columns) if column.kind in _OF_CARDS]
        cells: list[list[Token]] = [[] for _ in self.columns]
        cards = [token for token in among if token.kind != "DASH"]
        with_gaps = [token for token in [*before, *among, *after] if token.cards or token.kind == "DASH"]
        if not self.seats and len(cards) != len(places):
            cells[places[0]] = cards
        elif len(cards) == len(places) or len(with_gaps) == len(places):
            for place, token in zip(places, cards if len(cards) == len(places) else with_gaps, strict=True):
                cells[place].append(token)
        else:
            for token in cards:
                cells[self._nearest(places, token)].append(token)
        between = [index for index in range(places[0], places[-1]) if index not in places]
        self._fill(cells, range(places[0] - 1, -1, -1), before[::-1])
        self._fill(cells, [*between, *range(places[-1] + 1, len(cells))], after)
        return cells

    def _nearest(self, places: Iterable[int], token: Token) -> int:
        return min(places, key=lambda place: abs((self.columns[place].head or token).middle - token.middle))

    def _fill(self, cells: list[list[Token]], places: Sequence[int], tokens: list[Token]) -> None:
        """Give each column the next word that suits it. Where cells are left blank, go by the alignment."""
        left = [token for token in tokens if token.kind not in PUNCTUATION and token.kind != "TRICK"]
        is_aligned = len(left) < len(places) and all("  " in token.gap for token in left)
        for step, place in enumerate(places):
            column = self.columns[place]
            if column.kind == "remark":
                cells[place], left = left, []
            elif (
                left and column.accepts(left[0]) and (not is_aligned or self._nearest(places[step:], left[0]) == place)
            ):
                size = 3 if [token.kind for token in left[:3]] == ["NUMBER", "TO", "NUMBER"] else 1
                cells[place], left = left[:size], left[size:]

    def read(self, statement: Statement, cells: Sequence[list[Token]]) -> None:
        """Read one row, as hands or as a trick with its figures."""
        with_cards: list[tuple[Column, list[Token]]] = []
        others, asides, whose = [], [], []
        columns = [*self.columns, *[Column("unknown", "")] * (len(cells) - len(self.columns))]
        for column, cell in zip(columns, cells, strict=False):
            if column.kind == "remark":
                mark(cell, "remark")
                continue
            body, more = split_asides(without_comment(cell))
            asides += more
            words = [token for token in body if token.kind not in PUNCTUATION]
            holds_cards = any(token.kind in CARD_KINDS for token in words) and column.kind != "seasonal_suit"
            if column.kind in _OF_CARDS or (holds_cards and not self.has_cards):
                with_cards.append((column, words))
            elif column.kind == "whose":
                whose += words
            elif words:
                others.append((column, words))
        is_a_trick = all(
            len(cards_of(words)) <= (8 if self.is_play else 1 if column.kind == "seat" else 4)
            for column, words in with_cards
        )
        if is_a_trick and self.has_cards and not (whose or "suit" in self.kinds):
            self._read_trick(statement, with_cards)
        else:
            self._read_hands(statement, with_cards, whose)
        for column, words in others:
            mark(words, "checked" if column.kind in (*_FIGURES, "number", "leader", "winner") else "used")
            self._read_cell(statement, column, words)
        for aside in asides:
            read_aside(statement, aside)

    def _read_trick(self, statement: Statement, cells: list[tuple[Column, list[Token]]]) -> None:
        row = statement.claims()
        cells = cells if self.seats else sorted(cells, key=lambda cell: cell[0].place)
        row.cards = tuple(card for _, words in cells for card in cards_of(words))
        if self.seats:
            row.seats = tuple(seat_of(column.head) for column, words in cells if column.head and cards_of(words))
        for token in (token for _, words in cells for token in words):
            if len(token.cards) == 0 and not (token.kind == "TOTAL" and not row.cards):
                raise not_a_card(token)
            token.fate = "used"
        if self.seats and len(row.seats or ()) != len(row.cards):
            raise ReadError("each seat's cell must have one card, and here one has more")
        filled = [bool(words) for _, words in cells]
        if not self.seats and filled != sorted(filled, reverse=True):
            raise ReadError("a cell is empty among cards that are in playing order")

    def _read_hands(self, statement: Statement, cells: list[tuple[Column, list[Token]]], whose: list[Token]) -> None:
        for token in whose:
            token.kind = "SEAT" if token.kind == "NUMBER" else token.kind
        if not self.seats:
            statement.hands = hands_in(statement.text, [*whose, *(token for _, words in cells for token in words)])
        for column, words in cells if self.seats else ():
            for hand in hands_in(statement.text, words):
                if column.head and hand.seat is None:
                    hand.label_with(column.head)
                statement.hands.append(hand)

    def _read_cell(self, statement: Statement, column: Column, words: list[Token]) -> None:
        kind, token, kinds = (
            column.kind,
            words[-1],
            [each.kind for each in words if each.kind not in ("TRICK", "LABEL")],
        )
        text = statement.text[words[0].start : token.end]
        has_cards = bool(statement.hands or statement.claims().cards)
        is_a_row_number = kind == "index" and kinds == ["NUMBER"] and column is self.columns[0]
        if kinds in (["TOTAL"], ["FINAL"]) and not has_cards:
            statement.claims().is_final = kinds == ["FINAL"]
        elif is_a_row_number and (statement.hands or self.kinds & {"number", "label"}):
            pass  # Another program has numbered the rows.
        elif (kind == "number" or is_a_row_number) and kinds == ["NUMBER"]:
            if not statement.hands:
                statement.claim("number", token)
        elif kind == "label":
            statement.facts.setdefault("label", token.value if kinds == ["NUMBER"] else text)
        elif kind in ("date", "ranks"):
            add_facts(statement.facts, {kind: text})
        elif kind == "seasonal_suit":
            is_a_jack = [card[0] for card in cards_of(words)] == ["J"]
            add_facts(statement.facts, {kind: token.cards[0][1] if is_a_jack else fields.suit(text, "the season")})
        elif kind in ("unknown", "index", "vulnerable"):
            self._pass_over(statement, column, words, text)
        elif kind in _OF_SEATS and len(kinds) == 1:
            self._read_seat(statement, kind, token)
        elif kind in ("points", "total") and kinds == ["NUMBER", "TO", "NUMBER"]:
            mark(words, None)
            AFTER_CARDS.read(statement, words)
        elif kind in _FIGURES and kinds in (["NUMBER"], ["NUMBER", "POINTS"]):
            if column.head and kind == "side":
                statement.claims().sides[column.head.value] = words[0].value
                statement.claims().says_whose &= not column.head.is_ours_or_theirs
            else:
                statement.claim(kind if has_cards else "total", words[0])
        else:
            raise ReadError(f"{shortened(text)} cannot stand under the heading {shortened(column.text)}")

    @staticmethod
    def _read_seat(statement: Statement, kind: str, token: Token) -> None:
        if kind == "winner" and token.kind == "SIDE" and not token.is_ours_or_theirs:
            statement.claim("winning_side", token)
        elif kind == "dealer" or statement.hands:
            add_facts(
                statement.facts, {kind: seat_of(token)} | ({"seats_by_number": True} if token.is_numbered else {})
            )
        else:
            statement.claim(kind, token, seat_of(token))

    @staticmethod
    def _pass_over(statement: Statement, column: Column, words: list[Token], text: str) -> None:
        """Leave a cell of words to `settle`. A column of seats, suits or figures needs a heading that we know."""
        kinds = {token.kind for token in words}
        mark(words, None if "WORD" in kinds and column.kind != "vulnerable" else "passed over")
        under = f"the heading {shortened(column.text)}" if column.text else "no heading"
        error = ReadError(
            f"cannot tell what {shortened(text)} means under {under}; "
            "use a heading such as Leader, Winner, Points, Dealer or Season, or Notes for remarks"
        )
        if "WORD" in kinds or column.kind == "vulnerable":
            return
        if kinds & _NEVER_PASSED_OVER or text in ("D", "H", "C"):
            raise error
        if kinds & {"NUMBER", "ODD"}:
            statement.fault_in_a_play = error
