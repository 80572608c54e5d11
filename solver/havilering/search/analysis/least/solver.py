"""The least total.

Technique: iterative deepening on cost, as in IDA*, a whole trick at a time, with randomised restarts. Each pass asks
whether some line costs at most a slack. Four lower bounds prune it; each file says why its bound is sound.
"""

import functools
from typing import Annotated, NamedTuple

from havilering.base.notices import progress
from havilering.compiled.cards import tricks_in
from havilering.compiled.play import winning_seat
from havilering.compiled.rank_counts import rank_counts
from havilering.compiled.scoring import trick_points
from havilering.compiled.tricks import cards_in, unpack_trick
from havilering.jit import Layout, Records, has_bit, heapify, inline, kernel, pop_greatest
from havilering.rules.house import LAST, TRICK, Rules
from havilering.runtime.limits import Budget, new_meter
from havilering.runtime.metering import must_stop
from havilering.search.analysis.lagrangian.solver import Lagrangian, Schedule, Stage
from havilering.search.analysis.least.abstraction_bound import Abstraction, abstraction_allows, build_abstraction
from havilering.search.analysis.least.cheap_moves import CheapMoves, generate_moves, jack_cost, least_for_jack
from havilering.search.analysis.least.fives_bound import Fives, fives_allow, list_five_tricks, narrow_five_tricks
from havilering.search.analysis.least.flush_bound import forced_flushes
from havilering.search.analysis.moves import MOVES_A_NODE, flush_points_of
from havilering.search.analysis.root import (
    Aims,
    Bounds,
    Node,
    Root,
    Search,
    found_line,
    root_node,
    tricks_at,
    write_trick,
)
from havilering.search.analysis.transposition import INFINITY, probe, store
from havilering.search.shared.methods import NO, STOPPED, YES
from havilering.search.shared.rank_bound import PatternCosts, pattern_costs, ranks_allow
from havilering.search.shared.suit_lengths import suit_lengths
from havilering.search.shared.threshold_memo import ThresholdMemo, clear_memo

_RANK_BOUND_TRICKS = 8
_ABSTRACTION_DEPTHS = 7
_NO_ABSTRACTION = -1
_TRICKS_A_NODE = 100  # adding this many tricks to an abstraction takes about as long as a node
_FIRST_RESTART_LIMIT = 200
_SINGLE_STEPS = 12  # no known deal needs more under the standard rules
# Some hands force points that our four bounds miss. The Lagrangian bound sees them, but is slow to start, and at times
# slower to finish. So the two take turns, once this search has run about as long as that one needs for its first bound.
_FIRST_HANDOVER = 20
_RESTARTS_A_HANDOVER = 6
_HANDOVER_SHARE = 3  # times the restart limit


# Very many tricks tie at no points, and only a low temperature tells the paths apart.
LEAST_SCHEDULE = Schedule(
    sign=-1,
    stages=(Stage(temperature=0.3, width=4, steps=12), Stage(temperature=0.1, width=2, steps=20)),
    temperature=0.08,
    steps=2,
    easing=0.0,
    reach=1,
    weights_temperature=0.05,
    sweeps=2,
)


class _Workspace(Layout):
    """One thread's."""

    lists: CheapMoves
    fives: Fives
    abstractions: Annotated[Records[Abstraction], _ABSTRACTION_DEPTHS]
    rank_memo: ThresholdMemo


class _Allowance(NamedTuple):
    slack: int  # the most that the rest of the line may cost
    for_ranks: int  # the same, less what flushes must cost


@inline
def _bounds_allow(
    search: Search, costs: PatternCosts, work: _Workspace, child: Node, allowed: _Allowance, built: int
) -> bool:
    """Whether a position survives the table and every lower bound, the quickest first."""
    if probe(search.table, child.cards, child.leader)[0] > allowed.slack:
        return False
    if built != _NO_ABSTRACTION:  # noqa: SIM102
        if not abstraction_allows(search.root, work.abstractions[built], search.meter, child, allowed.slack):
            return False
    if not fives_allow(work.fives, search.meter, child.depth - 1, child.cards, allowed.for_ranks):
        return False
    if tricks_in(child.cards) + allowed.for_ranks // costs.unit > _RANK_BOUND_TRICKS:
        return True  # the rank bound cannot be stopped, so it is asked only where it is quick
    return ranks_allow(costs, work.rank_memo, rank_counts(child.cards), allowed.for_ranks)


@kernel("the search for the least total")
def _line_within(
    search: Search, costs: PatternCosts, work: _Workspace, node: Node, allowed: _Allowance, built: int
) -> int:
    """Is there a line that costs at most the slack? If so it is left in the search.

    `built` is the depth of the latest abstraction on the path to this node.
    """
    scoring, root, line, table, meter = search
    if must_stop(meter):
        return STOPPED
    meter.nodes += 1

    # Step 1. Bring the lists of the fives' tricks up to date. The root must first allow for its flushes.
    slack, for_ranks = allowed
    if node.depth:
        narrow_five_tricks(work.fives, node.depth, node.cards, for_ranks)
    else:
        lengths = suit_lengths(root.hands, node.cards, node.leader)
        for_ranks -= costs.flush * forced_flushes(root.trumps, work.lists.flush_memo, lengths, slack)
        if for_ranks < 0:
            return NO
        list_five_tricks(scoring, costs, root, work.fives, for_ranks)

    # Step 2. Generate the moves. Most searches try only the first few, so a heap is quicker than sorting.
    count = generate_moves(search, costs, work.lists, node, slack)
    heap = work.lists.moves[node.depth]
    heapify(heap, count)
    meter.nodes += count // MOVES_A_NODE
    abstraction_due = meter.nodes + tricks_in(node.cards) ** 4 // _TRICKS_A_NODE

    for size in range(count, 0, -1):
        # Step 3. Once this subtree has cost as much as an abstraction of its own would, build one.
        if meter.nodes > abstraction_due and built < node.depth < _ABSTRACTION_DEPTHS:
            built = node.depth
            abstraction = work.abstractions[built]
            build_abstraction(scoring, root, abstraction, node.cards, costs.scarcest, work.lists.jack_least)
            if not abstraction_allows(root, abstraction, meter, node, slack):
                return NO

        # Step 4. Make the next move.
        move = pop_greatest(heap, size)
        a, b, c, d = unpack_trick(move)
        winner = winning_seat(root.trumps, node.leader, move)
        cost = trick_points(scoring, a, b, c, d) + jack_cost(search, work.lists, cards_in(move), winner)
        child = Node(node.depth + 1, node.cards ^ cards_in(move), winner)
        if not child.cards:
            write_trick(line, node.depth, move)
            line.value = cost
            return YES
        if meter.halt:
            return STOPPED

        # Step 5. Search on, unless a bound shows that the rest costs too much.
        left = _Allowance(slack - cost, min(for_ranks, slack - cost - flush_points_of(move)))
        if not _bounds_allow(search, costs, work, child, left, built):
            continue
        answer = _line_within(search, costs, work, child, left, built)
        if answer == YES:
            write_trick(line, node.depth, move)
            line.value += cost
        if answer != NO:
            return answer
        store(table, child.cards, child.leader, left.slack + 1, INFINITY)
    return NO


def _next_slack(lower: int, upper: int, restarts: int, refuted: int) -> int:
    """Mostly try to raise the lower bound. Every third restart looks for a better line, to have one in hand.

    A point at a time is quickest while the answer is near, since a search with slack to spare wanders. Once many have
    been `refuted` the steps double, and then halve what is left, so that dear rules take hardly more passes.
    """
    step = 2 ** min(20, max(0, refuted - _SINGLE_STEPS)) - 1
    if restarts % 3 == 2:
        return min(upper - 1, lower + step + 1 + restarts // 3 % 3)
    return lower + min(step, (upper - lower) // 2)


class Least:
    def __init__(self) -> None:
        self._work = _Workspace()
        self._rules: Rules | None = None
        self._trumps = b""

    @functools.cached_property
    def _lagrangian(self) -> Lagrangian:
        return Lagrangian(LEAST_SCHEDULE)

    def solve(self, search: Search, rules: Rules, budget: Budget, aims: Aims) -> Bounds:
        root = search.root
        self._prepare(rules, root)
        # `lower`, `upper` and `target` are costs: totals less the points that every line scores.
        certain = rules[LAST] + least_for_jack(rules) * has_bit(int(root.cards), int(root.jack))
        certain += rules[TRICK] * tricks_at(root)
        target = -INFINITY if aims.enough is None else aims.enough - certain
        lower = 0
        upper = INFINITY
        line: list[int] = []
        restarts = 0
        refuted = 0
        restart_limit = _FIRST_RESTART_LIMIT
        while max(lower, target) < upper and not budget.spent:
            slack = target if target >= lower else _next_slack(lower, upper, restarts, refuted)
            self._work.lists.noise_seed = restarts
            budget.allow(restart_limit)
            answer = self._ask(search, rules, slack)
            if answer == YES:
                upper, line = found_line(search)
            elif answer == NO:
                lower = slack + 1
                refuted += 1
            else:
                restarts += 1
                restart_limit += restart_limit // 3
                if restarts >= _FIRST_HANDOVER and (restarts - _FIRST_HANDOVER) % _RESTARTS_A_HANDOVER == 0:
                    other = self._lagrangian.solve(search, rules, budget, aims, _HANDOVER_SHARE * restart_limit)
                    lower = max(lower, other.lower - certain)
                    upper, line = min((upper, line), (other.value - certain, other.line))
                progress.info("the least total is %s or more, after %s nodes", certain + lower, f"{budget.nodes:,}")
        if not line:  # with this much slack the search never backtracks
            self._ask(search._replace(meter=new_meter()), rules, INFINITY // 2)
            upper, line = found_line(search)
        return Bounds(certain + lower, certain + upper, certain + upper, line)

    def _prepare(self, rules: Rules, root: Root) -> None:
        if (trumps := root.trumps.places.tobytes()) != self._trumps:
            clear_memo(self._work.lists.flush_memo)
            self._trumps = trumps
        if rules != self._rules:
            clear_memo(self._work.rank_memo)
            self._work.lists.jack_least = least_for_jack(rules)
            self._rules = rules

    def _ask(self, search: Search, rules: Rules, slack: int) -> int:
        node = root_node(search.root)
        return _line_within(search, pattern_costs(rules), self._work, node, _Allowance(slack, slack), _NO_ABSTRACTION)
