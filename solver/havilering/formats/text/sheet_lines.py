"""The lines of a play, read as rows of a sheet. A line that cannot be read carries its fault."""

import re
from collections.abc import Sequence

from havilering.errors import ReadError
from havilering.formats.sheets import SheetRow
from havilering.formats.text.facts import Facts, split_facts
from havilering.formats.text.line_kinds import PRINTED_TOTAL, TRICK_LABEL, Kind, kind_of
from havilering.formats.text.lines import Line
from havilering.formats.text.names import Source
from havilering.formats.text.trick_rows import (
    could_be_a_card,
    ends_in_a_lone_rank,
    free_row,
    split_asides,
    stray,
    take_aside,
    tokens_in,
)
from havilering.formats.text.trick_tables import Header, rows_turned_back
from havilering.rules.notation import normalised


def _note(source: Source, header: Header | None, facts: Facts) -> SheetRow:
    text, row = normalised(source.text).strip(), SheetRow(source.number)
    if printed := PRINTED_TOTAL.fullmatch(text):
        return SheetRow(source.number, total=int(printed[1]), sides={0: int(printed[2]), 1: int(printed[3])})
    body, asides = split_asides(text)
    tokens = tokens_in(body)
    if [token.kind for token in tokens if token.text.lower() != "trick"] == ["number"]:
        if not (header or TRICK_LABEL.match(body) or re.match(r"\s*[0-9]+[.:)]", body)):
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


def sheet_line(source: Source, header: Header | None) -> Line:
    line = Line(source.number, {"played": []})
    try:
        kind = kind_of(source, header)
        if kind is Kind.NOTE:
            line.facts["played"].append(_note(source, header, line.facts))
        elif kind is not Kind.BLANK and header:
            line.facts["played"].append(header.row(source, line.facts))
        elif kind is not Kind.BLANK:
            body, asides = split_asides(normalised(source.text))
            facts, rest = split_facts(body) if "dealer" in body.lower() or "season" in body.lower() else ({}, body)
            row = free_row(source.number, rest)
            for aside in asides:
                take_aside(row, aside)
            line.facts |= facts | {"played": [row]}
    except ReadError as error:
        line.fault = error
    return line


def sheet_lines(sources: Sequence[Source], header: Header | None) -> list[Line]:
    lines = [sheet_line(source, header) for source in sources]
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


def turned_back(sources: Sequence[Source]) -> Line:
    try:
        return Line(sources[0].number, {"played": rows_turned_back(sources)})
    except ReadError as error:
        return Line(error.line or sources[0].number, {"played": []}, fault=error)
