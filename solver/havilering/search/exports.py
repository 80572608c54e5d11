"""Our problems as files, for other solvers."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from havilering.catalogue.tables import pointless_tricks
from havilering.errors import UsageError, WriteError
from havilering.files.atomic import replacing
from havilering.rules.cards import DECK, Cards, deck_of
from havilering.search.partitions.problem import Problem
from havilering.search.rebuild.all_games import Question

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
    """The pointless tricks of the free cards; and the pinned tricks, each the only option for its cards."""
    free = set(problem.free_cards)
    tricks = pointless_tricks(problem.rules, "cards", None).tolist()
    return [*problem.pinned, *(tuple(DECK[card] for card in trick) for trick in tricks if free.issuperset(trick))]


def export_partitions(problem: Problem, path: Path) -> None:
    """The exact cover, for Knuth's DLX programs or as a CP-SAT model with a Boolean named after each trick."""
    deck = deck_of(problem.ranks)
    if _suffix(path, (".dlx", *_MODEL_SUFFIXES)) == ".dlx":
        lines = [
            "| Pointless partitions of Havilering: the items are cards, and the options are tricks",
            " ".join(deck),
        ]
        with replacing(path) as file:
            file.write("".join(f"{line}\n" for line in [*lines, *map(" ".join, _options(problem))]).encode())
        return
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    holding: dict[str, list[cp_model.IntVar]] = {card: [] for card in deck}
    for trick in _options(problem):
        is_chosen = model.new_bool_var(" ".join(trick))
        for card in trick:
            holding[card].append(is_chosen)
    for options in holding.values():
        model.add_exactly_one(options)
    _write_model(model, path)


def export_rebuilding(question: Question, path: Path) -> None:
    _suffix(path, _MODEL_SUFFIXES)
    from havilering.search.rebuild.model import RebuildModel

    rebuilding = RebuildModel(question.plays(), question.first_leader)
    rebuilding.fix_helpers()
    _write_model(rebuilding.model, path)
