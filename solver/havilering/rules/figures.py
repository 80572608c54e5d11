"""The figures of a game that a user can ask for, each with its plain definition.

These definitions check every game that a search finds. The searches count the same figures in their own ways, from
`search/constrained/tallies.py`.
"""

import difflib
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

from havilering.errors import UsageError
from havilering.rules.cards import SEATS, SUIT_NAMES, SUIT_SYMBOLS, SUITS
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules, categories_of
from havilering.rules.house_files import points_key
from havilering.rules.notation import shortened

Shape = tuple[int, ...]  # a hand's four suit lengths, the longest first

SEAT_SPELLINGS = {name: str(seat) for seat, letter in enumerate("NESW") for name in (letter, str(seat))}
SIDES = {"NS": (0, 2), "EW": (1, 3)}
_SIDE_SPELLINGS = {"NS": "NS", "02": "NS", "EW": "EW", "13": "EW"}
_SUIT_SPELLINGS = {name: suit for suit in SUITS for name in (suit, SUIT_SYMBOLS[suit], SUIT_NAMES[suit].upper() + "S")}


def seats_of(name: str) -> tuple[int, ...]:
    """Return the seats of a seat or a side, as a figure spells it."""
    return SIDES.get(name) or (int(name),)


def _length(dealt: Game | Deal, seat: int | str, suit: str) -> int:
    return [card[1] for card in dealt.hands[int(seat)]].count(suit)


def _shape(dealt: Game | Deal, seat: int | str) -> Shape:
    suits = [card[1] for card in dealt.hands[int(seat)]]
    return tuple(sorted(map(suits.count, SUITS), reverse=True))


def _all_lengths(dealt: Game | Deal) -> list[int]:
    return [length for seat in SEATS for length in _shape(dealt, seat)]


def _times(game: Game, category: str) -> int:
    return sum((trick.categories or ()).count(category) for trick in game.tricks)


def _tricks_to_target(game: Game) -> int | None:
    scores = [0, 0]
    for number, trick in enumerate(game.tricks, 1):
        scores[(trick.winner or 0) % 2] += trick.score
        if max(scores) >= game.rules.target:
            return number
    return None


def _won(game: Game, who: str) -> int:
    return sum(trick.winner in seats_of(who) for trick in game.tricks)


def _trumped(game: Game) -> int:
    return sum(trick.cards[trick.seats.index(trick.winner or 0)][1] != trick.cards[0][1] for trick in game.tricks)


class Definition(NamedTuple):
    """`measure` takes a game, and then the `parts` that follow the figure's name.

    A figure about hands takes a deal too.
    """

    about: Literal["points", "play", "hands"]
    measure: Callable[..., Any]
    parts: tuple[Literal["category", "seat", "seat or side", "suit"], ...] = ()


FIGURES = {
    "total": Definition("points", lambda game: game.total),
    "reduced_total": Definition("points", lambda game: game.reduced_total),
    "score_02": Definition("points", lambda game: game.scores[0]),
    "score_13": Definition("points", lambda game: game.scores[1]),
    "lead": Definition("points", lambda game: game.scores[0] - game.scores[1]),
    "times": Definition("points", _times, ("category",)),
    "tricks_to_target": Definition("points", _tricks_to_target),
    "won": Definition("play", _won, ("seat or side",)),
    "trumped": Definition("play", _trumped),
    "voids": Definition("hands", lambda dealt: _all_lengths(dealt).count(0)),
    "longest_suit": Definition("hands", lambda dealt: max(_all_lengths(dealt))),
    "length": Definition("hands", _length, ("seat", "suit")),
    "shape": Definition("hands", _shape, ("seat",)),
}


class Figure(NamedTuple):
    name: str
    parts: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ".".join((self.name, *self.parts))

    @property
    def about(self) -> str:
        return FIGURES[self.name].about

    def of(self, game: Game | Deal) -> Any:
        """Return its value, which is None for a target that is never reached."""
        return FIGURES[self.name].measure(game, *self.parts)


def _spellings(part: str, rules: Rules) -> dict[str, str]:
    """Return each way to write a part of a name, in capitals, with our own spelling of it."""
    if part == "category":
        return {name.upper(): name for name in categories_of(rules)}
    return {"seat": SEAT_SPELLINGS, "seat or side": SEAT_SPELLINGS | _SIDE_SPELLINGS, "suit": _SUIT_SPELLINGS}[part]


def every_figure(rules: Rules) -> Iterator[Figure]:
    for name, definition in FIGURES.items():
        choices = (dict.fromkeys(_spellings(part, rules).values()) for part in definition.parts)
        yield from (Figure(name, parts) for parts in product(*choices))


def nearest_names(written: str, names: Sequence[str]) -> str:
    """Return words to end a message about an unknown name."""
    by_lower = {name.lower(): name for name in names}
    nearest = [by_lower[name] for name in difflib.get_close_matches(written.lower(), by_lower, 3, 0.5)]
    return f"; the nearest {'is' if len(nearest) == 1 else 'are'} {', '.join(nearest)}" if nearest else ""


def parse_figure(text: str, rules: Rules) -> Figure:
    name, _, rest = (part.strip() for part in str(text).replace('"', "").partition("."))
    if definition := FIGURES.get(name.lower()):
        written = [points_key(rest)] if definition.parts == ("category",) else rest.split(".") * bool(rest)
        parts = [
            _spellings(part, rules).get(word.strip().upper(), "")
            for part, word in zip(definition.parts, written, strict=False)
        ]
        if len(written) == len(definition.parts) and all(parts):
            return Figure(name.lower(), tuple(parts))
    nearest = nearest_names(str(text).strip(), [str(figure) for figure in every_figure(rules)])
    raise UsageError(
        f"there is no figure {shortened(str(text).strip())}{nearest or '; the figures are ' + ', '.join(FIGURES)}"
    )
