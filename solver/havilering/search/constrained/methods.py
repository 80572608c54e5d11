"""The compiled methods of the portfolio. `search.py` says what a method is."""

from itertools import count

import numpy as np

from havilering.base.splitmix import derive
from havilering.checking.checks import card_numbers
from havilering.compiled.scoring import scoring_for
from havilering.compiled.tricks import unpack_trick
from havilering.jit import Array
from havilering.runtime.limits import Budget, Limits
from havilering.search.constrained import tallies as t
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.ranks import Context, Cover
from havilering.search.constrained.relaxation import has_a_partition
from havilering.search.constrained.search import NoMoreGames, Plays, Search, Turns, luby
from havilering.search.constrained.suits import SuitSearch, find_game
from havilering.search.partitions.conditional import Conditional
from havilering.search.partitions.problem import Problem
from havilering.search.partitions.walks import NO_PATHS, Seeded
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import NO, YES
from havilering.search.shared.rank_bound import pattern_costs

_ANNEALING_NODES = 4000
_WARM = 2.2  # a temperature that keeps much of the game that it starts from
_COOL = 1.0
_GAMES_FOR_A_STEP, _LONGEST_WALK = 10, 50
_RESTART_NODES = 8000
_FIRST_SIEVING, _MOST_SIEVING = 64, 4096  # games at once
_NODES_A_SIEVED_GAME = 4
_WALKING_NODES = 10  # for each node of the turn, since a walk's are quick


def by_sieving(search: Search) -> Turns:
    """Make games in bulk, as plain `solve` does, and keep those that happen to fit. That serves loose requests."""
    request = search.wish.request
    problem = Problem(request.ranks, (), request.rules, request.where)
    walk = Seeded(problem, search.seed) if request.where is None else Conditional(problem, search.seed)
    size, met_a_partition = _FIRST_SIEVING, False
    while not walk.done:
        share = Budget(Limits(search.budget.share(1).seconds, _WALKING_NODES * search.allowance))
        rows = problem.blank_rows(size)
        rows = rows[: walk.advance(rows, NO_PATHS, share)]
        met_a_partition |= len(rows) > 0
        rebuilt = rebuild_array(rows, request.suit, JACK_WINNERS[request.jack], share, rules=request.rules)
        search.budget.charge(max(_NODES_A_SIEVED_GAME * len(rows), share.nodes // _WALKING_NODES, 1))
        found = search.sieved(rebuilt.cards, rebuilt.leaders, rebuilt.statuses == YES)
        size = min(2 * size, _MOST_SIEVING)
        if found or not search.has_time:
            yield found
    if not met_a_partition:
        reason = walk.reason if isinstance(walk, Conditional) else ""
        raise NoMoreGames(reason or "the deck cannot be split into such tricks", lambda _: True)


def _with_neighbours(search: Search, found: Plays, tricks: Array | None) -> Plays:
    """Walk on from a game to others nearby, which is far quicker than cooling afresh.

    The walks lengthen only as more games are taken, so a short list still has games that are quite unlike.
    """
    walk = [found]
    for _ in range(min(len(search.found) // _GAMES_FOR_A_STEP, _LONGEST_WALK)):
        if not (step := search.annealed(_ANNEALING_NODES, tricks=tricks, start=walk[-1], hottest=_COOL)):
            break
        walk.append(step)
    return Plays(*(np.concatenate(parts) for parts in zip(*walk, strict=True)))


def by_annealing(search: Search) -> Turns:
    partition = search.wish.request.partition
    tricks = card_numbers([partition])[0] if partition else None
    while True:
        for restart in count(1):
            nodes = _ANNEALING_NODES * luby(restart)
            if search.start and restart % 2:
                found = search.annealed(nodes, tricks=tricks, start=search.start, hottest=_WARM)
            else:
                found = search.annealed(nodes, tricks=tricks)
            if found or not search.has_time:
                yield found and _with_neighbours(search, found, tricks)
            if found and luby(restart) == 1:
                break


def _context(search: Search, cover: Cover, nodes: int, seen: Array) -> Context:
    wish = search.wish
    search.budget.allow(nodes)
    scoring = scoring_for(wish.rules, wish.suit)
    return Context(scoring, pattern_costs(wish.rules), search.annealer.plan, cover, search.budget.meter, seen)


def suits_backtracking(wish: Wish) -> bool:
    """Return whether backtracking can tell every want: an exact total or none at all, and constraints."""
    return (
        wish.has_exact_target
        and wish.request.where is None
        and len(wish.ranges) == 1
        and wish.tallies <= {t.TOTAL, t.REDUCED}
    )


def by_backtracking(search: Search) -> Turns:
    """This is complete for the wants that it can tell.

    With others it stops at its first game, having refuted nothing.
    """
    positions, cover, is_exact = SuitSearch(), Cover(), suits_backtracking(search.wish)
    cover.generator[0] = derive("constrained", search.seed)
    leaders = np.zeros(search.wish.tricks, np.int64)
    for restart in count(1):
        seen = search.seen() if is_exact else np.zeros(3, np.int64)
        answer = find_game(_context(search, cover, _RESTART_NODES * luby(restart), seen), positions, leaders)
        if answer == NO:
            raise NoMoreGames
        if answer == YES:
            cards = np.array([[unpack_trick(trick) for trick in cover.tricks[: len(leaders)].tolist()]])
            if not is_exact:
                yield search.sieved(cards, leaders[None])
                return
            yield search.kept(cards, leaders[None])
        elif not search.has_time:
            yield None


def by_a_partition_alone(search: Search) -> Turns:
    """Forget the order of play. That refutes hands which cannot be split into cheap enough tricks."""
    cover = Cover()
    while not search.found:
        answer = has_a_partition(search.wish, _context(search, cover, search.allowance // 2, search.seen()))
        if answer == NO:
            raise NoMoreGames
        if answer == YES:
            return
        yield None
