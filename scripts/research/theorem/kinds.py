"""Kinds of trick: all that matters of a trick for how it can be played, and who can win it."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement
from typing import Literal, NamedTuple

import numpy as np

from havilering.compiled.cards import card_of
from havilering.jit import Array
from havilering.rules.cards import RANKS, SUITS

# Pointless tricks; those and flushes; or every trick, where the highest ranks of four suits may also tie.
Scope = Literal["pointless", "untied", "all"]
RAISED_RANKS = 4  # an example trick has ranks 0 to 3, and is marked by raising them this far


class Kind(NamedTuple):
    suits: tuple[int, ...]  # in rising order
    top: tuple[int, ...] = ()  # with four different suits: those that have the highest rank

    @classmethod
    def of(cls, trick: Sequence[str]) -> "Kind":
        suits = tuple(sorted(SUITS.index(card[1]) for card in trick))
        if len(set(suits)) < 4:
            return cls(suits)
        highest = max(RANKS.index(card[0]) for card in trick)
        return cls(suits, tuple(sorted(SUITS.index(card[1]) for card in trick if RANKS.index(card[0]) == highest)))

    def example(self) -> list[int]:
        """Four cards of this kind."""
        if self.top:
            return [card_of(3 if suit in self.top else 0, suit) for suit in self.suits]
        return [card_of(rank, suit) for rank, suit in enumerate(self.suits)]

    def turned(self) -> "Kind":
        """With each suit replaced by the next in the cycle."""
        return Kind(*(tuple(sorted((suit + 1) % 4 for suit in suits)) for suits in self))

    def __str__(self) -> str:
        return "".join(SUITS[suit] + "*" * (suit in self.top) for suit in self.suits)


def kinds_in(scope: Scope) -> list[Kind]:
    mixes = [suits for suits in combinations_with_replacement(range(4), 4) if len(set(suits)) < 4]
    if scope == "pointless":
        mixes = [suits for suits in mixes if len(set(suits)) > 1]
    tops = [top for size in range(1, 5 if scope == "all" else 2) for top in combinations(range(4), size)]
    return [*map(Kind, mixes), *(Kind((0, 1, 2, 3), top) for top in tops)]


def suit_counts(kinds: Sequence[Kind]) -> Array:
    return np.array([[kind.suits.count(suit) for suit in range(4)] for kind in kinds])
