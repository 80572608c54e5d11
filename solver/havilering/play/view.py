"""What one seat knows."""

from dataclasses import dataclass
from itertools import chain

from havilering.rules.cards import Cards, in_deck_order
from havilering.rules.house import Rules
from havilering.rules.referee import Table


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


def view_of(table: Table) -> View:
    """The view of the seat whose turn it is."""
    others = chain.from_iterable(hand for seat, hand in enumerate(table.hands) if seat != table.turn)
    tricks = (*((trick.seats[0], trick.cards) for trick in table.tricks), (table.leader, tuple(table.trick)))
    start = table.start
    return View(
        in_deck_order(table.hands[table.turn]),
        in_deck_order(others),
        tricks,
        start.dealer,
        start.seasonal_suit,
        start.rules,
    )
