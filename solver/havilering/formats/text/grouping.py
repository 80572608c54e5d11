"""Which rows make one record, and which record each fact belongs to. Where that is unclear, it is refused."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from havilering.errors import ReadError
from havilering.formats.text.facts import TRAILING, Facts, add_facts
from havilering.formats.text.lines import Line
from havilering.formats.text.rows import Row

_MATTERS_IF_MISPLACED = {"dealer", "leader", "seasonal_suit", "trick", "rules", "ranks"}
_UNCLEAR = "it is unclear which record this belongs to; put it just above its own, with a blank line before it"


@dataclass
class Draft:
    rows: list[Row] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)
    fault: tuple[int, ReadError] | None = None

    @property
    def is_deal(self) -> bool:
        sizes = [len(row.cards) for row in self.rows]
        if any(row.label or row.is_hand for row in self.rows):
            return True
        return 2 * sum(size > 6 for size in sizes) > len(sizes) or (len(sizes) == 4 and 4 not in sizes)

    @property
    def wanted(self) -> int:
        return 4 if self.is_deal else len(str(self.facts.get("ranks", "x" * 13)).replace("10", "T"))

    @property
    def is_whole(self) -> bool:
        return len(self.rows) >= self.wanted

    def refuse(self, line: int, error: ReadError) -> None:
        self.fault = self.fault or (line, error)

    def take(self, number: int, facts: Facts, fault: ReadError | None = None) -> None:
        try:
            if fault:
                raise fault
            add_facts(self.facts, facts)
        except ReadError as error:
            self.refuse(number, error)

    def take_lines(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self.take(line.number, line.facts, line.fault)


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
            lines = []
            rows = []
        if not (item.is_blank and lines and lines[-1].is_blank):
            lines.append(item)
    if rows:
        yield lines, rows
        lines = []
    yield lines, []


def _is_heading(line: Line) -> bool:
    return line.is_blank or bool(line.words) or "number" in line.facts


def _share_out(lines: list[Line], before: Draft, after: Draft) -> None:
    """Give the lines between two records to one or the other.

    Facts go to the record that they touch. A blank line, a title, or a fact that the first has already, parts the two.
    """
    last_trailing = max((i for i, line in enumerate(lines) if line.facts.keys() & TRAILING), default=-1)
    before.take_lines(lines[: last_trailing + 1])
    lines = lines[last_trailing + 1 :]
    parting = next((index for index, line in enumerate(lines) if _is_heading(line)), None)
    repeated = next(
        (index for index, line in enumerate(lines) if line.facts.keys() & before.facts.keys() - {"seats_by_number"}),
        None,
    )
    cut = min((index for index in (parting, repeated) if index is not None), default=len(lines))
    unclear = lines[:cut] if cut != parting else []
    if lines and lines[-1].is_blank and not any(line.words for line in lines):  # it touches neither record
        unclear += [line for line in lines[cut:] if line.facts.keys() - before.facts.keys()]
    for line in unclear:
        if line.fault or line.facts.keys() & _MATTERS_IF_MISPLACED:
            before.refuse(line.number, line.fault or ReadError(_UNCLEAR))
            after.refuse(line.number, line.fault or ReadError(_UNCLEAR))
    before.take_lines(lines[:cut])
    after.take_lines(lines[cut:])


def _completes(draft: Draft, rows: list[Row]) -> bool:
    """Whether rows go on with a record that an empty row interrupted, rather than follow one that is short."""
    joined = Draft(draft.rows + rows[:13], draft.facts)
    if not draft.rows or draft.is_whole:
        return False
    return len(draft.rows) + len(rows) <= joined.wanted or len(rows) % joined.wanted != 0


def _add_rows(draft: Draft, rows: list[Row]) -> Iterator[Draft]:
    """Yields the draft, and any more that the rows fill. They share the facts that head the run."""
    heading = Draft(facts=dict(draft.facts), fault=draft.fault)
    start = 0
    while start < len(rows):
        if start:
            draft = Draft(facts=dict(heading.facts), fault=heading.fault)
        room = Draft(draft.rows + rows[start : start + 13], draft.facts | rows[start].facts).wanted - len(draft.rows)
        if len(rows) - start < 2 * room and rows[start].abreast < 4 and not draft.rows:
            room = len(rows) - start  # a few rows too many are this record's fault, not a record of their own
        for row in rows[start : start + max(room, 1)]:
            draft.rows.append(row)
            draft.take(row.line, row.facts, row.fault)
        start += max(room, 1)
        yield draft


def drafts_of(items: Iterable[Row | Line]) -> Iterator[Draft]:
    current = Draft()
    file_facts: set[str] = set()  # set apart at the top, where they might be meant for every record
    count = 0
    for lines, rows in _runs(items):
        if not rows:
            touching = next((index for index, line in enumerate(lines) if _is_heading(line)), len(lines))
            for line in lines[touching:]:
                if count > 1 and line.facts.keys() & _MATTERS_IF_MISPLACED:
                    current.refuse(line.number, ReadError(_UNCLEAR))
            current.take_lines(lines)
            break
        if current.rows and not _completes(current, rows):
            following = Draft()
            _share_out(lines, current, following)
            yield current
            current = following
        else:
            current.take_lines(lines)
            if not current.rows and lines and lines[-1].is_blank:
                file_facts = current.facts.keys() & _MATTERS_IF_MISPLACED
        for index, draft in enumerate(_add_rows(current, rows)):
            if index:
                yield current
            current = draft
            count += 1
            if (missing := file_facts - draft.facts.keys()) and (draft.is_deal or missing & {"rules", "ranks"}):
                name = min(missing).replace("_", " ")
                draft.refuse(
                    draft.rows[0].line,
                    ReadError(f"the {name} at the top may be meant for this record too; give each its own"),
                )
    if current.rows or current.fault:
        yield current
