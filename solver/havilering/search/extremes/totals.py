"""Games with a given total. CP-SAT lists the partitions that score it, and rebuilding rules out the unplayable."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from havilering.base.notices import progress, without_progress
from havilering.base.splitmix import SplitMix64, derive
from havilering.catalogue.tables import patterns
from havilering.checking.checks import checked_batch
from havilering.errors import CheckError, NoSolutionError, StoppedError, require_range
from havilering.jit import Array
from havilering.results.games import Games
from havilering.results.goals import Goal
from havilering.rules.cards import DECK
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, TRICK, Rules
from havilering.runtime.limits import Budget, Limits
from havilering.search.analysis.analyser import analyse_within
from havilering.search.partitions.models import Kind, KindModel, SuitModel
from havilering.search.partitions.problem import Problem
from havilering.search.rebuild.all_games import Question, games_for
from havilering.search.rebuild.backtracking import JACK_WINNERS, JackWinner
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import STOPPED, YES

_RANDOM_SUITINGS = 3
_FALLBACK_NODES = 300_000


def extras(problem: Problem) -> dict[JackWinner, int]:
    """What a game scores beside its combinations, by who wins the jack."""
    rules = problem.rules
    certain = rules[LAST] + rules[TRICK] * len(problem.ranks)
    if "J" not in problem.ranks:
        return {"any": certain}
    if rules[JACK] == rules[DEALERS_JACK]:
        return {"any": rules[JACK] + certain}
    return {"other": rules[JACK] + certain, "dealer": rules[DEALERS_JACK] + certain}


def _model(problem: Problem, seed: int = 0) -> KindModel:
    every = patterns(problem.rules).within(problem.counts)
    kinds = [Kind(index, int(points)) for index, row in enumerate(every.points) for points in np.unique(row[row >= 0])]
    if seed:
        SplitMix64(derive("total", seed)).shuffle(kinds)
    model = KindModel(every, kinds, problem.counts)
    if problem.rules["Flush"] > STANDARD["Flush"]:
        model.share_out_flushes(every)
    return model


def _points_of(outline: list[Kind]) -> int:
    return sum(kind.points for kind in outline)


def _best_outline(problem: Problem, sign: int, budget: Budget, beyond: int | None = None) -> list[Kind] | None:
    """One with the most (sign 1) or fewest (-1) combination points, or with the next after `beyond`."""
    kinds = _model(problem)
    if beyond is not None:
        kinds.model.add(sign * kinds.points < sign * beyond)
    kinds.model.maximize(sign * kinds.points)
    return next(kinds.outlines(budget, linearization_level=2), None)


def best_points(problem: Problem, sign: int, budget: Budget) -> int | None:
    """An outline's suits are not yet shared out, so this is a bound: no partition does better."""
    outline = _best_outline(problem, sign, budget)
    return None if outline is None else _points_of(outline)


def _quick_bound(problem: Problem, sign: int) -> int:
    """Looser than `best_points`, but it needs no search: each card gets a quarter of the best trick with its rank."""
    every = patterns(problem.rules).within(problem.counts)
    best = np.array([(sign * row[row >= 0]).max() for row in every.points])
    quarters = sum(int(best[(every.ranks == card // 4).any(axis=1)].max()) for card in problem.free_cards)
    return sign * (quarters // 4)


def games_scoring(
    points: int,
    jack: JackWinner,
    seed: int,
    suit: str,
    budget: Budget,
    problem: Problem,
    known: list[Kind] | None = None,
) -> Iterator[Game]:
    """A game for each playable partition with these combination points. If it ends, there are no more."""
    kinds, generator = _model(problem, seed), SplitMix64(derive("suits", seed))
    every = patterns(problem.rules).within(problem.counts)
    kinds.model.add(kinds.points == points)
    if known:
        kinds.start_from(known)
    seen: set[frozenset[bytes]] = set()
    games: list[Game] = []

    def play(cards: Array) -> bool:
        if (key := frozenset(trick.tobytes() for trick in cards)) in seen:
            return False
        rebuilt = rebuild_array(cards[None], suit, JACK_WINNERS[jack], budget, rules=problem.rules)
        if rebuilt.statuses[0] == YES:
            seen.add(key)
            games.extend(checked_batch(rebuilt.cards, rebuilt.leaders, suit, problem.rules))
        return bool(rebuilt.statuses[0] in (YES, STOPPED))

    def found() -> Game:
        if not games:
            raise StoppedError("a limit came before a game or a proof that there is none")
        if games[0].total != points + extras(problem)[jack]:
            raise CheckError(f"the search made a game of total {games[0].total}")
        return games.pop()

    # An outline can have very many suitings, so each gets a few tries before any is searched in full.
    tried = []
    for outline in kinds.outlines(budget, linearization_level=2):
        tried.append(outline)
        progress.info("outlines tried at %s combination points: %s", points, len(tried))
        for _ in range(_RANDOM_SUITINGS):
            cards = SuitModel(every, outline, problem.free_cards).near_random(generator, budget)
            if cards is not None and play(cards):
                yield found()
    for outline in tried:
        while SuitModel(every, outline, problem.free_cards).visit_all(play, budget):
            yield found()


def games_with_total(total: int, n: int, seed: int, suit: str, limits: Limits, rules: Rules) -> Iterator[Game]:
    """Up to `n` different games. Raises NoSolutionError if it proves that there are none."""
    require_range("n", n, 1)
    require_range("the total", total, -(10**6), 10**6)
    problem = Problem(rules.ranks, rules=rules)
    budget, jacks = Budget(limits), extras(problem)

    def every_game() -> Iterator[Game]:
        """One game of each partition comes first, and then the other games of those partitions."""
        firsts = []
        for jack, extra in jacks.items():
            for game in games_scoring(total - extra, jack, seed, suit, budget, problem):
                firsts.append((game, jack))
                yield game
        for game, jack in firsts:
            others = games_for(Question(game.partition, jack, suit), n, seed, False, "backtrack", limits)
            yield from (other for other in Games(others) if other != game)

    games = every_game()
    if (first := next(games, None)) is None:
        raise NoSolutionError(f"proven: no game has a total of {total}")
    yield first
    yield from islice(games, n - 1)


def _fallback_game(goal: Goal, seed: int, suit: str, problem: Problem) -> Game | None:
    """A good game of a random deal."""
    cards = [DECK[card] for card in problem.free_cards]
    SplitMix64(derive("fallback", seed)).shuffle(cards)
    deal = Deal(tuple(tuple(cards[seat::4]) for seat in range(4)), suit, rules=problem.rules)
    with without_progress():
        return analyse_within(deal, goal, Limits(nodes=_FALLBACK_NODES)).game


def extreme_game(goal: Goal, seed: int, suit: str, budget: Budget, problem: Problem) -> tuple[Game, int]:
    """A game with the highest or lowest total of all, and a bound. They differ if a limit came in mid-search."""
    sign = goal.sign_for(0)
    options = extras(problem)
    bound = _quick_bound(problem, sign) + goal.best_for(0, options.values(), float)
    try:
        outlines: dict[JackWinner, list[Kind] | None] = dict.fromkeys(options, _best_outline(problem, sign, budget))
        while True:
            totals = {jack: _points_of(outline) + options[jack] for jack, outline in outlines.items() if outline}
            jack = max(totals, key=lambda jack: sign * totals[jack])
            bound = totals[jack]
            points = bound - options[jack]
            for game in games_scoring(points, jack, seed, suit, budget, problem, outlines[jack]):
                return game, game.total
            outlines[jack] = _best_outline(problem, sign, budget, points)
    except StoppedError:
        if (fallback := _fallback_game(goal, seed, suit, problem)) is None:
            raise
        return fallback, bound
