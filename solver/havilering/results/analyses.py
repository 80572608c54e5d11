"""What an analysis says."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

from havilering.errors import IllegalPlayError
from havilering.results.goals import Goal, GoalName, goal_named
from havilering.rules.cards import Cards
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import rules_field
from havilering.rules.position import Position

ANALYSIS_FORMAT = "havilering.analysis/1"
Status = Literal["proven", "stopped"]


@dataclass(frozen=True)
class Analysis:
    """The points still to come from a position. The true value lies from `lower` to `upper`.

    `line` scores `value`. `cards` has the value of a line that starts with each legal card, if that was asked
    for, and `card_bounds` has the bounds on each. A duel that is not proven also has an `estimate`, from looking
    `depth` tricks ahead, and `card_estimates` for its cards. `seconds` and `nodes` were its limits, and `release`
    made it; earlier releases did not say.
    """

    noun: ClassVar[str] = "analysis"
    deal: Deal
    goal: GoalName
    value: int
    lower: int
    upper: int
    line: Cards
    cards: Mapping[str, int] = field(default_factory=dict)
    card_bounds: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    estimate: int | None = None
    depth: int | None = None
    card_estimates: Mapping[str, int] = field(default_factory=dict)
    seconds: float | None = field(default=None, compare=False)
    nodes: int | None = field(default=None, compare=False)
    release: str | None = field(default=None, compare=False)

    @property
    def status(self) -> Status:
        spans = [(self.lower, self.upper), *self.card_bounds.values()]
        return "proven" if all(lower == upper for lower, upper in spans) else "stopped"

    @property
    def bound(self) -> int | None:
        """None for a stopped duel, which has two."""
        goal = goal_of(self)
        if goal.is_contested:
            return self.value if self.status == "proven" else None
        return self.upper if goal.sign_for(self.deal.turn) > 0 else self.lower

    @property
    def gap(self) -> int:
        return self.upper - self.lower

    @property
    def best_guess(self) -> int:
        return self.value if self.estimate is None else self.estimate

    def check_line(self) -> None:
        """Raise IllegalPlayError unless the referee plays `line` to the end, for `value`, within the bounds."""
        end = Position(self.deal, self.line)
        if not end.finished:
            raise end.fault("the line stops short")
        if (scored := goal_of(self).value_of(end.scores)) != self.value:
            raise IllegalPlayError(f"the line does not score {self.value}, but {scored}")
        if not self.lower <= self.value <= self.upper:
            raise IllegalPlayError(f"the line's score of {self.value} is not within {self.lower} to {self.upper}")

    @property
    def game(self) -> Game | None:
        """The line as a game, if the position is a whole deal or stands in its first trick."""
        deal = self.deal
        start = replace(deal, hands=deal.hands_before_trick, trick=()) if deal.trick else deal
        return Position(start, deal.trick + self.line).as_game() if start.is_whole else None

    def to_json(self) -> dict[str, Any]:
        game = self.game
        open_cards = any(lower < upper for lower, upper in self.card_bounds.values())
        return {
            "format": ANALYSIS_FORMAT,
            "goal": self.goal,
            "status": self.status,
            "value": self.value,
            **({"lower": self.lower, "upper": self.upper} if self.bound is None else {"bound": self.bound}),
            **({} if self.estimate is None else {"estimate": self.estimate}),
            **({} if self.depth is None else {"depth": self.depth}),
            "line": list(self.line),
            **({"card_estimates": dict(self.card_estimates)} if self.card_estimates else {}),
            **({"cards": dict(self.cards)} if self.cards else {}),
            **({"card_bounds": {card: list(span) for card, span in self.card_bounds.items()}} if open_cards else {}),
            **({"game": game.to_json()} if game else {}),
            **({"deal": self.deal.to_json()} if self.deal.trick or not game else {}),
            **({"seconds": self.seconds, "nodes": self.nodes, "release": self.release} if self.release else {}),
            **self.deal.origin,
            **rules_field(self.deal.rules),
        }


def goal_of(analysis: Analysis) -> Goal:
    return goal_named(analysis.goal).for_turn(analysis.deal.turn)
