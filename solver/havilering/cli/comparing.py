"""compare and balance."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option

from havilering.cli import options as o
from havilering.errors import BotError
from havilering.play.choices import BOT_NAMES

_A_BOT = f"{BOT_NAMES}, file.py:function or module:function."
if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.cli.output import Output
    from havilering.results.kinds import Result

Outcome = TypeVar("Outcome")
Deals = Annotated[int, Option("-n", help="How many deals.")]
Seed = Annotated[int, Option(help="The deal number whose hands are played; it also seeds the bots.")]


def _add_even_if_cut_short(
    output: "Output", study: Callable[[], Outcome], results: Callable[[Outcome], Iterable["Result"]]
) -> None:
    try:
        outcome = study()
    except (KeyboardInterrupt, BotError) as error:
        if (so_far := getattr(error, "partial", None)) is not None:
            output.add_all(results(so_far))
        raise
    output.add_all(results(outcome))


def compare(
    bots: Annotated[list[str], Argument(metavar="A B [C...]", help=f"Each is {_A_BOT}")],
    n: Deals = 1000,
    seed: Seed = 1,
    style: o.Style = "random",
    season: o.Season = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    store: o.Store = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Play each pair of bots on the same duplicate deals, and give the leads with their intervals."""
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.studies import duplicate

    o.require_outside_store(out, store)
    with Output(json, out, TABLES) as output:
        tournament = partial(
            duplicate.tournament,
            bots,
            n,
            seed=seed,
            style=o.style_of(style),
            season=o.season_of(season),
            rules=o.rules_of(rules),
            workers=workers,
            store=store,
            scheduler=scheduler,
        )
        _add_even_if_cut_short(output, tournament, lambda ranking: [*ranking.comparisons, *[ranking] * (len(bots) > 2)])


def balance(
    files: Annotated[list[str] | None, Argument(metavar="[RULES.toml...]", help="House rules to judge.")] = None,
    n: Deals = 2000,
    seed: Seed = 1,
    bots: Annotated[str, Option(help=f"The bot in every seat: {_A_BOT}")] = "standard",
    weaker: Annotated[str, Option(help="The bot against which skill is measured.")] = "easy",
    train: Annotated[
        int | None, Option(metavar="GAMES", help="First teach each set of rules to a bot of its own.")
    ] = None,
    style: o.Style = "random",
    season: o.Season = None,
    workers: o.Workers = None,
    store: o.Store = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Measure how house rules play, beside the standard rules. --out also takes .html."""
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.studies import balance as study
    from havilering.views.files import BALANCE_WRITERS

    o.require_outside_store(out, store)
    with Output(json, out, (*TABLES, ".html"), writers=BALANCE_WRITERS) as output:
        rows = partial(
            study.balance,
            files or (),
            n,
            seed=seed,
            bots=bots,
            weaker=weaker,
            train=train,
            style=o.style_of(style),
            season=o.season_of(season),
            workers=workers,
            store=store,
            scheduler=scheduler,
        )
        _add_even_if_cut_short(output, rows, list)


def train(
    out: Annotated[Path, Option(metavar="FILE.npz", help="Where to write the bot. This path then names it.")],
    n: Annotated[int, Option("-n", help="How many games to learn from.")] = 30_000,
    seed: o.Seed = 1,
    rules: o.RulesFile = None,
    season: o.IdleSeason = None,
    workers: o.Workers = None,
    json: o.Json = False,
) -> None:
    """Teach a bot a set of rules by self-play. Ctrl-C keeps what it has learnt."""
    from havilering.cli.output import Output
    from havilering.play.learning import training

    with Output(json, None) as output:
        output.add(training.train(out, n, seed=seed, rules=o.rules_of(rules), workers=workers))
