"""The rules page: its figures, which come from `rules/`, and its one question."""

import calendar
from typing import Any

from havilering.rules.cards import RANKS, SEASON_STARTS, SEASONS, SUIT_NAMES, SUITS
from havilering.rules.combinations import COUNT_VALUES
from havilering.rules.house import JACK, LAST, STANDARD, STANDARD_POINTS, TARGET
from havilering.rules.tricks import score, why_won
from havilering.views.categories import WORDS, item_rows
from havilering.web.asking import Question

_SYMBOLS = dict(zip(SUITS, "♦♥♠♣", strict=True))
TRUMPED_BY = dict(zip(SUITS, SUITS[1:] + SUITS[0], strict=True))
_CORNERS = ((120, 32), (208, 120), (120, 208), (32, 120))  # clockwise from the top


def _suit_cycle() -> str:
    """Each arrow points from a suit to the one that it trumps."""
    parts = []
    suit = SUITS[0]
    for turn, (x, y) in enumerate(_CORNERS):
        parts.append(f'<path d="M182 94 L146 58 m0 13 v-13 h13" transform="rotate({90 * turn} 120 120)"/>')
        parts.append(f'<circle cx="{x}" cy="{y}" r="28"/>')
        parts.append(f'<text class="suit-{suit}" x="{x}" y="{y + 13}">{_SYMBOLS[suit]}&#xFE0E;</text>')
        suit = TRUMPED_BY[suit]
    return "".join(parts)


def figures() -> dict[str, object]:
    """What the page's template names."""
    starts = {suit: f"{day} {calendar.month_name[month]}" for (month, day), suit in SEASON_STARTS}
    rows = (
        f"<tr><td>{WORDS[category][0].capitalize().replace('havel', 'Havel')}</td>"
        f"<td>{WORDS[category][1]}</td><td>{points}</td></tr>"
        for category, points in STANDARD_POINTS.items()
    )
    return {
        "target": TARGET,
        "ranks": " ".join(RANKS).replace("T", "10"),
        "cycle": _suit_cycle(),
        "trumps": ", ".join(f"{SUIT_NAMES[TRUMPED_BY[suit]]}s trump {SUIT_NAMES[suit]}s" for suit in SUITS),
        "counts": ", ".join(f"{rank} counts {COUNT_VALUES[rank]}" for rank in "AJQK"),
        "scoring": "".join(rows),
        "seasons": ", ".join(
            f"{SUIT_NAMES[suit]}s in {name.lower()} (from {starts[suit]})" for name, suit in SEASONS.items()
        ),
        "least": STANDARD[JACK] + STANDARD[LAST],
    }


def answer(question: Question) -> dict[str, Any]:
    trick = score(question.cards("cards"))
    return {
        "score": trick.points,
        "items": item_rows(trick.cards, trick.categories, "D", STANDARD),
        "winner": trick.cards[trick.winner or 0],
        "why": why_won(trick.cards, STANDARD, "D"),
    }
