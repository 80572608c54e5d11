"""What a constrained search is asked, as its kernels see it.

A trick's *cost* is its combination points, and the jack's cost if it holds Jack Havel. The costs must add up to the
target. A *pin* is a trick that must be played whole, at any turn; every other card is *free*.
"""

import functools
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from havilering.compiled.cards import ALL_CARDS, card_set, in_suit
from havilering.jit import Int64s, Layout
from havilering.rules.cards import CARD_INDEX, DEFAULT_DEALER, deck_of
from havilering.rules.constraints import Constraints
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules
from havilering.search.shared.domains import Domains, domains_of

TOO_DEAR = 20_000


class Plan(Layout):
    """Filled once for a wish, and then only read."""

    tricks: int
    deck: int
    target: int
    jack: int
    jack_cost: Annotated[Int64s, 4]  # by the seat that wins it
    cards: Annotated[Int64s, 13, 4, 4]  # as in `Domains`
    required: Annotated[Int64s, 13]
    winners: Annotated[Int64s, 13]
    held: Annotated[Int64s, 4]
    free: int
    pin_count: int
    pins: Annotated[Int64s, 13]
    reserved: Annotated[Int64s, 14, 4]  # by turn and suit: the free cards that this turn and later ones must hold
    owed: Annotated[Int64s, 4, 4]  # by seat and suit: the free cards that it must play


@dataclass(frozen=True)
class Wish:
    """A pointless game, or one with the given total, that meets the constraints."""

    constraints: Constraints
    total: int | None
    suit: str
    rules: Rules

    @property
    def tricks(self) -> int:
        return len(self.rules.ranks)

    @property
    def deck(self) -> int:
        return card_set(deck_of(self.rules.ranks))

    @property
    def target(self) -> int:
        return 0 if self.total is None else self.total - self.rules[LAST] - self.tricks * self.rules[TRICK]

    @property
    def jack_costs(self) -> list[int]:
        if "J" not in self.rules.ranks:
            return [0] * 4
        other, dealer = (0, TOO_DEAR) if self.total is None else (self.rules[JACK], self.rules[DEALERS_JACK])
        return [dealer if seat == DEFAULT_DEALER else other for seat in range(4)]

    @property
    def pins(self) -> list[int]:
        return sorted({card_set(each.cards) for each in self.constraints if each.option == "with"})

    @functools.cached_property
    def domains(self) -> Domains:
        return domains_of(self.constraints)

    @property
    def contradicts_itself(self) -> bool:
        """In a way that the kernels take for granted that it does not."""
        domains = self.domains
        pinned = [card for pin in self.pins for card in range(52) if pin & 2**card]
        is_placeable = int(np.bitwise_or.reduce(domains.cards, axis=None)) == ALL_CARDS
        hands_fit = all(held.bit_count() <= self.tricks for held in domains.held.tolist())
        return len(set(pinned)) < len(pinned) or not (is_placeable and hands_fit and 0 <= self.target < TOO_DEAR)


def new_plan(wish: Wish) -> Plan:
    plan = Plan()
    domains = wish.domains
    pins = wish.pins
    free = wish.deck - sum(pins)
    plan.tricks = wish.tricks
    plan.deck = wish.deck
    plan.target = wish.target
    plan.jack = CARD_INDEX["J" + wish.suit]
    plan.jack_cost[:] = wish.jack_costs
    plan.cards[:] = domains.cards
    plan.required[:] = domains.required
    plan.winners[:] = domains.winners
    plan.held[:] = domains.held
    plan.free = free
    plan.pin_count = len(pins)
    plan.pins[: len(pins)] = pins

    def by_suit(cards: int) -> list[int]:
        return [in_suit(cards & free, suit).bit_count() for suit in range(4)]

    plan.reserved[:13] = np.cumsum([by_suit(cards) for cards in domains.required.tolist()][::-1], axis=0)[::-1]
    plan.owed[:] = [by_suit(cards) for cards in domains.held.tolist()]
    return plan
