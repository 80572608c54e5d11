"""What repeated flushes in one suit must cost together, for the abstraction, which lets cards be played again.

Left alone, the abstraction would play a suit's cheapest flush over and over. Real flushes use different cards, so
the first k of them cost at least `least[k]` together. The ledger charges each flush what is still owed on that.

    ledger   bits 23-18 | 17-12 | 11-6 | 5-0        within each:          5-2 | 1-0
                      C |     S |    H |   D                      points paid | flushes played
"""

from havilering.compiled.cards import in_suit, set_of
from havilering.compiled.scoring import Scoring, trick_points
from havilering.jit import Int64s, bit, each_bit, helper, inline, popcount
from havilering.search.analysis.root import Root
from havilering.search.analysis.transposition import INFINITY

MOST_FLUSHES = 3  # in one suit
_MOST_PAID = 15


@inline
def _paid(ledger: int, suit: int) -> int:
    return (ledger >> (6 * suit + 2)) & _MOST_PAID


@inline
def _played(ledger: int, suit: int) -> int:
    return (ledger >> (6 * suit)) & MOST_FLUSHES


@inline
def without_suit(ledger: int, suit: int) -> int:
    return ledger & ~(63 << (6 * suit))


@inline
def _with_account(ledger: int, suit: int, paid: int, played: int) -> int:
    return without_suit(ledger, suit) | (((paid << 2) | played) << (6 * suit))


@helper
def _lower_by_flushes(scoring: Scoring, root: Root, least: Int64s, cards: int, played: int, paid: int) -> None:
    """Lower `least` by every way to go on playing flushes from one suit's `cards`."""
    least[played] = min(least[played], paid)
    if played == MOST_FLUSHES:
        return
    for a in each_bit(root.hands[0] & cards):
        for b in each_bit(root.hands[1] & cards):
            for c in each_bit(root.hands[2] & cards):
                for d in each_bit(root.hands[3] & cards):
                    cost = paid + trick_points(scoring, a, b, c, d)
                    if cost < least[MOST_FLUSHES]:
                        _lower_by_flushes(scoring, root, least, cards ^ set_of(a, b, c, d), played + 1, cost)
        cards ^= bit(a)  # the order of the flushes does not matter, so later ones take later cards of seat 0


@helper
def find_least_costs(scoring: Scoring, root: Root, least: Int64s, cards: int, suit: int) -> None:
    """Set `least[k]` to a lower bound on what k flushes of this suit cost together."""
    cards = in_suit(cards, suit)
    least[0] = 0
    for flushes in range(1, MOST_FLUSHES + 1):
        least[flushes] = _MOST_PAID
    _lower_by_flushes(scoring, root, least, cards, 0, 0)
    shortest = 13
    for seat in range(4):
        shortest = min(shortest, popcount(root.hands[seat] & cards))
    for flushes in range(max(2, shortest + 1), MOST_FLUSHES + 1):
        least[flushes] = flushes * least[1]  # so many cannot be played, and this value needs no account


@inline
def charge_flush(least: Int64s, ledger: int, suit: int, cost: int) -> tuple[int, int]:
    """The ledger after a flush whose own cost is `cost`, and what it is charged."""
    played = _played(ledger, suit)
    all_alike = least[2] == 2 * least[1] and least[3] == 3 * least[1]
    if played == MOST_FLUSHES or cost >= INFINITY or all_alike:
        return ledger, cost
    paid = _paid(ledger, suit)
    charge = max(cost, least[played + 1] - paid)
    return _with_account(ledger, suit, min(paid + charge, _MOST_PAID), played + 1), charge
