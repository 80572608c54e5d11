"""tricks, stats and sql."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from havilering.cli import options as o


def tricks(
    pointless: Annotated[bool, Option("--pointless", help="Only the tricks that score nothing.")] = False,
    order: Annotated[str, Option(help="cards, score or scarcest.")] = "cards",
    seed: Annotated[int | None, Option(help="Break the order's ties at random.")] = None,
    season: o.IdleSeason = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """List every trick, with its points and categories."""
    from itertools import islice

    from havilering.catalogue import database
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.results.kinds import Several

    with Output(json, out, TABLES) as output:
        listed = database.tricks(pointless=pointless, order=order, seed=seed, rules=o.rules_of(rules))
        output.add_all(map(Several, iter(lambda: list(islice(listed, 2048)), [])))


def stats(season: o.IdleSeason = None, rules: o.RulesFile = None, json: o.Json = False, out: o.Out = None) -> None:
    """Summarise the catalogue: the funnel, the ranks' frequencies, and counts by points and by category."""
    from havilering.catalogue import database
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.results.rows import Statistics

    with Output(json, out, TABLES) as output:
        house = o.rules_of(rules)
        output.add(Statistics(database.stats(rules=house), house))


def sql(
    query: Annotated[str, Argument(metavar="QUERY", help="DuckDB SQL. Try: DESCRIBE tricks")],
    files: Annotated[list[str] | None, Argument(metavar="[FILE...]", help="Games or analyses, as a store.")] = None,
    store: Annotated[
        list[Path] | None, Option(metavar="DIR", help="Adds games, played_tricks and analyses. Repeatable.")
    ] = None,
    season: o.IdleSeason = None,
    rules: o.RulesFile = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Query the catalogue, or stored results."""
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.studies.queries import query_rows

    stores = store or []
    for each in stores:
        o.require_outside_store(out, each)
    with Output(json, out, TABLES, sources=[*(files or ()), *stores]) as output:
        output.add_all(query_rows(query, stores, o.given_rules(rules), out, files or ()))
