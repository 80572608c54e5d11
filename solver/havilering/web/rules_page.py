"""The rules page: its figures, which come from `rules/`, and the questions about rules."""

from html import escape
from typing import Any

from havilering.rules.cards import seasonal_suit
from havilering.rules.house import JACK, LAST, TRICK, Rules
from havilering.rules.house_words import changes_in_words
from havilering.rules.tricks import points_of, score, why_won
from havilering.views.pages.rules_sheet import rules_html
from havilering.views.text.categories import item_rows
from havilering.web.asking import Question, rules_in_a_link


def figures(rules: Rules) -> dict[str, object]:
    """What the pages' templates name, as HTML."""
    return {
        "rules": rules_html(rules),
        "rules_json": escape(rules_in_a_link(rules)),
        "house": escape("; ".join(changes_in_words(rules))),
        "target": rules.target,
        "ranks": rules.ranks,
        "tricks": len(rules.ranks),
        "least": rules[JACK] * ("J" in rules.ranks) + rules[LAST] + len(rules.ranks) * rules[TRICK],
    }


def described(question: Question) -> dict[str, Any]:
    """A link's or a backup's rules, checked, and in the one spelling by which the pages tell rules apart."""
    rules = question.rules
    return {"rules": rules.to_json(), "house": "; ".join(changes_in_words(rules)), "target": rules.target}


def in_words(question: Question) -> dict[str, str]:
    """Return a match's own rules as HTML, to show over its table."""
    return {"html": rules_html(question.rules, seasonal_suit(question.text("season")))}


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
