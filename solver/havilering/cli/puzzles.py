"""puzzles."""

from typing import Annotated

from typer import Option

from havilering.cli import options as o
from havilering.errors import require_choice


def puzzles(
    kind: Annotated[str, Option(help="rebuild (fill in a game) or ending (make the target).")] = "rebuild",
    number: Annotated[int, Option(help="The first puzzle's number.")] = 1,
    n: Annotated[int | None, Option("-n", help="How many. Default: one for each grade.")] = None,
    grade: Annotated[list[str] | None, Option(help="easy, medium or hard. Several share the puzzles.")] = None,
    tricks: Annotated[int | None, Option(help="The length of an ending, 3 to 7. Default: 5.")] = None,
    season: o.Season = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Set graded puzzles that have exactly one solution. --out FILE.html makes a booklet to print."""
    from havilering.cli.output import Output
    from havilering.formats.writer import RECORDS
    from havilering.results.puzzles import GRADES, KINDS
    from havilering.studies import puzzles as study

    with Output(json, out, (*RECORDS, ".html"), writers=study.BOOKLET_WRITERS) as output:
        made = study.puzzles(
            require_choice("the kind", kind, KINDS),
            n,
            number=number,
            grade=[require_choice("the grade", each, GRADES) for each in grade or ["medium"]],
            tricks=tricks,
            season=o.season_of(season),
            rules=o.rules_of(rules),
        )
        output.add_all(made)
