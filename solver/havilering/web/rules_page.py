"""The rules page: its figures, which come from `rules/`, and its one question."""

import calendar
from html import escape
from typing import Any

from havilering.rules.cards import SEASON_STARTS, SEASONS, SUIT_NAMES, SUIT_SYMBOLS, SUITS
from havilering.rules.house import JACK, LAST, TRICK, Rules
from havilering.rules.tricks import points_of, score, why_won
from havilering.rules.trumps import contending_suits
from havilering.views.text.categories import item_rows
from havilering.views.text.records import house_note
from havilering.views.text.rule_sentences import (
    html_list,
    html_scoring,
    play_sentences,
    values_sentence,
    winner_sentences,
)
from havilering.web.asking import Question

_CORNERS = ((120, 32), (208, 120), (120, 208), (32, 120))  # clockwise from the top


def _suit_cycle(rules: Rules) -> str:
    """Each arrow points from a suit to the one that it trumps. There is no picture unless those make a circle."""
    parts = []
    suit = SUITS[0]
    for turn, (x, y) in enumerate(_CORNERS):
        parts.append(f'<path d="M182 94 L146 58 m0 13 v-13 h13" transform="rotate({90 * turn} 120 120)"/>')
        parts.append(f'<circle cx="{x}" cy="{y}" r="28"/>')
        parts.append(f'<text class="suit-{suit}" x="{x}" y="{y + 13}">{SUIT_SYMBOLS[suit]}&#xFE0E;</text>')
        higher = [other for other in SUITS if other != suit != contending_suits(rules.trumps, "D", suit + other)]
        if len(higher) != 1:
            return ""
        (suit,) = higher
    label = "The suits in a circle, with an arrow from each to the one that it trumps"
    return f'<svg class="cycle" viewBox="0 0 240 240" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def figures(rules: Rules) -> dict[str, object]:
    """What the pages' templates name, as HTML."""
    starts = {suit: f"{day} {calendar.month_name[month]}" for (month, day), suit in SEASON_STARTS}
    return {
        "house": "".join(f'<p class="house">{escape(note)}</p>' for note in house_note(rules)),
        "target": rules.target,
        "ranks": rules.ranks,
        "tricks": len(rules.ranks),
        "play": html_list(play_sentences(rules)),
        "cycle": _suit_cycle(rules),
        "winner": html_list(winner_sentences(rules)),
        "values": values_sentence(rules),
        "scoring": html_scoring(rules),
        "seasons": ", ".join(
            f"{SUIT_NAMES[suit]}s in {name.lower()} (from {starts[suit]})" for name, suit in SEASONS.items()
        ),
        "least": rules[JACK] * ("J" in rules.ranks) + rules[LAST] + len(rules.ranks) * rules[TRICK],
    }


def answer(question: Question) -> dict[str, Any]:
    """As with diamonds in season."""
    trick = score(question.cards("cards"), rules=question.rules)
    categories = [*trick.categories, *[TRICK] * bool(trick.rules[TRICK])]
    return {
        "score": points_of(categories, trick.rules),
        "items": item_rows(trick.cards, categories, "D", trick.rules),
        "winner": trick.cards[trick.winner or 0],
        "why": why_won(trick.cards, trick.rules, "D"),
    }
