"""A set of rules, to be shown to a person."""

from dataclasses import dataclass
from typing import Any, ClassVar

from havilering.rules.house import Rules
from havilering.rules.house_words import changes_in_words


@dataclass(frozen=True)
class RuleSheet:
    noun: ClassVar[str] = "rule sheet"
    rules: Rules
    seasonal_suit: str  # of its worked tricks
    names_its_season: bool = False

    def to_json(self) -> dict[str, Any]:
        return {"format": "havilering.rules/1", "rules": self.rules.to_json(), "changes": changes_in_words(self.rules)}
