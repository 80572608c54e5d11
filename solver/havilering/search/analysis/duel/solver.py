"""The duel's driver: iterative deepening over the evaluation, and then MTD(f) to the end of the hand.

Each depth gives an estimate, trains the histories, and gives the next its first guess. Values here are for the side
that leads; `solve` turns them into the goal's. The goal `side` is the same search, with one side's points
worth nothing.
"""

from typing import NamedTuple

import numpy as np

from havilering.base.notices import progress
from havilering.compiled.cards import seat_at, side_of
from havilering.jit import bit, bits_below, has_bit
from havilering.rules.house import Rules
from havilering.runtime.limits import UNLIMITED, Budget, new_meter
from havilering.runtime.metering import must_stop
from havilering.search.analysis.duel.alpha_beta import null_window, widest_bounds
from havilering.search.analysis.duel.deal_tables import (
    ALL_HANDS,
    RATIO_UNIT,
    DealTables,
    fill_tables,
    gain_of,
    hands_of_size,
    in_hands,
    last_gain,
    place_of,
)
from havilering.search.analysis.duel.evaluation import Weights, fitted_weights, new_network
from havilering.search.analysis.duel.histories import start_histories
from havilering.search.analysis.duel.nodes import Context, LastTricks, Node, Team, Worker
from havilering.search.analysis.duel.sharing import ask_together
from havilering.search.analysis.duel.two_tricks import clear_last_tricks
from havilering.search.analysis.lagrangian.candidates import Candidates
from havilering.search.analysis.lagrangian.card_weights import Shares, weigh_cards
from havilering.search.analysis.root import Aims, Bounds, Root, Search, tricks_at
from havilering.search.analysis.stakes import stakes_of
from havilering.search.analysis.transposition import INFINITY, cleared, new_table

_LAST_HORIZON = 6  # tricks; nearer the end than this, an estimate costs too large a part of a proof
_ESTIMATE_MEGABYTES = 32
_LONG_ITERATION = 1_000_000  # nodes; after one so long, a little time goes to the true bounds
_SHARE_FOR_BOUNDS = 10
_TAIL_DEPTH = 3  # how far a stopped line looks ahead, past the tricks that the deepest search chose
_EXACT_TAIL = 6
_NEAREST_HORIZON = 4  # tricks; nearer the end than this, an estimate costs more than a proof
_THREADS_FROM = 7  # tricks; a smaller search is over before threads have started


class _Turn(NamedTuple):
    """A position, and the cards that its trick may use."""

    node: Node
    choices: int = ALL_HANDS


class _Estimate(NamedTuple):
    value: int
    depth: int
    tricks: list[list[int]]  # its principal variation, as indices


class Duel:
    def __init__(self, weights: Weights | None = None) -> None:
        self._network = new_network(weights or fitted_weights())
        self._tables = DealTables()
        self._candidates = Candidates()
        self._shares = Shares()
        self._estimates = new_table(_ESTIMATE_MEGABYTES)
        self._worker = Worker()
        self._last_tricks = LastTricks()
        self._team = Team()
        self._helpers: list[Worker] = []
        self._generation = 0

    def prepare(self, search: Search, rules: Rules) -> Context:
        """The context for an exact search. The tables are kept while the questions are about one position."""
        root = search.root
        if search.table.generation != self._generation:
            self._generation = search.table.generation
            weigh_cards(search, self._candidates, self._shares, stakes_of(rules), 0, 1)
            fill_tables(search.scoring, root, self._tables, self._candidates.weights)
            clear_last_tricks(self._tables, self._last_tricks, tricks_at(root))
            self._tables.mean_ratio = round(
                RATIO_UNIT * stakes_of(rules).mean_ratio
            )  # the fit is to the standard rules
            start_histories(self._tables, self._worker.histories, tricks_at(root))
            self._worker.evaluator.cache[:] = 0
        return Context(
            self._tables, self._network, self._worker, self._last_tricks, self._team, search.table, search.meter
        )

    def solve(self, search: Search, rules: Rules, budget: Budget, aims: Aims) -> Bounds:
        exact = self.prepare(search, rules)
        start = self._start(search.root)
        tricks = start.node.tricks
        own, other = np.roll(search.root.weights, -start.node.leader).tolist()
        sign = 1 if own > other else -1
        lower, upper = widest_bounds(self._tables, start.node)
        is_limited = aims.depth is not None and aims.depth < tricks
        is_near_the_end = tricks - (aims.depth or tricks) < _NEAREST_HORIZON
        deepest = max(1, tricks - _LAST_HORIZON) if is_near_the_end else aims.depth or tricks
        self._helpers = [self._new_helper(thread) for thread in range(1, aims.threads)]

        # Step 1. Deepen. The first depth is quick, and is made whatever the limits.
        estimate = self._estimate(exact._replace(meter=new_meter()), start, 1, 0)
        assert estimate
        while estimate.depth < deepest and not budget.spent:
            budget.allow(UNLIMITED)
            nodes_before = budget.nodes
            estimate = self._estimate(exact, start, estimate.depth + 1, estimate.value) or estimate
            progress.info("the estimate is %s, looking %s tricks ahead", sign * estimate.value, estimate.depth)
            if (nodes := budget.nodes - nodes_before) > _LONG_ITERATION and not is_limited:
                lower, upper = self._close_in(exact, budget, start, (lower, upper), nodes // _SHARE_FOR_BOUNDS)

        # Step 2. Search to the end.
        found = (lower, upper)
        if is_near_the_end and not budget.spent:
            budget.allow(UNLIMITED)
            found = self._mtdf(exact, start, 0, estimate.value, found)
        if not is_limited:
            lower, upper = found
        elif found[0] == found[1]:  # only an estimate was asked for, and this was the quickest way to a good one
            estimate = _Estimate(found[0], aims.depth or tricks, [])
        self._helpers = []

        # Step 3. Find a line. That is quick, since the table still holds the search that found the value.
        unlimited = Budget()
        with unlimited.watching():
            quiet = exact._replace(meter=unlimited.meter)
            known = self._principal_variation(quiet, start, 0, found[0]) if found[0] == found[1] else estimate.tricks
            value, line = self._completed(quiet, start, known)
        low, high = sorted((sign * min(lower, value), sign * max(upper, value)))
        guess = sign * max(lower, min(upper, estimate.value))
        return Bounds(low, high, sign * value, line, guess, estimate.depth)

    def _new_helper(self, thread: int) -> Worker:
        helper = Worker()
        helper.thread = thread
        helper.histories = self._worker.histories
        return helper

    def _start(self, root: Root) -> _Turn:
        tricks = tricks_at(root)
        leader = int(root.leader)
        choices = 0
        for place, allowed in enumerate(root.choices.tolist()):
            seat = seat_at(leader, place)
            cards = self._tables.card[seat, :tricks].tolist()
            choices |= in_hands(sum(bit(index) for index, card in enumerate(cards) if has_bit(allowed, card)), seat)
        return _Turn(Node(hands_of_size(tricks), leader, tricks), choices)

    def _ask(self, context: Context, turn: _Turn, horizon: int, need: int) -> int | None:
        """None if the meter stopped it."""
        context.worker.horizon = horizon
        value = null_window(context, turn.node, need, turn.choices)
        return None if must_stop(context.meter) else value

    def _ask_all(self, context: Context, turn: _Turn, horizon: int, need: int) -> int | None:
        """The same on every thread, where that is worth it."""
        if not self._helpers or turn.node.tricks < _THREADS_FROM or turn.node.tricks - horizon < 3:
            return self._ask(context, turn, horizon, need)
        contexts = [context._replace(worker=worker) for worker in (self._worker, *self._helpers)]
        return ask_together(contexts, context.meter, lambda own: self._ask(own, turn, horizon, need) or 0)

    def _mtdf(
        self, context: Context, turn: _Turn, horizon: int, guess: int, bounds: tuple[int, int] = (-INFINITY, INFINITY)
    ) -> tuple[int, int]:
        lower, upper = bounds
        while lower < upper:
            need = min(max(guess, lower + 1), upper)
            if (value := self._ask_all(context, turn, horizon, need)) is None:
                break
            guess = value
            if value >= need:
                lower = value
            else:
                upper = value
        return lower, upper

    def _estimate(self, exact: Context, start: _Turn, depth: int, guess: int) -> _Estimate | None:
        """None if the meter stopped it."""
        context = exact._replace(table=cleared(self._estimates))
        horizon = start.node.tricks - depth
        lower, upper = self._mtdf(context, start, horizon, guess)
        if lower < upper:
            return None
        tricks = self._principal_variation(context, start, horizon, lower)
        return _Estimate(lower, depth, tricks) if len(tricks) == depth else None

    def _close_in(
        self, exact: Context, budget: Budget, start: _Turn, bounds: tuple[int, int], nodes: int
    ) -> tuple[int, int]:
        """Tighten the true bounds from outside, where a question is quick, with half of the nodes for each."""
        lower, upper = bounds
        for from_below in (True, False):
            budget.allow(nodes // 2)
            while lower < upper:
                stride = 1 + (upper - lower) // 16
                need = lower + stride if from_below else upper + 1 - stride
                if (value := self._ask_all(exact, start, 0, need)) is None:
                    break
                lower, upper = (value, upper) if value >= need else (lower, value)
        return lower, upper

    def _played(self, turn: _Turn, indices: list[int], value: int) -> tuple[_Turn, int, int]:
        """The position after a trick, the trick's gain, and what is left of `value` for the side that then leads."""
        hands, leader, tricks = turn.node
        outcome = int(self._tables.outcome[leader, *indices])
        for place, index in enumerate(indices):
            hands ^= in_hands(bit(index), seat_at(leader, place))
        gain = gain_of(outcome)
        left = gain - value if side_of(place_of(outcome)) else value - gain
        return _Turn(Node(hands, seat_at(leader, place_of(outcome)), tricks - 1)), gain, left

    def _best_trick(self, context: Context, turn: _Turn, horizon: int, value: int) -> list[int] | None:
        """Each place in turn is asked for the value that it can just reach. The last card that it tries does so."""
        indices = []
        for place in range(4):
            if self._ask(context, turn, horizon, value + side_of(place)) is None:
                return None
            indices.append(int(context.worker.last_tried[place]))
            others = in_hands(bits_below(13) ^ bit(indices[-1]), seat_at(turn.node.leader, place))
            turn = turn._replace(choices=turn.choices & ~others)
        return indices

    def _principal_variation(self, context: Context, turn: _Turn, horizon: int, value: int) -> list[list[int]]:
        """As far as the horizon, unless the meter stops it."""
        tricks = []
        while turn.node.tricks > horizon and (indices := self._best_trick(context, turn, horizon, value)):
            tricks.append(indices)
            turn, _, value = self._played(turn, indices, value)
        return tricks

    def _next_tricks(self, exact: Context, turn: _Turn) -> list[list[int]]:
        """For a line past its known tricks: perfect play near the end, and else a short look ahead."""
        if turn.node.tricks <= _EXACT_TAIL and (found := self._estimate(exact, turn, turn.node.tricks, 0)):
            return found.tricks
        found = self._estimate(exact._replace(meter=new_meter()), turn, min(_TAIL_DEPTH, turn.node.tricks), 0)
        assert found
        return found.tricks[:1]

    def _completed(self, exact: Context, turn: _Turn, known: list[list[int]]) -> tuple[int, list[int]]:
        """A whole line that begins with the known tricks, and what it gains for the first leader's side."""
        first_side = side_of(turn.node.leader)
        waiting = list(known)
        total = 0
        line = []
        while turn.node.tricks:
            waiting = waiting or self._next_tricks(exact, turn)
            indices = waiting.pop(0)
            leader = turn.node.leader
            line += [int(self._tables.card[seat_at(leader, place), index]) for place, index in enumerate(indices)]
            turn, gain, _ = self._played(turn, indices, 0)
            total += gain if side_of(leader) == first_side else -gain
        last = last_gain(self._tables, turn.node.leader)
        return total + (last if side_of(turn.node.leader) == first_side else -last), line
