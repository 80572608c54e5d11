"""The greatest total.

Technique: depth-first branch and bound over whole tricks, on the Lagrangian bound, which is tuned again at every
node. It takes turns with a beam search that finds the lines to beat. Each opening suit is a problem of its own, and
the work always goes to the one with the highest bound.
"""

from dataclasses import dataclass

from havilering.catalogue.tables import patterns
from havilering.compiled.tricks import cards_in
from havilering.rules.house import LAST, STANDARD, Rules
from havilering.runtime.heap import pop_greatest
from havilering.runtime.jit import kernel
from havilering.runtime.limits import UNLIMITED, Budget, new_meter
from havilering.runtime.metering import must_stop
from havilering.runtime.notices import progress
from havilering.runtime.records import Array, Record, new_record
from havilering.search.analysis.beam import BEAM, WIDEST, beam_search
from havilering.search.analysis.exhaustive import search_exhaustively
from havilering.search.analysis.lagrangian import RELAXATION, UNIT, expand, relax_root
from havilering.search.analysis.openings import NO_OPENING, leader_for_key, opening_suits
from havilering.search.analysis.root import (
    Aims,
    Bounds,
    Node,
    Search,
    forced_cards,
    found_line,
    outcome,
    root_node,
    tricks_at,
    write_trick,
)
from havilering.search.analysis.transposition import INFINITY, probe, store
from havilering.search.methods import NO, STOPPED, YES

_ROOT_STEPS_A_TRICK = 30
_ASPIRATION = 4  # points below the root's bound
_SHORT_ENDING = 8  # tricks; up to here, half of the nodes go to exhaustive search
_FIRST_SLICE = 2000
_PROOF_SHARE = 2  # nodes for the bound, for each that the last beam took


@kernel
def _line_reaching(search: Search, relaxation: Record, node: Node, need: int) -> int:
    """Is there a line worth `need` or more? If so it is left in the root."""
    scoring, root, table, meter = search
    if must_stop(meter):
        return STOPPED
    for size in range(expand(search, relaxation, node, need), 0, -1):
        move = pop_greatest(relaxation.moves[node.depth], size)
        points, winner = outcome(scoring, root, move, node.leader)
        gain = relaxation.sign * points
        child = Node(node.depth + 1, node.cards ^ cards_in(move), winner)
        keyed_leader = leader_for_key(root, child, relaxation.opening)
        upper = probe(table, child.cards, keyed_leader)[1] if child.cards else 0
        if gain + upper < need:
            continue
        if child.cards:
            answer = _line_reaching(search, relaxation, child, need - gain)
        else:
            answer = YES
            root.line_value = 0
        if answer == YES:
            write_trick(root, node.depth, move)
            root.line_value += gain
        if answer != NO:
            return answer
        store(table, child.cards, keyed_leader, -INFINITY, need - gain - 1)
    return NO


@dataclass
class _Opening:
    """The problem of one opening suit. Its values are signed, and leave out Last."""

    suit: int
    multipliers: Array
    upper: int
    aspiration: int
    stride: int  # how far the next question tries to lower the bound
    width: int = 4
    beam_nodes: int = 0
    proof_nodes: int = 0
    last_cost: int = 0  # the nodes that the bound's latest step took
    cost_so_far: int = 0  # of the present step


def _stakes(rules: Rules) -> float:
    """How many times larger than usual the dearest tricks are."""
    return max(1.0, float(patterns(rules).points.max()) / float(patterns(STANDARD).points.max()))


class Greatest:
    """With a sign of -1 this finds the greatest of minus the total, and so the least total."""

    def __init__(self, sign: int = 1) -> None:
        self._sign = sign
        self._beam = new_record(BEAM)
        self._relaxation = new_record(RELAXATION)
        self._relaxation.sign = sign
        self._lower = -INFINITY
        self._line: list[int] = []
        self._exhaustive_nodes = 0

    def _relaxed(self, search: Search, rules: Rules, suit: int) -> _Opening:
        stakes = _stakes(rules)
        self._relaxation.stakes = stakes * UNIT
        self._relaxation.opening = suit
        steps = _ROOT_STEPS_A_TRICK * tricks_at(search.root)
        upper = relax_root(search, self._relaxation, forced_cards(search.root), steps)
        multipliers = self._relaxation.multipliers[0].copy()
        return _Opening(suit, multipliers, upper, upper - round(_ASPIRATION * stakes), round(stakes))

    def root_bound(self, search: Search, rules: Rules) -> int:
        """The Lagrangian bound on the total, before any search."""
        return self._sign * self._relaxed(search, rules, NO_OPENING).upper + rules[LAST]

    def solve(self, search: Search, rules: Rules, budget: Budget, aims: Aims) -> Bounds:
        sign = self._sign
        last = rules[LAST]
        target = INFINITY if aims.enough is None else sign * (aims.enough - last)
        openings = [self._relaxed(search, rules, suit) for suit in opening_suits(search.root)]
        self._find_any_line(search, openings)
        is_short = sign > 0 and tricks_at(search.root) <= _SHORT_ENDING
        nodes_at_start = budget.nodes
        self._exhaustive_nodes = 0
        while True:
            highest = max(openings, key=lambda opening: opening.upper)
            upper = max(self._lower, highest.upper)
            if self._lower >= min(upper, target) or budget.spent:
                break
            self._turn_to(highest)
            if is_short and 2 * self._exhaustive_nodes < budget.nodes - nodes_at_start:
                self._try_every_line(search, budget, openings)
            elif highest.width <= WIDEST and highest.proof_nodes >= _PROOF_SHARE * highest.beam_nodes:
                self._widen_beam(search, budget, highest)
            else:
                self._lower_bound(search, budget, highest)
            progress.info("a line scores %s, and the bound is %s", last + sign * self._lower, last + sign * upper)
        value = last + sign * self._lower
        bound = last + sign * upper
        return Bounds(min(value, bound), max(value, bound), value, self._line)

    def _turn_to(self, opening: _Opening) -> None:
        self._relaxation.opening = opening.suit
        self._relaxation.multipliers[0] = opening.multipliers

    def _find_any_line(self, search: Search, openings: list[_Opening]) -> None:
        """A first line, whatever the limits. With so little needed, the search never backtracks."""
        stopped = search._replace(meter=new_meter(0))
        beam_search(stopped, self._relaxation, self._beam, 0, 0, 1)  # these only get them compiled in the warm-up
        search_exhaustively(stopped, Node(0, 0, 0))
        for opening in sorted(openings, key=lambda opening: -opening.upper):
            self._turn_to(opening)
            unlimited = search._replace(meter=new_meter())
            if _line_reaching(unlimited, self._relaxation, root_node(search.root), -INFINITY // 2) == YES:
                self._lower, self._line = found_line(search.root)
                return
            opening.upper = -INFINITY  # a forced card opens another suit

    def _try_every_line(self, search: Search, budget: Budget, openings: list[_Opening]) -> None:
        """One slice. The table keeps the positions that a stopped slice has solved."""
        budget.allow(max(_FIRST_SLICE, self._exhaustive_nodes))
        nodes_before = budget.nodes
        if search_exhaustively(search, root_node(search.root)):
            self._lower, self._line = found_line(search.root)
            for opening in openings:
                opening.upper = self._lower
        self._exhaustive_nodes += budget.nodes - nodes_before

    def _widen_beam(self, search: Search, budget: Budget, opening: _Opening) -> None:
        budget.allow(UNLIMITED)
        nodes_before = budget.nodes
        need = self._lower + 1
        if beam_search(search, self._relaxation, self._beam, need, max(need, opening.aspiration), opening.width):
            self._lower, self._line = found_line(search.root)
        opening.beam_nodes += max(budget.nodes - nodes_before, 50 * opening.width)
        opening.width *= 4

    def _lower_bound(self, search: Search, budget: Budget, opening: _Opening) -> None:
        """One slice of one question. The table keeps what a stopped slice has refuted."""
        budget.allow(max(_PROOF_SHARE * opening.beam_nodes - opening.proof_nodes, opening.proof_nodes // 2, 1))
        nodes_before = budget.nodes
        need = max(self._lower + 1, opening.upper + 1 - opening.stride)
        answer = _line_reaching(search, self._relaxation, root_node(search.root), need)
        opening.proof_nodes += budget.nodes - nodes_before
        opening.cost_so_far += budget.nodes - nodes_before
        if answer == YES:
            self._lower, self._line = found_line(search.root)
        elif answer == NO:
            # Each step repeats the work of the one before, so the steps should grow dearer about threefold.
            if opening.cost_so_far < 2 * opening.last_cost:
                opening.stride += 1 + opening.stride // 2
            elif opening.cost_so_far > 6 * opening.last_cost:
                opening.stride = max(1, opening.stride // 2)
            opening.upper = need - 1
            opening.last_cost = opening.cost_so_far
            opening.cost_so_far = 0
