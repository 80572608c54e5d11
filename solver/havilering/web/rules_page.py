"""The rules page: its figures, which come from `rules/`, and its one question."""

import json
from html import escape
from typing import Any

from havilering.rules.house import JACK, LAST, TRICK, Rules
from havilering.rules.house_words import house_sentence
from havilering.rules.tricks import points_of, score, why_won
from havilering.views.pages.rules_sheet import rules_html
from havilering.views.text.categories import item_rows
from havilering.web.asking import Question


def figures(rules: Rules) -> dict[str, object]:
    """What the pages' templates name, as HTML."""
    return {
        "rules": rules_html(rules),
        "rules_json": escape(json.dumps(rules.to_json())),
        "house": "".join(f'<p class="house">{escape(note)}</p>' for note in house_sentence(rules)),
        "target": rules.target,
        "ranks": rules.ranks,
        "tricks": len(rules.ranks),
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
