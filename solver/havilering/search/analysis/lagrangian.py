"""An upper bound on a total, by Lagrangian relaxation, tuned by subgradient descent.

Forget who leads, and a line is a choice of one candidate for each card of seat 0, such that

    (a) each card of the other seats is used once, and
    (b) for each turn t, at most (tricks - t) of them have an earliest turn of t or more.

Both are relaxed. Each card of (a) has a multiplier of any sign, and each turn of (b) one that is not negative. A
candidate's *profit* is its points less the multipliers that it incurs. The bound is the sum of the multipliers, each
times its right-hand side, plus the greatest profit for each card of seat 0.

It is sound for any multipliers, because a real line meets (a) and (b), and so scores at most that sum with its own
profits in place of the greatest. Multipliers are whole numbers of 1/UNIT points, so nothing is lost to rounding.

With an opening suit that needs k more flushes, every other candidate counts as having an earliest turn of at least k.
That keeps (b) true, since such a line has k flushes of that suit, and so at most (tricks - k) other tricks.

Levels: the root's candidates are level 0, and a node at depth d works at level d + 1.
"""

import numpy as np

from havilering.compiled.cards import seat_at, tricks_in
from havilering.compiled.play import followers
from havilering.compiled.suitings import SUITINGS, is_flush, suit_at
from havilering.compiled.tricks import card_at, cards_in, rotated, unpack_trick
from havilering.runtime.bits import has_bit, is_subset
from havilering.runtime.heap import heapify
from havilering.runtime.intrinsics import as_int64, each_bit
from havilering.runtime.jit import helper, inline, kernel
from havilering.runtime.records import Array, Record, layout
from havilering.search.analysis.candidates import NEVER, earliest_turn, list_candidates
from havilering.search.analysis.moves import (
    MOST_MOVES,
    MOVES_A_NODE,
    earliest_turn_of,
    pack_ranked_move,
    points_of,
    suiting_by_seat,
    with_earliest_turn,
)
from havilering.search.analysis.openings import flushes_to_open, keeps_to_opening
from havilering.search.analysis.root import Node, Search, hand_at
from havilering.search.analysis.transposition import INFINITY
from havilering.search.suit_lengths import suit_lengths

UNIT = 256
_TURNS = 52  # where the turns' multipliers follow those of the cards
MULTIPLIERS = _TURNS + NEVER + 1
_STEPS_A_NODE = 16  # of subgradient descent, everywhere but at the root
_MOMENTUM = 0.7
_FIRST_STEP_SIZE = 0.25
_STEP_DECAY = 0.7
_NO_PROFIT = -(2**40)
RELAXATION = layout(
    stakes=np.int64,  # UNIT under the standard rules, and more where tricks score more
    sign=np.int64,  # -1 counts points as losses, which bounds the least total instead
    opening=np.int64,
    forced=np.int64,
    candidates=(np.int64, 14, MOST_MOVES),  # by level
    count=(np.int64, 14),
    multipliers=(np.int64, 14, MULTIPLIERS),
    moves=(np.int64, 13, MOST_MOVES),  # by depth: a heap of ranked moves
    # Scratch space.
    trial=(np.int64, MULTIPLIERS),
    unrounded=(np.float64, MULTIPLIERS),
    direction=(np.float64, MULTIPLIERS),
    subgradient=(np.int64, MULTIPLIERS),
    turn_cost=(np.int64, NEVER + 1),  # by earliest turn: the sum of the multipliers that it incurs
    best=(np.int64, 52),  # by card of seat 0:  bits 63-16: its greatest profit | 15-0: that candidate's index
    earliest=(np.int64, SUITINGS),
)


@inline
def _pack_best(profit: int, index: int) -> int:
    return (profit << 16) | index


@inline
def _best_profit(relaxation: Record, card: int) -> int:
    return int(relaxation.best[card] >> 16)


@inline
def _best_index(relaxation: Record, card: int) -> int:
    return int(relaxation.best[card] & 0xFFFF)


@inline
def copy_multipliers(source: Array, target: Array) -> None:
    for index in range(MULTIPLIERS):
        target[index] = source[index]


@inline
def _profit(relaxation: Record, multipliers: Array, candidate: int) -> int:
    _, b, c, d = unpack_trick(candidate)
    incurred = multipliers[b] + multipliers[c] + multipliers[d] + relaxation.turn_cost[earliest_turn_of(candidate)]
    return int(points_of(candidate) * UNIT - incurred)


@inline
def _reduced_cost(relaxation: Record, multipliers: Array, candidate: int) -> int:
    """How far the bound falls if a line must hold this candidate."""
    return _best_profit(relaxation, card_at(candidate, 0)) - _profit(relaxation, multipliers, candidate)


@helper
def _evaluate(root: Record, relaxation: Record, multipliers: Array, level: int, cards: int) -> int:
    """The bound at these multipliers. It leaves `best` and `turn_cost` to match."""
    tricks = tricks_in(cards)
    bound = 0
    for turn in range(1, tricks):
        relaxation.turn_cost[turn] = relaxation.turn_cost[turn - 1] + multipliers[_TURNS + turn]
        bound += multipliers[_TURNS + turn] * (tricks - turn)
    for card in each_bit(cards & root.hands[0]):
        relaxation.best[card] = _pack_best(_NO_PROFIT, 0)
    for index in range(relaxation.count[level]):
        candidate = relaxation.candidates[level, index]
        card = card_at(candidate, 0)
        profit = _profit(relaxation, multipliers, candidate)
        relaxation.best[card] = max(relaxation.best[card], _pack_best(profit, index))
    for card in each_bit(cards & root.hands[0]):
        bound += _best_profit(relaxation, card)
    for card in each_bit(cards & ~root.hands[0]):
        bound += multipliers[card]
    return bound


@inline
def _find_subgradient(root: Record, relaxation: Record, level: int, cards: int) -> None:
    """By how much the most profitable candidates overuse each card and each turn."""
    subgradient = relaxation.subgradient
    for index in range(MULTIPLIERS):
        subgradient[index] = 0
    for card in each_bit(cards & ~root.hands[0]):
        subgradient[card] = -1
    for card in each_bit(cards & root.hands[0]):
        candidate = relaxation.candidates[level, _best_index(relaxation, card)]
        for seat in range(1, 4):
            subgradient[card_at(candidate, seat)] += 1
        subgradient[_TURNS + earliest_turn_of(candidate)] += 1
    tricks = tricks_in(cards)
    this_late = 0
    for turn in range(tricks - 1, 0, -1):
        this_late += subgradient[_TURNS + turn]
        excess = this_late - (tricks - turn)
        can_move = excess > 0 or relaxation.trial[_TURNS + turn] > 0  # these multipliers stop at 0
        subgradient[_TURNS + turn] = excess if can_move else 0
    subgradient[_TURNS] = 0


@inline
def _take_step(relaxation: Record, distance: float) -> None:
    """Polyak's step along the subgradient, smoothed by momentum. `distance` is how far the bound should fall."""
    direction = relaxation.direction
    squared_length = 0.0
    for index in range(MULTIPLIERS):
        direction[index] = _MOMENTUM * direction[index] + 0.3 * relaxation.subgradient[index]
        squared_length += direction[index] * direction[index]
    step = distance / max(squared_length, 1.0)
    for index in range(MULTIPLIERS):
        moved = relaxation.unrounded[index] + step * direction[index]
        if index >= _TURNS:
            moved = max(moved, 0.0)
        relaxation.unrounded[index] = moved
        relaxation.trial[index] = int(moved)


@helper
def _descend(root: Record, relaxation: Record, level: int, cards: int, target: int, steps: int) -> int:
    """Lower the bound, stopping early if it falls below `target`. The level is left at its best multipliers."""
    multipliers = relaxation.multipliers[level]
    for index in range(MULTIPLIERS):
        relaxation.trial[index] = multipliers[index]
        relaxation.unrounded[index] = multipliers[index]
        relaxation.direction[index] = 0.0
    lowest = 2**60
    step_size = _FIRST_STEP_SIZE
    stalled = 0
    longest_fall = (8 if steps > _STEPS_A_NODE else 3) * relaxation.stakes  # inherited multipliers are nearly right
    for _ in range(steps):
        bound = _evaluate(root, relaxation, relaxation.trial, level, cards)
        if bound < lowest:
            lowest = bound
            stalled = 0
            copy_multipliers(relaxation.trial, multipliers)
            if bound < target:
                return bound
        else:
            stalled += 1
            if stalled > 3 + steps // 40:
                step_size *= _STEP_DECAY
                stalled = 0
        _find_subgradient(root, relaxation, level, cards)
        _take_step(relaxation, step_size * (min(lowest - target, longest_fall) + UNIT))
    return _evaluate(root, relaxation, multipliers, level, cards)


@helper
def _inherit(root: Record, relaxation: Record, node: Node) -> None:
    """Take over the multipliers of the level above, and those of its candidates that can still be played."""
    level = node.depth + 1
    tricks = tricks_in(node.cards)
    lengths = suit_lengths(root, node.cards, 0)
    to_open = flushes_to_open(root, node.cards, relaxation.opening)
    for suiting in range(SUITINGS):
        relaxation.earliest[suiting] = -1  # not yet worked out
    size = 0
    for index in range(relaxation.count[level - 1]):
        candidate = relaxation.candidates[level - 1, index]
        if is_subset(cards_in(candidate), node.cards):
            suiting = suiting_by_seat(candidate)
            if relaxation.earliest[suiting] < 0:
                relaxation.earliest[suiting] = earliest_turn(lengths, suiting, node.leader)
                if not (is_flush(suiting) and suit_at(suiting, 0) == relaxation.opening):
                    relaxation.earliest[suiting] = max(relaxation.earliest[suiting], to_open)
            turn = relaxation.earliest[suiting]
            relaxation.candidates[level, size] = with_earliest_turn(candidate, turn)
            size += turn < tricks  # kept or overwritten, without a branch
    relaxation.count[level] = size
    inherited = relaxation.multipliers[level - 1]
    for card in range(52):
        relaxation.multipliers[level, card] = inherited[card]
    for turn in range(1, NEVER):  # a trick has passed, so every turn is one nearer
        relaxation.multipliers[level, _TURNS + turn] = inherited[_TURNS + turn + 1] if turn < tricks else 0


@inline
def _start(search: Search, relaxation: Record, forced: int) -> None:
    relaxation.forced = forced
    relaxation.count[0] = list_candidates(
        search.scoring, search.root, relaxation.candidates[0], forced, relaxation.sign
    )
    for index in range(MULTIPLIERS):
        relaxation.multipliers[0, index] = 0


@kernel
def relax_root(search: Search, relaxation: Record, forced: int, steps: int) -> int:
    """Fill level 0 with the root's candidates and tuned multipliers. Returns the bound, in points without Last."""
    root = search.root
    _start(search, relaxation, forced)
    _inherit(root, relaxation, Node(as_int64(0), root.cards, root.leader))
    bound = _descend(root, relaxation, as_int64(1), root.cards, as_int64(-INFINITY * UNIT), steps)
    copy_multipliers(relaxation.multipliers[1], relaxation.multipliers[0])
    return bound // UNIT


@inline
def _is_legal(root: Record, node: Node, trick: int) -> bool:
    for place in range(4):
        legal = followers(root.hands[seat_at(node.leader, place)] & node.cards, card_at(trick, 0))
        if not has_bit(legal & hand_at(root, node, place), card_at(trick, place)):
            return False
    return True


@helper
def expand(search: Search, relaxation: Record, node: Node, need: int) -> int:
    """Bound a node, and list the moves that could begin a line worth `need`. Returns the size of their heap.

    Reduced-cost fixing: a candidate that would take the bound below `need` is dropped for the whole subtree.
    """
    root = search.root
    level = node.depth + 1
    _inherit(root, relaxation, node)
    work = relaxation.count[level] + relaxation.count[level - 1] // _STEPS_A_NODE
    search.meter.nodes += 1 + work // MOVES_A_NODE
    multipliers = relaxation.multipliers[level]
    steps = as_int64(_STEPS_A_NODE if tricks_in(node.cards) > 2 else 0)
    if node.cards == root.cards:  # its multipliers are tuned already
        copy_multipliers(relaxation.multipliers[0], multipliers)
        steps = 0
    slack = _descend(root, relaxation, level, node.cards, need * UNIT, steps) - need * UNIT
    if slack < 0:
        relaxation.count[level] = 0
        return 0
    heap = relaxation.moves[node.depth]
    to_open = flushes_to_open(root, node.cards, relaxation.opening)
    is_forced = node.cards == root.cards and relaxation.forced != 0
    kept = 0
    size = 0
    for index in range(relaxation.count[level]):
        candidate = relaxation.candidates[level, index]
        slack_after = slack - _reduced_cost(relaxation, multipliers, candidate)
        if slack_after < 0:
            continue
        relaxation.candidates[level, kept] = candidate
        kept += 1
        trick = rotated(candidate, node.leader)
        may_be_now = earliest_turn_of(candidate) <= to_open and _is_legal(root, node, trick)
        if may_be_now and keeps_to_opening(root, node, trick, relaxation.opening, is_forced):
            heap[size] = pack_ranked_move(slack_after, trick)
            size += 1
    relaxation.count[level] = kept
    heapify(heap, size)
    return size


@kernel
def card_weights(search: Search, relaxation: Record, weights: Array, steps: int) -> None:
    """Weights, in 1/UNIT points, such that no trick scores more than those of its four cards, whenever it is played."""
    root = search.root
    relaxation.sign = 1
    relaxation.stakes = UNIT
    _start(search, relaxation, as_int64(0))
    _descend(root, relaxation, as_int64(0), root.cards, as_int64(0), steps)
    for card in range(52):
        weights[card] = (
            _best_profit(relaxation, card) if has_bit(root.hands[0], card) else relaxation.multipliers[0, card]
        )
