"""The checker's tables, made by asking the plain Python rules about every case."""

import functools
from itertools import combinations, product
from math import comb
from typing import Annotated, NamedTuple

import numpy as np

from havilering.checking.labels import LABELS_A_COMBINATION
from havilering.files import cache
from havilering.jit.layouts import Array, Int8s, Int16s, Int32s, Layout
from havilering.rules import cards, house, tricks
from havilering.rules.cards import DECK, RANKS, SUITS, Cards
from havilering.rules.house import DEALERS_JACK, JACK, LAST, Rules
from havilering.source_files import as_imported

TRICKS = comb(52, 4)
_MOST_COMBINATIONS = 127


class Lookup(Layout):
    """Filled once for a set of rules, and then only read."""

    colex: Annotated[Int32s, 4, 52]  # summed over a trick's sorted cards, gives its place in `combination`
    combination: Annotated[Int8s, TRICKS]
    points: Annotated[Int16s, _MOST_COMBINATIONS * LABELS_A_COMBINATION]  # by label
    winner: Annotated[Int8s, 256, 256]  # by suits, then by how many of the four cards rank below each


class CheckerTables(NamedTuple):
    lookup: Lookup
    categories: list[Cards]  # by label


@functools.lru_cache(maxsize=8)
def checker_tables(rules: Rules) -> CheckerTables:
    sources = [as_imported(str(file)) for file in (cards.__file__, house.__file__, tricks.__file__, __file__)]
    combination, names, winner = cache.arrays(cache.entry_name("checker", sources, rules), lambda: _build(rules))
    categories = [
        tuple(category for category in (*name.split(","), jack, last) if category and rules[category])
        for name, jack, last in product(names.tolist(), ("", JACK, DEALERS_JACK), ("", LAST))
    ]
    lookup = Lookup()
    lookup.colex[:] = [[comb(card, place + 1) for card in range(52)] for place in range(4)]
    lookup.combination[:] = combination
    lookup.points[: len(categories)] = [tricks.points_of(found, rules) for found in categories]
    lookup.winner[:] = winner
    return CheckerTables(lookup, categories)


def _build(rules: Rules) -> list[Array]:
    numbers = {"": 0}
    descending = [
        numbers.setdefault(",".join(tricks.combination_categories(trick, rules)), len(numbers))
        for trick in combinations(DECK[::-1], 4)
    ]
    winners = [
        tricks.winning_position([rank + suit for rank, suit in zip(ranks, suits, strict=True)])
        for suits in product(SUITS, repeat=4)
        for ranks in product(RANKS[:4], repeat=4)
    ]
    return [np.array(descending[::-1], np.int8), np.array(list(numbers)), np.array(winners, np.int8).reshape(256, 256)]
