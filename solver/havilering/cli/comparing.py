"""compare and balance."""

from typing import Annotated

from typer import Argument, Option

from havilering.cli import options as o

_A_BOT = "random, easy, standard, expert, ismcts:N, file.py:function or module:function."
Deals = Annotated[int, Option("-n", help="How many deals.")]
Seed = Annotated[int, Option(help="The deal number whose hands are played; it also seeds the bots.")]


def compare(
    first: Annotated[str, Argument(metavar="A", help=_A_BOT)],
    second: Annotated[str, Argument(metavar="B", help="The same.")],
    n: Deals = 1000,
    seed: Seed = 1,
    style: o.Style = "random",
    season: o.Season = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Play two bots on duplicate deals, and give A's lead with its interval."""
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.studies import duplicate

    with Output(json, out, TABLES) as output:
        comparison = duplicate.compare(
            first,
            second,
            n,
            seed=seed,
            style=o.style_of(style),
            season=o.season_of(season),
            rules=o.rules_of(rules),
            workers=workers,
            scheduler=scheduler,
        )
        output.add(comparison)


def balance(
    files: Annotated[list[str] | None, Argument(metavar="[RULES.toml...]", help="House rules to judge.")] = None,
    n: Deals = 2000,
    seed: Seed = 1,
    bots: Annotated[str, Option(help=f"The bot in every seat: {_A_BOT}")] = "standard",
    weaker: Annotated[str, Option(help="The bot against which skill is measured.")] = "easy",
    style: o.Style = "random",
    season: o.Season = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Measure how house rules play, beside the standard rules. --out also takes .html."""
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.studies import balance as study
    from havilering.views.files import BALANCE_WRITERS

    with Output(json, out, (*TABLES, ".html"), writers=BALANCE_WRITERS) as output:
        rows = study.balance(
            files or (),
            n,
            seed=seed,
            bots=bots,
            weaker=weaker,
            style=o.style_of(style),
            season=o.season_of(season),
            workers=workers,
            scheduler=scheduler,
        )
        output.add_all(rows)
