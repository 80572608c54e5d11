"""The kinds of trumps. This is their only statement: every search and checker fills its table by asking here.

A kind says which suits *contend* for a trick, from the suits present, the led suit and the season. The highest rank in
a contending suit wins, and of equal ranks the last played. A new kind needs only an entry in `TRUMPS`.
"""

import functools
from abc import ABC, abstractmethod

from havilering.rules.cards import SUIT_NAMES, SUIT_SYMBOLS, SUITS


class TrumpRule(ABC):
    """`suits` are those of a trick so far, in playing order."""

    summary: str  # a few words that tell it from the other kinds

    @abstractmethod
    def contending(self, suits: str, season: str) -> str: ...

    @abstractmethod
    def reason(self, suits: str, season: str) -> str:
        """Why those suits contend."""

    @abstractmethod
    def statement(self) -> list[str]:
        """The whole rule, in sentences for a newcomer."""

    def reminder(self, season: str) -> str:
        """Return the rule in one short line, to keep in sight at the table."""
        return self.summary.capitalize()


def _nothing_trumps(led: str) -> str:
    return f"{SUIT_NAMES[led]}s were led and nothing trumps them"


class _Cycle(TrumpRule):
    """Each suit of `order` trumps the one before it, and the first trumps the last."""

    def __init__(self, order: str, summary: str) -> None:
        self.summary = summary
        self._trumped_by = dict(zip(order, order[1:] + order[0], strict=True))

    def contending(self, suits: str, season: str) -> str:
        if len(set(suits)) == 4:
            return SUITS
        suit = suits[0]
        while self._trumped_by[suit] in suits:
            suit = self._trumped_by[suit]
        return suit

    def reason(self, suits: str, season: str) -> str:
        winning = self.contending(suits, season)
        if winning == SUITS:
            return "all four suits are present"
        name = SUIT_NAMES[winning]
        for suit in suits:
            if self._trumped_by[suit] == winning:
                return f"{name}s trump {SUIT_NAMES[suit]}s and nothing here trumps {name}s"
        return _nothing_trumps(winning)

    def reminder(self, season: str) -> str:
        lowest_first = [*self._trumped_by, next(iter(self._trumped_by))]
        return " › ".join(SUIT_SYMBOLS[suit] for suit in reversed(lowest_first)) + " (each trumps the next)"

    def statement(self) -> list[str]:
        pairs = ", ".join(f"{SUIT_NAMES[high]}s trump {SUIT_NAMES[low]}s" for low, high in self._trumped_by.items())
        return [
            f"Trumps go round in a circle: {pairs}.",
            "With one suit in the trick, its highest card wins.",
            "With two suits, the highest card of the suit that trumps the other wins; "
            "if neither trumps the other, the highest card of the led suit wins.",
            "With three suits, the highest card of the one that nothing in the trick trumps wins.",
            "With all four suits, the highest rank wins, and of equal ranks the last played.",
        ]


class _Seasonal(TrumpRule):
    summary = "the suit in season is trumps"

    def reminder(self, season: str) -> str:
        return f"{SUIT_NAMES[season].capitalize()}s are trumps."

    def contending(self, suits: str, season: str) -> str:
        return season if season in suits else suits[0]

    def reason(self, suits: str, season: str) -> str:
        return f"{SUIT_NAMES[season]}s are in season and trump all" if season in suits else _nothing_trumps(suits[0])

    def statement(self) -> list[str]:
        return [
            "The suit in season is trumps, and its highest card wins.",
            "If the trick has none, the highest card of the led suit wins.",
        ]


class _NoTrumps(TrumpRule):
    summary = "there are no trumps"

    def contending(self, suits: str, season: str) -> str:
        return suits[0]

    def reason(self, suits: str, season: str) -> str:
        return _nothing_trumps(suits[0])

    def statement(self) -> list[str]:
        return ["There are no trumps: the highest card of the led suit wins."]


STANDARD_TRUMPS = "cycle"
TRUMPS: dict[str, TrumpRule] = {
    STANDARD_TRUMPS: _Cycle("DHSC", "trumps go round in a circle"),
    "reversed": _Cycle("CSHD", "the circle of trumps runs backwards"),
    "season": _Seasonal(),
    "none": _NoTrumps(),
}


@functools.cache
def contending_suits(trumps: str, season: str, suits: str) -> str:
    return TRUMPS[trumps].contending(suits, season)
