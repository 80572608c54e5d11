"""The players' names. Wherever one stands for a seat, its compass point is put in its place."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from havilering.errors import ReadError
from havilering.formats.json import fields
from havilering.formats.text.significant import first_that_matters
from havilering.rules.card_tokens import Kind, tokens_of
from havilering.rules.cards import COMPASS_POINTS, SEATS
from havilering.rules.game import NO_PLAYERS
from havilering.rules.notation import normalised
from havilering.rules.seats import usable_names

_PRINTED = re.compile(r'\s*players: (".*")\s*', re.IGNORECASE)
_LISTED = re.compile(r'[\s"*_]{0,4}players[\s"*_]{0,4}[:=,;\t](.*)', re.IGNORECASE)
_SEAT = r"north|east|south|west|[NESW]"
_SEATED = re.compile(
    rf'[\s,;|"]*({_SEAT})"?\s*[:=,;\t][\s,;"]*([^\W\d_][^\d:=,;|"\t]{{0,60}}?)(?=\s*(?:[,;|"\t]|$|\s(?:{_SEAT})\s*[:=]))',
    re.IGNORECASE,
)
_SEAT_WITH_A_NAME = re.compile(rf"(?<![^\W_])({_SEAT}) ?\(([^\W\d_][^()]{{0,40}})\)", re.IGNORECASE)
_TRICK_HEADING = re.compile(r"\W*tricks?(?: no\b| number)?\W+", re.IGNORECASE)
_LONGEST_LINE = 400


class Source(NamedTuple):
    """One line of the text."""

    number: int
    text: str  # with seats for names; empty if it only gave names
    as_written: str
    players: tuple[str, ...]  # that are known there
    fault: ReadError | None = None
    gives_names: bool = False


def _seated(line: str) -> dict[int, str]:
    """From `N: Andy, E: Bea`, if that is all that the line has."""
    names, end = {}, 0
    while found := _SEATED.match(line, end):
        name, end = found[2].strip(), found.end()
        is_a_hand = any(token.kind is not Kind.LABEL for token in tokens_of(name)[0]) or re.search(
            r"[.♠♥♦♣]\S|^void$|xx", name
        )
        is_a_heading = re.fullmatch(_SEAT, name, re.IGNORECASE) or re.search(r"(?i)\b(deal|lead|wins)", name)
        if is_a_hand or is_a_heading or (name.isupper() and first_that_matters(name)):
            return {}
        names[fields.seat(found[1], "the seat")] = name
    return {} if line[end:].strip(' ,;|"\t') else names


def _listed(text: str) -> dict[int, str]:
    if seated := _seated(text):
        return seated
    names = [name for part in re.split(r"[,;|\t]| and | & ", text) if (name := part.strip(' "*_'))]
    names = names[0].split() if len(names) == 1 else names
    if len(names) != 4:
        raise ReadError(f"the players must be four names, from North round to West, and here are {len(names)}")
    return dict(enumerate(names))


def _in_headings(line: str) -> dict[int, str]:
    """From `Trick, N (Andy), E (Bea), S (Cal), W (Dee)`."""
    named = _SEAT_WITH_A_NAME.findall(line) if len(line) <= _LONGEST_LINE and _TRICK_HEADING.match(line) else []
    names = {fields.seat(seat, "the seat"): name.strip() for seat, name in named}
    return names if len(named) == len(names) == len(usable_names(list(names.values()))) == 4 else {}


def heads_with_unknown_names(text: str, is_in_a_play: bool) -> bool:
    """As `Trick, Andy, Bea, Cal, Dee` does if nothing has said where they sit. Any order could give legal tricks."""
    if heading := _TRICK_HEADING.match(text):
        names = re.findall(r"\w+", text[heading.end() :])[:4]
    else:
        names = re.findall(r"\w+", text) if is_in_a_play else []  # above one, it may be a title
    return len(names) == len(usable_names(names)) == 4 and all(name.istitle() for name in names)


def _names_on(line: str) -> dict[int, str]:
    if printed := _PRINTED.fullmatch(line):  # kept just as they are
        with suppress(ValueError, RecursionError):
            return dict(
                enumerate(
                    fields.text(name, "players") for name in fields.items(json.loads(f"[{printed[1]}]"), "players", 4)
                )
            )
    if len(line) > _LONGEST_LINE:
        return {}
    if listed := _LISTED.fullmatch(plain := normalised(line)):
        return {} if listed[1].strip(' ,;"\t') in ("", "4") else _listed(listed[1])
    return _seated(plain) or _in_headings(plain)


def with_seats(text: str, players: Sequence[str]) -> str:
    seats = {normalised(name).casefold(): COMPASS_POINTS[seat] for seat, name in usable_names(players).items()}
    if not seats or text.lower().startswith("house rules:"):
        return text
    pattern = "|".join(map(re.escape, sorted(seats, key=len, reverse=True)))
    return re.sub(
        rf"(?<![^\W_])(?:{pattern})(?![^\W_]|['’]s)",
        lambda found: seats.get(found[0].casefold(), found[0]),
        normalised(text),
        flags=re.IGNORECASE,
    )


def _paragraphs(text: str) -> Iterator[list[tuple[int, str]]]:
    """Each with the blank lines after it."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if lines and line.strip() and not lines[-1][1].strip():
            yield lines
            lines = []
        lines.append((number, line))
    yield lines


def sources_of(text: str) -> Iterator[Source]:
    """Names serve from the top of their paragraph, until others are given, or until another game that we printed."""
    players: tuple[str, ...] = NO_PLAYERS
    for paragraph in _paragraphs(text):
        given: dict[int, dict[int, str] | ReadError] = {}
        for number, line in paragraph:
            try:
                if names := _names_on(line):
                    given[number] = names
            except ReadError as error:
                given[number] = error
        if given or normalised(paragraph[0][1]).endswith("s in season"):
            players = NO_PLAYERS
        groups = _in_fours(given)
        for number, line in paragraph:
            players = (
                groups.pop(min(groups)) if groups and (number == paragraph[0][0] or number >= min(groups)) else players
            )
            if isinstance(fault := given.get(number), ReadError):
                yield Source(number, "", line, players, fault)
            elif number not in given:
                yield Source(number, with_seats(line, players), line, players)
            elif _in_headings(plain := normalised(line)):
                yield Source(number, _SEAT_WITH_A_NAME.sub(r"\1", plain), line, players)
            else:
                yield Source(number, "", line, players, gives_names=True)


def _in_fours(given: dict[int, dict[int, str] | ReadError]) -> dict[int, tuple[str, ...]]:
    """By their first line. A seat that is named again begins another four."""
    fours: dict[int, dict[int, str]] = {}
    for number, names in given.items():
        if isinstance(names, dict):
            if not fours or names.keys() & fours[max(fours)].keys():
                fours[number] = {}
            fours[max(fours)] |= names
    return {number: tuple(names.get(seat, NO_PLAYERS[seat]) for seat in SEATS) for number, names in fours.items()}
