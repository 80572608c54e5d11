"""compare and balance."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option

import havilering
from havilering.bots.names import BOT_NAMES
from havilering.cli import options as o
from havilering.errors import BotError

_A_BOT = f"{BOT_NAMES}, file.py:function or module:function."
if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.cli.output import Output
    from havilering.results.kinds import Result

Outcome = TypeVar("Outcome")
Deals = Annotated[int, Option("-n", help="How many deals.")]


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
    *,
    n: Deals = 1000,
    seed: o.DealNumber = 1,
    style: o.Style = "random",
    setting: o.Setting,
    running: o.Running,
    to: o.Destination,
) -> None:
    """Say which bot is stronger: each pair plays the same deals from both sides."""
    o.require_outside_store(to.out, running["store"])
    with to.open([".csv"]) as output:
        tournament = partial(havilering.tournament, bots, n, seed=seed, style=o.style_of(style), **setting, **running)
        _add_even_if_cut_short(output, tournament, lambda ranking: [*ranking.comparisons, *[ranking] * (len(bots) > 2)])


def balance(
    files: Annotated[list[str] | None, Argument(metavar="[RULES.toml...]", help="House rules to judge.")] = None,
    *,
    n: Deals = 2000,
    seed: o.DealNumber = 1,
    bots: Annotated[str, Option(help=f"The bot in every seat: {_A_BOT}")] = "standard",
    weaker: Annotated[str, Option(help="The bot against which skill is measured.")] = "easy",
    train: Annotated[
        int | None, Option(metavar="GAMES", help="First teach each set of rules to a bot of its own.")
    ] = None,
    style: o.Style = "random",
    season: o.Season = None,
    running: o.Running,
    to: o.Destination,
) -> None:
    """Measure how house rules play, beside the standard rules. --out also takes .html."""
    from havilering.views.files import BALANCE_WRITERS

    o.require_outside_store(to.out, running["store"])
    study = partial(havilering.balance, style=o.style_of(style), season="D" if season is None else season, **running)
    with to.open([".csv"], writers=BALANCE_WRITERS) as output:
        _add_even_if_cut_short(
            output, partial(study, files or (), n, seed=seed, bots=bots, weaker=weaker, train=train), list
        )


def train(
    *,
    out: Annotated[Path, Option(metavar="FILE.npz", help="Where to write the bot. This path then names it.")],
    n: Annotated[int, Option("-n", help="How many games to learn from.")] = 30_000,
    seed: o.Seed = 1,
    rules: o.RulesAlone,
    workers: o.Workers = None,
    json: o.Json = False,
) -> None:
    """Teach a bot a set of rules by self-play. Ctrl-C keeps what it has learnt."""
    with o.Destination(json).open() as output:
        output.add(havilering.train(out, n, seed=seed, rules=rules, workers=workers))
