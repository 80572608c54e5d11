"""Tricks of the catalogue as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from havilering.jit import Array, Int8s
from havilering.rules.cards import DECK, Cards
from havilering.rules.house import Rules
from havilering.rules.tricks import Trick


@dataclass(frozen=True)
class TrickBatch:
    noun: ClassVar[str] = "trick"

    cards: Int8s  # (n, 4)
    points: Array
    kinds: Array  # each trick's place in `category_lists`
    category_lists: Sequence[Cards]
    rules: Rules

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, rows: slice) -> "TrickBatch":
        return replace(self, cards=self.cards[rows], points=self.points[rows], kinds=self.kinds[rows])

    def __iter__(self) -> Iterator[Trick]:
        for (a, b, c, d), points, kind in zip(
            self.cards.tolist(), self.points.tolist(), self.kinds.tolist(), strict=True
        ):
            yield Trick((DECK[a], DECK[b], DECK[c], DECK[d]), points, self.category_lists[kind], None, self.rules)
