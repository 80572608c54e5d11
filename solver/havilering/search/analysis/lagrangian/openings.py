"""Splitting the search of a total by its *opening suit*: the first of which some seat runs out.

While every seat holds every suit that is left, each trick is a flush. Who wins a flush, and what it scores, do not
depend on who leads it, so those tricks can be played in any order, but for the last, which ends the opening and sets
the leader. Every line therefore has an equal that plays, for its opening suit: all but the last of the flushes that
exhaust it; then any flushes of other suits that exhaust none; and then the last. Only such lines are searched.

Knowing the suit also tightens the bound, which would otherwise blend the best of each opening.
"""

from havilering.compiled.cards import in_suit
from havilering.jit import bit, inline, popcount
from havilering.search.analysis.root import Root
from havilering.search.shared.suit_lengths import length_of

NO_OPENING = -1


def opening_suits(root: Root) -> list[int]:
    """Just NO_OPENING, if some seat can fail to follow already."""
    suits = [suit for suit in range(4) if in_suit(int(root.cards), suit)]
    everyone_follows = all(popcount(in_suit(hand, suit)) for hand in root.hands.tolist() for suit in suits)
    return suits if everyone_follows else [NO_OPENING]


@inline
def _shortest_holding(lengths: int, suit: int) -> int:
    shortest = 13
    for seat in range(4):
        shortest = min(shortest, length_of(lengths, seat, suit))
    return shortest


@inline
def opening_at(lengths: int, opening: int) -> int:
    """The opening suit, or NO_OPENING once the opening is over."""
    return opening if opening != NO_OPENING and _shortest_holding(lengths, opening) else NO_OPENING


@inline
def opening_leads(lengths: int, opening: int, is_forced: bool) -> int:
    """The set of suits that may be led. A trick with a forced card cannot be put later, so it may come out of order."""
    suits = bit(opening)
    if is_forced or _shortest_holding(lengths, opening) == 1:
        for suit in range(4):
            if _shortest_holding(lengths, suit) > 1:
                suits |= bit(suit)
    return suits
