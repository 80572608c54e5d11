"""Our problems as files, for other solvers."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from havilering.checking.batches import card_names
from havilering.errors import UsageError, WriteError
from havilering.files.atomic import replacing
from havilering.rules.cards import Cards, deck_of
from havilering.rules.requests import Request
from havilering.search.partitions.problem import Problem
from havilering.search.rebuild.all_games import first_leader_of, plays_for
from havilering.search.shared.domains import no_such_game

if TYPE_CHECKING:
    from ortools.sat.python import cp_model

_MODEL_SUFFIXES = (".pb", ".pb.txt")


def _suffix(path: Path, allowed: Iterable[str]) -> str:
    for suffix in allowed:
        if path.name.lower().endswith(suffix):
            return suffix
    raise UsageError(f"cannot export to {path}: the extension must be one of {', '.join(allowed)}")


def _write_model(model: "cp_model.CpModel", path: Path) -> None:
    """OR-Tools writes only to a name, and takes the format from it."""
    with replacing(path) as file, tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "model" + _suffix(path, _MODEL_SUFFIXES))
        if not model.export_to_file(str(draft)):
            raise WriteError(f"cannot write {path}: OR-Tools could not export the model")
        file.write(draft.read_bytes())


def _options(problem: Problem) -> list[Cards]:
    """The allowed tricks of the free cards; and the pinned tricks, each the only option for its cards."""
    return [*problem.pinned, *map(tuple, card_names(problem.options()))]


def export_partitions(problem: Problem, path: Path) -> None:
    """The exact cover, for Knuth's DLX programs or as a CP-SAT model with a Boolean named after each trick."""
    deck = deck_of(problem.ranks)
    if _suffix(path, (".dlx", *_MODEL_SUFFIXES)) == ".dlx":
        lines = [
            "| Partitions of Havilering: the items are cards, and the options are tricks",
            " ".join(deck),
        ]
        with replacing(path) as file:
            file.write("".join(f"{line}\n" for line in [*lines, *map(" ".join, _options(problem))]).encode())
        return
    from havilering.search.partitions.models import exact_cover_model

    _write_model(exact_cover_model(_options(problem), deck)[0], path)


def export_request(request: Request, path: Path) -> None:
    """Write a CP-SAT model in which each game that meets the request is exactly one solution."""
    _suffix(path, _MODEL_SUFFIXES)
    if request.partition and not request.figure_wants:
        from havilering.search.rebuild.model import RebuildModel

        rebuilding = RebuildModel(plays_for(request), first_leader_of(request))
        rebuilding.fix_helpers()
        return _write_model(rebuilding.model, path)

    from havilering.search.constrained.game_model import GameModel
    from havilering.search.constrained.plan import Wish
    from havilering.search.constrained.reasons import short_reason

    if (reason := short_reason(wish := Wish(request))) or wish.contradicts_itself:
        raise no_such_game(request, request.wants, reason)
    whole = GameModel(wish)
    whole.bar_every_other_trick()
    _write_model(whole.model, path)
