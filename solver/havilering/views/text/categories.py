"""What a trick scored, item by item."""

from collections.abc import Iterable, Sequence
from typing import Any

from havilering.rules.category_words import words_for
from havilering.rules.house import Rules
from havilering.rules.tricks import scoring_items


def item_rows(trick: Sequence[str], categories: Iterable[str], suit: str, rules: Rules) -> list[dict[str, Any]]:
    items = scoring_items(trick, categories, suit, rules)
    words = words_for(rules)
    return [{"name": words[category][0], "cards": cards, "points": rules[category]} for category, cards in items]
