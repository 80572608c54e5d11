"""What a solver has pencilled in on the grid of a rebuild puzzle, and which fact crossed out each card.

It uses only the plain rules, so that the exact count, which confirms each puzzle, shares nothing with it.
"""

import copy
from collections.abc import Iterable, Sequence

from havilering.jit import lowest_bit
from havilering.puzzle_making.facts import OF_SUIT, Fact, as_set, cards_of, in_short
from havilering.results.puzzles import Clue
from havilering.rules.cards import DECK, DEFAULT_DEALER, SEATS
from havilering.rules.partition import Partition
from havilering.rules.tricks import winning_position


class ContradictionError(Exception):
    """What is pencilled in cannot all be true. The message says why, and `facts` are all that it rests on."""

    def __init__(self, message: str, facts: Iterable[Fact]) -> None:
        super().__init__(message)
        self.facts = tuple(facts)


def placing(turn: int, seat: int, card: str) -> Fact:
    return Fact("placed", turn, (seat,), as_set([card]))


class Grid:
    def __init__(self, partition: Partition, suit: str, clues: Iterable[Clue]) -> None:
        self.rules = partition.rules
        self.suit = suit
        self.tricks = [as_set(trick) for trick in partition.tricks]
        self.trick_with = {card: as_set(trick) for trick in partition.tricks for card in trick}
        self.turns = range(len(self.tricks))
        self.pack = sum(self.tricks)

        self.possible = [[self.pack] * 4 for _ in self.turns]  # by turn and seat: a set of cards
        self.placed = [[""] * 4 for _ in self.turns]
        self.named = [0 for _ in self.turns]  # the turn's trick, once that is known
        self.leaders = [{(DEFAULT_DEALER + 1) % 4}, *(set(SEATS) for _ in self.turns)]  # and the last trick's winner
        self.voids_noted: set[tuple[int, int]] = set()  # as turn and seat
        self._crossed_out: list[list[tuple[tuple[int, Fact], ...]]] = [[()] * 4 for _ in self.turns]
        self.why_leaders: list[tuple[Fact, ...]] = [() for _ in self.leaders]
        for trick, seat, card in clues:
            self.learn(placing(trick - 1, seat, card))

    def copy(self) -> "Grid":
        twin = copy.copy(self)
        twin.possible = [row.copy() for row in self.possible]
        twin.placed = [row.copy() for row in self.placed]
        twin._crossed_out = [row.copy() for row in self._crossed_out]
        twin.named = self.named.copy()
        twin.leaders = self.leaders.copy()
        twin.why_leaders = self.why_leaders.copy()
        twin.voids_noted = self.voids_noted.copy()
        return twin

    @property
    def is_full(self) -> bool:
        return all(map(all, self.placed))

    def open_seats(self, turn: int) -> list[int]:
        return [seat for seat, card in enumerate(self.placed[turn]) if not card]

    def naming(self, turn: int) -> Fact:
        return Fact("named", turn, (), self.named[turn])

    def placings(self, turn: int) -> list[Fact]:
        return [placing(turn, seat, card) for seat, card in enumerate(self.placed[turn]) if card]

    def why_not(self, turn: int, seat: int, cards: int) -> list[Fact]:
        """Facts that between them cross out these cards, which must all be crossed out."""
        if card := self.placed[turn][seat]:
            return [placing(turn, seat, card)]
        cards &= self.pack
        facts = []
        if self.named[turn] and cards & ~self.named[turn]:
            facts.append(self.naming(turn))
            cards &= self.named[turn]
        while cards:  # as few as a greedy choice gives
            ruled_out, fact = max(self._crossed_out[turn][seat], key=lambda each: (each[0] & cards).bit_count())
            facts.append(fact)
            cards &= ~ruled_out
        return facts

    def _contradiction(
        self, fact: Fact, because: Sequence[Fact], against: Sequence[Fact], clash: str
    ) -> ContradictionError:
        reasons = f" (since {'; '.join(map(str, because))})" if because else ""
        return ContradictionError(f"{fact}{reasons}, {clash}", [*because, *against])

    def _keep(self, turn: int, seat: int, cards: int, fact: Fact, because: Sequence[Fact]) -> None:
        before = self.possible[turn][seat]
        if not before & cards:
            against = self.why_not(turn, seat, cards)
            nothing_left = f"which leaves nothing for seat {seat} in trick {turn + 1}: {in_short(against, turn)}"
            raise self._contradiction(
                fact, because, against, f"though {against[0]}" if self.placed[turn][seat] else nothing_left
            )
        self.possible[turn][seat] = before & cards
        self._crossed_out[turn][seat] += ((self.pack & ~cards, fact),)

    def _keep_leaders(self, fact: Fact, because: Sequence[Fact]) -> bool:
        before, against = self.leaders[fact.turn], self.why_leaders[fact.turn]
        if not before & set(fact.seats):
            raise self._contradiction(fact, because, against, f"though {in_short(against)}")
        if before <= set(fact.seats):
            return False
        self.leaders[fact.turn] = before & set(fact.seats)
        self.why_leaders[fact.turn] = (*(against if not set(fact.seats) <= before else ()), fact)
        return True

    def learn(self, fact: Fact, because: Sequence[Fact] = ()) -> bool:
        """Cross out all that a fact rules out. Returns whether there was any such thing."""
        if fact.kind == "leads":
            return self._keep_leaders(fact, because)
        changes = [limit for limit in fact.limits(self.turns) if self.possible[limit[0]][limit[1]] & ~limit[2]]
        for turn, seat, cards in changes:
            self._keep(turn, seat, cards, fact, because)
        if fact.kind == "placed":
            (self.placed[fact.turn][fact.seats[0]],) = cards_of(fact.cards)
        elif fact.kind == "named":
            self.named[fact.turn] = fact.cards
        return bool(changes)

    def led_suit(self, turn: int) -> str | None:
        """If it is known, and so is the leader."""
        if len(self.leaders[turn]) > 1:
            return None
        cards = self.possible[turn][min(self.leaders[turn])]
        suit = DECK[lowest_bit(cards)][1]
        return None if cards & ~OF_SUIT[suit] else suit

    def why_led(self, turn: int, suit: str) -> list[Fact]:
        return [*self.why_leaders[turn], *self.why_not(turn, min(self.leaders[turn]), ~OF_SUIT[suit])]

    def later_card(self, turn: int, seat: int, suit: str) -> Fact | None:
        """One of this suit that the seat is known to play after this turn."""
        later = (each for each in self.turns[turn + 1 :] if self.placed[each][seat][1:] == suit)
        return next((placing(each, seat, self.placed[each][seat]) for each in later), None)

    def winner(self, cards: Sequence[str], leader: int) -> int:
        """Of cards given by seat."""
        return (leader + winning_position([*cards[leader:], *cards[:leader]], self.rules, self.suit)) % 4
