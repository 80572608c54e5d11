"""Which combinations four cards make, whatever those are worth."""

import functools
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from havilering.rules.cards import RANKS, Cards

COUNT_VALUES = dict(zip(RANKS, (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1), strict=True))
_SETS = {2: "Pair", 3: "Prial", 4: "Morny"}
_ALL_PLACES = (0, 1, 2, 3)
_SUBSETS = [places for size in (1, 2, 3, 4) for places in combinations(_ALL_PLACES, size)]

Places = tuple[int, ...]


class OwnCategory(NamedTuple):
    """A designer's combination: each set of cards with this `count`, or else with just these `ranks`."""

    name: str
    points: int
    count: int | None  # type: ignore[assignment]
    ranks: str | None  # in rising order

    def to_json(self) -> dict[str, int | str]:
        return {**({"ranks": self.ranks} if self.ranks else {"count": self.count or 0}), "points": self.points}


class Definitions(NamedTuple):
    """The part of the rules that says what is a combination."""

    values: tuple[int, ...]  # by rank
    wrap: bool
    own: tuple[OwnCategory, ...]


def _longest_runs(ranks: str, wrap: bool) -> list[Places]:
    ladder = RANKS + RANKS[:3] if wrap else RANKS
    for size in (4, 3):
        runs = [set(ladder[start : start + size]) for start in range(len(ladder) - size + 1)]
        if longest := [places for places in combinations(_ALL_PLACES, size) if {ranks[i] for i in places} in runs]:
            return longest
    return []


@functools.lru_cache(maxsize=2**13)
def _rank_facts(ranks: str, definitions: Definitions) -> tuple[list[tuple[str, Places]], list[Places]]:
    """The combinations that ranks alone decide, and the places of each longest run."""
    values = [definitions.values[RANKS.index(rank)] for rank in ranks]
    counts = {places: sum(values[i] for i in places) for places in _SUBSETS}
    found = [(str(wanted), places) for wanted in (15, 31) for places, count in counts.items() if count == wanted]
    for rank, times in Counter(ranks).items():
        if times > 1:
            found.append((_SETS[times], tuple(i for i in _ALL_PLACES if ranks[i] == rank)))
    for own in definitions.own:
        wanted_ranks = sorted(own.ranks or "")
        for places, count in counts.items():
            if count == own.count or sorted(ranks[i] for i in places) == wanted_ranks:
                found.append((own.name, places))
    return found, _longest_runs(ranks, definitions.wrap)


def combinations_in(trick: Sequence[str], definitions: Definitions) -> list[tuple[str, Places]]:
    """Each combination's category, with the places of the cards that make it."""
    first, second, third, fourth = trick
    by_rank, runs = _rank_facts(first[0] + second[0] + third[0] + fourth[0], definitions)
    found = by_rank.copy()
    for run in runs:
        found.append((f"{len(run)}-{'ruffle' if len({trick[i][1] for i in run}) == 1 else 'run'}", run))
    if first[1] == second[1] == third[1] == fourth[1]:
        found.append(("Flush", _ALL_PLACES))
    return found


def sample_tricks(pack: str) -> Iterator[Cards]:
    """Tricks that, between them, score in every way that the pack allows."""
    for ranks in combinations_with_replacement(pack, 4):
        for suits in ("DHSC", "DDDD", "HDDD", "DHDD", "DDHD", "DDDH"):
            trick = tuple(map(operator.add, ranks, suits))
            if len(set(trick)) == 4:
                yield trick
