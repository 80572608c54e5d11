"""The search for partitions as a file, for other solvers."""

from pathlib import Path

from havilering.checking.batches import card_names
from havilering.files.atomic import replacing
from havilering.rules.cards import deck_of
from havilering.search.partitions.problem import Problem
from havilering.search.shared.exports import MODEL_SUFFIXES, export_suffix


def export_partitions(problem: Problem, path: Path) -> None:
    """The exact cover, for Knuth's DLX programs or as a CP-SAT model with a Boolean named after each trick."""
    deck = deck_of(problem.ranks)
    options = [*problem.pinned, *map(tuple, card_names(problem.options()))]  # a pinned trick is its cards' only option
    if export_suffix(path, (".dlx", *MODEL_SUFFIXES)) == ".dlx":
        kind = "Pointless partitions" if problem.where is None else "Partitions"
        lines = [f"| {kind} of Havilering: the items are cards, and the options are tricks", " ".join(deck)]
        with replacing(path) as file:
            file.write("".join(f"{line}\n" for line in [*lines, *map(" ".join, options)]).encode())
        return

    from havilering.search.partitions.models import exact_cover_model
    from havilering.search.shared.cpsat import export_model

    export_model(lambda: exact_cover_model(options, deck)[0], path)
