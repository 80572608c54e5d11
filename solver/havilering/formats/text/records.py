"""The records of a text, as the objects that JSON would hold."""

from collections.abc import Iterator
from typing import Any

from havilering.errors import ReadError
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.text.grouping import Draft, drafts_of
from havilering.formats.text.lines import lines_of
from havilering.formats.text.names import sources_of
from havilering.formats.text.plays import with_plays
from havilering.formats.text.rows import Row, rows_and_lines
from havilering.formats.text.significant import EXAMPLE
from havilering.rules.deal import ORIGIN_FIELDS, with_fourth_hand
from havilering.rules.notation import shortened
from havilering.rules.view import VIEW_FORMAT

_COMPASS_SHAPE = [1, 2, 2, 1]
_COMPASS_SEATS = [0, 3, 1, 2]  # north; west and east; south


def _seats(draft: Draft, defaults: Defaults) -> list[int]:
    """The seat of each of four rows."""
    rows = draft.rows
    labels = [row.label for row in rows if row.label]
    numbers = [label.seat for label in labels] if labels else [row.index for row in rows if row.index is not None]
    if sorted(numbers) == [0, 1, 2, 3]:
        return numbers
    if sorted(numbers) == [1, 2, 3, 4] and all(label.is_numbered for label in labels):
        if draft.facts.get("seats_by_number"):
            raise ReadError(
                "the hands are numbered from 1 but seats from 0, so the dealer or leader is unclear; use N, E, S and W"
            )
        return [number - 1 for number in numbers]
    if labels:
        raise ReadError("the labels must name each of the four seats once")
    shape = [row.abreast for row in rows]
    if shape == _COMPASS_SHAPE:
        return _COMPASS_SEATS
    if shape not in ([1] * 4, [4] * 4):
        raise ReadError(f"cannot tell whose hands these are; {EXAMPLE}")
    if all(row.is_named for row in rows):
        defaults.tell("the hands' names are not seats, so the first hand is taken as seat 0's")
    return [0, 1, 2, 3]


def _deal_or_game(draft: Draft, defaults: Defaults) -> dict[str, Any]:
    rows = draft.rows
    if len(rows) == 4:
        rows = [row for _, row in sorted(zip(_seats(draft, defaults), rows, strict=True), key=lambda pair: pair[0])]
    hands = [list(row.cards) for row in rows]
    by_seat = {row.label.seat: row.cards for row in rows if row.label and row.label.seat < 4}
    if len(rows) == len(by_seat) == 3:
        if 0 not in by_seat and any(row.label and row.label.is_numbered for row in rows):
            raise ReadError("three hands numbered 1 to 3 leave it unclear whose the fourth is; use N, E, S and W")
        hands = with_fourth_hand(by_seat)
    value = {"hands": hands, **draft.facts}
    if value.keys() & ORIGIN_FIELDS.keys():
        value["format"] = "havilering.deal/1"
    return value


def _play(draft: Draft, defaults: Defaults) -> dict[str, Any]:
    """The cards played, with whichever hands are given."""
    rows = [row for row in draft.rows if not row.is_play]
    if len(rows) == 4:
        seats = _seats(draft, defaults)
    else:
        seats = [row.label.seat for row in rows if row.label and row.label.seat < 4]
    if len(set(seats)) != len(rows):
        raise ReadError("beside the cards played, each hand needs a seat of its own, as in `S: AJ84.K93.QT62.75`")
    return {"hands": {str(seat): list(row.cards) for seat, row in zip(seats, rows, strict=True)}, **draft.facts}


def _names_compass_points(draft: Draft) -> bool:
    labels = [row.label for row in draft.rows if row.label]
    if labels:
        return not any(label.is_numbered for label in labels)
    return bool(draft.facts.keys() & {"dealer", "played"}) and not draft.facts.get("seats_by_number")


def _value(draft: Draft, defaults: Defaults) -> dict[str, Any]:
    for text in draft.unused:
        defaults.tell(f"the line {shortened(text)} is not used")
    if "played" in draft.facts:
        value = _play(draft, defaults)
    elif len(draft.rows) == 1 and (label := draft.rows[0].label):
        value = {"format": VIEW_FORMAT, "seat": label.seat, "hand": list(draft.rows[0].cards), **draft.facts}
    elif draft.is_deal:
        value = _deal_or_game(draft, defaults)
    elif len(draft.rows) == 4 and "ranks" not in draft.facts:
        raise ReadError(
            "four lines of four cards could be hands or tricks; label the hands N:, E:, S: and W:, "
            "or put a line such as `ranks: 2356` above a small partition"
        )
    elif "dealer" in draft.facts:
        raise ReadError(
            "tricks with no hands are a partition, which has no dealer; "
            "if these cards are in playing order, put the line `Played:` above them to make them a game"
        )
    else:
        value = {"tricks": [list(row.cards) for row in draft.rows], **draft.facts}
    return {key: fact for key, fact in value.items() if key not in ("remarks", "line", "seats_by_number")}


def text_entries(name: str, text: str, defaults: Defaults) -> Iterator[RawEntry]:
    for draft in drafts_of(rows_and_lines(with_plays(sources_of(text)))):
        if not draft.is_deal and "played" not in draft.facts:
            for row in draft.rows:
                if len(row.cards) != 4:
                    draft.refuse(row.line, ReadError(f"a trick has 4 cards, not {len(row.cards)}; {EXAMPLE}"))
        if draft.fault:
            yield Entry(Place(name, draft.fault[0]), draft.fault[1])
            continue
        place = Place(name, draft.rows[0].line, compass=_names_compass_points(draft))
        try:
            yield Entry(place, _value(draft, defaults))
        except ReadError as error:
            yield Entry(place, error)


def trick_entries(name: str, text: str, defaults: Defaults) -> Iterator[RawEntry]:
    """Each row as a trick of its own, for a saved order."""
    for item in rows_and_lines(lines_of(text)):
        if isinstance(item, Row):
            yield Entry(Place(name, item.line), item.fault or [list(item.cards)])
        elif item.fault:
            yield Entry(Place(name, item.number), item.fault)
