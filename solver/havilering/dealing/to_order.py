"""Deals to order: every deal that has some given cards and meets some wants about hands is equally likely.

Those wants depend only on the table of suit lengths. So a table is drawn by its exact number of deals, and the cards
are filled in after. There are 37 million tables, so each is split in two *halves*, of seats 0 and 1 and of seats 2 and
3. Halves fall into a few thousand classes, by all that the other half needs to know of them.
"""

import functools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, chain, product
from typing import Any, NamedTuple

import numpy as np

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.checking.batches import DealBatch
from havilering.checking.checks import checked_deals
from havilering.compiled.cards import card_set, in_suit, random_card
from havilering.dealing.in_bulk import listed_hands, random_card_sets
from havilering.dealing.shuffles import shuffler
from havilering.errors import CheckError, NoSolutionError, UsageError
from havilering.jit import Array, Int8s, Int64s, below, bit, inline, kernel, wrapping_shift_left
from havilering.rules.cards import DEFAULT_DEALER, SEATS, SUITS, Cards, deck_of, in_hand_order
from havilering.rules.constraints import Given, parse_constraints
from havilering.rules.figures import FIGURES
from havilering.rules.house import Rules
from havilering.rules.wants import FigureWant, WantTexts, parse_wants

_LIMB = 2**48  # a count can pass 64 bits, so it is a pair: high × 2**48 + low
_CHOOSE = np.array([[math.comb(n, k) for k in range(27)] for n in range(27)], np.int64)


class _Half(NamedTuple):
    """The ways in which two seats can draw their cards, sorted by class."""

    drawn: Int8s  # (ways, 2, 4): how many free cards of each suit
    ends: Int64s  # the running total of the ways' weights
    classes: list[tuple[tuple[int, ...], int, int]]  # each the cards drawn of each suit, the voids and the longest suit
    edges: list[int]  # the running total before each class, and after the last


class _Tables(NamedTuple):
    """What the kernel draws from. A *pair* is a class of each half that together meet the wants."""

    pair_ends: Int64s  # (pairs, 2): the running total of their deals, high and low
    spans: Int64s  # (pairs, 2, 2): for each half, where its class starts and ends in the running total
    first_ends: Int64s
    first_drawn: Int8s
    second_ends: Int64s
    second_drawn: Int8s


@inline
def _draw_pair(ends: Int64s, generator: Int64s) -> int:
    most = ends[len(ends) - 1, 0], ends[len(ends) - 1, 1]
    drawn = most
    while drawn >= most:
        drawn = below(generator, most[0] + 1), below(generator, _LIMB if most[0] else most[1])
    low, high = 0, len(ends) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if drawn < (ends[middle, 0], ends[middle, 1]) else (middle + 1, high)
    return low


@inline
def _draw_way(ends: Int64s, span: Int64s, generator: Int64s) -> int:
    drawn = span[0] + below(generator, span[1] - span[0])
    low, high = 0, len(ends) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if drawn < ends[middle] else (middle + 1, high)
    return low


@kernel("the dealer")
def _deal(tables: _Tables, number: int, first_hand: int, free: int, generator: Int64s, hands: Int64s) -> None:
    for row in range(len(hands)):
        generator[0] = wrapping_shift_left(number, 32) | (first_hand + row)
        spans = tables.spans[_draw_pair(tables.pair_ends, generator)]
        first = tables.first_drawn[_draw_way(tables.first_ends, spans[0], generator)]
        second = tables.second_drawn[_draw_way(tables.second_ends, spans[1], generator)]
        left = free
        for seat in range(4):
            for suit in range(4):
                for _ in range(first[seat, suit] if seat < 2 else second[seat - 2, suit]):
                    card = random_card(in_suit(left, suit), generator)
                    hands[row, seat] |= bit(card)
                    left ^= bit(card)


@dataclass(frozen=True)
class DealOrder:
    """It is true if it asks for anything. The dealer stays the same, so that the hands are practised from one place."""

    held: tuple[Cards, ...] = ((),) * 4
    wants: tuple[FigureWant, ...] = ()
    ranks: str = ""

    def __bool__(self) -> bool:
        return any(self.held) or bool(self.wants)

    def options(self) -> dict[str, Any]:
        """In one spelling, as a store records it."""
        holds = [f"{seat}:{' '.join(cards)}" for seat, cards in enumerate(self.held) if cards]
        return {
            key: texts
            for key, texts in {"holds": holds, "want": sorted(want.text for want in self.wants)}.items()
            if texts
        }

    @property
    def free(self) -> int:
        return card_set(deck_of(self.ranks)) - card_set(chain(*self.held))

    def allows(self, name: str, value: object, *parts: str) -> bool:
        return all(want.allows(value) for want in self.wants if want.figure == (name, parts))

    def share(self) -> Fraction:
        """Return the exact share of all deals that meet it."""
        size = len(self.ranks)
        return Fraction(_tables_for(self)[1], math.factorial(4 * size) // math.factorial(size) ** 4)

    def card_sets(self, number: int, hands: range) -> Int64s:
        if not self.wants:
            return random_card_sets(number, hands, self.ranks, self.held)
        shuffler(number, hands[-1])  # which checks the range of both
        sets = np.tile(np.array([card_set(cards) for cards in self.held], np.int64), (len(hands), 1))
        _deal(_tables_for(self)[0], number, hands[0], self.free, np.zeros(1, np.int64), sets)
        return sets

    def deals(self, number: int, hands: range, suit: str, rules: Rules) -> DealBatch:
        cards = listed_hands(self.card_sets(number, hands))
        batch = checked_deals(cards, np.full(len(hands), DEFAULT_DEALER), suit, rules, self.ranks, {})
        if self.wants and not all(want.is_met_by(deal) for deal in batch for want in self.wants):
            raise CheckError("a deal does not meet its wants")
        return batch


def _rows_of(order: DealOrder, seat: int) -> tuple[Array, Array]:
    """Return the numbers of free cards of each suit that a seat may draw, and the suit lengths that those give it."""
    held = np.array([sum(card[1] == suit for card in order.held[seat]) for suit in SUITS])
    room = len(order.ranks) - len(order.held[seat])
    rows = [(*three, room - sum(three)) for three in product(range(room + 1), repeat=3) if sum(three) <= room]
    is_allowed = [
        order.allows("shape", tuple(sorted(lengths, reverse=True)), str(seat))
        and all(order.allows("length", length, str(seat), suit) for length, suit in zip(lengths, SUITS, strict=True))
        for lengths in (rows + held).tolist()
    ]
    drawn = np.array(rows, np.int8)[is_allowed]
    return drawn, drawn + held


def _half_of(order: DealOrder, first_seat: int, free_by_suit: list[int]) -> _Half:
    (one, one_lengths), (other, other_lengths) = (_rows_of(order, first_seat + place) for place in range(2))
    left, right = np.nonzero((one[:, None] + other <= np.array(free_by_suit, np.int8)).all(axis=2))
    sums, named = (one[left] + other[right]).astype(np.int64), {want.figure.name for want in order.wants}
    voids = ((one_lengths == 0).sum(axis=1)[left] + (other_lengths == 0).sum(axis=1)[right]) * ("voids" in named)
    longest = np.maximum(one_lengths.max(axis=1, initial=0)[left], other_lengths.max(axis=1, initial=0)[right])
    longest = _longest_that_tells(order)[longest]
    keys = (sums @ 14 ** np.arange(4) * 8 + voids) * 14 + longest
    by_class = np.argsort(keys, kind="stable")
    _, starts = np.unique(keys[by_class], return_index=True)
    ends = np.cumsum(_CHOOSE[sums, one[left]].prod(axis=1)[by_class])
    firsts = by_class[starts]
    classes = list(
        zip(map(tuple, sums[firsts].tolist()), voids[firsts].tolist(), longest[firsts].tolist(), strict=True)
    )
    drawn = np.stack([one[left], other[right]], axis=1)[by_class]
    return _Half(drawn, ends, classes, np.append(0, ends)[[*starts, len(ends)]].tolist())


def _longest_that_tells(order: DealOrder) -> Array:
    """Map each length to the first of its stretch of lengths that the wants on the longest suit treat alike."""
    is_allowed = [order.allows("longest_suit", length) for length in range(14)]
    return np.maximum.accumulate(
        [length * (length > 0 and is_allowed[length] != is_allowed[length - 1]) for length in range(14)]
    )


@functools.lru_cache(maxsize=2)
def _tables_for(order: DealOrder) -> tuple[_Tables, int]:
    """Return the tables, and how many deals meet the order."""
    free = [in_suit(order.free, suit).bit_count() for suit in range(4)]
    first, second = _half_of(order, 0, free), _half_of(order, 2, free)
    allows = functools.cache(
        lambda voids, longest: order.allows("voids", voids) and order.allows("longest_suit", longest)
    )
    partners = defaultdict(list)
    for index, (sums, voids, longest) in enumerate(second.classes):
        rest = tuple(whole - part for whole, part in zip(free, sums, strict=True))
        partners[rest].append((voids, longest, second.edges[index], second.edges[index + 1]))
    weights, spans = [], []
    for (sums, voids, longest), start, end in zip(first.classes, first.edges, first.edges[1:], strict=False):
        ways = math.prod(map(math.comb, free, sums)) * (end - start)
        for other_voids, other_longest, other_start, other_end in partners[sums]:
            if allows(voids + other_voids, max(longest, other_longest)):
                weights.append(ways * (other_end - other_start))
                spans.append(((start, end), (other_start, other_end)))
    ends = np.array([divmod(total, _LIMB) for total in accumulate(weights)], np.int64)
    return _Tables(ends, np.array(spans, np.int64), first.ends, first.drawn, second.ends, second.drawn), sum(weights)


def _held_cards(holds: Given, ranks: str) -> tuple[Cards, ...]:
    constraints, pack = parse_constraints(holds=holds), deck_of(ranks)
    hands = [{card for each in constraints if each.seat == seat for card in each.cards} for seat in SEATS]
    for card, seats in Counter(chain(*hands)).items():
        if card not in pack:
            raise UsageError(f"{card} is not in the pack, so no seat can hold it")
        if seats > 1:
            raise NoSolutionError(f"there is no such deal: {card} is given to two seats")
    for seat, hand in enumerate(hands):
        if len(hand) > len(ranks):
            raise NoSolutionError(
                f"there is no such deal: seat {seat} is given {len(hand)} cards, and holds {len(ranks)}"
            )
    return tuple(map(in_hand_order, hands))


def _in_words(share: Fraction) -> str:
    if share > Fraction(1, 20):
        return f"{float(100 * share):.4g}% of all deals"
    return f"1 deal in {round(1 / share):,}" if share > Fraction(1, 10**12) else f"1 deal in {float(1 / share):.3g}"


def parse_order(holds: Given, want: WantTexts, ranks: str, rules: Rules, is_random: bool) -> DealOrder:
    """Read the options, and tell the user what share of all deals meet them. `is_random` says if the dealing is."""
    order = DealOrder(_held_cards(holds, ranks), parse_wants(want, rules, len(ranks)), ranks)
    for each in order.wants:
        if each.figure.about != "hands":
            about_hands = ", ".join(name for name, definition in FIGURES.items() if definition.about == "hands")
            raise UsageError(
                f"{each} is about {each.figure.about}, which a deal does not settle; a deal has {about_hands}"
            )
    if order and not is_random:
        option = wording().name("want" if order.wants else "holds")
        raise UsageError(f"{option} deals at random, so it cannot follow a game or a table's style")
    if order.wants:
        if not (share := order.share()):
            raise NoSolutionError(
                f"proven: no suit lengths meet {' and '.join(map(str, order.wants))}"
                + " with those cards" * any(order.held)
            )
        messages.info("Such hands are %s.", _in_words(share))
    return order
