"""A partition being played out trick by trick, with seat 3 dealing and not winning Jack Havel."""

from collections.abc import Sequence

import numpy as np

from havilering.checking.batches import card_names
from havilering.checking.checks import card_numbers
from havilering.compiled.voids import void_bit
from havilering.errors import IllegalPlayError, StoppedError
from havilering.jit import bit
from havilering.rules.cards import DEFAULT_DEALER, SEATS, SUIT_NAMES, SUITS, Cards, in_deck_order
from havilering.rules.game import Game
from havilering.rules.partition import Partition
from havilering.rules.requests import parse_rebuilding
from havilering.rules.tricks import winning_position
from havilering.runtime.limits import Budget, Limits
from havilering.search.rebuild.backtracking import Rebuilt
from havilering.search.rebuild.first_games import checked_rebuilds
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import STOPPED, YES


class Attempt:
    """The tricks played so far, each in playing order. Raises IllegalPlayError at the first that cannot be."""

    def __init__(self, partition: Partition, steps: Sequence[Cards], suit: str = "D") -> None:
        self._suit = suit
        self._partition = partition
        self.steps: list[Cards] = []
        self.left = list(map(in_deck_order, partition.tricks))
        self.leaders = [(DEFAULT_DEALER + 1) % 4]
        self.voids: list[dict[str, int]] = [{} for _ in SEATS]  # the trick in which each was shown
        for step in steps:
            self.play(step)

    @property
    def _seats(self) -> list[int]:
        return [(self.leaders[-1] + place) % 4 for place in range(4)]

    def allows(self, cards: Cards) -> bool:
        try:
            self._winner_of(cards)
        except IllegalPlayError:
            return False
        return True

    def _winner_of(self, cards: Cards) -> int:
        if in_deck_order(cards) not in self.left:
            raise IllegalPlayError(f"{' '.join(cards)} is not one of the tricks left")
        seats = self._seats
        for seat, card in zip(seats, cards, strict=True):
            if shown := self.voids[seat].get(card[1]):
                raise IllegalPlayError(
                    f"seat {seat} cannot hold {card}: it did not follow {SUIT_NAMES[card[1]]}s in trick {shown}"
                )
        winner = seats[winning_position(cards, self._partition.rules, self._suit)]
        if "J" + self._suit in cards and winner == DEFAULT_DEALER:
            raise IllegalPlayError(f"seat {winner} is the dealer, and would win Jack Havel (J{self._suit})")
        return winner

    def play(self, cards: Cards) -> None:
        winner, seats, led = self._winner_of(cards), self._seats, cards[0][1]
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
        return rebuild_array(
            card_numbers([self.left]), self._suit, winners, Budget(limits), voids=voids, rules=self._partition.rules
        )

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
        request, tricks = parse_rebuilding(self._partition, season=self._suit), card_numbers([self._partition.tricks])
        (game,) = checked_rebuilds(request, card_numbers([steps]), np.array([leaders]) % 4, tricks, request.dealer)
        return game
