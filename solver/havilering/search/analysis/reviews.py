"""Going through a played game, card by card."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from havilering.errors import UsageError
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import rules_field
from havilering.rules.referee import Table, checked
from havilering.runtime.notices import progress
from havilering.runtime.threads import ordered_map
from havilering.search.analysis.positions import analyse_within, limits_for
from havilering.search.analysis.results import Analysis, goal_value


class Move(NamedTuple):
    """`best` is the value of the position before the card, and `value` that of the card played.

    `loss` is what the card is proven to give up: exactly that when the status is proven, and else at least that.
    """

    trick: int
    seat: int
    card: str
    status: str
    best: int
    value: int
    loss: int
    better: str | None


@dataclass(frozen=True)
class Review:
    game: Game
    goal: str
    moves: tuple[Move, ...]

    @property
    def status(self) -> str:
        return "proven" if all(move.status == "proven" for move in self.moves) else "stopped"

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.review/1",
            "goal": self.goal,
            "status": self.status,
            "moves": [move._asdict() for move in self.moves],
            "game": self.game.to_json(),
            **rules_field(self.game.rules),
        }


def review(
    game: Game, goal: str = "min", *, seconds: float | None = None, nodes: int | None = None, workers: int | None = None
) -> Review:
    """What each card gave up against a goal, from a fresh analysis of every position within these limits."""
    limits = limits_for(goal, seconds, nodes)
    if not isinstance(game, Game):
        raise UsageError("only a played game can be reviewed")
    game, table = checked(game), Table(game)
    positions: list[Deal] = []
    scored = [0]
    for card in game.line:
        positions.append(table.position())
        table.play(card)
        scored.append(goal_value(goal, table.scores))
    positions += [] if table.finished else [table.position()]
    analyses: list[Analysis] = []
    for analysis in ordered_map(lambda deal: analyse_within(deal, goal, limits), positions, workers, ahead=8):
        analyses.append(analysis)
        progress.info("%s of %s positions", len(analyses), len(positions))
    spans = [(answer.lower, answer.value, answer.upper) for answer in analyses] + [(0, 0, 0)]
    moves = []
    for ply, (card, before) in enumerate(zip(game.line, analyses, strict=False)):
        lower, value, upper = (scored[ply + 1] - scored[ply] + points for points in spans[ply + 1])
        wants_more = goal == "max" or (goal == "duel" and before.deal.turn % 2 == 0)
        loss = max(0, before.lower - upper if wants_more else lower - before.upper)
        status = "proven" if before.status == "proven" and lower == upper else "stopped"
        # A stopped duel's line is only a guess at best play.
        better = before.line[0] if loss and (goal != "duel" or before.status == "proven") else None
        moves.append(Move(ply // 4 + 1, before.deal.turn, card, status, before.value, value, loss, better))
    return Review(game, goal, tuple(moves))
