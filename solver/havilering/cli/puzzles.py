"""puzzles."""

from typing import Annotated

from typer import Option

import havilering
from havilering.cli import options as o
from havilering.errors import require_choice
from havilering.results.puzzles import GRADES, KINDS


def puzzles(
    *,
    kind: Annotated[
        list[str] | None,
        Option(help="rebuild (fill in a game; the default) or ending (make the target). Give it twice for a mix."),
    ] = None,
    number: Annotated[int, Option(help="The first puzzle's number.")] = 1,
    n: Annotated[int | None, Option("-n", help="How many. Default: one for each grade.")] = None,
    grade: Annotated[list[str] | None, Option(help="easy, medium or hard. Several share the puzzles.")] = None,
    tricks: Annotated[int | None, Option(help="The length of an ending, 3 to 7. Default: 5.")] = None,
    setting: o.Setting,
    to: o.Destination,
) -> None:
    """Set graded puzzles that have exactly one solution. --out FILE.html makes a booklet to print."""
    from havilering.views.pages.booklet_file import BOOKLET_WRITERS

    with to.open(writers=BOOKLET_WRITERS) as output:
        chosen = [require_choice("the kind", each, KINDS) for each in kind or ["rebuild"]]
        grades = [require_choice("the grade", each, GRADES) for each in grade or ["medium"]]
        output.add_all(havilering.puzzles(chosen, n, number=number, grade=grades, tricks=tricks, **setting))
