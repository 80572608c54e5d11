"""Finding games that meet constraints, or proving that there are none.

Four methods take ever longer turns, since each is good at something else. Backtracking is complete, and does well on
tight requests. Annealing does well on loose ones, and totals. Two relaxations can only refute: one forgets the order
of play, and the other, for CP-SAT, what the ranks score.
"""

import functools
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from havilering.base.clock import clock
from havilering.base.notices import progress, without_progress
from havilering.base.splitmix import derive
from havilering.checking.checks import checked_batch
from havilering.compiled.scoring import scoring_for
from havilering.compiled.tricks import unpack_trick
from havilering.errors import CheckError, NoSolutionError, StoppedError
from havilering.jit import Array
from havilering.rules.cards import DEFAULT_DEALER
from havilering.rules.constraints import Constraints, require_met
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import interruptible
from havilering.search.constrained.annealing import anneal, new_grid
from havilering.search.constrained.plan import Wish, new_plan
from havilering.search.constrained.ranks import Context, Cover, add_if_new
from havilering.search.constrained.reasons import short_reason
from havilering.search.constrained.relaxation import has_a_partition
from havilering.search.constrained.suits import SuitSearch, find_game
from havilering.search.shared.domains import blame, culprits
from havilering.search.shared.methods import NO, STOPPED, YES, Method, undecided
from havilering.search.shared.rank_bound import pattern_costs

_RESTART_NODES = 8000
_ANNEALING_NODES = 16_000
_RESTARTS_BEFORE_RELAXING = 8
_RESTARTS_BEFORE_CPSAT = 8
_CONFLICTS_A_RESTART = 200
_QUICK_NODES = 150_000
_SURELY_IN_REACH = 100  # under the standard rules, so the seconds that finding the highest total takes are saved
Play = tuple[Array, Array]  # cards in playing order, and leaders


def _luby(restart: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, …: restart limits that waste little, whatever the best fixed limit would have been."""
    while restart != 2 ** restart.bit_length() - 1:
        restart -= 2 ** (restart.bit_length() - 1) - 1
    return (restart + 1) // 2


class _Portfolio:
    """Each call of `next_play` gives a game that no earlier one gave. It remembers 16 to 32 bytes of each."""

    def __init__(self, wish: Wish, seed: int, is_thorough: bool) -> None:
        self._wish = wish
        self._search = SuitSearch()
        self._cover = Cover()
        self._cover.generator[0] = derive("constrained", seed)
        self._plan = new_plan(wish)
        self._seen = np.zeros(1021, np.int64)
        self._found = 0
        self._grid = new_grid(wish.rules)
        self._is_thorough = is_thorough  # if not, only the quick ways to refute are tried
        self._without_order = STOPPED
        self._without_ranks = STOPPED

    def _context(self, budget: Budget, nodes: int) -> Context:
        budget.allow(nodes)
        scoring = scoring_for(self._wish.rules, self._wish.suit)
        return Context(scoring, pattern_costs(self._wish.rules), self._plan, self._cover, budget.meter, self._seen)

    def _find(self, budget: Budget, restart: int, leaders: Array) -> int:
        answer = find_game(self._context(budget, _RESTART_NODES * _luby(restart)), self._search, leaders)
        if answer == STOPPED and self._is_thorough:
            return anneal(self._context(budget, _ANNEALING_NODES * _luby(restart)), self._grid, leaders)
        return answer

    def _ask_cpsat(self, budget: Budget, conflicts: int) -> int:
        with clock.paused():
            from havilering.search.constrained.model import GameModel

        share = Budget(Limits(budget.share(1).seconds, conflicts))
        try:
            return YES if next(GameModel(self._wish, ranks_score=False).games(share, 0), None) else NO
        except StoppedError:
            return STOPPED
        finally:
            budget.charge(share.nodes)

    def _is_refuted(self, budget: Budget, restart: int) -> bool:
        if self._found > 1:
            return False  # a game was found, so the relaxations have solutions
        if self._without_order == STOPPED and (restart == 1 or restart % _RESTARTS_BEFORE_RELAXING == 0):
            self._without_order = has_a_partition(self._wish, self._context(budget, _RESTART_NODES * restart))
        is_due = restart >= _RESTARTS_BEFORE_CPSAT and restart.bit_count() == 1
        if self._without_ranks == STOPPED and is_due and self._is_thorough:
            self._without_ranks = self._ask_cpsat(budget, _CONFLICTS_A_RESTART * restart)
        return NO in (self._without_order, self._without_ranks)

    def _make_room(self) -> None:
        self._found += 1
        if 2 * self._found > len(self._seen):
            keys = self._seen[self._seen != 0].tolist()
            self._seen = np.zeros(2 * len(self._seen) + 1, np.int64)
            for key in keys:
                add_if_new(self._seen, key)

    def next_play(self, budget: Budget) -> Play | None:
        """None once it is proven that there are no more."""
        self._make_room()
        leaders = np.zeros(self._wish.tricks, np.int64)
        with budget.watching():
            for restart in count(1):
                if budget.spent:
                    break
                answer = self._find(budget, restart, leaders)
                if answer == YES:
                    tricks = self._cover.tricks[: len(leaders)].tolist()
                    return np.array([unpack_trick(trick) for trick in tricks]), leaders
                if answer == NO or self._is_refuted(budget, restart):
                    return None
                progress.info("no game yet, after %s nodes", f"{budget.nodes:,}")
        raise undecided(budget)


def _by_turns(wish: Wish, seed: int, limits: Limits, is_thorough: bool = True) -> Iterator[Play]:
    if wish.contradicts_itself:
        return
    search = _Portfolio(wish, seed, is_thorough)
    while play := interruptible(lambda: search.next_play(Budget(limits))):
        yield play


def _is_plainly_impossible(wish: Wish, constraints: Constraints) -> bool:
    if _has_a_short_reason(wish, constraints):
        return True
    plays = _by_turns(replace(wish, constraints=constraints), 0, Limits(nodes=_QUICK_NODES), is_thorough=False)
    try:
        with without_progress():
            return next(plays, None) is None
    except StoppedError:
        return False


def _has_a_short_reason(wish: Wish, constraints: Constraints) -> bool:
    return short_reason(replace(wish, constraints=constraints)) is not None


def _impossible(wish: Wish) -> NoSolutionError:
    kind = "pointless game" if wish.total is None else f"game with a total of {wish.total}"
    is_impossible = _has_a_short_reason if short_reason(wish) else _is_plainly_impossible
    at_fault = culprits(wish.constraints, functools.partial(is_impossible, wish))
    reason = short_reason(replace(wish, constraints=tuple(at_fault) or wish.constraints))
    return NoSolutionError(f"proven: no {kind} {blame(at_fault)}" + (f": {reason}" if reason else ""))


def _checked(wish: Wish, cards: Array, leaders: Array) -> Game:
    (game,) = checked_batch(cards[None], leaders[None], wish.suit, wish.rules)
    if wish.total is None:
        jack_winner = next((trick.winner for trick in game.tricks if "J" + wish.suit in trick.cards), None)
        is_right = game.reduced_total == 0 and jack_winner != game.dealer
    else:
        is_right = game.total == wish.total
    if not is_right or game.dealer != DEFAULT_DEALER:
        raise CheckError(f"the search made a game of total {game.total}, dealt by seat {game.dealer}")
    return require_met(game, wish.constraints)


def _total_is_out_of_reach(wish: Wish) -> bool:
    from havilering.search.extremes.totals import best_points
    from havilering.search.partitions.problem import Problem

    most = best_points(Problem(wish.rules.ranks, rules=wish.rules), 1, Budget()) or 0
    return wish.target > most + max(wish.jack_costs)


def constrained_games(wish: Wish, n: int, seed: int, method: Method, limits: Limits) -> Iterator[Game]:
    """Up to `n` different games. Raises NoSolutionError if it proves there is none, and StoppedError at a limit."""
    needs_no_check = wish.total is None or (wish.total <= _SURELY_IN_REACH and wish.rules == STANDARD)
    if not needs_no_check and _total_is_out_of_reach(wish):
        raise NoSolutionError(f"proven: no game has a total of {wish.total}")
    if short_reason(wish):
        raise _impossible(wish)
    if method == "cpsat":
        from havilering.search.constrained.model import GameModel

        plays = GameModel(wish).games(Budget(limits), seed)
    else:
        plays = _by_turns(wish, seed, limits)
    found = 0
    for cards, leaders in islice(plays, n):
        found += 1
        yield _checked(wish, cards, leaders)
    if not found:
        raise _impossible(wish)


def use_each_method() -> None:
    """For a moment each, so that all are compiled. An easy request would be answered by the first."""
    wish = Wish((), None, "D", STANDARD)
    context = _Portfolio(wish, 0, is_thorough=True)._context(Budget(), 0)
    leaders = np.zeros(wish.tricks, np.int64)
    find_game(context, SuitSearch(), leaders)
    anneal(context, new_grid(wish.rules), leaders)
    has_a_partition(wish, context)
