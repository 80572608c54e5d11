"""What a solver can know of a rebuild puzzle. A *turn* is a trick's number, counted from 0."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from havilering.jit import each_bit
from havilering.rules.cards import CARD_INDEX, DECK, RANKS, SEATS, SUIT_NAMES, SUITS
from havilering.rules.notation import in_words


def as_set(cards: Iterable[str]) -> int:
    return sum(1 << CARD_INDEX[card] for card in cards)


def cards_of(cards: int) -> list[str]:
    return [DECK[index] for index in each_bit(cards)]


OF_SUIT = {suit: as_set(rank + suit for rank in RANKS) for suit in SUITS}


def listed(items: Iterable[object], joint: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


class Fact(NamedTuple):
    kind: Literal["placed", "named", "void", "follows", "among", "leads"]
    turn: int
    seats: tuple[int, ...] = ()  # one; but none for a trick that is named, and all that may lead
    cards: int = 0  # as a set; a whole suit for a void, or for following

    def limits(self, turns: range) -> Iterator[tuple[int, int, int]]:
        """Each turn and seat that it bears on, with the cards that it leaves there."""
        if self.kind == "placed":
            yield from ((self.turn, seat, self.cards if seat in self.seats else ~self.cards) for seat in SEATS)
        elif self.kind == "named":
            yield from (
                (turn, seat, self.cards if turn == self.turn else ~self.cards) for turn in turns for seat in SEATS
            )
        elif self.kind == "void":
            yield from ((turn, self.seats[0], ~self.cards) for turn in turns[self.turn + 1 :])
        elif self.kind != "leads":
            yield self.turn, self.seats[0], self.cards

    def __str__(self) -> str:
        trick = f"trick {self.turn + 1}"
        if self.kind == "named":
            return f"{trick} is {in_words(cards_of(self.cards))}"
        seat = f"seat {listed(self.seats, 'or')}"
        if self.kind == "leads":
            return f"{seat} leads {trick}"
        if self.kind in ("placed", "among"):
            return f"{seat} plays {in_words(cards_of(self.cards), 'or')} to {trick}"
        suit = SUIT_NAMES[cards_of(self.cards)[0][1]] + "s"
        if self.kind == "void" and len(self.seats) > 1:
            return f"seats {listed(self.seats)} do not follow {suit} in {trick}"
        return (
            f"{seat} does not follow {suit} in {trick}"
            if self.kind == "void"
            else f"{seat} must follow {suit} in {trick}"
        )


def in_short(facts: Iterable[Fact], turn: int | None = None) -> str:
    """For a sentence about a turn. What the grid plainly shows is summed up, and the rest is spelt out."""
    facts = list(dict.fromkeys(facts))
    filled = sorted(fact.seats[0] for fact in facts if fact.kind == "placed" and fact.turn == turn)
    taken = sorted(fact.turn + 1 for fact in facts if fact.kind == "named" and fact.turn != turn)
    clauses = []
    if filled:
        clauses.append(
            f"seats {listed(filled)} have their cards" if len(filled) > 1 else f"seat {filled[0]} has its card"
        )
    if taken:
        clauses.append("other tricks are named" if len(taken) > 1 else f"trick {taken[0]} is named")
    voids: dict[Fact, list[int]] = {}  # those that one trick showed go together
    for fact in facts:
        if fact.kind == "void":
            voids.setdefault(fact._replace(seats=()), []).extend(fact.seats)
    clauses += [str(void._replace(seats=tuple(sorted(seats)))) for void, seats in voids.items()]
    others = (
        fact for fact in facts if fact.kind not in ("named", "void") and (fact.kind, fact.turn) != ("placed", turn)
    )
    return "; ".join([*clauses, *map(str, others)])
