"""What an analysis says."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from havilering.rules.cards import Cards
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import rules_field
from havilering.rules.referee import Table

GOALS = ("min", "max", "duel")


def goal_value(goal: str, scores: tuple[int, int]) -> int:
    return scores[0] - scores[1] if goal == "duel" else sum(scores)


@dataclass(frozen=True)
class Analysis:
    """The points still to come from a position. The true value lies from `lower` to `upper`.

    `line` scores `value`. `cards` has the value of a line that starts with each legal card, if that was asked
    for, and `card_bounds` has the bounds on each.
    """

    deal: Deal
    goal: str
    value: int
    lower: int
    upper: int
    line: Cards
    cards: Mapping[str, int] = field(default_factory=dict)
    card_bounds: Mapping[str, tuple[int, int]] = field(default_factory=dict)

    @property
    def status(self) -> str:
        spans = [(self.lower, self.upper), *self.card_bounds.values()]
        return "proven" if all(lower == upper for lower, upper in spans) else "stopped"

    @property
    def bound(self) -> int | None:
        """None for a stopped duel, which has two."""
        if self.goal == "duel":
            return self.value if self.status == "proven" else None
        return self.lower if self.goal == "min" else self.upper

    @property
    def game(self) -> Game | None:
        """The line as a game, if the position is a whole deal or stands in its first trick."""
        deal = self.deal
        start = replace(deal, hands=deal.hands_before_trick, trick=()) if deal.trick else deal
        return Table(start, deal.trick + self.line).game() if start.is_whole else None

    def to_json(self) -> dict[str, Any]:
        game, open_cards = self.game, any(lower < upper for lower, upper in self.card_bounds.values())
        return {
            "format": "havilering.analysis/1",
            "goal": self.goal,
            "status": self.status,
            "value": self.value,
            **({"lower": self.lower, "upper": self.upper} if self.bound is None else {"bound": self.bound}),
            "line": list(self.line),
            **({"cards": dict(self.cards)} if self.cards else {}),
            **({"card_bounds": {card: list(span) for card, span in self.card_bounds.items()}} if open_cards else {}),
            **({"game": game.to_json()} if game else {}),
            **({"deal": self.deal.to_json()} if self.deal.trick or not game else {}),
            **self.deal.origin,
            **rules_field(self.deal.rules),
        }
