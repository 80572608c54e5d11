"""Plain text, CSV and TSV: a trick or a hand to a line, with or without titles, headers and numbering.

Titles and spare columns can be passed over safely, because what is read must then make up the deck.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from havilering.errors import ReadError
from havilering.formats import fields
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.rules.cards import Cards
from havilering.rules.notation import as_card, parse_cards, words

_CELL_BREAK = re.compile(r"[,;\t|]")
_PUNCTUATION = str.maketrans(dict.fromkeys("\"'“”‘’;|:=[]()#", " "))
_NUMBERED_HEADER = re.compile(r"([a-z])1\W+(?:\1)2\W+(?:\1)3\W+(?:\1)4", re.IGNORECASE)  # c2 would be a card
_NUMBER = re.compile(r"[0-9]+(\.[0-9]*)?|[-*•]")
_SEAT_WORDS = {"seat", "hand", "player"}
_SETTINGS = {"dealer": "dealer", "leader": "leader", "season": "seasonal_suit", "ranks": "ranks"}
_SETTING = re.compile(
    r"\W{0,8}(dealer|leader|season|ranks)(?:al[ _]suit)?\b[\s:=,;\"']+(?:is |seat )*([^\s,;\"']+)[\s,;\"']*", re.I
)


class _Row(NamedTuple):
    line: int
    cards: Cards
    seat: int | None = None  # named by a label
    number: int | None = None  # of a numbering column
    fault: str | None = None


@dataclass
class _Block:
    rows: list[_Row] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)

    @property
    def is_deal(self) -> bool:
        sizes = [len(row.cards) for row in self.rows]
        labelled = any(row.seat is not None for row in self.rows)
        return labelled or 2 * sum(size > 6 for size in sizes) > len(sizes) or (len(sizes) == 4 and 4 not in sizes)

    @property
    def wanted(self) -> int:
        return 4 if self.is_deal else len(self.settings.get("ranks", "x" * 13))


def _row(number: int, line: str) -> _Row | None:
    """None for a line that holds no cards: a blank, a title or a header."""
    tokens = words(line.translate(_PUNCTUATION))
    places = [place for place, token in enumerate(tokens) if as_card(token)]
    if not places or _NUMBERED_HEADER.search(line):
        return None
    cards = parse_cards(tokens[place] for place in places)
    lead = [token.lower() for token in tokens[: places[0]]]
    numbers = [token for token in lead if _NUMBER.fullmatch(token)]
    seats = [seat for token in lead if (seat := fields.named_seat(token.rstrip("."))) is not None]
    labels = _SEAT_WORDS | {"trick", "partition", "deal"}
    strays = [t for t in lead if not (t in labels or t in numbers or fields.named_seat(t.rstrip(".")) is not None)]
    strays += [token for token in tokens[places[0] :] if not as_card(token)]
    if strays and len(cards) < 3 and len(strays) >= len(cards):
        return None
    whole = len(cards) in (4, 13) and places[-1] - places[0] == len(cards) - 1
    if strays and not (whole and (_CELL_BREAK.search(line) or places[-1] == len(tokens) - 1)):
        original = next(token for token in tokens if token.lower() == strays[0].lower())
        return _Row(number, cards, fault=f"{original[:40]!r} is not a card; write a rank and a suit, such as TD")
    counted = re.match(r"[0-9]{1,9}", numbers[-1]) if numbers else None
    seat = seats[-1] if seats else int(counted[0]) if counted and "seat" in lead else None
    return _Row(number, cards, seat, int(counted[0]) if counted else None)


def _blocks(text: str) -> Iterator[_Block]:
    """Runs of rows. A setting belongs to the rows it touches, or else to the next ones."""
    block = _Block()
    for number, line in enumerate(text.split("\n"), 1):
        if setting := _SETTING.fullmatch(line):
            if block.rows and _SETTINGS[setting[1].lower()] in block.settings:
                yield block
                block = _Block()
            block.settings[_SETTINGS[setting[1].lower()]] = setting[2]
        elif row := _row(number, line):
            block.rows.append(row)
        elif block.rows:
            yield block
            block = _Block()
    yield block


def _records(text: str) -> Iterator[_Block]:
    """Blocks joined where an empty row split a record, and cut where nothing parts two."""
    held = _Block()
    for block in _blocks(text):
        joined = _Block(held.rows + block.rows, held.settings | block.settings)
        held_is_whole = bool(held.rows) and len(held.rows) % held.wanted == 0
        overflows = len(joined.rows) > joined.wanted
        if held.rows and block.rows and overflows and (held_is_whole or len(block.rows) % block.wanted == 0):
            yield from _cut(held)
            joined = block
        held = joined
        if len(held.rows) > 2 * held.wanted:  # keep the work linear, however the rows are broken up
            *whole, held = _cut(held)
            yield from whole
    yield from _cut(held)


def _cut(block: _Block) -> Iterator[_Block]:
    size = block.wanted
    if len(block.rows) % size and len(block.rows) < 2 * size:
        yield block
        return
    for start in range(0, len(block.rows), size):
        yield _Block(block.rows[start : start + size], block.settings)


def _hands(rows: list[_Row]) -> list[list[str]]:
    if len(rows) == 4:
        named = any(row.seat is not None for row in rows)
        seats = [row.number if row.seat is None and not named else row.seat for row in rows]
        if set(seats) == {1, 2, 3, 4}:
            seats = [seat - 1 for seat in seats if seat]
        if set(seats) == {0, 1, 2, 3}:
            return [list(rows[seats.index(seat)].cards) for seat in range(4)]
        if named:
            raise ReadError("the labels must name each of the four seats once")
    return [list(row.cards) for row in rows]


def _value(block: _Block) -> dict[str, Any]:
    if block.is_deal:
        return {"hands": _hands(block.rows), **block.settings}
    if len(block.rows) == 4 and "ranks" not in block.settings:
        raise ReadError(
            "four lines of four cards could be hands or tricks; label the hands N:, E:, S: and W:, "
            "or put a line such as `ranks: 2356` above a small partition"
        )
    return {"tricks": [list(row.cards) for row in block.rows], **block.settings}


def plain_entries(name: str, text: str) -> Iterator[RawEntry]:
    """The partitions and deals of a text, as the objects that JSON would hold."""
    for block in _records(text):
        place = Place(name, block.rows[0].line)
        faults = [(row.line, row.fault) for row in block.rows if row.fault]
        if not block.is_deal:
            faults += [(r.line, f"a trick has 4 cards, not {len(r.cards)}") for r in block.rows if len(r.cards) != 4]
        if faults:
            yield Entry(Place(name, faults[0][0]), ReadError(faults[0][1]))
            continue
        try:
            yield Entry(place, _value(block))
        except ReadError as error:
            yield Entry(place, error)


def trick_entries(name: str, text: str) -> Iterator[RawEntry]:
    """Each row as a trick of its own, for a saved order."""
    for block in _blocks(text):
        for row in block.rows:
            value = ReadError(row.fault) if row.fault else {"format": "havilering.trick/1", "cards": list(row.cards)}
            yield Entry(Place(name, row.line), value)
