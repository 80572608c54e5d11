"""tricks, stats and sql."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import havilering
from havilering.base.iterators import as_made
from havilering.cli import options as o
from havilering.cli.paths import require_outside_store
from havilering.rules.house_files import as_rules


def tricks(
    *,
    pointless: Annotated[bool, Option("--pointless", help="Only the tricks that score nothing.")] = False,
    where: Annotated[str | None, Option(metavar="SQL", help="Only the tricks that meet this condition.")] = None,
    order: Annotated[str, Option(help="cards, score or scarcest.")] = "cards",
    seed: Annotated[int | None, Option(help="Break the order's ties at random.")] = None,
    rules: o.RulesAlone,
    to: o.Destination,
) -> None:
    """List every trick, with its points and categories."""
    with to.open([".csv"]) as output:
        listed = havilering.tricks(pointless=pointless, where=where, order=order, seed=seed, rules=rules)
        output.add_all(as_made(listed))


def stats(rules: o.RulesAlone, to: o.Destination) -> None:
    """Summarise all tricks: how many are pointless, and how many have each score, category and rank."""
    from havilering.results.rows import Statistics

    with to.open([".csv"]) as output:
        output.add(Statistics(havilering.stats(rules=rules), as_rules(rules)))


def sql(
    query: Annotated[str, Argument(metavar="QUERY", help="DuckDB SQL. Try: DESCRIBE tricks")],
    files: Annotated[list[str] | None, Argument(metavar="[FILE...]", help="Games or analyses, as a store.")] = None,
    *,
    store: Annotated[
        list[Path] | None, Option(metavar="DIR", help="Adds games, played_tricks and analyses. Repeatable.")
    ] = None,
    rules: o.RulesAlone,
    to: o.Destination,
) -> None:
    """Query the table of all tricks, or stored results."""
    from havilering.studies.sql.queries import query_rows

    stores = store or []
    for each in stores:
        require_outside_store(to.out, each)
    with to.open([".csv"], sources=[*(files or ()), *stores]) as output:
        output.add_all(query_rows(query, stores, rules, to.out, files or ()))
