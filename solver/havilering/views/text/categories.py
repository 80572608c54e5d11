"""The scoring categories in plain words."""

from collections.abc import Iterable, Sequence
from typing import Any

from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules, definitions_of
from havilering.rules.tricks import scoring_items

WORDS = {
    "15": ("fifteen", "each set of cards whose count values make 15"),
    "31": ("thirty-one", "each set of cards whose count values make 31"),
    "Pair": ("pair", "just two cards of a rank; two pairs score twice"),
    "Prial": ("prial", "just three cards of a rank"),
    "Morny": ("morny", "four cards of a rank"),
    "3-run": ("run of three", "each set of three ranks in a row, unless there are four"),
    "4-run": ("run of four", "four ranks in a row"),
    "3-ruffle": ("ruffle of three", "a run of three in one suit, instead of that run"),
    "4-ruffle": ("ruffle of four", "a run of four in one suit, instead of that run"),
    "Flush": ("flush", "four cards of one suit"),
    TRICK: ("the trick", "every trick"),
    JACK: ("Jack Havel", "the jack of the suit in season is in the trick"),
    DEALERS_JACK: ("Jack Havel to the dealer", "instead, if the dealer wins that trick in person"),
    LAST: ("last trick", "the final trick of the hand"),
}


def words_for(rules: Rules) -> dict[str, tuple[str, str]]:
    """Each category's name and meaning."""
    words = WORDS.copy()
    words["3-run"] = (WORDS["3-run"][0], f"{WORDS['3-run'][1]}; K A 2 is {'a' if rules.wrap else 'no'} run")
    for own in definitions_of(rules).own:
        makers = f"that is just {' '.join(own.ranks)}" if own.ranks else f"whose count values make {own.count}"
        words[own.name] = (own.name, f"each set of cards {makers}")
    return words


def item_rows(trick: Sequence[str], categories: Iterable[str], suit: str, rules: Rules) -> list[dict[str, Any]]:
    items = scoring_items(trick, categories, suit, rules)
    words = words_for(rules)
    return [{"name": words[category][0], "cards": cards, "points": rules[category]} for category, cards in items]
