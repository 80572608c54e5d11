"""Going through a played game, card by card."""

from havilering.results.analyses import Analysis
from havilering.results.goals import Goal, GoalName, goal_named
from havilering.results.reviews import Move, Review
from havilering.rules.game import Game
from havilering.rules.position import Position
from havilering.rules.referee import as_game, checked
from havilering.runtime.limits import Limits
from havilering.runtime.notices import progress
from havilering.runtime.threads import fitted_workers, ordered_map
from havilering.search.analysis.analyser import SOLVER_MEGABYTES, TABLE_MEGABYTES, analyse_within


def _move(goal: Goal, ply: int, card: str, before: Analysis, after: Analysis | None) -> Move:
    """`after` is None once the game is over."""
    seat = before.deal.turn
    gained = goal.value_of(Position(before.deal, [card]).scores)
    lower, value, upper = (gained + rest for rest in ((after.lower, after.value, after.upper) if after else (0, 0, 0)))
    loss = max(0, before.lower - upper if goal.sign_for(seat) > 0 else lower - before.upper)
    status = "proven" if before.status == "proven" and lower == upper else "stopped"
    line_is_best = before.status == "proven" or not goal.is_contested
    better = before.line[0] if loss and line_is_best else None
    return Move(ply // 4 + 1, seat, card, status, before.value, value, loss, better)


def review(
    game: Game,
    goal: GoalName = "min",
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    workers: int | None = None,
) -> Review:
    """What each card gave up against a goal, from a fresh analysis of every position within these limits."""
    chosen = goal_named(goal)
    limits = Limits(seconds, nodes)
    game = checked(as_game(game, "reviewed"))
    positions = (Position(game, game.line[:ply]) for ply in range(len(game.line) + 1))
    deals = [position.as_deal() for position in positions if not position.finished]
    analyses: list[Analysis] = []
    for analysis in ordered_map(
        lambda deal: analyse_within(deal, chosen, limits),
        deals,
        fitted_workers(workers, TABLE_MEGABYTES + SOLVER_MEGABYTES),
        ahead=8,
    ):
        analyses.append(analysis)
        progress.info("%s of %s positions", len(analyses), len(deals))
    steps = zip(game.line, analyses, [*analyses[1:], None], strict=False)
    return Review(game, goal, tuple(_move(chosen, ply, *step) for ply, step in enumerate(steps)))
