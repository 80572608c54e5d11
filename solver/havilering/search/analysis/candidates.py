"""Candidates: the tricks that a line from a position could hold, one card from each seat, whoever leads.

Each has an *earliest turn*: how many tricks must be played before it can be. A seat can fail to follow only once its
cards of the led suit are gone, and it sheds at most one card a trick.
"""

from havilering.compiled.cards import set_of
from havilering.compiled.play import winning_seat
from havilering.compiled.scoring import trick_points
from havilering.compiled.suitings import suit_at, suiting_of
from havilering.compiled.tricks import cards_in, pack_trick, rotated
from havilering.runtime.bits import has_bit, is_subset
from havilering.runtime.intrinsics import each_bit
from havilering.runtime.jit import helper, inline
from havilering.runtime.records import Array, Record
from havilering.search.analysis.moves import pack_candidate
from havilering.search.analysis.root import jack_bonus
from havilering.search.analysis.transposition import INFINITY
from havilering.search.suit_lengths import length_of

NEVER = 13


@inline
def _best_jack_bonus(scoring: Record, root: Record, trick: int, sign: int) -> int:
    """The most that Jack Havel can add to a trick given by seat, under any leader."""
    if not has_bit(cards_in(trick), root.jack):
        return 0
    best = -INFINITY
    for leader in range(4):
        winner = winning_seat(leader, rotated(trick, leader))
        best = max(best, sign * jack_bonus(scoring, root, cards_in(trick), winner))
    return best


@helper
def list_candidates(scoring: Record, root: Record, candidates: Array, forced: int, sign: int) -> int:
    """Write the root's candidates, and return how many. One that holds a forced card must hold them all."""
    size = 0
    for a in each_bit(root.hands[0]):
        for b in each_bit(root.hands[1]):
            for c in each_bit(root.hands[2]):
                for d in each_bit(root.hands[3]):
                    cards = set_of(a, b, c, d)
                    if cards & forced and not is_subset(forced, cards):
                        continue
                    trick = pack_trick(a, b, c, d)
                    points = sign * trick_points(scoring, a, b, c, d) + _best_jack_bonus(scoring, root, trick, sign)
                    candidates[size] = pack_candidate(points, suiting_of(a, b, c, d), trick)
                    size += 1
    return size


@inline
def _turns_to_discard(lengths: int, seat: int, led: int, played: int, shortest_follower: int) -> int:
    """How many tricks must pass before `seat` can play the suit `played` to a lead of `led`."""
    length = length_of(lengths, seat, led)
    if length < shortest_follower:
        return length
    # If it only ever followed this suit, a follower would run out first. So it must discard some of them, for
    # which it must first run out of a third suit.
    third_suit = NEVER
    for suit in range(4):
        if suit != led and suit != played:
            third_suit = min(third_suit, length_of(lengths, seat, suit))
    return length + third_suit


@inline
def earliest_turn(lengths: int, suiting: int, leader: int) -> int:
    """For a trick with these suits. Both `lengths` and `suiting` are by seat."""
    earliest = NEVER
    for first in range(4):
        led = suit_at(suiting, first)
        shortest_follower = 13
        for seat in range(4):
            if suit_at(suiting, seat) == led:
                shortest_follower = min(shortest_follower, length_of(lengths, seat, led))
        turn = 0 if first == leader else 1
        for seat in range(4):
            played = suit_at(suiting, seat)
            if played != led:
                turn = max(turn, _turns_to_discard(lengths, seat, led, played, shortest_follower))
        earliest = min(earliest, turn)
    return earliest
