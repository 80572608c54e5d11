"""The free puzzle, which has no clues: play 13 pointless tricks one by one, so that the dealer does not win Jack Havel.

A puzzle's number is the seed of its partition. Seat 3 deals, and diamonds are in season.
"""

import functools
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, permutations

from havilering.base.splitmix import SplitMix64
from havilering.errors import IllegalPlayError, require_range
from havilering.puzzle_making.attempts import Attempt
from havilering.results.puzzles import LAST_PUZZLE
from havilering.rules.cards import in_deck_order
from havilering.rules.partition import Partition
from havilering.runtime.limits import Limits
from havilering.search.partitions.stream import partitions
from havilering.search.shared.methods import YES

_NODES_AN_OPENING = 2000
_GRADES = ((128, "easy"), (104, "medium"))  # about a third of the puzzles each


@dataclass(frozen=True)
class FreePuzzle:
    """`good_openings` is how many of the ways to play a first trick the solver can finish quickly."""

    number: int
    partition: Partition
    good_openings: int

    @property
    def grade(self) -> str:
        return next((grade for limit, grade in _GRADES if self.good_openings >= limit), "hard")


@functools.lru_cache(maxsize=64)
def free_puzzle(number: int) -> FreePuzzle:
    tricks = list(next(partitions(seed=require_range("the puzzle number", number, 1, LAST_PUZZLE))).tricks)
    SplitMix64(number).shuffle(tricks)
    partition, good = Partition(tuple(map(in_deck_order, tricks))), 0
    for opening in chain.from_iterable(map(permutations, tricks)):
        with suppress(IllegalPlayError):
            good += Attempt(partition, [opening]).rest(Limits(nodes=_NODES_AN_OPENING)).statuses[0] == YES
    return FreePuzzle(number, partition, int(good))
