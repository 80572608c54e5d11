"""A lower bound that knows the hands: every five needs a cheap trick, with one card from each other seat.

Technique: set packing, by memoised depth-first search over lists of each five's cheap tricks. Under house rules
"five" means whichever rank fits the fewest cheap tricks.

It is sound because in any real line the tricks that hold fives are disjoint, and each takes a card from every hand.
Following suit and the other tricks are ignored, which can only lower the cost. Flush points are left out of the
costs here, so this adds to the bound on flushes.

A listed trick:   bits 63-52 | 51-0
                        cost | its set of cards
"""

from typing import Annotated

from havilering.compiled.cards import ALL_CARDS, card_of, in_rank, in_suit, seat_at, set_of, suit_of
from havilering.compiled.scoring import Scoring, trick_points
from havilering.compiled.suitings import is_flush, suiting_of
from havilering.jit import (
    Int8,
    Int32,
    Int64s,
    Layout,
    Records,
    bit,
    each_bit,
    has_bit,
    helper,
    inline,
    lowest_bit,
    popcount,
    slot_of,
)
from havilering.runtime.metering import Meter, must_stop
from havilering.search.analysis.root import Root
from havilering.search.shared.rank_bound import PatternCosts

_MOST_ALLOWED = 3  # with more points to spare the bound seldom prunes, and is slow to apply
_TRICKS_A_NODE = 512
_MEMO_BITS = 16


class _MemoEntry(Layout):
    cards: int
    generation: Int32
    allowed: Int8
    possible: bool


class Fives(Layout):
    """One thread's."""

    cards: int  # the fives at the root
    may_share: bool  # whether some listed trick holds two fives
    generation: int  # marks the memo's entries for the present lists
    listed_cards: int  # every card that is in some listed trick
    hands: Annotated[Int64s, 4]  # those of them that each seat holds
    memo: Annotated[Records[_MemoEntry], 1 << _MEMO_BITS]
    cheapest: Annotated[Int64s, 4]  # by the five's suit
    count: Annotated[Int64s, 14, 4]  # by depth and the five's suit
    tricks: Annotated[Int64s, 14, 4, 13**3]


@inline
def _pack_listed(cost: int, cards: int) -> int:
    return (cost << 52) | cards


@inline
def _cost_of(listed: int) -> int:
    return listed >> 52


@inline
def _is_available(listed: int, cards: int, allowed: int) -> bool:
    return (listed & ALL_CARDS & ~cards == 0) & (_cost_of(listed) <= allowed)


@inline
def _add_trick(fives: Fives, five: int, cost: int, cards: int) -> None:
    suit = suit_of(five)
    fives.tricks[0, suit, fives.count[0, suit]] = _pack_listed(cost, cards)
    fives.count[0, suit] += 1
    fives.cheapest[suit] = min(fives.cheapest[suit], cost)
    fives.listed_cards |= cards
    if cards & fives.cards != bit(five):
        fives.may_share = True


@helper
def list_five_tricks(scoring: Scoring, costs: PatternCosts, root: Root, fives: Fives, allowed: int) -> None:
    """Make the lists for depth 0."""
    fives.cards = in_rank(root.cards, costs.scarcest)
    fives.listed_cards = fives.cards
    fives.may_share = False
    fives.generation += 1
    for suit in range(4):
        a = card_of(costs.scarcest, suit)
        fives.count[0, suit] = 0
        fives.cheapest[suit] = _MOST_ALLOWED + 1
        for seat in range(4):
            if not has_bit(root.hands[seat], a):
                continue
            for b in each_bit(root.hands[seat_at(seat, 1)]):
                for c in each_bit(root.hands[seat_at(seat, 2)]):
                    for d in each_bit(root.hands[seat_at(seat, 3)]):
                        cost = trick_points(scoring, a, b, c, d)
                        if is_flush(suiting_of(a, b, c, d)):
                            cost -= costs.flush
                        if cost <= min(allowed, _MOST_ALLOWED):
                            _add_trick(fives, a, cost, set_of(a, b, c, d))
    for seat in range(4):
        fives.hands[seat] = root.hands[seat] & fives.listed_cards


@helper
def narrow_five_tricks(fives: Fives, depth: int, cards: int, allowed: int) -> None:
    """Make the lists for `depth` from those of the depth before."""
    for suit in range(4):
        size = 0
        for index in range(fives.count[depth - 1, suit]):
            listed = fives.tricks[depth - 1, suit, index]
            fives.tricks[depth, suit, size] = listed
            size += _is_available(listed, cards, allowed)  # kept or overwritten, without a branch
        fives.count[depth, suit] = size


@inline
def _plainly_too_dear(fives: Fives, cards: int, allowed: int) -> bool:
    """Where no two fives can share a trick: each costs its cheapest, and takes a listed card from every seat."""
    waiting = cards & fives.cards
    least = 0
    for suit in range(4):
        if in_suit(waiting, suit):
            least += fives.cheapest[suit]
    fewest_listed = 13
    for seat in range(4):
        fewest_listed = min(fewest_listed, popcount(fives.hands[seat] & cards))
    return least > allowed or fewest_listed < popcount(waiting)


@inline
def _suit_with_fewest_tricks(fives: Fives, depth: int, waiting: int) -> int:
    suit = suit_of(lowest_bit(waiting))
    for five in each_bit(waiting):
        if fives.count[depth, suit_of(five)] < fives.count[depth, suit]:
            suit = suit_of(five)
    return suit


@helper
def fives_allow(fives: Fives, meter: Meter, depth: int, cards: int, allowed: int) -> bool:
    """Can the fives among `cards` go into tricks that together cost at most `allowed`? True if the meter stops it."""
    waiting = cards & fives.cards
    if not waiting or allowed > _MOST_ALLOWED or must_stop(meter):
        return True
    if not fives.may_share and _plainly_too_dear(fives, cards, allowed):
        return False
    relevant = cards & fives.listed_cards
    entry = fives.memo[slot_of(4 * relevant + allowed, _MEMO_BITS)]
    if entry.cards == relevant and entry.allowed == allowed and entry.generation == fives.generation:
        return bool(entry.possible)
    suit = _suit_with_fewest_tricks(fives, depth, waiting)
    possible = False
    for index in range(fives.count[depth, suit]):
        listed = fives.tricks[depth, suit, index]
        if _is_available(listed, cards, allowed):
            possible = fives_allow(fives, meter, depth, cards & ~listed, allowed - _cost_of(listed))
            if possible:
                break
    if not possible:
        meter.nodes += 1 + fives.count[depth, suit] // _TRICKS_A_NODE
    if not must_stop(meter):
        entry.cards = relevant
        entry.allowed = allowed
        entry.generation = fives.generation
        entry.possible = possible
    return possible
