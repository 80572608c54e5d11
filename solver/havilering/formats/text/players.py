"""The lines that name the players. They are found before the lexer runs, since it must know the names."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from havilering.errors import ReadError
from havilering.formats.json import fields
from havilering.formats.text.leftovers import TO_NAME_THE_PLAYERS, first_that_matters
from havilering.formats.text.lexer import lex
from havilering.rules.cards import SEATS
from havilering.rules.game import NO_PLAYERS
from havilering.rules.notation import normalised, shortened
from havilering.rules.seats import usable_names

_SEAT = r"north|east|south|west|[NESW]"
_PRINTED = re.compile(r'\s*players: (".*")\s*', re.IGNORECASE)
_LISTED = re.compile(r'[\s"*_]{0,4}players[\s"*_]{0,4}[:=,;\t]([^#]*[^\W\d_][^#]*)(?:#.*)?', re.IGNORECASE)
_ONE_OF_A_LIST = re.compile(rf"(?:({_SEAT})[:= ] *)?([^:=()]+?)(?: ?\(({_SEAT})\))?", re.IGNORECASE)
_SEATED = re.compile(
    rf'[\s,;|"]*({_SEAT})"?\s*[:=,;\t][\s,;"]*([^\W\d_][^\d:=,;|"\t#(]{{0,60}}?)'
    rf'(?=\s*(?:[,;|"\t]|$|\s(?:{_SEAT})\s*[:=]))',
    re.IGNORECASE,
)
_IN_A_HEADING = re.compile(rf"(?<![^\W_])({_SEAT}) ?\(([^\W\d_][^()]{{0,40}})\)", re.IGNORECASE)
_MAX_LINE = 400  # characters in a typed line of names


class Source(NamedTuple):
    """One line of the text, with the players who are known there."""

    number: int
    text: str
    players: tuple[str, ...]
    is_only_names: bool = False
    fault: ReadError | None = None


def _could_be_a_name(text: str) -> bool:
    kinds = {token.kind for token in lex(text)}
    return bool(usable_names([text])) and (not first_that_matters(text) or kinds <= {"WORD", "SUIT", "SEAT", "ODD"})


def _seated(line: str) -> dict[int, str]:
    """Read `N: Andy, E: Bea`, if that is all that the line has."""
    names, end = {}, 0
    while (found := _SEATED.match(line, end)) and _could_be_a_name(found[2].strip()):
        names[fields.seat(found[1], "the seat")], end = found[2].strip(), found.end()
    return {} if line[end:].strip(' ,;|"\t') else names


def _listed(text: str) -> dict[int, str]:
    parts = [name for part in re.split(r"[,;|\t]| and | & ", text) if (name := part.strip(' "*_').removesuffix("."))]
    entries = list(map(_ONE_OF_A_LIST.fullmatch, parts[0].split() if len(parts) == 1 else parts))
    found = [entry for entry in entries if entry]
    seats = [fields.seat(entry[1] or entry[3], "the seat") for entry in found if entry[1] or entry[3]]
    is_in_pairs = len(re.findall(" and | & ", text)) == 2 and not seats  # Partners do not sit side by side.
    if len(found) != 4 or len(entries) != 4 or is_in_pairs or (seats and sorted(seats) != list(SEATS)):
        raise ReadError(f"cannot tell where {shortened(text.strip())} sit; {TO_NAME_THE_PLAYERS}")
    return {seat: entry[2] for seat, entry in zip(seats or SEATS, found, strict=True)}


def _names_on(line: str) -> tuple[dict[int, str], bool]:
    """Return the names that a line gives, and whether it has nothing else."""
    if printed := _PRINTED.fullmatch(line):  # These are kept just as they are.
        with suppress(ValueError, RecursionError):
            names = fields.items(json.loads(f"[{printed[1]}]"), "players", 4)
            return {seat: fields.text(name, "players") for seat, name in enumerate(names)}, True
    plain = normalised(line) if len(line) <= _MAX_LINE else ""
    if listed := _LISTED.fullmatch(plain):
        return _seated(listed[1]) or _listed(listed[1]), True
    if seated := _seated(plain):
        return seated, True
    headings = {fields.seat(seat, "the seat"): name.strip() for seat, name in _IN_A_HEADING.findall(plain)}
    return headings if len(usable_names(list(headings.values()))) == 4 else {}, False


def _paragraph(lines: Sequence[tuple[int, str]], players: tuple[str, ...]) -> Iterator[Source]:
    """Names serve from the top of their paragraph. A seat that is named again begins another four."""
    fours: dict[int, dict[int, str]] = {}  # by the line from which they serve
    latest: dict[int, str] = {}
    naming: dict[int, ReadError | None] = {}
    for number, line in lines:
        try:
            names, is_only_names = _names_on(line)
        except ReadError as error:
            naming[number] = error
            continue
        if names and (not fours or names.keys() & latest.keys()):
            latest = fours[number if fours else lines[0][0]] = {}
        latest |= names
        if is_only_names:
            naming[number] = None
    if normalised(lines[0][1]).endswith("s in season") and not fours:  # Each game that we print names its own players.
        players = NO_PLAYERS
    for number, line in lines:
        if number in fours:
            players = tuple(fours[number].get(seat, NO_PLAYERS[seat]) for seat in SEATS)
        yield Source(number, line, players, number in naming, naming.get(number))


def sources_of(text: str) -> Iterator[Source]:
    players: tuple[str, ...] = NO_PLAYERS
    lines = enumerate((found[0] for found in re.finditer("^.*", text, re.MULTILINE)), 1)
    for has_text, run in groupby(lines, key=lambda line: bool(line[1].strip())):
        for source in _paragraph(list(run) if has_text else [next(run)], players):
            players = source.players
            yield source
