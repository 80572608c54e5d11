"""The methods that put a model to CP-SAT. Importing this module imports OR-Tools."""

from functools import partial
from typing import Any

from havilering.errors import CheckError, StoppedError
from havilering.jit import Array
from havilering.runtime.limits import Budget
from havilering.search.constrained.figure_model import FigureModel
from havilering.search.constrained.game_model import GameModel
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.play_model import PlayModel
from havilering.search.constrained.search import NoMoreGames, Search, Turns
from havilering.search.shared.cpsat import solved

_BLAMING_SECONDS = 0.25  # of deterministic time


def _refutes(kind: type[FigureModel], wish: Wish) -> bool:
    try:
        return not solved(kind(wish).model, Budget(), **kind.parameters, max_deterministic_time=_BLAMING_SECONDS)
    except StoppedError:
        return False


def refutation_by(kind: type[FigureModel]) -> NoMoreGames:
    return NoMoreGames(kind.reason, partial(_refutes, kind))


def _forces_a_flush(wish: Wish) -> bool:
    """Return whether the suits could be played so, if only a pointless game could have a flush."""
    try:
        scoring = PlayModel(Wish(wish.request.with_any_tricks()))
        return bool(
            solved(scoring.model, Budget(), **PlayModel.parameters, max_deterministic_time=8 * _BLAMING_SECONDS)
        )
    except StoppedError:
        return False


def by_relaxation(kind: type[FigureModel], search: Search) -> Turns:
    """If even a model that forgets some of the rules has no solution, then there is no game."""
    if search.found:
        return
    model, wish = kind(search.wish).model, search.wish

    def has_a_solution(budget: Budget, **limit: Any) -> bool:
        return bool(search.found or solved(model, budget, **kind.parameters, **limit))

    if not (yield from search.answer_of(has_a_solution)):
        refutation = refutation_by(kind)
        if kind is PlayModel and wish.request.is_pointless and _forces_a_flush(wish):
            refutation.reason = "whatever the ranks, the suits force a flush"
        raise refutation


def by_whole_model(search: Search) -> Turns:
    """This is complete for every request, but slow."""
    model, barred = GameModel(search.wish), 0

    def next_game(budget: Budget, **limit: Any) -> tuple[Array, Array] | None:
        nonlocal barred
        for plays in search.found[barred:]:
            for cards, leaders in zip(*plays, strict=True):
                model.bar_game(cards, leaders)
        barred = len(search.found)
        return model.next_game(budget, search.seed, **limit)

    while game := (yield from search.answer_of(next_game)):
        if not (found := search.sieved(game[0][None], game[1][None])):
            raise CheckError("CP-SAT made a game that is not new, or that does not meet the request")
        yield found
    raise NoMoreGames
