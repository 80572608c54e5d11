"""A request for a game as a CP-SAT model, for other solvers. Each game that meets it is exactly one solution."""

from pathlib import Path

from ortools.sat.python import cp_model

from havilering.rules.requests import Request
from havilering.search.constrained.game_model import GameModel
from havilering.search.constrained.plan import Wish
from havilering.search.constrained.reasons import short_reason
from havilering.search.rebuild.all_games import first_leader_of, plays_for
from havilering.search.rebuild.model import RebuildModel
from havilering.search.shared.cpsat import export_model
from havilering.search.shared.domains import no_such_game


def _model_of(request: Request) -> cp_model.CpModel:
    if request.partition and not request.figure_wants:
        rebuilding = RebuildModel(plays_for(request), first_leader_of(request))
        rebuilding.fix_helpers()
        return rebuilding.model
    if (reason := short_reason(wish := Wish(request))) or wish.contradicts_itself:
        raise no_such_game(request, request.wants, reason)
    whole = GameModel(wish)
    whole.bar_every_other_trick()
    return whole.model


def export_request(request: Request, path: Path) -> None:
    export_model(lambda: _model_of(request), path)
