"""Which rows make one record, and which record each fact belongs to. Where that is unclear, it is refused.

A text is *runs* of rows, with other lines between them. A run fills as many records as it has rows for. The lines
between two records are cut in two: those above the cut go to the first, and the rest to the second.

    Dealer: N        to deal 1, which it heads
    N: … E: … S: … W: …
    Played: 7D 3D    to deal 1: a trailing fact always goes to the record above
    Season: H        to deal 1, which it touches
                     the cut: a blank line, a title, or a fact that deal 1 has already
    Dealer: E        to deal 2
    N: … E: … S: … W: …

With no blank line there, `Season: H` would touch both deals, so both would be refused.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from havilering.errors import ReadError
from havilering.formats.json.standings import SCORE_KEY
from havilering.formats.text.facts import TRAILING, Facts, add_facts
from havilering.formats.text.lines import Line
from havilering.formats.text.rows import Row
from havilering.rules.cards import RANKS

_MATTERS_IF_MISPLACED = {"dealer", "leader", "seasonal_suit", "trick", "rules", "ranks", SCORE_KEY}
_MATTERS_TO_A_PARTITION = {"rules", "ranks"}
_UNCLEAR = "it is unclear which record this belongs to; put it just above its own, with a blank line before it"
_MOST_ROWS = len(RANKS)  # of one record


@dataclass
class Draft:
    """A record, while its rows and facts are being gathered."""

    rows: list[Row] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)
    fault: tuple[int, ReadError] | None = None  # the first, with its line
    unused: list[str] = field(default_factory=list)

    @property
    def is_deal(self) -> bool:
        """Whether its rows are hands, and not tricks."""
        if any(row.label or row.is_hand or row.is_play for row in self.rows):
            return True
        sizes = [len(row.cards) for row in self.rows]
        are_mostly_long = 2 * sum(size > 6 for size in sizes) > len(sizes)
        return are_mostly_long or (len(sizes) == 4 and 4 not in sizes)

    @property
    def rows_wanted(self) -> int:
        return 4 if self.is_deal else len(str(self.facts.get("ranks", RANKS)).replace("10", "T"))

    def refuse(self, line: int, error: ReadError) -> None:
        self.fault = self.fault or (line, error)

    def take(self, number: int, facts: Facts, fault: ReadError | None) -> None:
        if fault:
            return self.refuse(number, fault)
        try:
            add_facts(self.facts, facts)
        except ReadError as error:
            self.refuse(number, error)

    def take_lines(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self.take(line.number, line.facts, line.fault)
            self.unused += [line.unused] if line.unused else []

    def take_rows(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.rows.append(row)
            self.take(row.line, row.facts, row.fault)


def _runs(items: Iterable[Row | Line]) -> Iterator[tuple[list[Line], list[Row]]]:
    """Each run of rows, with the lines before it. The last has no rows."""
    lines: list[Line] = []
    rows: list[Row] = []
    for item in items:
        if isinstance(item, Row):
            rows.append(item)
            continue
        if rows:
            yield lines, rows
            lines, rows = [], []
        if not (item.is_blank and lines and lines[-1].is_blank):
            lines.append(item)
    if rows:
        yield lines, rows
        lines = []
    yield lines, []


def _first_heading(lines: list[Line]) -> int:
    """Where a blank line or a title stands; past the end if none does."""
    is_heading = [line.is_blank or bool(line.words) or "number" in line.facts for line in lines]
    return [*is_heading, True].index(True)


def _first_repeat(lines: list[Line], draft: Draft) -> int:
    """Where a fact stands that the draft has already; past the end if none does."""
    repeats = [bool(line.facts.keys() & draft.facts.keys() - {"seats_by_number"}) for line in lines]
    return [*repeats, True].index(True)


def _after_trailing_facts(lines: list[Line]) -> int:
    return max((index + 1 for index, line in enumerate(lines) if line.facts.keys() & TRAILING), default=0)


def _share_out(lines: list[Line], before: Draft, after: Draft) -> None:
    """Give each of the lines between two records to one or the other."""
    trailing = _after_trailing_facts(lines)
    before.take_lines(lines[:trailing])
    lines = lines[trailing:]

    heading = _first_heading(lines)
    cut = min(heading, _first_repeat(lines, before))
    is_clear_cut = cut == heading < len(lines)
    unclear = [] if is_clear_cut else lines[:cut]
    touches_neither = lines and lines[-1].is_blank and not any(line.words for line in lines)
    if touches_neither:
        unclear += [line for line in lines[cut:] if line.facts.keys() - before.facts.keys()]
    for line in unclear:
        if line.fault or line.facts.keys() & _MATTERS_IF_MISPLACED:
            for draft in (before, after):
                draft.refuse(line.number, line.fault or ReadError(_UNCLEAR))
    before.take_lines(lines[:cut])
    after.take_lines(lines[cut:])


def _goes_on_with(draft: Draft, lines: list[Line], rows: list[Row]) -> bool:
    """Whether rows belong to a record that some lines interrupted, rather than follow one that is short."""
    has_its_play = "played" in draft.facts or any("played" in line.facts for line in lines)
    if has_its_play or len(draft.rows) >= draft.rows_wanted:
        return False
    wanted = Draft(draft.rows + rows[:_MOST_ROWS], draft.facts).rows_wanted
    return len(draft.rows) + len(rows) <= wanted or len(rows) % wanted != 0


def _rows_to_take(draft: Draft, rows: list[Row], start: int) -> int:
    left = len(rows) - start
    room = Draft(draft.rows + rows[start : start + _MOST_ROWS], draft.facts | rows[start].facts).rows_wanted
    room -= len(draft.rows)
    has_a_few_too_many = left < 2 * room and rows[start].abreast < 4 and not draft.rows
    return left if has_a_few_too_many else max(room, 1)  # those few are its fault, not a record of their own


def _filled(draft: Draft, rows: list[Row]) -> list[Draft]:
    """The draft, and any more that the rows fill. They share the facts that head the run."""
    heading, fault = dict(draft.facts), draft.fault
    drafts = [draft]
    start = 0
    while start < len(rows):
        if start:
            drafts.append(Draft(facts=dict(heading), fault=fault))
        count = _rows_to_take(drafts[-1], rows, start)
        drafts[-1].take_rows(rows[start : start + count])
        start += count
    return drafts


def _refuse_if_it_lacks(draft: Draft, facts_at_the_top: set[str]) -> None:
    missing = facts_at_the_top - draft.facts.keys()
    if missing and (draft.is_deal or missing & _MATTERS_TO_A_PARTITION):
        name = min(missing).replace("_", " ")
        error = ReadError(f"the {name} at the top may be meant for this record too; give each its own")
        draft.refuse(draft.rows[0].line, error)


def _take_last_lines(draft: Draft, lines: list[Line], is_the_only_record: bool) -> None:
    for line in [] if is_the_only_record else lines[_first_heading(lines) :]:
        if line.facts.keys() & _MATTERS_IF_MISPLACED:
            draft.refuse(line.number, ReadError(_UNCLEAR))
    draft.take_lines(lines)


def drafts_of(items: Iterable[Row | Line]) -> Iterator[Draft]:
    current = Draft()
    facts_at_the_top: set[str] = set()  # if set apart there, so that they might be meant for every record
    count = 0
    for lines, rows in _runs(items):
        if not rows:
            _take_last_lines(current, lines, is_the_only_record=count <= 1)
            break
        if current.rows and not _goes_on_with(current, lines, rows):
            previous, current = current, Draft()
            _share_out(lines, previous, current)
            yield previous
        else:
            current.take_lines(lines)
            if not current.rows and lines and lines[-1].is_blank:
                facts_at_the_top = current.facts.keys() & _MATTERS_IF_MISPLACED
        drafts = _filled(current, rows)
        count += len(drafts)
        for draft in drafts:
            _refuse_if_it_lacks(draft, facts_at_the_top)
        *whole, current = drafts
        yield from whole
    if current.rows or current.fault:
        yield current
