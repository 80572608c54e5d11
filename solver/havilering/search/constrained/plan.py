"""A request, as the methods of search see it.

A trick's *cost* is its combination points, and the jack's cost if it holds Jack Havel. The costs must stay within the
target, and for backtracking they must add up to it. A *pin* is a trick that must be played whole, at any turn; every
other card is *free*.
"""

import functools
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from havilering.catalogue.conditions import tricks_meeting
from havilering.catalogue.tables import every_trick
from havilering.checking.checks import card_numbers
from havilering.compiled.cards import ALL_CARDS, card_set, in_suit
from havilering.jit import Array, Int64s, Layout
from havilering.rules.cards import CARD_INDEX, SEATS, deck_of
from havilering.rules.constraints import Constraint, Constraints
from havilering.rules.figures import Figure
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules
from havilering.rules.requests import Request, Want
from havilering.search.constrained.tallies import REDUCED, TOTAL, Range, Terms, ranges_of, terms_of, whole_range
from havilering.search.shared.domains import Domains, domains_of

TOO_DEAR = 30_000  # more than any game scores


class Plan(Layout):
    """Filled once for a wish, and then only read."""

    tricks: int
    deck: int
    target: int
    first_leader: int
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


@functools.lru_cache(maxsize=4)
def _allowed_tricks(is_pointless: bool, where: str | None, deck: int, rules: Rules) -> Array:
    every = every_trick(rules)
    allowed = (every.sets & ~deck == 0) & ((every.points == 0) | (not is_pointless))
    if where is not None:
        allowed &= np.isin(np.arange(len(allowed)), every.places_of(tricks_meeting(where, rules)))
    return np.flatnonzero(allowed)


@dataclass(frozen=True)
class Wish:
    """A request, with what follows from it. `aim` is a figure that is to be made as great or as small as it can be."""

    request: Request
    aim: Figure | None = None

    def wanting_only(self, wants: tuple[Want, ...]) -> "Wish":
        return Wish(replace(self.request, wants=wants))

    @property
    def suit(self) -> str:
        return self.request.suit

    @property
    def rules(self) -> Rules:
        return self.request.rules

    @functools.cached_property
    def constraints(self) -> Constraints:
        return (*self.request.constraints, *(Constraint("with", trick) for trick in self.request.partition))

    @property
    def tricks(self) -> int:
        return len(self.request.ranks)

    @functools.cached_property
    def deck(self) -> int:
        return card_set(deck_of(self.request.ranks))

    @property
    def first_leader(self) -> int:
        return (self.request.dealer + 1) % 4

    @functools.cached_property
    def ranges(self) -> list[Range]:
        """One for each sum of tallies that is named."""
        named = [each for want in self.request.figure_wants for each in ranges_of(want, self.tricks, self.rules)]
        if self.aim:
            named.append(whole_range(terms_of(self.aim, self.rules), self.tricks, self.rules))
        if self.request.is_pointless:
            named.append(Range(((REDUCED, 1),), 0, 0))
        joined: dict[Terms, Range] = {}
        for terms, low, high in named:
            other = joined.get(terms, Range(terms, low, high))
            joined[terms] = Range(terms, max(low, other.low), min(high, other.high))
        return list(joined.values())

    @functools.cached_property
    def tallies(self) -> set[int]:
        """Those that are named."""
        return {tally for each in self.ranges for tally, _ in each.terms}

    def range_of(self, tally: int) -> Range:
        terms = ((tally, 1),)
        return next((each for each in self.ranges if each.terms == terms), whole_range(terms, self.tricks, self.rules))

    @property
    def certain_points(self) -> int:
        return self.rules[LAST] + self.tricks * self.rules[TRICK]

    @property
    def target(self) -> int:
        return 0 if self.request.is_pointless else self.range_of(TOTAL).high - self.certain_points

    @property
    def has_exact_target(self) -> bool:
        return self.request.is_pointless or self.range_of(TOTAL).low == self.range_of(TOTAL).high

    @property
    def jack_winners(self) -> list[bool]:
        """By seat: whether it may win Jack Havel."""
        request = self.request
        return [request.jack == "any" or (seat == request.dealer) == (request.jack == "dealer") for seat in SEATS]

    @property
    def jack_points(self) -> list[int]:
        """By the seat that wins it."""
        has_jack = "J" in self.request.ranks
        return [self.rules[DEALERS_JACK if seat == self.request.dealer else JACK] * has_jack for seat in SEATS]

    @property
    def jack_costs(self) -> list[int]:
        costs = [0] * 4 if self.request.is_pointless else self.jack_points
        if "J" not in self.request.ranks:
            return costs
        return [cost if may_win else TOO_DEAR for cost, may_win in zip(costs, self.jack_winners, strict=True)]

    @property
    def allowed(self) -> Array:
        """The tricks that may be played, as places in `every_trick`."""
        request = self.request
        if request.partition:
            return every_trick(self.rules).places_of(card_numbers([request.partition])[0])
        return _allowed_tricks(request.is_pointless, request.where, self.deck, self.rules)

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
        lacks_jack = self.request.jack == "dealer" and "J" not in self.request.ranks
        is_empty = self.target < 0 or any(each.low > each.high for each in self.ranges)
        return len(set(pinned)) < len(pinned) or lacks_jack or is_empty or not (is_placeable and hands_fit)


def new_plan(wish: Wish) -> Plan:
    plan = Plan()
    domains = wish.domains
    pins = wish.pins
    free = wish.deck - sum(pins)
    plan.tricks = wish.tricks
    plan.deck = wish.deck
    plan.target = wish.target
    plan.first_leader = wish.first_leader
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
