"""What an analysis can ask for. Whatever differs from goal to goal is a field here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from havilering.errors import UsageError, require_choice

GoalName = Literal["min", "max", "duel", "side"]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Goal:
    """The pairs are for seats 0 and 2, and for seats 1 and 3."""

    name: GoalName
    title: str
    noun: str
    weights: tuple[int, int]  # what each side's points count towards the value
    maximises: tuple[bool, bool]
    default_nodes: int
    deals_a_chunk: int  # of a survey
    version: int  # raise it when the search's lines or bounds change, so that stores can tell them apart
    has_estimate: bool = False
    is_for_the_side_to_play: bool = False  # then the pairs are for that side, and the other: see `for_turn`

    @property
    def is_contested(self) -> bool:
        """Whether the sides want opposite things. If not, any line is also a bound on the value."""
        return self.maximises[0] != self.maximises[1]

    def for_turn(self, seat: int) -> "Goal":
        """The goal as it stands at a position where this seat is to play."""
        if not self.is_for_the_side_to_play:
            return self
        turned = replace(self, weights=self.weights[::-1], maximises=self.maximises[::-1]) if seat % 2 else self
        return replace(turned, is_for_the_side_to_play=False)

    def value_of(self, scores: tuple[int, int]) -> int:
        return self.weights[0] * scores[0] + self.weights[1] * scores[1]

    def sign_for(self, seat: int) -> int:
        """1 if the seat wants a greater value, and -1 if a lesser."""
        return 1 if self.maximises[seat % 2] else -1

    def best_for(self, seat: int, items: Iterable[Item], value: Callable[[Item], float]) -> Item:
        return max(items, key=lambda item: self.sign_for(seat) * value(item))


MIN = Goal("min", "Least total", "least total", (1, 1), (False, False), 10_000_000, deals_a_chunk=50, version=5)
MAX = Goal("max", "Greatest total", "greatest total", (1, 1), (True, True), 5_000_000, deals_a_chunk=1, version=3)
DUEL = Goal(
    "duel",
    "Seats 0 and 2 minus seats 1 and 3, at best play",
    "difference at best play",
    (1, -1),
    (True, False),
    50_000_000,
    deals_a_chunk=1,
    version=3,
    has_estimate=True,
)
SIDE = Goal(
    "side",
    "Most that the side to play can make sure of",
    "most that the side to play can make sure of",
    (1, 0),
    (True, False),
    50_000_000,
    deals_a_chunk=1,
    version=1,
    is_for_the_side_to_play=True,
)
GOALS: dict[str, Goal] = {goal.name: goal for goal in (MIN, MAX, DUEL, SIDE)}


def goal_named(name: str) -> Goal:
    return GOALS[require_choice("the goal", name, tuple(GOALS))]


def goal_for_whole_hands(name: str, command: str) -> Goal:
    """For a command that sets values side by side, which `side` would count for different seats."""
    if name == SIDE.name:
        raise UsageError(f"{command} cannot take the goal side, which belongs to one position; use duel")
    return GOALS[require_choice("the goal", name, ("min", "max", "duel"))]
