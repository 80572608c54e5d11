"""Finding games that meet constraints, or proving that there are none."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from havilering.checking.checks import checked_batch
from havilering.compiled.cards import card_set
from havilering.compiled.scoring import scoring_for
from havilering.compiled.tricks import unpack_trick
from havilering.errors import CheckError, NoSolutionError, StoppedError
from havilering.jit.intrinsics import each_bit
from havilering.jit.layouts import Array
from havilering.notices import progress, without_progress
from havilering.rules.cards import DECK, DEFAULT_DEALER
from havilering.rules.constraints import Constraints, require_met
from havilering.rules.game import Game
from havilering.rules.house import STANDARD
from havilering.rules.tricks import combination_categories
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import interruptible
from havilering.search.constrained.plan import Wish, new_plan
from havilering.search.constrained.ranks import Context, Cover, add_if_new
from havilering.search.constrained.relaxation import has_a_partition
from havilering.search.constrained.suits import SuitSearch, find_game
from havilering.search.domains import blame, culprits
from havilering.search.methods import NO, STOPPED, YES, Method, undecided
from havilering.search.rank_bound import pattern_costs
from havilering.splitmix import derive

_RESTART_NODES = 8000
_RESTARTS_BEFORE_RELAXING = 8
_QUICK_NODES = 150_000
_SURELY_IN_REACH = 100  # under the standard rules, so the seconds that finding the highest total takes are saved
Play = tuple[Array, Array]  # cards in playing order, and leaders


def _luby(restart: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, …: restart limits that waste little, whatever the best fixed limit would have been."""
    while restart != 2 ** restart.bit_length() - 1:
        restart -= 2 ** (restart.bit_length() - 1) - 1
    return (restart + 1) // 2


class _Backtracking:
    """Each call of `next_play` gives a game that no earlier one gave. It remembers 16 to 32 bytes of each."""

    def __init__(self, wish: Wish, seed: int) -> None:
        self._wish = wish
        self._search = SuitSearch()
        self._cover = Cover()
        self._cover.generator[0] = derive("constrained", seed)
        self._plan = new_plan(wish)
        self._seen = np.zeros(1021, np.int64)
        self._found = 0
        self._relaxation = STOPPED

    def _attempt(self, budget: Budget, nodes: int, leaders: Array | None) -> int:
        """At the game; or, without room for its leaders, at the relaxation."""
        rules = self._wish.rules
        context = Context(
            scoring_for(rules, self._wish.suit), pattern_costs(rules), self._plan, self._cover, budget.meter, self._seen
        )
        budget.allow(nodes)
        if leaders is None:
            return has_a_partition(self._wish, context)
        return find_game(context, self._search, leaders)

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
                answer = self._attempt(budget, _RESTART_NODES * _luby(restart), leaders)
                if answer == YES:
                    self._relaxation = YES
                    return np.array(
                        [unpack_trick(trick) for trick in self._cover.tricks[: len(leaders)].tolist()]
                    ), leaders
                if answer == STOPPED and self._relaxation == STOPPED and restart % _RESTARTS_BEFORE_RELAXING == 0:
                    self._relaxation = self._attempt(budget, _RESTART_NODES * restart, None)
                if NO in (answer, self._relaxation):
                    return None
                progress.info("no game yet, after %s nodes", f"{budget.nodes:,}")
        raise undecided(budget)


def _by_backtracking(wish: Wish, seed: int, limits: Limits) -> Iterator[Play]:
    if wish.contradicts_itself:
        return
    search = _Backtracking(wish, seed)
    while play := interruptible(lambda: search.next_play(Budget(limits))):
        yield play


def _is_plainly_impossible(wish: Wish, constraints: Constraints) -> bool:
    try:
        with without_progress():
            return (
                next(_by_backtracking(replace(wish, constraints=constraints), 0, Limits(nodes=_QUICK_NODES)), None)
                is None
            )
    except StoppedError:
        return False


def _scoring_trick(wish: Wish) -> str | None:
    """For a pointless game: what is wrong with a trick whose cards are all given, if one scores."""
    named = {f"trick {turn}": cards for turn, cards in enumerate(wish.domains.required.tolist(), 1)}
    named |= {" ".join(DECK[card] for card in each_bit(pin)): pin for pin in wish.pins}
    for name, cards in named.items():
        trick = [DECK[card] for card in each_bit(cards)]
        if wish.total is None and len(trick) == 4 and (categories := combination_categories(trick, wish.rules)):
            return (
                f"{name} would be a flush" if "Flush" in categories else f"{name} would score {', '.join(categories)}"
            )
    return None


def _impossible(wish: Wish) -> NoSolutionError:
    kind = "pointless game" if wish.total is None else f"game with a total of {wish.total}"
    at_fault = culprits(wish.constraints, functools.partial(_is_plainly_impossible, wish))
    reason = _scoring_trick(replace(wish, constraints=tuple(at_fault) or wish.constraints))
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
    for constraint in wish.constraints:
        if card_set(constraint.cards) & ~wish.deck or max(constraint.tricks, default=0) > wish.tricks:
            raise NoSolutionError(f"proven: no game meets {constraint}: the pack has only the ranks {wish.rules.ranks}")
    needs_no_check = wish.total is None or (wish.total <= _SURELY_IN_REACH and wish.rules == STANDARD)
    if not needs_no_check and _total_is_out_of_reach(wish):
        raise NoSolutionError(f"proven: no game has a total of {wish.total}")
    if method == "cpsat":
        from havilering.search.constrained.model import GameModel

        plays = GameModel(wish).games(Budget(limits), seed)
    else:
        plays = _by_backtracking(wish, seed, limits)
    found = 0
    for cards, leaders in islice(plays, n):
        found += 1
        yield _checked(wish, cards, leaders)
    if not found:
        raise _impossible(wish)
