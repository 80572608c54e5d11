"""A lower bound from an abstraction of the deal, in which suits run out as they really do.

Technique: memoised depth-first search of an abstract game, like a pattern database that is filled on demand. Only the
marked cards, the fives and Jack Havel, are followed one by one. Any other card may be played again, so a position is
just the suit lengths, the leader, the marks still to play and the flush ledger. An abstract move is a suiting, its
marks and its winning place, and costs what the cheapest real trick of that kind does.

It is sound because every real line maps to an abstract line that costs no more.

A set of marks:   bit 4: Jack Havel | 3-0: the five of each suit
"""

from typing import Annotated, NamedTuple

from havilering.compiled.cards import in_suit, seat_at, set_of, suits_in_rank
from havilering.compiled.play import winning_place
from havilering.compiled.scoring import Scoring, points_in_play
from havilering.compiled.suitings import SUITINGS, is_flush, suit_at, suiting_of
from havilering.jit import (
    Int16s,
    Int32,
    Int64s,
    Layout,
    Records,
    as_int64,
    bit,
    each_bit,
    has_bit,
    helper,
    inline,
    is_subset,
    mix,
    previous_subset,
    slot_of,
)
from havilering.runtime.metering import Meter, must_stop
from havilering.search.analysis.least.flush_ledger import MOST_FLUSHES, charge_flush, find_least_costs, without_suit
from havilering.search.analysis.root import Node, Root
from havilering.search.analysis.transposition import INFINITY
from havilering.search.shared.suit_lengths import (
    after_trick,
    common_suits,
    held_by,
    led_by,
    length_of,
    ordered_suit,
    replies_in_order,
    suit_lengths,
    suit_order,
    suits_held,
)

_JACK_MARK = 4
_MARK_SETS = 32
_MEMO_BITS = 16


class _MemoEntry(Layout):
    lengths: int
    others: Int32
    generation: Int32
    lower: Int32
    upper: Int32


class Abstraction(Layout):
    """One thread's. It is built again at each position where the search stalls."""

    generation: int  # marks the memo's entries for the present abstraction
    scarcest: int
    marks_in: Annotated[Int64s, 4, 4]  # by seat and suit
    cost: Annotated[Int16s, 4, SUITINGS, _MARK_SETS, 4]  # by leader, suiting, marks and winning place
    least_for_flushes: Annotated[Int64s, 4, MOST_FLUSHES + 1]  # by suit
    memo: Annotated[Records[_MemoEntry], 1 << _MEMO_BITS]


class _State(NamedTuple):
    lengths: int  # from the leader
    leader: int
    waiting: int  # the marks not yet played
    ledger: int


@inline
def _marks_of(root: Root, abstraction: Abstraction, cards: int) -> int:
    return suits_in_rank(cards, abstraction.scarcest) | (bit(_JACK_MARK) * has_bit(cards, root.jack))


@inline
def _add_trick(
    scoring: Scoring, root: Root, abstraction: Abstraction, by_seat: tuple[int, int, int, int], jack_least: int
) -> None:
    """Lower the costs by one real trick, under each leader."""
    a, b, c, d = by_seat
    cards = set_of(a, b, c, d)
    marks = _marks_of(root, abstraction, cards)
    certain = scoring.each_trick + jack_least * has_bit(marks, _JACK_MARK)
    for leader in range(4):
        place = winning_place(scoring.trumps, a, b, c, d)
        cost = points_in_play(scoring, by_seat, root.jack, seat_at(leader, place) == root.dealer) - certain
        by_place = abstraction.cost[leader, suiting_of(a, b, c, d), marks]
        by_place[place] = min(by_place[place], cost)
        a, b, c, d = b, c, d, a


@helper
def build_abstraction(
    scoring: Scoring, root: Root, abstraction: Abstraction, cards: int, scarcest: int, jack_least: int
) -> None:
    """Abstract the position that has these cards. Costs count Jack Havel only above `jack_least`."""
    abstraction.generation += 1
    abstraction.scarcest = scarcest
    for leader in range(4):
        for suiting in range(SUITINGS):
            for marks in range(_MARK_SETS):
                for place in range(4):
                    abstraction.cost[leader, suiting, marks, place] = INFINITY
    for suit in range(4):
        find_least_costs(scoring, root, abstraction.least_for_flushes[suit], cards, suit)
        for seat in range(4):
            abstraction.marks_in[seat, suit] = _marks_of(root, abstraction, in_suit(root.hands[seat], suit))
    for a in each_bit(root.hands[0] & cards):
        for b in each_bit(root.hands[1] & cards):
            for c in each_bit(root.hands[2] & cards):
                for d in each_bit(root.hands[3] & cards):
                    _add_trick(scoring, root, abstraction, (a, b, c, d), jack_least)


@inline
def _memo_key(state: _State, common: int) -> int:
    """The state apart from its lengths:  bits 30-7: ledger | 6-2: marks waiting | 1-0: leader."""
    ledger = state.ledger
    for suit in range(4):
        if not has_bit(common, suit):  # it has no more flushes, so its account no longer matters
            ledger = without_suit(ledger, suit)
    return (ledger << 7) | (state.waiting << 2) | state.leader


@inline
def _marks_in_reach(abstraction: Abstraction, state: _State, suiting: int) -> tuple[int, int]:
    """The marks that a trick of these suits may hold, and those that it must, being their holder's last of the suit."""
    may = 0
    must = 0
    for place in range(4):
        suit = suit_at(suiting, place)
        marks = abstraction.marks_in[seat_at(state.leader, place), suit] & state.waiting
        may |= marks
        if length_of(state.lengths, place, suit) == 1:
            must |= marks
    return may, must


@inline
def _after(abstraction: Abstraction, state: _State, suiting: int, marks: int, winner: int) -> tuple[_State, int]:
    """The state after an abstract move, and the move's cost."""
    ledger = state.ledger
    cost = as_int64(abstraction.cost[state.leader, suiting, marks, winner])
    if is_flush(suiting):
        led = suit_at(suiting, 0)
        ledger, cost = charge_flush(abstraction.least_for_flushes[led], ledger, led, cost)
    lengths = led_by(after_trick(state.lengths, suiting), winner)
    return _State(lengths, seat_at(state.leader, winner), state.waiting ^ marks, ledger), cost


@inline
def _store(entry: _MemoEntry, generation: int, lengths: int, others: int, lower: int, upper: int) -> None:
    entry.generation = generation
    entry.lengths = lengths
    entry.others = others
    entry.lower = lower
    entry.upper = upper


@helper
def _allows(abstraction: Abstraction, meter: Meter, state: _State, allowed: int) -> bool:
    held = suits_held(state.lengths)
    common = common_suits(held)
    if not (common or state.waiting) or must_stop(meter):
        return True
    key = _memo_key(state, common)
    entry = abstraction.memo[slot_of(state.lengths ^ mix(key), _MEMO_BITS)]
    lower = 0
    upper = INFINITY
    if entry.lengths == state.lengths and entry.others == key and entry.generation == abstraction.generation:
        lower = entry.lower
        upper = entry.upper
    if allowed < lower:
        return False
    if allowed >= upper:
        return True
    meter.nodes += 1
    for with_marks in (True, False):  # placing a marked card first finds a way out soonest
        for lead in each_bit(suit_order(held_by(held, 0) & ~common, common)):
            led = ordered_suit(lead)
            for second in each_bit(replies_in_order(held, 1, led)):
                for third in each_bit(replies_in_order(held, 2, led)):
                    for fourth in each_bit(replies_in_order(held, 3, led)):
                        suiting = suiting_of(led, ordered_suit(second), ordered_suit(third), ordered_suit(fourth))
                        may, must = _marks_in_reach(abstraction, state, suiting)
                        marks = may if with_marks else 0
                        while marks or not with_marks:
                            if is_subset(must, marks):
                                for winner in range(4):
                                    after, cost = _after(abstraction, state, suiting, marks, winner)
                                    if cost <= allowed and _allows(abstraction, meter, after, allowed - cost):
                                        if not must_stop(meter):
                                            _store(entry, abstraction.generation, state.lengths, key, lower, allowed)
                                        return True
                            if not marks:
                                break
                            marks = previous_subset(marks, may)
    _store(entry, abstraction.generation, state.lengths, key, allowed + 1, upper)
    return False


@inline
def abstraction_allows(root: Root, abstraction: Abstraction, meter: Meter, node: Node, allowed: int) -> bool:
    """Might the rest cost at most `allowed`? True if the meter stops it."""
    lengths = suit_lengths(root.hands, node.cards, node.leader)
    state = _State(lengths, node.leader, _marks_of(root, abstraction, node.cards), as_int64(0))
    return _allows(abstraction, meter, state, allowed)
