"""What a solver has pencilled in on the grid of a rebuild puzzle. A *turn* is a trick's number, counted from 0.

It uses only the plain rules, so that the exact count, which confirms each puzzle, shares nothing with it.
"""

import copy
from collections.abc import Iterable, Sequence
from itertools import product

from havilering.jit import each_bit, lowest_bit
from havilering.results.puzzles import Clue
from havilering.rules.cards import CARD_INDEX, DECK, DEFAULT_DEALER, RANKS, SEATS, SUITS
from havilering.rules.partition import Partition
from havilering.rules.tricks import winning_position


class ContradictionError(Exception):
    """What is pencilled in cannot all be true. The message says why."""


def as_set(cards: Iterable[str]) -> int:
    return sum(1 << CARD_INDEX[card] for card in cards)


def cards_of(cards: int) -> list[str]:
    return [DECK[index] for index in each_bit(cards)]


OF_SUIT = {suit: as_set(rank + suit for rank in RANKS) for suit in SUITS}


class Grid:
    def __init__(self, partition: Partition, suit: str, clues: Iterable[Clue]) -> None:
        self.rules = partition.rules
        self.suit = suit
        self.tricks = [as_set(trick) for trick in partition.tricks]
        self.trick_with = {card: as_set(trick) for trick in partition.tricks for card in trick}
        self.turns = range(len(self.tricks))

        self.possible = [[sum(self.tricks)] * 4 for _ in self.turns]  # by turn and seat: a set of cards
        self.placed = [[""] * 4 for _ in self.turns]
        self.named = [0 for _ in self.turns]  # the turn's trick, once that is known
        self.leaders = [{(DEFAULT_DEALER + 1) % 4}, *(set(SEATS) for _ in self.turns)]  # and the last trick's winner
        self.voids_noted: set[tuple[int, int]] = set()  # as turn and seat
        for trick, seat, card in clues:
            self.place(trick - 1, seat, card)

    def copy(self) -> "Grid":
        twin = copy.copy(self)
        twin.possible = [row.copy() for row in self.possible]
        twin.placed = [row.copy() for row in self.placed]
        twin.named = self.named.copy()
        twin.leaders = self.leaders.copy()
        twin.voids_noted = self.voids_noted.copy()
        return twin

    @property
    def is_full(self) -> bool:
        return all(map(all, self.placed))

    def open_seats(self, turn: int) -> list[int]:
        return [seat for seat, card in enumerate(self.placed[turn]) if not card]

    def keep(self, turn: int, seat: int, cards: int) -> bool:
        """Cross out all but these cards. Returns whether that changed anything."""
        before = self.possible[turn][seat]
        if not before & cards:
            raise ContradictionError(f"seat {seat} has no card for trick {turn + 1}")
        self.possible[turn][seat] = before & cards
        return before & cards != before

    def keep_leaders(self, turn: int, seats: set[int]) -> bool:
        before = self.leaders[turn]
        if not before & seats:
            raise ContradictionError(f"the wrong seat wins trick {turn}")
        self.leaders[turn] = before & seats
        return self.leaders[turn] != before

    def place(self, turn: int, seat: int, card: str) -> Clue:
        self.placed[turn][seat] = card
        alone = as_set([card])
        for other in SEATS:
            self.keep(turn, other, alone if other == seat else ~alone)
        return Clue(turn + 1, seat, card)

    def name(self, turn: int, trick: int) -> None:
        self.named[turn] = trick
        for other, seat in product(self.turns, SEATS):
            self.keep(other, seat, trick if other == turn else ~trick)

    def led_suit(self, turn: int) -> str | None:
        """If it is known, and so is the leader."""
        if len(self.leaders[turn]) > 1:
            return None
        cards = self.possible[turn][min(self.leaders[turn])]
        suit = DECK[lowest_bit(cards)][1]
        return None if cards & ~OF_SUIT[suit] else suit

    def later_card(self, turn: int, seat: int, suit: str) -> str | None:
        """One of this suit that the seat is known to play after this turn."""
        return next((row[seat] for row in self.placed[turn + 1 :] if row[seat][1:] == suit), None)

    def winner(self, cards: Sequence[str], leader: int) -> int:
        """Of cards given by seat."""
        return (leader + winning_position([*cards[leader:], *cards[:leader]], self.rules, self.suit)) % 4
