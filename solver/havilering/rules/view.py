"""What one seat knows."""

import random
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from havilering.rules.cards import Cards, in_deck_order
from havilering.rules.deal import Deal
from havilering.rules.hidden_hands import count_deals, deal_out
from havilering.rules.house import Rules, rules_field
from havilering.rules.standing import InMatch, standing_fields, standing_of
from havilering.rules.tricks import legal_cards

if TYPE_CHECKING:
    from havilering.rules.position import Position

VIEW_FORMAT = "havilering.view/1"


@dataclass(frozen=True)
class View(InMatch):
    """All that a bot is told. There is no field for another hand, for who is a person, or for the deal number."""

    seat: int
    hand: Cards
    unseen: Cards  # in deck order, so the order says nothing of who holds them
    tricks: tuple[tuple[int, Cards], ...]  # each with its leader; the last is in progress, and may be empty
    scores: tuple[int, int]  # of seats 0 and 2, and of seats 1 and 3
    dealer: int
    seasonal_suit: str
    rules: Rules

    @property
    def trick(self) -> Cards:
        """The cards played to this trick so far."""
        return self.tricks[-1][1]

    @property
    def turn(self) -> int:
        return (self.tricks[-1][0] + len(self.trick)) % 4

    @property
    def legal_cards(self) -> list[str]:
        """What this seat may play; nothing if it is another's turn."""
        return legal_cards(self.hand, self.trick) if self.seat == self.turn else []

    @property
    def line(self) -> Cards:
        """Every card played, in order."""
        return tuple(card for _, cards in self.tricks for card in cards)

    @property
    def moves(self) -> int:
        """How many cards have been played."""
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

    def sample(self, rng: random.Random) -> "Position":
        """A position that fits all that this seat has seen, with the same history. Each is as likely as any other."""
        from havilering.rules.position import Position

        played = _played_by_seat(self)
        hands = deal_out(self.unseen, _hidden_sizes(self), self.voids, rng)
        hands[self.seat] = list(self.hand)
        dealt = tuple(in_deck_order(hands[seat] + played[seat]) for seat in range(4))
        start = Deal(dealt, self.seasonal_suit, self.dealer, self.tricks[0][0], rules=self.rules, **standing_of(self))
        return Position(start, self.line)

    def to_json(self) -> dict[str, Any]:
        """For a view of a whole deal."""
        facts = {"seat": self.seat, "dealer": self.dealer, "seasonal_suit": self.seasonal_suit}
        cards = {"hand": list(self.hand), "played": list(self.line)}
        return {"format": VIEW_FORMAT, **facts, **cards, **standing_fields(self), **rules_field(self.rules)}


def _played_by_seat(view: View) -> list[list[str]]:
    played: list[list[str]] = [[], [], [], []]
    for leader, cards in view.tricks:
        for place, card in enumerate(cards):
            played[(leader + place) % 4].append(card)
    return played


def _hidden_sizes(view: View) -> tuple[int, ...]:
    played = _played_by_seat(view)
    size = len(view.hand) + len(played[view.seat])
    return tuple(0 if seat == view.seat else size - len(played[seat]) for seat in range(4))


def fitting_deals(view: View) -> int:
    """In how many ways the unseen cards could lie."""
    return count_deals(view.unseen, _hidden_sizes(view), view.voids)
