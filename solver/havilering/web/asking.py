"""A page's request, as checked values."""

import datetime
import functools
import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from havilering.bots.levels import BuiltIn
from havilering.errors import Choice, HavileringError, ReadError, UsageError, require_choice, require_range
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.formats.json.records import playable_from
from havilering.results.kinds import Playable
from havilering.rules.cards import Cards
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import rules_from, rules_from_json

SEARCH_SECONDS = 5.0
ASKS = ("open", "state", "check", "hint")  # of a puzzle


def rules_in_a_link(rules: Rules) -> str:
    return json.dumps(rules.to_json(), separators=(",", ":"))


class Setting(NamedTuple):
    """What the server was started with. `bots` are the trained ones, by the name of their level."""

    rules: Rules | None = None
    bots: Mapping[str, BuiltIn] = {}


class Question:
    def __init__(self, body: bytes, setting: Setting) -> None:
        try:
            self._values = json.loads(body)
        except (ValueError, RecursionError):
            raise ReadError("the request is not JSON") from None
        if not isinstance(self._values, dict):
            raise ReadError("the request must be an object")
        self.setting = setting

    @functools.cached_property
    def rules(self) -> Rules:
        """Its own, as a saved match has them; or else the server's."""
        if not self.has("rules"):
            return self.setting.rules or STANDARD
        given = self._values["rules"]  # as text, if they come from an address
        return rules_from_json(given, "the rules") if isinstance(given, str) else rules_from(given, "the rules")

    def items(self, key: str) -> list[Any]:
        return fields.items(self._values[key], key) if self.has(key) else []

    def date(self, key: str) -> datetime.date | None:
        try:
            return datetime.date.fromisoformat(self.text(key)) if self.has(key) else None
        except ValueError:
            raise UsageError("the date must be like 2026-12-25") from None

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


def take_steps(question: Question, take: Callable[[Any], None]) -> None:
    """Those of a puzzle's attempt. A stored one opens as far as it is sound, so that it cannot lock its puzzle."""
    try:
        for step in question.items("steps"):
            take(step)
    except HavileringError:
        if question.text("ask") != "open":
            raise
