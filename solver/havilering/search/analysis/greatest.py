"""The greatest total.

Technique: depth-first branch and bound over whole tricks, on the Lagrangian bound, which is tuned again at every
node. It takes turns with a beam search that finds the lines to beat.
"""

from havilering.compiled.tricks import cards_in
from havilering.rules.house import LAST, Rules
from havilering.runtime.heap import pop_greatest
from havilering.runtime.jit import kernel
from havilering.runtime.limits import UNLIMITED, Budget, new_meter
from havilering.runtime.metering import must_stop
from havilering.runtime.notices import progress
from havilering.runtime.records import Record, new_record
from havilering.search.analysis.beam import BEAM, WIDEST, beam_search
from havilering.search.analysis.lagrangian import RELAXATION, expand, relax_root
from havilering.search.analysis.root import (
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
        upper = probe(table, child.cards, child.leader)[1] if child.cards else 0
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
        store(table, child.cards, child.leader, -INFINITY, need - gain - 1)
    return NO


class Greatest:
    """With a sign of -1 this finds the greatest of minus the total, and so the least total."""

    def __init__(self, sign: int = 1) -> None:
        self._sign = sign
        self._beam = new_record(BEAM)
        self._relaxation = new_record(RELAXATION)
        self._relaxation.sign = sign

    def root_bound(self, search: Search, rules: Rules) -> int:
        """The Lagrangian bound on the total, before any search."""
        steps = _ROOT_STEPS_A_TRICK * tricks_at(search.root)
        return self._sign * relax_root(search, self._relaxation, forced_cards(search.root), steps) + rules[LAST]

    def solve(self, search: Search, rules: Rules, budget: Budget, enough: int | None = None) -> Bounds:
        root = search.root
        sign = self._sign
        last = rules[LAST]
        # `lower`, `upper` and `target` are signed, and leave out Last.
        upper = sign * (self.root_bound(search, rules) - last)
        target = INFINITY if enough is None else sign * (enough - last)
        lower, line = self._any_line(search)
        aspiration = upper - _ASPIRATION
        width = 4
        while lower < min(upper, target) and not budget.spent:
            # Step 1. Look for a better line, with a wider beam each time.
            budget.allow(UNLIMITED)
            nodes_before = budget.nodes
            if width <= WIDEST and self._beam_search(search, lower + 1, max(lower + 1, aspiration), width):
                lower, line = found_line(root)

            # Step 2. Push the bound down a point at a time, for as long as that search took and more.
            budget.allow(max(100 * width, _PROOF_SHARE * (budget.nodes - nodes_before)))
            while lower < min(upper, target):
                answer = _line_reaching(search, self._relaxation, root_node(root), upper)
                if answer == STOPPED:
                    break
                if answer == YES:
                    lower, line = found_line(root)
                else:
                    upper -= 1
            width *= 4
            progress.info("a line scores %s, and the bound is %s", last + sign * lower, last + sign * upper)
        value = last + sign * lower
        bound = last + sign * upper
        return Bounds(min(value, bound), max(value, bound), value, line)

    def _any_line(self, search: Search) -> tuple[int, list[int]]:
        """A first line, whatever the limits. With so little needed, the search never backtracks."""
        self._beam_search(
            search._replace(meter=new_meter(0)), 0, 0, 1
        )  # stops at once; this compiles it in the warm-up
        _line_reaching(search._replace(meter=new_meter()), self._relaxation, root_node(search.root), -INFINITY // 2)
        return found_line(search.root)

    def _beam_search(self, search: Search, need: int, aspiration: int, width: int) -> bool:
        return beam_search(search, self._relaxation, self._beam, need, aspiration, width)
