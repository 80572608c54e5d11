"""Splitting the search of a total by its *opening suit*: the first of which some seat runs out.

While every seat holds every suit that is left, each trick is a flush. Who wins a flush, and what it scores, do not
depend on who leads it, so those tricks can be played in any order, but for the last, which ends the opening and sets
the leader. Every line therefore has an equal that plays, for its opening suit: all but the last of the flushes that
exhaust it; then any flushes of other suits that exhaust none; and then the last. Only such lines are searched.

Knowing the suit also tightens the Lagrangian bound, which would otherwise open with the best flush of each suit.
"""

from havilering.compiled.cards import in_suit, suit_of
from havilering.compiled.tricks import card_at
from havilering.runtime.intrinsics import popcount
from havilering.runtime.jit import inline
from havilering.runtime.records import Record
from havilering.search.analysis.root import Node

NO_OPENING = -1


@inline
def shortest_holding(root: Record, cards: int, suit: int) -> int:
    shortest = 13
    for seat in range(4):
        shortest = min(shortest, popcount(in_suit(root.hands[seat] & cards, suit)))
    return shortest


def opening_suits(root: Record) -> list[int]:
    """Just NO_OPENING, if some seat can fail to follow already."""
    cards = int(root.cards)
    suits = [suit for suit in range(4) if in_suit(cards, suit)]
    return suits if all(shortest_holding(root, cards, suit) for suit in suits) else [NO_OPENING]


@inline
def flushes_to_open(root: Record, cards: int, opening: int) -> int:
    """How many more flushes the opening suit needs; 0 once the opening is over."""
    return 0 if opening == NO_OPENING else shortest_holding(root, cards, opening)


@inline
def keeps_to_opening(root: Record, node: Node, trick: int, opening: int, is_forced: bool) -> bool:
    """For a legal trick. One with a forced card cannot be put later, so it may come out of order."""
    needed = flushes_to_open(root, node.cards, opening)
    suit = suit_of(card_at(trick, 0))
    if not needed or suit == opening:
        return True
    return (needed == 1 or is_forced) and shortest_holding(root, node.cards, suit) > 1


@inline
def leader_for_key(root: Record, node: Node, opening: int) -> int:
    """During the opening a value depends on the opening suit and not on the leader, so it is keyed by that."""
    return opening if flushes_to_open(root, node.cards, opening) else node.leader
