"""A blank score sheet, to print or to fill in. Once it is filled in, or typed up as it stands, it reads back."""

import csv
import io
from collections.abc import Sequence
from html import escape

from havilering.rules.cards import COMPASS_POINTS, SEASONS
from havilering.rules.house import Rules
from havilering.views.pages.shell import html_file
from havilering.views.text.records import house_note

_COLUMNS = ("Trick", *COMPASS_POINTS, "Winner", "Points")
_HANDS = 8  # Nearly every match to 121 ends within as many.


def _season(suit: str | None) -> str:
    return next((name.lower() for name, each in SEASONS.items() if each == suit), "")


def score_sheet_csv(rules: Rules, suit: str | None) -> str:
    columns = ["Hand", *_COLUMNS, "Notes"]
    rows: list[Sequence[object]] = [
        ["# Name the players clockwise from North and the first dealer. Write each card under its seat, like 10D."],
        *([note] for note in house_note(rules)),
        ["Players:"],
        ["Season:", _season(suit)],
        ["Dealer:"],
        [*columns],
        *([hand, trick] for hand in range(1, _HANDS + 1) for trick in range(1, len(rules.ranks) + 1)),
    ]
    text = io.StringIO()
    csv.writer(text).writerows([*row, *[""] * (len(columns) - len(row))] for row in rows)
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def score_sheet_page(rules: Rules, suit: str | None) -> str:
    def blank(label: str, value: str = "") -> str:
        return f'{label} <span class="blank">{value}</span> '

    head = "".join(f"<th>{name}</th>" for name in _COLUMNS)
    rows = "".join(f"<tr><th>{trick}</th>{'<td></td>' * 6}</tr>" for trick in range(1, len(rules.ranks) + 1))
    foot = "".join(f"<p>{label}: {blank('NS')}{blank('EW')}</p>" for label in ("Total", "Score"))
    hands = "".join(
        f"<section><h2>Hand {hand}</h2><p>{blank('Dealer:')}</p><table><tr>{head}</tr>{rows}</table>{foot}</section>"
        for hand in range(1, _HANDS + 1)
    )
    facts = [
        "".join(blank(f"{seat}:") for seat in COMPASS_POINTS),
        blank("Season:", _season(suit)) + f"Target: {rules.target}",
        *map(escape, house_note(rules)),
    ]
    top = "".join(f"<p>{fact}</p>" for fact in facts)
    body = f'<main class="score-sheet"><h1>Havilering</h1>{top}<div class="hands">{hands}</div></main>'
    return html_file("Havilering score sheet", "booklet.css", body)
