"""The checker's tables, made by asking the plain Python rules about every case."""

import functools
from collections.abc import Callable
from itertools import combinations, product
from math import comb
from typing import Annotated, NamedTuple

import numpy as np

from havilering.base.source_files import as_imported
from havilering.checking.labels import LABELS_A_COMBINATION, without_extras
from havilering.files import cache
from havilering.jit import Array, Int8s, Int16s, Int32s, Layout
from havilering.rules import cards, house, tricks, trumps
from havilering.rules import combinations as rules_combinations
from havilering.rules.cards import DECK, RANKS, SUITS, Cards
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules, categories_of, counting_rules

TRICKS = comb(52, 4)
_MOST_COMBINATIONS = 2**15 // LABELS_A_COMBINATION  # twice as many as there are ways for patterns to score


class Lookup(Layout):
    """Filled once for a set of rules, and then only read."""

    colex: Annotated[Int32s, 4, 52]  # summed over a trick's sorted cards, gives its place in `combination`
    combination: Annotated[Int16s, TRICKS]
    points: Annotated[Int16s, _MOST_COMBINATIONS * LABELS_A_COMBINATION]  # by label
    winner: Annotated[Int8s, 256, 256]  # by suits, then by how many of the four cards rank below each


class CheckerTables(NamedTuple):
    lookup: Lookup
    categories: list[Cards]  # by label


@functools.lru_cache(maxsize=16)
def _cached(build: Callable[..., list[Array]], *arguments: object) -> list[Array]:
    modules = (cards, rules_combinations, house, tricks, trumps)
    sources = [as_imported(str(file)) for file in (*(module.__file__ for module in modules), __file__)]
    return cache.arrays(cache.entry_name("checker", sources, build.__name__, arguments), lambda: build(*arguments))


def _categories_by_label(counting: Rules) -> list[Cards]:
    """Whatever they are worth. So a label means the same under all rules that differ only in their points."""
    _, names = _cached(_number_combinations, counting)
    return [
        tuple(filter(None, (*name.split(","), TRICK, jack, last)))
        for name, jack, last in product(names.tolist(), ("", JACK, DEALERS_JACK), ("", LAST))
    ]


@functools.lru_cache(maxsize=8)
def category_counts(counting: Rules) -> Array:
    """By label, and by category in the order of `categories_of`: how often a trick has it."""
    names = categories_of(counting)
    return np.array([[found.count(name) for name in names] for found in _categories_by_label(counting)], np.int8)


@functools.lru_cache(maxsize=16)
def checker_tables(rules: Rules, season: str = "D") -> CheckerTables:
    """The season matters only to who wins."""
    combination, _ = _cached(_number_combinations, counting_rules(rules))
    (winner,) = _cached(_find_winners, Rules(trumps=rules.trumps), season)
    categories = [tuple(filter(rules.__getitem__, found)) for found in _categories_by_label(counting_rules(rules))]
    lookup = Lookup()
    lookup.colex[:] = [[comb(card, place + 1) for card in range(52)] for place in range(4)]
    lookup.combination[:] = combination
    lookup.points[: len(categories)] = [tricks.points_of(found, rules) for found in categories]
    lookup.winner[:] = winner
    return CheckerTables(lookup, categories)


def labels_of(sorted_tricks: Array, rules: Rules) -> Array:
    """Of rows of four cards, without Jack Havel and Last."""
    lookup = checker_tables(rules).lookup
    return np.asarray(lookup.combination[lookup.colex[np.arange(4), sorted_tricks].sum(axis=1)] * LABELS_A_COMBINATION)


def combination_points(labels: Array, rules: Rules) -> Array:
    """A label also names categories that are worth nothing, so only this tells whether a trick is pointless."""
    return np.asarray(checker_tables(rules).lookup.points[without_extras(labels)] - rules[TRICK])


def _number_combinations(rules: Rules) -> list[Array]:
    numbers = {"": 0}
    descending = [
        numbers.setdefault(",".join(tricks.combination_categories(trick, rules)), len(numbers))
        for trick in combinations(DECK[::-1], 4)
    ]
    return [np.array(descending[::-1], np.int16), np.array(list(numbers))]


def _find_winners(rules: Rules, season: str) -> list[Array]:
    winners = [
        tricks.winning_position([rank + suit for rank, suit in zip(ranks, suits, strict=True)], rules, season)
        for suits in product(SUITS, repeat=4)
        for ranks in product(RANKS[:4], repeat=4)
    ]
    return [np.array(winners, np.int8).reshape(256, 256)]
