"""The most or the least of a figure, among the games that meet a request.

One portfolio *climbs*: it seeks a game that beats the best so far. Models that forget parts of the game give a bound,
and a second portfolio seeks a game at that bound. Whichever proves that it has none moves the bound.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from havilering.base.clock import clock
from havilering.base.notices import progress
from havilering.errors import StoppedError
from havilering.rules.figures import Figure
from havilering.rules.game import Game
from havilering.rules.requests import Request
from havilering.rules.wants import FigureWant
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import interruptible
from havilering.search.constrained import tallies as t
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.portfolio import Portfolio, checked_plays, impossible
from havilering.search.constrained.search import NODES_A_SECOND, NoMoreGames, Plays

if TYPE_CHECKING:
    from havilering.search.constrained.figure_model import FigureModel

DEFAULT_NODES = 10_000_000

_FREE_NODES = 5000  # for the first game, so that even the smallest limit usually leaves one
_FIRST_MODEL_NODES = NODES_A_SECOND
_FIRST_DEAR_ROUND = 2
_FIRST_ROUND_AT_THE_BOUND = 3
_AT_THE_BOUND = ("figures", "partitions first", "ranks", "suits")


class Best(NamedTuple):
    game: Game
    bound: int


class _Optimiser:
    """Values and bounds are multiplied by the sign, so that more is always better."""

    def __init__(self, request: Request, figure: Figure, sign: int, seed: int, budget: Budget) -> None:
        self._request, self._figure, self._sign, self._seed, self._budget = request, figure, sign, seed, budget
        self._wish = Wish(request, figure)
        self._terms = t.terms_of(figure, request.rules)
        ends = next(each for each in self._wish.ranges if each.terms == self._terms)
        self._bound = max(sign * ends.low, sign * ends.high)
        self._value = min(sign * ends.low, sign * ends.high) - 1
        self._game: Game | None = None
        self._climb = self._portfolio(self._value + 1)
        self._summit: Portfolio | None = None
        self._models: list[FigureModel] | None = None
        self._model_nodes = _FIRST_MODEL_NODES

    @property
    def best(self) -> Best | None:
        return Best(self._game, self._sign * self._bound) if self._game else None

    @property
    def is_done(self) -> bool:
        return self._value >= self._bound or self._budget.spent

    def _portfolio(self, value: int, start: Plays | None = None, names: tuple[str, ...] | None = None) -> Portfolio:
        want = FigureWant(self._figure, ">=" if self._sign > 0 else "<=", self._sign * value)
        return Portfolio(self._request.wanting(want), self._seed + (start is not None) * value, names, start)

    def _keep(self, plays: Plays) -> None:
        games = list(checked_plays(self._request, plays))
        row = max(range(len(games)), key=lambda index: self._sign * self._figure.of(games[index]))
        self._game, self._value = games[row], self._sign * self._figure.of(games[row])
        self._climb = self._portfolio(self._value + 1, Plays(plays.cards[row:], plays.leaders[row:]))

    def find_a_first_game(self) -> None:
        try:
            self._keep(
                self._climb.finish_round(Budget(Limits(nodes=_FREE_NODES))) or self._climb.next_plays(self._budget)
            )
        except NoMoreGames as proof:
            reaching = self._climb.wish.request if self._figure.name == "tricks_to_target" else self._request
            raise impossible(reaching, proof) from None

    def _lower_bound_to(self, bound: int) -> None:
        if bound < self._bound:
            self._bound, self._summit = bound, None

    def _ask_models(self) -> None:
        with clock.paused():
            from havilering.search.constrained.figure_model import FigureModel, RankModel
            from havilering.search.constrained.play_model import PlayModel
            from havilering.search.shared.cpsat import greatest_possible

        if self._models is None:
            is_of_points = self._figure.about == "points"
            kinds = [FigureModel, RankModel if is_of_points else PlayModel]
            self._models = [kind(self._wish) for kind in kinds]
        for model in list(self._models):
            limit = {"max_deterministic_time": self._model_nodes / NODES_A_SECOND}
            with suppress(StoppedError):
                answer = greatest_possible(
                    model.model, self._sign * model.value_of(self._terms), self._budget, **model.parameters | limit
                )
                assert answer is not None, "a game was found, so every model has a solution"
                self._lower_bound_to(answer[0])
                if answer[1]:
                    self._models.remove(model)
                    continue
            self._budget.charge(self._model_nodes)
        self._model_nodes *= 2

    def _try_the_bound(self) -> None:
        if self._summit is None:
            self._summit = self._portfolio(self._bound, names=_AT_THE_BOUND)
            self._summit.round = max(_FIRST_ROUND_AT_THE_BOUND, self._climb.round)
        try:
            if plays := self._summit.finish_round(self._budget):
                self._keep(plays)
        except NoMoreGames:
            self._lower_bound_to(self._bound - 1)

    def take_a_step(self) -> None:
        try:
            plays = self._climb.finish_round(self._budget)
        except NoMoreGames:
            return self._lower_bound_to(self._value)
        if plays:
            self._keep(plays)
        if self._climb.round < _FIRST_DEAR_ROUND:  # While climbing is cheap, the bound can wait.
            return None
        if (self._models is None or 2 * self._climb.allowance >= self._model_nodes) and not self.is_done:
            self._ask_models()
        while self._bound > self._value + 1 and not self.is_done:
            self._try_the_bound()
            if self._summit:  # While each bound falls in one round, that is the quicker way on.
                break
        progress.info("the best is %s, and the bound is %s", self._sign * self._value, self._sign * self._bound)


def improving_games(request: Request, figure: Figure, sign: int, seed: int, limits: Limits) -> Iterator[Best]:
    """Yield the best game and bound so far, after each step. The last is proven best if its figure is the bound."""
    optimiser = _Optimiser(request, figure, sign, seed, Budget(limits))
    interruptible(optimiser.find_a_first_game)
    while best := optimiser.best:
        yield best
        if optimiser.is_done:
            return
        interruptible(optimiser.take_a_step)


def bound_by_ranks(request: Request, figure: Figure, sign: int) -> int:
    """Return a figure about points that no game passes, without looking for a game."""
    from havilering.search.constrained.figure_model import RankModel
    from havilering.search.shared.cpsat import greatest_possible

    model = RankModel(Wish(request, figure))
    answer = greatest_possible(
        model.model, sign * model.value_of(t.terms_of(figure, request.rules)), Budget(), **model.parameters
    )
    assert answer is not None, "any four cards make a trick"
    return sign * answer[0]
