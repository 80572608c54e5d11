"""A page's request, as checked values."""

import json

from havilering.errors import Choice, ReadError, require_choice, require_range
from havilering.formats import fields
from havilering.formats.records import playable_from
from havilering.formats.source import Defaults
from havilering.results.kinds import Playable
from havilering.rules.cards import Cards
from havilering.rules.house import Rules

SEARCH_SECONDS = 5.0


class Question:
    def __init__(self, body: bytes, rules: Rules | None) -> None:
        try:
            self._values = json.loads(body)
        except (ValueError, RecursionError):
            raise ReadError("the request is not JSON") from None
        if not isinstance(self._values, dict):
            raise ReadError("the request must be an object")
        self.rules = rules

    def has(self, key: str) -> bool:
        return self._values.get(key) is not None

    def text(self, key: str) -> str:
        return fields.text(self._values.get(key), key)

    def number(self, key: str, low: int, high: int) -> int:
        return require_range(key, fields.integer(self._values.get(key), key), low, high)

    def choice(self, key: str, choices: tuple[Choice, ...]) -> Choice:
        return require_choice(key, self.text(key)[:40], choices)

    def cards(self, key: str) -> Cards:
        return fields.cards(self._values.get(key), key)

    def card_lists(self, key: str) -> list[Cards]:
        return [fields.cards(cards, key) for cards in fields.items(self._values.get(key), key)]

    def record(self) -> Playable:
        return playable_from(self._values.get("record"), Defaults())
