"""Arrays for the searches, taken from the catalogue and cached so that a warm run never loads DuckDB."""

import functools
from itertools import permutations
from typing import NamedTuple

import numpy as np

from havilering.catalogue.database import cache_name, connect, ordered_query
from havilering.files import cache
from havilering.jit import Array, Int8s, Int16s
from havilering.rules.house import Rules, counting_rules

_VERSION = 2  # of the arrays below: raise it when one of them changes
_CARDS = "card1, card2, card3, card4"
SHAPES = 6
PLAIN_SHAPE = 0
FLUSH_SHAPE = 5
MOST_PATTERNS = 1820  # multisets of four ranks
MOST_WITH_A_RANK = 455


class Patterns(NamedTuple):
    """Patterns in rising order. A suiting is four suits as base-4 digits, the lowest card's first."""

    ranks: Int8s  # (patterns, 4)
    points: Int16s  # (patterns, 256) by suiting; -1 where equal ranks are not in rising suit order

    def pointless(self) -> "Patterns":
        keep = (self.points == 0).any(axis=1)
        return Patterns(self.ranks[keep], self.points[keep])

    def within(self, counts: Array) -> "Patterns":
        """Those that can be made from `counts` cards of each rank."""
        keep = (self.needs() <= counts).all(axis=1)
        return Patterns(self.ranks[keep], self.points[keep])

    def needs(self) -> Array:
        """How many cards of each rank each pattern takes: (patterns, 13)."""
        return np.asarray((self.ranks[:, :, None] == np.arange(13)).sum(axis=1))


def suit_shapes() -> Array:
    """For each suiting: 0 if no three cards share a suit, 1 to 4 for the odd card's place, 5 for a flush.

    No score depends on the suits in any other way.
    """
    suits = np.arange(256)[:, None] >> np.array([6, 4, 2, 0]) & 3
    sharing = (suits[:, :, None] == suits[:, None, :]).sum(axis=2)
    most = sharing.max(axis=1)
    return np.select([most == 4, most == 3], [FLUSH_SHAPE, sharing.argmin(axis=1) + 1], PLAIN_SHAPE).astype(np.int8)


@functools.lru_cache(maxsize=8)
def _kinds(counting: Rules) -> list[Array]:
    """A trick's *kind* numbers its list of categories; -1 is no trick. Gives ranks, kinds in two orders, and lists."""

    def build() -> list[Array]:
        with connect(counting) as database:
            query = f"SELECT {_CARDS}, dense_rank() OVER (ORDER BY categories) - 1 FROM tricks ORDER BY id"
            *columns, kinds = database.execute(query).fetchnumpy().values()
            lists = database.execute("SELECT DISTINCT categories FROM tricks ORDER BY categories").fetchall()
        cards = np.stack(columns, axis=1)
        rank_places, suit_places = np.array([4096, 256, 16, 1]), np.array([64, 16, 4, 1])
        codes, pattern_of = np.unique((cards >> 2) @ rank_places, return_inverse=True)
        by_suiting = np.full((len(codes), 256), -1, np.int16)
        by_suiting[pattern_of, (cards & 3) @ suit_places] = kinds
        by_shape, shapes = np.full((SHAPES, 1 << 16), -1, np.int16), suit_shapes()
        for order in permutations(range(4)):
            played = cards[:, order]
            by_shape[shapes[(played & 3) @ suit_places], (played >> 2) @ rank_places] = kinds
        return [(codes[:, None] // rank_places % 16).astype(np.int8), by_suiting, by_shape, np.array(lists).ravel()]

    return cache.arrays(cache_name("tables", counting, _VERSION), build)


def _points_of_kinds(rules: Rules, kinds: Array, for_no_trick: int) -> Array:
    *_, lists = _kinds(counting_rules(rules))
    points = [sum(rules[category] for category in listed.split(",") if category) for listed in lists.tolist()]
    return np.array([*points, for_no_trick], np.int16).take(kinds)


@functools.lru_cache(maxsize=8)
def patterns(rules: Rules) -> Patterns:
    ranks, by_suiting, _, _ = _kinds(counting_rules(rules))
    return Patterns(ranks, _points_of_kinds(rules, by_suiting, -1))


class EveryTrick(NamedTuple):
    """The tricks of a pack. `kinds` number their lists of categories, whatever those are worth."""

    cards: Array  # (tricks, 4), in deck order
    pattern: Array  # as `patterns` numbers them
    suiting: Array
    kinds: Array
    points: Array
    sets: Array  # of cards, in rising order
    category_lists: list[list[str]]

    def places_of(self, cards: Array) -> Array:
        """Return where rows of four cards of the pack stand here."""
        return np.asarray(np.searchsorted(self.sets, (1 << cards.astype(np.int64)).sum(axis=-1)))


@functools.lru_cache(maxsize=2)
def every_trick(rules: Rules) -> EveryTrick:
    ranks, by_suiting, _, lists = _kinds(counting_rules(rules))
    pattern, suiting = np.nonzero(by_suiting >= 0)
    cards = 4 * ranks[pattern].astype(np.int64) + (suiting[:, None] >> np.array([6, 4, 2, 0]) & 3)
    sets = (1 << cards).sum(axis=1)
    order = sets.argsort()
    kinds = by_suiting[pattern, suiting][order]
    columns = cards[order].astype(np.int8), pattern[order], suiting[order], kinds, _points_of_kinds(rules, kinds, 0)
    return EveryTrick(*columns, sets[order], [listed.split(",") for listed in lists.tolist()])


def patterns_among(chosen: Array, values: Array, rules: Rules) -> Patterns:
    """Return the patterns of some of `every_trick`, with the chosen tricks' `values` in place of their points."""
    every, ranks = every_trick(rules), patterns(rules).ranks
    table = np.full((len(ranks), 256), -1, np.int16)
    table[every.pattern[chosen], every.suiting[chosen]] = values
    is_used = (table >= 0).any(axis=1)
    return Patterns(ranks[is_used], table[is_used])


@functools.lru_cache(maxsize=8)
def points_by_shape(rules: Rules) -> Array:
    """Combination points by suit shape, then by four ranks in any order as base-16 digits."""
    _, _, by_shape, _ = _kinds(counting_rules(rules))
    return _points_of_kinds(rules, by_shape, 0)


@functools.lru_cache(maxsize=4)
def pointless_tricks(rules: Rules, order: str, seed: int | None) -> Array:
    """The pointless tricks in one of the catalogue's orders, as rows of four cards."""
    query = ordered_query(_CARDS, order, seed, pointless=True)

    def build() -> list[Array]:
        with connect(rules) as database:
            return [np.stack(list(database.execute(query).fetchnumpy().values()), axis=1).astype(np.int8)]

    return (build() if seed is not None else cache.arrays(cache_name("order", rules, query), build))[0]
