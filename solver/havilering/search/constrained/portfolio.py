"""Finding games that meet a request, or proving that there are none.

Several methods take ever longer turns, since each is good at something else. Their games are checked here.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from havilering.base.clock import clock
from havilering.base.notices import progress
from havilering.catalogue.conditions import tricks_meeting
from havilering.checking.batches import GameBatch
from havilering.checking.checks import checked_batch, require_listed
from havilering.errors import NoSolutionError
from havilering.rules.requests import Request, Want
from havilering.runtime.limits import Budget, Limits
from havilering.runtime.threads import interruptible
from havilering.search.analysis.stakes import stakes_of
from havilering.search.constrained import methods
from havilering.search.constrained import tallies as t
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.reasons import short_reason
from havilering.search.constrained.search import NoMoreGames, Plays, Search, Turns
from havilering.search.shared.domains import culprits, no_such_game
from havilering.search.shared.methods import Method, undecided

_FIRST_ALLOWANCE = 4000  # nodes, which double at each round
_FAR_OUT_A_TRICK = 12.5  # points, under the standard rules
_BLAMING_NODES = 150_000
_SMALL_PACK = 6  # ranks; the whole model of such a pack is small enough to come early


def _with_cpsat(name: str, search: Search) -> Turns:
    """Loose requests are answered before any of these has a turn, and so never wait for OR-Tools to load."""
    with clock.paused():
        from havilering.search.constrained import figure_model, game_model, partitions_first, play_model, refuting

    if name == "partitions first":
        yield from partitions_first.PartitionsFirst(search).turns()
    elif name == "whole model":
        yield from refuting.by_whole_model(search)
    else:
        kinds = {
            "figures": figure_model.FigureModel,
            "ranks": figure_model.RankModel,
            "suits": play_model.PlayModel,
            "cards": game_model.CardModel,
        }
        yield from refuting.by_relaxation(kinds[name], search)


class Entrant(NamedTuple):
    """A method, the wishes that it serves, its first round, and its turn as a share of the round's allowance."""

    turns: Callable[[Search], Turns]
    serves: Callable[[Wish], bool]
    first_round: int
    share: float = 1


def _has_listed_tricks(wish: Wish) -> bool:
    return wish.request.is_pointless or wish.request.where is not None


def _starts_from_points(wish: Wish) -> bool:
    return not (wish.request.is_pointless or wish.pins) and (
        wish.request.where is not None or any(map(t.is_about_points, wish.tallies))
    )


def _is_far_out(wish: Wish) -> bool:
    """Return whether the total must be so high that annealing is unlikely to get there."""
    return wish.range_of(t.TOTAL).low > _FAR_OUT_A_TRICK * wish.tricks * stakes_of(wish.rules).peak_ratio


def _places_cards(wish: Wish) -> bool:
    return any(each.option != "wins" for each in wish.constraints)


METHODS = {
    "sieving": Entrant(methods.by_sieving, _has_listed_tricks, 0, 0.25),
    "backtracking": Entrant(
        methods.by_backtracking,
        lambda wish: (
            wish.has_exact_target
            and (methods.suits_backtracking(wish) or bool(wish.request.constraints))
            and not wish.request.partition
        ),
        0,
        0.5,
    ),
    "annealing": Entrant(methods.by_annealing, lambda _: True, 0, 2),
    "a partition alone": Entrant(
        methods.by_a_partition_alone, lambda wish: wish.has_exact_target and _places_cards(wish), 0, 0.25
    ),
    "figures": Entrant(partial(_with_cpsat, "figures"), lambda wish: bool(wish.request.figure_wants), 2, 4),
    "partitions first": Entrant(partial(_with_cpsat, "partitions first"), _starts_from_points, 3, 1),
    "ranks": Entrant(
        partial(_with_cpsat, "ranks"),
        lambda wish: not _starts_from_points(wish) and not wish.request.is_pointless,
        3,
        1,
    ),
    "suits": Entrant(partial(_with_cpsat, "suits"), lambda _: True, 4, 1),
    "cards": Entrant(partial(_with_cpsat, "cards"), _places_cards, 5, 1),
    "whole model": Entrant(partial(_with_cpsat, "whole model"), lambda _: True, 9, 1),
}
_QUICK_METHODS = ("backtracking", "a partition alone")


class Portfolio:
    """Each call gives games that no earlier one gave."""

    def __init__(
        self, request: Request, seed: int, names: tuple[str, ...] | None = None, start: Plays | None = None
    ) -> None:
        self.wish = wish = Wish(request)
        self.round = 0
        self._seed, self._start = seed, start
        self._search: Search | None = None
        self._names = [name for name in names or METHODS if METHODS[name].serves(wish)]
        self._running: dict[str, Turns] = {}
        self._next = 0  # the method whose turn it is
        if "partitions first" in self._names and _is_far_out(wish):
            self._names.sort(key=lambda name: name != "partitions first")
            self.round = METHODS["partitions first"].first_round + 2

    @property
    def allowance(self) -> int:
        """The nodes of a whole turn in this round."""
        return _FIRST_ALLOWANCE << self.round

    def _first_round(self, name: str) -> int:
        is_early = name == "whole model" and (self.wish.tricks <= _SMALL_PACK or self.wish.request.partition)
        return 4 if is_early else METHODS[name].first_round

    def _begun(self) -> Search:
        if self._search is None:
            if short_reason(self.wish) or self.wish.contradicts_itself:
                raise NoMoreGames
            self._search = Search(self.wish, self._seed, self._start)
        return self._search

    def finish_round(self, budget: Budget) -> Plays | None:
        """Give turns until a method finds games or the round ends. Raises NoMoreGames once that is proven."""
        search = self._begun()
        search.budget = budget
        with budget.watching():
            while self._next < len(self._names) and not budget.spent:
                name = self._names[self._next]
                if self.round >= self._first_round(name):
                    search.begin_turn(int(METHODS[name].share * self.allowance))
                    if name not in self._running:
                        self._running[name] = METHODS[name].turns(search)
                    if plays := next(self._running[name], None):
                        self.round = max(self.round - 1, self._first_round(name))
                        return plays
                self._next += 1
        if self._next == len(self._names):
            self._next, self.round = 0, min(self.round + 1, 40)
        return None

    def next_plays(self, budget: Budget) -> Plays:
        while not (plays := self.finish_round(budget)):
            if budget.spent:
                raise undecided(budget)
            progress.info("no game yet, after %s nodes", f"{budget.nodes:,}")
        return plays


def _is_plainly_impossible(wish: Wish) -> bool:
    portfolio, budget = Portfolio(wish.request, 0, _QUICK_METHODS), Budget(Limits(nodes=_BLAMING_NODES))
    try:
        for _ in range(8):
            if portfolio.finish_round(budget):
                break
    except NoMoreGames:
        return True
    return False


def impossible(request: Request, proof: NoMoreGames) -> NoSolutionError:
    """Return the error for a request that has no game, naming the wants at fault and the reason, where it can."""
    wish = Wish(request)

    def is_impossible(wants: tuple[Want, ...]) -> bool:
        fewer = wish.wanting_only(wants)
        if short_reason(wish):
            return short_reason(fewer) is not None
        return (proof.refutes or _is_plainly_impossible)(fewer)

    at_fault = culprits(request.wants, is_impossible)
    return no_such_game(request, at_fault, short_reason(wish.wanting_only(at_fault)) or proof.reason)


def checked_plays(request: Request, plays: Plays) -> GameBatch:
    batch = checked_batch(plays.cards, plays.leaders, request.suit, request.rules)
    if request.where is not None:
        require_listed(batch.cards, tricks_meeting(request.where, request.rules))
    for game in batch:
        request.require_met(game)
    return batch


def games_meeting(request: Request, n: int, seed: int, method: Method, limits: Limits) -> Iterator[GameBatch]:
    """Up to `n` different games. Raises NoSolutionError if it proves there is none, and StoppedError at a limit."""
    portfolio = Portfolio(request, seed, ("whole model",) if method == "cpsat" else None)
    if method == "cpsat":
        portfolio.round = 40  # it has no rivals, so its turn need never end
    found = 0
    while found < n:
        try:
            cards, leaders = interruptible(lambda: portfolio.next_plays(Budget(limits)))
        except NoMoreGames as proof:
            if found:
                return
            raise interruptible(partial(impossible, request, proof)) from None
        yield checked_plays(request, Plays(cards[: n - found], leaders[: n - found]))
        found += len(cards)


def use_each_method() -> None:
    """For a moment each, so that all are compiled. An easy request would be answered by the first."""
    request = Request(is_pointless=True, jack="other")
    for name in ("sieving", "backtracking", "annealing", "a partition alone"):
        search = Search(Wish(request), 0)
        search.budget = Budget(Limits(nodes=100))
        search.begin_turn(100)
        next(METHODS[name].turns(search), None)
        search.seen(10_000)
