"""Partitions and games as arrays. Only `checks` makes these, so whatever is in one has been checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, ClassVar

import numpy as np

from havilering.checking.tables import checker_tables
from havilering.jit import Array, Int8s, Int16s
from havilering.rules.cards import DECK, ranks_of
from havilering.rules.game import NO_PLAYERS, Game, PlayedTrick
from havilering.rules.house import Rules
from havilering.rules.partition import Partition

_NAMES = np.array(DECK, object)


def card_names(cards: Int8s) -> Any:
    """An array of card numbers as nested lists of strings."""
    return _NAMES[cards].tolist()


@dataclass(frozen=True)
class PartitionBatch:
    """Checked pointless partitions, with a cursor each if the search can be resumed."""

    noun: ClassVar[str] = "partition"
    cards: Int8s  # (n, tricks, 4)
    cursors: list[str] | None
    ranks: str
    rules: Rules

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Partition]:
        for row, cards in enumerate(self.cards):
            yield Partition(card_names(cards), self.rules, self.cursors[row] if self.cursors else None)


@dataclass(frozen=True)
class GameBatch:
    """Checked games of one deck. Cards are places in deck order. Iterate to get `Game` objects."""

    noun: ClassVar[str] = "game"
    cards: Int8s  # (n, 13, 4), in playing order
    leaders: Int8s  # (n, 13)
    winners: Int8s  # (n, 13)
    hands: Int8s  # (n, 4, 13)
    scores: Int16s  # (n, 13)
    seasonal_suit: str
    rules: Rules
    labels: Int16s = field(repr=False)  # (n, 13): all that each trick scores, as `labels.py` numbers it
    players: tuple[str, ...] = NO_PLAYERS
    origin: Mapping[str, int | str | Array] = field(default_factory=dict)  # each value is the same for all, or an array

    @property
    def ranks(self) -> str:
        return ranks_of(card_names(self.cards[0].ravel()))

    @property
    def totals(self) -> Array:
        return np.asarray(self.scores.sum(axis=1))

    @property
    def odd_scores(self) -> Array:
        """The points of seats 1 and 3."""
        return np.asarray(np.einsum("ij,ij->i", self.scores, self.winners & 1, dtype=np.int64))

    @property
    def dealers(self) -> Array:
        return np.asarray((self.leaders[:, 0] + 3) % 4)

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, rows: slice) -> "GameBatch":
        arrays = {name: value[rows] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        origin = {key: value[rows] if isinstance(value, np.ndarray) else value for key, value in self.origin.items()}
        return replace(self, origin=origin, **arrays)  # type: ignore[arg-type]

    def __iter__(self) -> Iterator[Game]:
        categories = checker_tables(self.rules).categories
        for game in range(len(self)):
            columns = (array[game].tolist() for array in (self.leaders, self.winners, self.scores, self.labels))
            tricks = tuple(
                PlayedTrick(tuple(cards), tuple((leader + i) % 4 for i in range(4)), winner, score, categories[label])
                for cards, leader, winner, score, label in zip(card_names(self.cards[game]), *columns, strict=True)
            )
            origin = {k: v[game].item() if isinstance(v, np.ndarray) else v for k, v in self.origin.items()}
            dealer = (tricks[0].seats[0] + 3) % 4
            yield Game(
                card_names(self.hands[game]), tricks, self.seasonal_suit, dealer, self.players, self.rules, origin
            )


def joined(batches: Sequence[GameBatch]) -> GameBatch:
    """Batches of one season and rules as one. It does not keep where its games came from."""
    first = batches[0]
    names = [name for name, value in vars(first).items() if isinstance(value, np.ndarray)]
    arrays: dict[str, Any] = {name: np.concatenate([vars(batch)[name] for batch in batches]) for name in names}
    return replace(first, origin={}, **arrays)


@dataclass(frozen=True)
class Interleaved:
    """Rows that take a game from each batch in turn. A later batch has as many games as the first, or one fewer."""

    noun: ClassVar[str] = "game"
    batches: tuple[GameBatch, ...]

    def __len__(self) -> int:
        return sum(map(len, self.batches))

    def __getitem__(self, rows: slice) -> "Interleaved":
        """Only from the first row on."""
        kept, turns = range(len(self))[rows], len(self.batches)
        return Interleaved(
            tuple(batch[: len(kept[turn::turns])] for turn, batch in enumerate(self.batches[: len(kept)]))
        )

    def __iter__(self) -> Iterator[Game]:
        return (game for games in zip_longest(*self.batches) for game in games if game)
