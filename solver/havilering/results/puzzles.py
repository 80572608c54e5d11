"""Puzzles with one solution."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, get_args

from havilering.rules.cards import Cards
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules, rules_field

PuzzleKind = Literal["rebuild", "ending"]
Grade = Literal["easy", "medium", "hard"]
KINDS: tuple[PuzzleKind, ...] = get_args(PuzzleKind)
GRADES: tuple[Grade, ...] = get_args(Grade)
LAST_PUZZLE = 999_999

_FORMAT = "havilering.problem/1"


class Clue(NamedTuple):
    """This seat plays this card to this trick, counted from 1."""

    trick: int
    seat: int
    card: str


@dataclass(frozen=True)
class Step:
    """One use of a deduction, in words, with the card that it places if it does.

    `because` has facts that prove it by themselves. `rests_on` has the places of the steps that found those.
    """

    deduction: str
    text: str
    placed: Clue | None
    because: tuple[str, ...]
    rests_on: tuple[int, ...]


@dataclass(frozen=True)
class RebuildPuzzle:
    """Just one pointless game of these `tricks` fits the `clues`. It is `game`, and `steps` reason it out."""

    noun: ClassVar[str] = "puzzle"
    kind: ClassVar[PuzzleKind] = "rebuild"

    number: int
    grade: Grade
    tricks: tuple[Cards, ...]
    clues: tuple[Clue, ...]
    game: Game
    steps: tuple[Step, ...] = field(repr=False)

    @property
    def rules(self) -> Rules:
        return self.game.rules

    @property
    def seasonal_suit(self) -> str:
        return self.game.seasonal_suit

    @property
    def solution(self) -> Cards:
        return self.game.line

    def to_json(self) -> dict[str, Any]:
        return {
            "format": _FORMAT,
            "kind": self.kind,
            "number": self.number,
            "grade": self.grade,
            "seasonal_suit": self.seasonal_suit,
            "dealer": self.game.dealer,
            "tricks": [list(trick) for trick in self.tricks],
            "clues": [clue._asdict() for clue in self.clues],
            "solution": list(self.solution),
            "steps": [
                {"deduction": step.deduction, "text": step.text, "because": list(step.because)} for step in self.steps
            ],
            "game": self.game.to_json(),
            **rules_field(self.rules),
        }


class Defence(NamedTuple):
    """Best play after a wrong first card, which is the first of `line`. The side on lead then makes only `points`."""

    points: int
    line: Cards


@dataclass(frozen=True)
class EndingPuzzle:
    """The side on lead makes `target` points against any defence, but only by the first card of `solution`.

    One must look `depth` tricks ahead to see that. `natural` is the card that a plain player would lead.
    """

    noun: ClassVar[str] = "puzzle"
    kind: ClassVar[PuzzleKind] = "ending"

    number: int
    grade: Grade
    deal: Deal
    target: int
    solution: Cards
    defences: tuple[Defence, ...]
    depth: int
    natural: str = field(default="", compare=False)

    @property
    def rules(self) -> Rules:
        return self.deal.rules

    @property
    def seasonal_suit(self) -> str:
        return self.deal.seasonal_suit

    def to_json(self) -> dict[str, Any]:
        return {
            "format": _FORMAT,
            "kind": self.kind,
            "number": self.number,
            "grade": self.grade,
            "deal": self.deal.to_json() | {"leader": self.deal.first_seat},
            "target": self.target,
            "solution": list(self.solution),
            "defences": [{"card": line[0], "points": points, "line": list(line)} for points, line in self.defences],
            "depth": self.depth,
            "natural": self.natural,
            **rules_field(self.rules),
        }


Puzzle = RebuildPuzzle | EndingPuzzle


def cells_of(game: Game) -> list[Clue]:
    """Every card of a game, as a clue."""
    return [
        Clue(number, seat, card)
        for number, trick in enumerate(game.tricks, 1)
        for seat, card in sorted(zip(trick.seats, trick.cards, strict=True))
    ]
