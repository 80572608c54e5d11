"""Constraints: the wants that place cards and winners. The searches state the same in other ways."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

from havilering.base.wording import wording
from havilering.errors import HavileringError, UsageError
from havilering.rules.card_tokens import hand_in
from havilering.rules.cards import Cards, require_deck
from havilering.rules.figures import SEAT_SPELLINGS, SIDES
from havilering.rules.game import Game
from havilering.rules.notation import parse_cards, shortened

Option = Literal["with", "holds", "play", "at", "wins"]
# Texts as on the command line, such as "0:AS KS"; or a mapping from the seat or trick, such as {0: "AS KS"}.
Given = str | Iterable[str] | Mapping[Any, Any]
Pinned = str | Iterable[str | Iterable[str]]
_EXAMPLES = {"with": "2C 4C 5C AH", "holds": "0:AS KS 2D", "play": "1:9D 8D", "at": "13:JD", "wins": "2:1,5-7"}


def _worded(option: Option, value: str) -> str:
    return wording().given("pinned" if option == "with" else option, value)


@dataclass(frozen=True)
class Constraint:
    option: Option
    cards: Cards = ()
    seat: int = 0  # for `holds` and `wins`
    tricks: tuple[int, ...] = ()  # counted from 1: one for `play` and `at`, and any number for `wins`

    is_for_the_side: bool = False  # of `seat`, for `wins`

    @property
    def seats(self) -> tuple[int, ...]:
        return (self.seat, self.seat + 2) if self.is_for_the_side else (self.seat,)

    @property
    def text(self) -> str:
        if self.option == "wins":
            is_stretch = len(self.tricks) > 2 and self.tricks[-1] - self.tricks[0] == len(self.tricks) - 1
            tricks = f"{self.tricks[0]}-{self.tricks[-1]}" if is_stretch else ",".join(map(str, self.tricks))
            return f"{list(SIDES)[self.seat] if self.is_for_the_side else self.seat}:{tricks}"
        subject = f"{self.seat}:" if self.option == "holds" else "".join(f"{trick}:" for trick in self.tricks)
        return subject + " ".join(self.cards)

    def __str__(self) -> str:
        return _worded(self.option, self.text)

    def is_met_by(self, game: Game) -> bool:
        if any(number > len(game.tricks) for number in self.tricks):
            return False
        named = [game.tricks[number - 1] for number in self.tricks]
        match self.option:
            case "with":
                return any(set(trick.cards) == set(self.cards) for trick in game.tricks)
            case "holds":
                return set(self.cards) <= set(game.hands[self.seat])
            case "play":
                return named[0].cards[: len(self.cards)] == self.cards
            case "at":
                return set(self.cards) <= set(named[0].cards)
            case "wins":
                return all(trick.winner in self.seats for trick in named)


Constraints = tuple[Constraint, ...]


def _number(text: str, noun: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", text.strip()) or not low <= int(text) <= high:
        raise UsageError(f"a {noun} is a number from {low} to {high}, not {shortened(text.strip())}")
    return int(text)


def _trick_numbers(text: str) -> tuple[int, ...]:
    numbers: set[int] = set()
    for part in re.split(r"[,\s]+", re.sub(r"\s*[-–]\s*", "-", text.strip())):
        first, dash, last = part.partition("-")
        stretch = range(_number(first, "trick", 1, 13), _number(last if dash else first, "trick", 1, 13) + 1)
        if not stretch:
            raise UsageError(f"the tricks {part} run backwards")
        numbers.update(stretch)
    return tuple(sorted(numbers))


def _cards(text: str, fewest: int, most: int) -> Cards:
    cards = (hand_in(text) if most > 4 else None) or parse_cards(text)
    require_deck(cards, None)
    if not fewest <= len(cards) <= most:
        raise UsageError(f"it takes {most if fewest == most else f'{fewest} to {most}'} cards, not {len(cards)}")
    return cards


def _parse(option: Option, text: str) -> Constraint:
    if option == "with":
        return Constraint(option, _cards(text, 4, 4))
    subject, colon, rest = text.partition(":")
    if not colon:
        raise UsageError("it has no colon")
    if option in ("play", "at"):
        return Constraint(option, _cards(rest, 1, 4), tricks=(_number(subject, "trick", 1, 13),))
    who = subject.strip().upper()
    if option == "wins" and who in SIDES:
        return Constraint(option, seat=SIDES[who][0], tricks=_trick_numbers(rest), is_for_the_side=True)
    if who not in SEAT_SPELLINGS:
        sides = ", and a side is NS or EW" * (option == "wins")
        raise UsageError(f"a seat is a number from 0 to 3, or N, E, S or W{sides}, not {shortened(subject.strip())}")
    seat = int(SEAT_SPELLINGS[who])
    if option == "holds":
        return Constraint(option, _cards(rest, 1, 13), seat)
    return Constraint(option, seat=seat, tricks=_trick_numbers(rest))


def _joined(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)


def _texts(given: Given | Pinned) -> Iterator[str]:
    if isinstance(given, Mapping):
        yield from (f"{subject}:{_joined(value)}" for subject, value in given.items())
    else:
        yield from map(_joined, [given] if isinstance(given, str | Integral) else given)


def parse_constraints(
    *, pinned: Pinned = (), holds: Given = (), play: Given = (), at: Given = (), wins: Given = ()
) -> Constraints:
    by_option: dict[Option, Given | Pinned] = {"with": pinned, "holds": holds, "play": play, "at": at, "wins": wins}
    constraints = []
    for option, given in by_option.items():
        for text in _texts(given):
            try:
                constraints.append(_parse(option, text))
            except HavileringError as error:
                example = _worded(option, _EXAMPLES[option])
                raise UsageError(
                    f"{_worded(option, shortened(text)[1:-1])}: {error}; write it like {example}"
                ) from None
    return tuple(dict.fromkeys(constraints))
