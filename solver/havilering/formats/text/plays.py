"""The play: the cards after `Played:`, or on lines labelled `Trick 1:` in a record that names a dealer or a hand.

Its rows are taken out, and come back as the fact `played`. A record that has nothing but its play gets an empty row,
since records are made of rows.
"""

from collections.abc import Iterable, Iterator, Sequence

from havilering.errors import ReadError
from havilering.formats.text.lines import Line
from havilering.formats.text.rows import Row

Item = Row | Line


def _could_be_play(item: Item) -> bool:
    return isinstance(item, Row) and (item.is_trick or not (item.label or (item.is_hand and len(item.cards) > 4)))


def _is_blank(item: Item) -> bool:
    return isinstance(item, Line) and item.is_blank


def _run_from(items: Sequence[Item], start: int) -> list[Row]:
    """The rows that stand together there, and could be cards of a play."""
    rows = []
    for index in range(start, len(items)):
        if not (isinstance(row := items[index], Row) and _could_be_play(row)):
            break
        rows.append(row)
    return rows


def _is_a_new_record(run: list[Row], played: list[str]) -> bool:
    """A deal or a partition holds the whole pack again, and a new play starts again from trick 1."""
    return bool(played) and (run[0].index == 1 or set(played) <= {card for row in run for card in row.cards})


def _fault_in(row: Row, cards_before: int) -> ReadError | None:
    if row.label:
        return ReadError("a line of the play has only its cards, in playing order, and names no seat")
    if row.index is not None and cards_before != 4 * (row.index - 1):
        due = f"trick {row.index} must come after {4 * (row.index - 1)} cards" if row.index else "tricks count from 1"
        return row.fault or ReadError(f"{due}, and {cards_before} are played before this line")
    return row.fault


def _read_play(items: Sequence[Item], start: int, played: list[str]) -> tuple[list[Line], int]:
    """The lines of a play that goes on from `start`, after the cards `played`; and where it ends."""
    lines: list[Line] = []
    end = start
    while True:
        after_blanks = next((index for index in range(end, len(items)) if not _is_blank(items[index])), len(items))
        run = _run_from(items, after_blanks)
        if not run or (after_blanks > end and _is_a_new_record(run, played)):
            return lines, end
        for row in run:
            lines.append(Line(row.line, row.facts | {"played": list(row.cards)}, fault=_fault_in(row, len(played))))
            played = [*played, *row.cards]
        end = after_blanks + len(run)


def _touching_lines(items: Sequence[Item], start: int) -> Iterator[Line]:
    for index in range(start, len(items)):
        if not isinstance(line := items[index], Line) or line.is_blank:
            return
        yield line


class _Record:
    """What is known of the record that is being read."""

    def __init__(self) -> None:
        self.hands: list[Row] = []
        self.names_a_dealer = False

    def is_played_by(self, items: Sequence[Item], start: int) -> bool:
        """Whether the rows that are labelled as tricks, from `start` on, are its play and not a partition."""
        run = _run_from(items, start)
        if len(self.hands) == 4 and isinstance(items[start - 1], Line) and len(run) == len(self.hands[0].cards):
            # Apart from a whole deal, they may be a record of their own. A played trick has a card of every hand.
            played = sum(all(set(row.cards) & set(hand.cards) for hand in self.hands) for row in run)
            return 2 * played > len(run)
        dealer_below = any("dealer" in line.facts for line in _touching_lines(items, start + len(run)))
        return (
            bool(self.hands) or self.names_a_dealer or dealer_below or _has_a_hand_below(items, start + len(run), self)
        )


def _has_a_hand_below(items: Sequence[Item], start: int, record: _Record) -> bool:
    """Before anything that must belong to another record."""
    for index in range(start, len(items)):
        if isinstance(item := items[index], Row):
            return not _could_be_play(item)
        if "played" in item.facts or (record.names_a_dealer and "dealer" in item.facts):
            break
        if item.is_blank and not record.names_a_dealer and "played" not in getattr(items[start - 1], "facts", ()):
            break
    return False


def with_plays(rows_and_lines: Iterable[Item]) -> Iterator[Item]:
    items = list(rows_and_lines)
    record = _Record()
    index = 0
    while index < len(items):
        item = items[index]
        if isinstance(item, Line) and "played" in item.facts:
            lines, end = _read_play(items, index + 1, item.facts["played"])
            lines.insert(0, item)
        elif isinstance(item, Row) and item.is_trick and record.is_played_by(items, index):
            lines, end = _read_play(items, index, [])
        else:
            yield item
            index += 1
            record = _after(record, item)
            continue
        if not record.hands and not _has_a_hand_below(items, end, record):
            yield Row(lines[0].number, (), is_play=True)
        yield from lines
        record = _Record()
        index = end


def _after(record: _Record, item: Item) -> _Record:
    is_a_hand = isinstance(item, Row) and bool(item.label or item.is_hand or len(item.cards) > 4)
    ends_it = not is_a_hand if isinstance(item, Row) else bool(item.facts.keys() & {"total", "points", "cursor"})
    begins_another = (is_a_hand and len(record.hands) == 4) or ("dealer" in item.facts and record.names_a_dealer)
    if ends_it or (begins_another and isinstance(item, Line)):
        record = _Record()
    elif begins_another and len(record.hands) == 4:
        record.hands = []
    record.names_a_dealer |= "dealer" in item.facts
    if is_a_hand and isinstance(item, Row):
        record.hands.append(item)
    return record
