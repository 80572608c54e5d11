"""Partitions and games as arrays. Making a batch checks it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from havilering.checking.kernels import KNOWN_WORDS, first_bad_partition, replay_games, spell_hands
from havilering.checking.tables import checker_tables
from havilering.errors import CheckError
from havilering.rules.cards import CARD_INDEX, DECK, deck_of, ranks_of
from havilering.rules.game import NO_PLAYERS, Game, PlayedTrick
from havilering.rules.house import Rules
from havilering.rules.partition import Partition
from havilering.runtime.cache import Array

_NAMES = np.array(DECK, object)


def card_names(cards: Array) -> Any:
    """An array of card numbers as nested lists of strings."""
    return _NAMES[cards].tolist()


def check_pointless(partitions: Array, ranks: str, rules: Rules) -> None:
    """Raise unless each row of `partitions`, shaped (n, tricks, 4), splits the deck into pointless tricks."""
    deck = sum(1 << CARD_INDEX[card] for card in deck_of(ranks))
    words = np.ascontiguousarray(partitions).view(np.uint32).reshape(len(partitions), len(ranks))
    bad = first_bad_partition(checker_tables(rules).lookup, words, deck, np.full(2 * KNOWN_WORDS, -1, np.int64))
    if bad >= 0:
        raise CheckError(f"the search made a partition that is not pointless: {partitions[bad].tolist()}")


@dataclass(frozen=True)
class PartitionBatch:
    """Checked pointless partitions, with a cursor each if the search can be resumed."""

    cards: Array  # (n, tricks, 4)
    cursors: list[str] | None
    ranks: str
    rules: Rules

    def __post_init__(self) -> None:
        check_pointless(self.cards, self.ranks, self.rules)

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Partition]:
        for row, cards in enumerate(self.cards):
            yield Partition(card_names(cards), self.rules, self.cursors[row] if self.cursors else None)


@dataclass(frozen=True)
class GameBatch:
    """Checked games of one deck. Cards are places in deck order. Iterate to get `Game` objects."""

    cards: Array  # (n, 13, 4), in playing order
    leaders: Array  # (n, 13)
    winners: Array  # (n, 13)
    hands: Array  # (n, 4, 13)
    scores: Array  # (n, 13)
    seasonal_suit: str
    rules: Rules
    _labels: Array = field(repr=False)
    players: tuple[str, ...] = NO_PLAYERS
    origin: Mapping[str, Any] = field(default_factory=dict)  # each value is the same for all, or an array

    @property
    def ranks(self) -> str:
        return ranks_of(card_names(self.cards[0].ravel()))

    @property
    def totals(self) -> Array:
        return np.asarray(self.scores.sum(axis=1))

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
            columns = (array[game].tolist() for array in (self.leaders, self.winners, self.scores, self._labels))
            tricks = tuple(
                PlayedTrick(tuple(cards), tuple((leader + i) % 4 for i in range(4)), winner, score, categories[label])
                for cards, leader, winner, score, label in zip(card_names(self.cards[game]), *columns, strict=True)
            )
            origin = {k: v[game].item() if isinstance(v, np.ndarray) else v for k, v in self.origin.items()}
            dealer = (tricks[0].seats[0] + 3) % 4
            yield Game(
                card_names(self.hands[game]), tricks, self.seasonal_suit, dealer, self.players, self.rules, origin
            )


def replay_batch(cards: Array, leaders: Array, suit: str, rules: Rules) -> tuple[GameBatch, Array]:
    """Score games given by their play, and say which are legal. The rows of the others mean nothing."""
    count, tricks = leaders.shape
    cards, leaders = np.array(cards, np.int8, order="C"), np.array(leaders, np.int8, order="C")
    winners, labels = np.zeros((count, tricks), np.int8), np.zeros((count, tricks), np.int16)
    masks, hands, legal = np.zeros((count, 4), np.int64), np.zeros((count, 4, tricks), np.int8), np.zeros(count, bool)
    lookup = checker_tables(rules).lookup
    replay_games(lookup, cards, leaders, CARD_INDEX["J" + suit], winners, labels, masks, legal)
    spell_hands(masks, hands)
    return GameBatch(cards, leaders, winners, hands, lookup.points[labels], suit, rules, labels), legal


def checked_batch(cards: Array, leaders: Array, suit: str, rules: Rules) -> GameBatch:
    batch, legal = replay_batch(cards, leaders, suit, rules)
    if not legal.all():
        raise CheckError(f"the search made an illegal game: {cards[legal.argmin()].tolist()}")
    return batch


def as_batch(game: Game) -> GameBatch:
    """One finished game as a batch."""
    cards = np.array([[[CARD_INDEX[card] for card in trick.cards] for trick in game.tricks]])
    leaders = np.array([[trick.seats[0] for trick in game.tricks]])
    batch = checked_batch(cards, leaders, game.seasonal_suit, game.rules)
    return replace(batch, players=game.players, origin=game.origin)
