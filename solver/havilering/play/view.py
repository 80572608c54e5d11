"""What one seat knows."""

from dataclasses import dataclass
from itertools import chain

from havilering.rules.cards import Cards, in_deck_order
from havilering.rules.house import Rules
from havilering.rules.position import Position


@dataclass(frozen=True)
class View:
    """All that a bot is told. There is no field for another hand, for who is a person, or for the deal number."""

    hand: Cards
    unseen: Cards  # in deck order, so the order says nothing of who holds them
    tricks: tuple[tuple[int, Cards], ...]  # each with its leader; the last is in progress, and may be empty
    dealer: int
    seasonal_suit: str
    rules: Rules

    @property
    def moves(self) -> int:
        return sum(len(cards) for _, cards in self.tricks)

    @property
    def voids(self) -> tuple[frozenset[str], ...]:
        """By seat: the suits that it has failed to follow."""
        shown: list[set[str]] = [set() for _ in range(4)]
        for leader, cards in self.tricks:
            for place, card in enumerate(cards):
                if card[1] != cards[0][1]:
                    shown[(leader + place) % 4].add(cards[0][1])
        return tuple(map(frozenset, shown))


def view_of(position: Position) -> View:
    """The view of the seat whose turn it is."""
    others = chain.from_iterable(hand for seat, hand in enumerate(position.hands) if seat != position.turn)
    tricks = (*((trick.seats[0], trick.cards) for trick in position.tricks), (position.leader, tuple(position.trick)))
    start = position.start
    return View(
        in_deck_order(position.hands[position.turn]),
        in_deck_order(others),
        tricks,
        start.dealer,
        start.seasonal_suit,
        start.rules,
    )
