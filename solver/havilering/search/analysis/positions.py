"""Analysing one position, for any goal. Every line is replayed by the referee."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol

from havilering.errors import CheckError, IllegalPlayError, require_choice, require_range
from havilering.rules.cards import CARD_INDEX, DECK, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.referee import Table, position_of
from havilering.runtime.limits import NO_LIMITS, NODES, Budget, Limits
from havilering.runtime.threads import interruptible
from havilering.runtime.workspace import Workspaces
from havilering.search.analysis.duel import Duel
from havilering.search.analysis.greatest import Greatest
from havilering.search.analysis.least import Least
from havilering.search.analysis.results import GOALS, Analysis, goal_value
from havilering.search.analysis.state import Board, Bounds

TABLE_MEGABYTES = 64
ALWAYS_PROVEN = 7  # with this many tricks or fewer there is no default limit
DEFAULT_NODES = {"min": 10_000_000, "max": 3_000_000, "duel": 50_000_000}


class Solver(Protocol):
    def solve(self, board: Board, rules: Rules, budget: Budget, enough: int | None = None) -> Bounds: ...


def _new_solver(goal: str) -> Solver:
    return Least() if goal == "min" else Greatest() if goal == "max" else Duel()


_solvers = {goal: Workspaces(functools.partial(_new_solver, goal)) for goal in GOALS}


@functools.lru_cache(maxsize=2)
def _boards(megabytes: int) -> Workspaces[Board]:
    return Workspaces(lambda: Board(megabytes))


def limits_for(goal: str, seconds: float | None, nodes: int | None) -> Limits:
    require_choice("the goal", goal, GOALS)
    return Limits(seconds, nodes)


class Analyst:
    """Questions about one position, which share a table."""

    def __init__(self, deal: Deal, goal: str, solver: Solver, board: Board) -> None:
        self._deal, self._goal, self._solver, self._board = deal, goal, solver, board
        board.start(deal)

    def bounds(self, budget: Budget, card: str | None = None, enough: int | None = None) -> Analysis:
        """The position's value if `card`, when given, is played now."""
        deal = self._deal
        self._board.force([CARD_INDEX[played] for played in (*deal.trick, *([card] if card else []))])
        with budget.watching():
            *numbers, cards = self._solver.solve(self._board, deal.rules, budget, enough)
        lower, upper, value = map(int, numbers)
        line = tuple(DECK[index] for index in cards[len(deal.trick) :])
        try:
            table = Table(deal, line)
        except IllegalPlayError as error:
            raise CheckError(f"the search made an illegal line: {error}") from error
        if not (
            table.finished
            and lower <= goal_value(self._goal, table.scores) == value <= upper
            and card in (None, line[0])
        ):
            raise CheckError(f"the line {' '.join(line)} does not score {value}, within {lower} to {upper}")
        return Analysis(deal, self._goal, value, lower, upper, line)


@functools.lru_cache(maxsize=24)
def _warm_up(goal: str, rules: Rules) -> None:
    """Compile the kernels and build their tables before any clock starts."""
    with _solvers[goal].borrow() as solver:
        ending = Deal(tuple(DECK[seat:30:7][:4] for seat in range(4)), rules=rules)
        Analyst(ending, goal, solver, Board(1)).bounds(Budget(Limits(nodes=1)))


@contextmanager
def analyst_for(deal: Deal, goal: str, megabytes: int = TABLE_MEGABYTES) -> Iterator[Analyst]:
    _warm_up(goal, deal.rules)
    with _solvers[goal].borrow() as solver, _boards(megabytes).borrow() as board:
        yield Analyst(deal, goal, solver, board)


def analyse_within(
    record: Deal | Game, goal: str, limits: Limits, cards: bool = False, megabytes: int = TABLE_MEGABYTES
) -> Analysis:
    deal = position_of(record)
    if limits == NO_LIMITS and deal.tricks_left > ALWAYS_PROVEN:
        limits = Limits(nodes=DEFAULT_NODES[goal] * (4 if cards else 1))
    with analyst_for(deal, goal, megabytes) as analyst:
        budget = Budget(limits)
        if not cards:
            return analyst.bounds(budget)
        legal = in_hand_order(Table(deal).legal_cards())

        def shared(card: str | None, parts: int) -> Analysis:
            answer = analyst.bounds(part := Budget(budget.share(parts)), card)
            budget.meter[NODES] += part.nodes
            return answer

        whole = shared(None, min(len(legal), 4))
        by_card = {whole.line[0]: whole} if whole.status == "proven" or len(legal) == 1 else {}
        for _ in range(2):  # the second pass gives what is left of the limits to the cards that are still open
            waiting = [card for card in legal if card not in by_card or by_card[card].status != "proven"]
            for done, card in enumerate(waiting):
                if card not in by_card or not budget.spent:
                    by_card[card] = _merged(shared(card, len(waiting) - done), by_card.get(card))
    return _with_cards(whole, {card: by_card[card] for card in legal})


def _best(deal: Deal, goal: str) -> Callable[..., Any]:
    return max if goal == "max" or (goal == "duel" and deal.turn % 2 == 0) else min


def _merged(new: Analysis, old: Analysis | None) -> Analysis:
    """Two answers to one question."""
    if old is None or new.goal == "duel":  # a duel's line must stay within its bounds, so those cannot be mixed
        return min(filter(None, (new, old)), key=lambda answer: answer.upper - answer.lower)
    best: Analysis = _best(new.deal, new.goal)(new, old, key=lambda answer: answer.value)
    return replace(best, lower=max(new.lower, old.lower), upper=min(new.upper, old.upper))


def _with_cards(whole: Analysis, by_card: dict[str, Analysis]) -> Analysis:
    """What is known of the cards narrows what is known of the position, and the other way round."""
    best, first = _best(whole.deal, whole.goal), whole.line[0]
    if whole.goal != "duel":
        for card, answer in by_card.items():
            capped = (
                {"lower": max(answer.lower, whole.lower)} if best is min else {"upper": min(answer.upper, whole.upper)}
            )
            by_card[card] = replace(answer, **capped)  # type: ignore[arg-type]
        by_card[first] = _merged(by_card[first], whole)
    answers = by_card.values()
    lower, upper = best(answer.lower for answer in answers), best(answer.upper for answer in answers)
    from_cards = replace(best(answers, key=lambda answer: answer.value), lower=lower, upper=upper)
    return replace(
        _merged(whole, from_cards),
        cards={card: answer.value for card, answer in by_card.items()},
        card_bounds={card: (answer.lower, answer.upper) for card, answer in by_card.items()},
    )


def analyse(
    position: Deal | Game,
    goal: str = "min",
    *,
    cards: bool = False,
    seconds: float | None = None,
    nodes: int | None = None,
    table_megabytes: int = TABLE_MEGABYTES,
) -> Analysis:
    """The least (`min`) or greatest (`max`) total still to come, or the difference at best play (`duel`).

    A finished game stands for its deal, and an unfinished one for the position that it has reached.
    """
    limits, megabytes = limits_for(goal, seconds, nodes), require_range("the table's size", table_megabytes, 1, 4096)
    return interruptible(lambda: analyse_within(position, goal, limits, cards, megabytes))
