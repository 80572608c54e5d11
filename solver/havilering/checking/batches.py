"""Deals, partitions and games as arrays, which is how records travel between readers, commands and writers.

`checks.py` makes them. Its `checked_` functions raise at a bad row. `replay_batch` instead says which rows are legal,
and its caller must pass on only those.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat, zip_longest
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from havilering.checking.tables import checker_tables
from havilering.jit import Array, Int8s, Int16s
from havilering.rules.cards import DECK, SEATS, ranks_of
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game, PlayedTrick
from havilering.rules.house import Rules
from havilering.rules.partition import Partition

Record = TypeVar("Record")
Origins = Mapping[str, int | str | Array]  # each value is the same for all the rows, or is an array

_NAMES = np.array(DECK, object)
_PLAYING_ORDERS = [tuple((leader + place) % 4 for place in SEATS) for leader in SEATS]
_OBJECTS_AT_ONCE = 256


def card_names(cards: Int8s) -> Any:
    """An array of card numbers as nested lists of strings."""
    return _NAMES[cards].tolist()


def _grouped(items: Any, size: int) -> Iterator[tuple[Any, ...]]:
    return zip(*[iter(items)] * size, strict=True)


def _card_groups(cards: Int8s) -> Iterator[tuple[Any, ...]]:
    """Yield each row's hands or tricks, as tuples of cards."""
    _, groups, size = cards.shape
    return _grouped(_grouped(card_names(cards.ravel()), size), groups)


def _origins(origin: Origins, count: int) -> Iterator[dict[str, int | str]]:
    columns = [value.tolist() if isinstance(value, np.ndarray) else [value] * count for value in origin.values()]
    return (dict(zip(origin, values, strict=True)) for _, *values in zip(range(count), *columns, strict=True))


def _already_checked(kind: type[Record], **fields: object) -> Record:
    """Make a record without its constructor, whose checks would take several times as long as the rest."""
    record = object.__new__(kind)
    vars(record).update(fields)
    return record


class _Rows:
    """What the batches share: every array has a row for each record."""

    def _objects(self) -> Iterator[Any]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, rows: slice | Array) -> Self:
        def part(value: object) -> object:
            if isinstance(value, dict):
                return {key: part(item) for key, item in value.items()}
            return value[rows] if isinstance(value, np.ndarray) else value

        return _already_checked(type(self), **{name: part(value) for name, value in vars(self).items()})

    @property
    def first(self) -> Any:
        return next(self[:1]._objects())

    def _in_parts(self) -> Iterator[Any]:
        for start in range(0, len(self), _OBJECTS_AT_ONCE):
            yield from self[start : start + _OBJECTS_AT_ONCE]._objects()


@dataclass(frozen=True)
class PartitionBatch(_Rows):
    """Checked partitions of one deck, with a cursor each if their search can be resumed."""

    noun: ClassVar[str] = "partition"

    cards: Int8s  # (n, tricks, 4)
    points: Array
    cursors: Array | None  # of byte strings
    ranks: str
    rules: Rules

    def _objects(self) -> Iterator[Partition]:
        cursors = repeat(None) if self.cursors is None else map(bytes.decode, self.cursors.tolist())
        for tricks, cursor in zip(_card_groups(self.cards), cursors, strict=False):
            yield _already_checked(Partition, tricks=tricks, rules=self.rules, cursor=cursor)

    def __iter__(self) -> Iterator[Partition]:
        return self._in_parts()


@dataclass(frozen=True)
class DealBatch(_Rows):
    """Checked whole deals of one deck."""

    noun: ClassVar[str] = "deal"

    hands: Int8s  # (n, 4, tricks)
    dealers: Array
    seasonal_suit: str
    rules: Rules
    origin: Origins = field(default_factory=dict)

    def _objects(self) -> Iterator[Deal]:
        shared = {"seasonal_suit": self.seasonal_suit, "rules": self.rules}
        rows = zip(_card_groups(self.hands), self.dealers.tolist(), _origins(self.origin, len(self)), strict=True)
        for hands, dealer, origin in rows:
            yield _already_checked(Deal, hands=hands, dealer=dealer, origin=origin, **shared)

    def __iter__(self) -> Iterator[Deal]:
        return self._in_parts()


@dataclass(frozen=True)
class GameBatch(_Rows):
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
    origin: Origins = field(default_factory=dict)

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

    @property
    def figures(self) -> dict[str, Array]:
        """The numbers that files give beside the play, by their columns' names."""
        totals, odd = self.totals, self.odd_scores
        return {"total": totals, "score_02": totals - odd, "score_13": odd, "dealer": self.dealers}

    @property
    def deals(self) -> DealBatch:
        origin = {key: value for key, value in self.origin.items() if key != "reward"}
        return DealBatch(self.hands, self.dealers, self.seasonal_suit, self.rules, origin)

    def _played_tricks(self) -> Iterator[tuple[PlayedTrick, ...]]:
        leaders, winners, scores, labels = (
            column.ravel().tolist() for column in (self.leaders, self.winners, self.scores, self.labels)
        )
        cards = _grouped(card_names(self.cards.ravel()), 4)
        seats = map(_PLAYING_ORDERS.__getitem__, leaders)
        categories = map(checker_tables(self.rules).categories.__getitem__, labels)
        tricks = map(tuple.__new__, repeat(PlayedTrick), zip(cards, seats, winners, scores, categories, strict=True))
        return _grouped(tricks, self.cards.shape[1])

    def _objects(self) -> Iterator[Game]:
        shared = {"seasonal_suit": self.seasonal_suit, "players": self.players, "rules": self.rules}
        columns = _card_groups(self.hands), self._played_tricks(), self.dealers.tolist()
        for hands, tricks, dealer, origin in zip(*columns, _origins(self.origin, len(self)), strict=True):
            yield _already_checked(Game, hands=hands, tricks=tricks, dealer=dealer, origin=origin, **shared)

    def __iter__(self) -> Iterator[Game]:
        return self._in_parts()


RecordBatch = GameBatch | DealBatch | PartitionBatch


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
