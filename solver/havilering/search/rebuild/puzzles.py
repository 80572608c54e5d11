"""Rebuilding as a puzzle: play 13 pointless tricks one by one, so that the dealer does not win Jack Havel.

A puzzle's number is the seed of its partition. Seat 3 deals, and diamonds are in season.
"""

import functools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, permutations

import numpy as np

from havilering.checking.batches import card_names
from havilering.compiled.voids import void_bit
from havilering.errors import IllegalPlayError, StoppedError, require_range
from havilering.jit.bits import bit
from havilering.rules.cards import DEFAULT_DEALER, SEATS, SUIT_NAMES, SUITS, Cards, in_deck_order
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.partition import Partition
from havilering.rules.tricks import winning_position
from havilering.runtime.limits import Budget, Limits
from havilering.search.methods import STOPPED, YES
from havilering.search.partitions.stream import partitions
from havilering.search.rebuild.all_games import Question
from havilering.search.rebuild.backtracking import Rebuilt
from havilering.search.rebuild.games import as_array, rebuild_array
from havilering.splitmix import SplitMix64

LAST_PUZZLE = 999_999
_SUIT = "D"
_NODES_AN_OPENING = 2000
_GRADES = ((128, "easy"), (104, "medium"))  # about a third of the puzzles each


@dataclass(frozen=True)
class Puzzle:
    """`good_openings` is how many of the ways to play a first trick the solver can finish quickly."""

    number: int
    partition: Partition
    good_openings: int

    @property
    def grade(self) -> str:
        return next((grade for limit, grade in _GRADES if self.good_openings >= limit), "hard")


@functools.lru_cache(maxsize=64)
def puzzle(number: int) -> Puzzle:
    tricks = list(next(partitions(seed=require_range("the puzzle number", number, 1, LAST_PUZZLE))).tricks)
    SplitMix64(number).shuffle(tricks)
    partition, good = Partition(tuple(map(in_deck_order, tricks))), 0
    for opening in chain.from_iterable(map(permutations, tricks)):
        with suppress(IllegalPlayError):
            good += Attempt(partition, [opening]).rest(Limits(nodes=_NODES_AN_OPENING)).statuses[0] == YES
    return Puzzle(number, partition, int(good))


class Attempt:
    """The tricks played so far, each in playing order. Raises IllegalPlayError at the first that cannot be."""

    def __init__(self, partition: Partition, steps: Sequence[Cards]) -> None:
        self._partition = partition
        self.steps: list[Cards] = []
        self.left = list(partition.tricks)
        self.leaders = [(DEFAULT_DEALER + 1) % 4]
        self.voids: list[dict[str, int]] = [{} for _ in SEATS]  # the trick in which each was shown
        for step in steps:
            self._play(step)

    def _play(self, cards: Cards) -> None:
        if in_deck_order(cards) not in self.left:
            raise IllegalPlayError(f"{' '.join(cards)} is not one of the tricks left")
        leader, led = self.leaders[-1], cards[0][1]
        seats = [(leader + place) % 4 for place in range(4)]
        for seat, card in zip(seats, cards, strict=True):
            if shown := self.voids[seat].get(card[1]):
                raise IllegalPlayError(
                    f"seat {seat} cannot hold {card}: it did not follow {SUIT_NAMES[card[1]]}s in trick {shown}"
                )
        winner = seats[winning_position(cards, STANDARD, _SUIT)]
        if "J" + _SUIT in cards and winner == DEFAULT_DEALER:
            raise IllegalPlayError(
                f"seat {winner} is the dealer, and would win Jack Havel (J{_SUIT}) for 6 points, not 3"
            )
        self.steps.append(cards)
        self.left.remove(in_deck_order(cards))
        self.leaders.append(winner)
        for seat, card in zip(seats, cards, strict=True):
            if card[1] != led:
                self.voids[seat].setdefault(led, len(self.steps))

    def rest(self, limits: Limits) -> Rebuilt:
        leader = self.leaders[-1]
        voids = sum(void_bit((seat - leader) % 4, SUITS.index(suit)) for seat in SEATS for suit in self.voids[seat])
        winners = sum(bit((seat - leader) % 4) for seat in SEATS if seat != DEFAULT_DEALER)
        return rebuild_array(as_array(tuple(self.left)), _SUIT, winners, Budget(limits), voids=voids)

    def finished(self, limits: Limits) -> Game | None:
        """A pointless game that starts with these steps, or None if it is proven that there is none."""
        leader, steps, leaders = self.leaders[-1], list(self.steps), self.leaders[:-1]
        if self.left:
            (cards,), (leads,), (status,) = self.rest(limits)
            if status == STOPPED:
                raise StoppedError("the solver ran out of time")
            if status != YES:
                return None
            steps, leaders = steps + card_names(cards), leaders + (leads + leader).tolist()
        return next(Question(self._partition, suit=_SUIT).checked(as_array(tuple(steps)), np.array([leaders]) % 4))
