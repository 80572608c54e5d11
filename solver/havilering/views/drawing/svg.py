"""Deals, partitions and games as SVG. Suits are paths, so that no font is needed for them."""

import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from havilering.rules.cards import SEATS, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.house_words import house_sentence
from havilering.rules.partition import Partition
from havilering.rules.seats import heading, seats_of, side_name
from havilering.rules.tricks import combination_categories, points_of
from havilering.views.text.records import caption, counted
from havilering.views.text.terminal import printable

_WIDTH, _MARGIN, _STEP, _CARD_HEIGHT = 680, 18, 34, 42
_FELT, _CHALK, _GOLD = "#17533b", "#f3efe2", "#f2c14e"
_INKS = {"D": "#b45309", "H": "#c1121f", "S": "#16181d", "C": "#11693a"}
_STEM = "M0 1L3 8H-3Z"
_PIPS = {
    "D": "M0-8L6 0L0 8L-6 0Z",
    "H": "M0 7C-12-2-5-11 0-4C5-11 12-2 0 7Z",
    "S": "M0-8C12 1 5 8 0 2C-5 8-12 1 0-8Z" + _STEM,
    "C": "".join(
        f"M{x - 3.6} {y}a3.6 3.6 0 1 1 7.2 0a3.6 3.6 0 1 1-7.2 0Z" for x, y in ((0, -4), (-3.8, 1.5), (3.8, 1.5))
    )
    + "M0-2L3 8H-3Z",
}


class _Panel(NamedTuple):
    shapes: list[str]
    bottom: int


def _text(x: float, y: float, text: str, size: int = 12, style: str = f'fill="{_CHALK}"') -> str:
    safe = escape(printable(text).replace("\ufffe", "").replace("\uffff", ""))
    return f'<text x="{x}" y="{y}" font-size="{size}" {style}>{safe}</text>'


def _card(x: int, y: int, card: str, won: bool = False) -> str:
    ink, edge = _INKS[card[1]], f' stroke="{_GOLD}" stroke-width="3.5"' if won else ""
    rank = _text(15, 17, card[0].replace("T", "10"), 15, f'fill="{ink}" font-weight="bold" text-anchor="middle"')
    return (
        f'<g transform="translate({x} {y})"><title>{card}</title>'
        f'<rect width="30" height="{_CARD_HEIGHT}" rx="4" fill="#fffdf7"{edge}/>{rank}'
        f'<path transform="translate(15 30)" d="{_PIPS[card[1]]}" fill="{ink}"/></g>'
    )


def _headings(headings: Sequence[str]) -> _Panel:
    lines = [line for heading in headings[1:] for line in textwrap.wrap(heading, 92)]
    bold = _text(_MARGIN, 28, headings[0], 16, f'fill="{_CHALK}" font-weight="bold"')
    return _Panel([bold, *(_text(_MARGIN, 48 + 17 * i, line) for i, line in enumerate(lines))], 45 + 17 * len(lines))


def _hands(record: Game | Deal, top: int) -> _Panel:
    shapes, seats = [], seats_of(record)
    for seat in SEATS:
        y = top + 48 * seat
        shapes.append(_text(_MARGIN, y + 18, heading(seats[seat])[:14] + " (dealer)" * (seat == record.dealer), 13))
        if isinstance(record, Game) and record.players[seat] not in (NO_PLAYERS[seat], seats[seat][:14]):
            shapes.append(_text(_MARGIN, y + 35, record.players[seat][:22], 11))
        shapes += [_card(200 + _STEP * place, y, card) for place, card in enumerate(in_hand_order(record.hands[seat]))]
    return _Panel(shapes, top + 48 * 4 + 8)


def _tricks(tricks: Iterable[tuple[str, Sequence[str], str | None, str]], top: int) -> _Panel:
    """Each trick is a label, its cards, the winning card, and what it scored."""
    shapes, bottom = [], top
    for index, (label, cards, winner, scored) in enumerate(tricks):
        x, y = _MARGIN + 164 * (index % 4), top + 96 * (index // 4)
        shapes.append(_text(x, y + 12, label, 11))
        shapes += [_card(x + _STEP * place, y + 19, card, card == winner) for place, card in enumerate(cards)]
        lines = textwrap.wrap(scored, 27)[:2]
        shapes += [_text(x, y + 75 + 11 * row, line, 10, f'fill="{_GOLD}"') for row, line in enumerate(lines)]
        bottom = y + 96
    return _Panel(shapes, bottom)


def _scored(points: int, categories: Sequence[str] | None) -> str:
    return f"{points}: {', '.join(categories or ())}".rstrip(": ") if points else ""


def _panel(record: Game | Deal | Partition) -> _Panel:
    notes = house_sentence(record.rules)
    if isinstance(record, Partition):
        title = f"Partition worth {counted(record.points, 'point')}" if record.points else "Pointless partition"
        top = _headings([title, *notes])
        found = [combination_categories(trick, record.rules) for trick in record.tricks]
        rows = [
            (f"{number}", trick, None, _scored(points_of(names, record.rules), names))
            for number, (trick, names) in enumerate(zip(record.tricks, found, strict=True), 1)
        ]
        panels = [top, _tricks(rows, top.bottom)]
    elif isinstance(record, Deal):
        top = _headings([caption(record), f"Seat {record.turn} to play", *notes])
        panels = [top, hands := _hands(record, top.bottom)]
        if record.trick:
            panels.append(_tricks([(f"Seat {record.first_seat} led", record.trick, None, "")], hands.bottom))
    else:
        seats = seats_of(record)
        short = [name.removeprefix("seat ")[:8] for name in seats]
        total = f"Total {record.total}" + ("" if record.is_over else " so far")
        sides = ", ".join(f"{side_name(side, seats)}: {points}" for side, points in enumerate(record.scores))
        top = _headings([f"{total} ({sides})", caption(record, seats), *notes])
        played = [
            (
                f"{number}. {heading(seats[trick.seats[0]])[:8]} leads"
                + ("" if trick.winner is None else f", {short[trick.winner]} wins"),
                trick.cards,
                next((card for card, seat in zip(trick.cards, trick.seats, strict=True) if seat == trick.winner), None),
                _scored(trick.score, trick.categories),
            )
            for number, trick in enumerate(record.tricks, 1)
        ]
        panels = [top, hands := _hands(record, top.bottom), _tricks(played, hands.bottom)]
    return _Panel([shape for panel in panels for shape in panel.shapes], panels[-1].bottom + 4)


def draw(*records: Game | Deal | Partition) -> str:
    """An SVG picture of the records, one under another."""
    groups, top = [], 0
    for shapes, height in map(_panel, records):
        felt = f'<rect width="{_WIDTH}" height="{height}" rx="10" fill="{_FELT}"/>'
        groups.append(f'<g transform="translate(0 {top})">{felt}{"".join(shapes)}</g>')
        top += height + 10
    size = f'width="{_WIDTH}" height="{top - 10}" viewBox="0 0 {_WIDTH} {top - 10}"'
    font = 'font-family="Verdana, DejaVu Sans, sans-serif"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} role="img">{"".join(groups)}</svg>\n'
