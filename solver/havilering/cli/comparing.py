"""compare, balance, tune and train."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from typer import Argument, Option

import havilering
from havilering.bots.names import BOT_NAMES
from havilering.cli import options as o
from havilering.cli.paths import require_outside_store
from havilering.errors import BotError, Interrupted, StoppedError

_A_BOT = f"{BOT_NAMES}, file.py:function or module:function."
if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.cli.output import Output
    from havilering.results.comparisons import Ranking
    from havilering.results.kinds import Result

Outcome = TypeVar("Outcome")
Deals = Annotated[int, Option("-n", help="How many deals.")]


def _even_if_cut_short(
    output: "Output", study: Callable[[], Outcome], results: Callable[[Outcome], Iterable["Result"]]
) -> Outcome:
    """The study's outcome. If it is cut short, its results so far are put out."""
    try:
        return study()
    except (Interrupted, BotError) as error:
        if error.partial is not None:
            output.add_all(results(cast(Outcome, error.partial)))
        raise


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
    require_outside_store(to.out, running["store"])
    with to.open([".csv"]) as output:
        tournament = partial(havilering.tournament, bots, n, seed=seed, style=o.style_of(style), **setting, **running)

        def results(ranking: "Ranking") -> list["Result"]:
            return [*ranking.comparisons, *[ranking] * (len(bots) > 2)]

        output.add_all(results(_even_if_cut_short(output, tournament, results)))


def balance(
    files: Annotated[list[str] | None, Argument(metavar="[RULES.toml...]", help="House rules to judge.")] = None,
    *,
    n: Deals = 2000,
    seed: o.DealNumber = 1,
    bots: Annotated[str, Option(help=f"The bot in every seat: {_A_BOT}")] = "network",
    weaker: Annotated[
        str,
        Option(help="The bot against which skill is measured; or erring, for the same one with some cards at random."),
    ] = "erring",
    train: Annotated[
        int | None, Option(metavar="GAMES", help="Teach each set of rules to a bot of its own, for longer.")
    ] = None,
    keep_bots: Annotated[Path | None, Option(metavar="DIR", help="Write each bot of --train here.")] = None,
    style: o.Style = "random",
    season: o.Season = None,
    running: o.Running,
    to: o.Destination,
) -> None:
    """Measure how house rules play, beside the standard rules. --out also takes .html."""
    from havilering.results.kinds import Several
    from havilering.views.files import BALANCE_WRITERS
    from havilering.views.text.balances import verdicts_text

    require_outside_store(to.out, running["store"])
    study = partial(havilering.balance, style=o.style_of(style), season="D" if season is None else season, **running)
    with to.open([".csv"], writers=BALANCE_WRITERS) as output:
        measure = partial(study, files or (), n, seed=seed, bots=bots, weaker=weaker, train=train, keep_bots=keep_bots)
        rows = _even_if_cut_short(output, measure, lambda rows: [Several(rows)])
        output.add(Several(rows))
        if to.out and not to.json:
            output.conclude(lambda terminal: verdicts_text(terminal, rows) + "\n")


def tune(
    start: Annotated[str | None, Argument(metavar="[START.toml]", help="Default: the standard rules.")] = None,
    *,
    vary: Annotated[
        list[str], Option(metavar="KEY=VALUES", help="A key of a rules file, and a list or range: target=61..121:30.")
    ],
    want: Annotated[
        list[str] | None,
        Option(metavar="TEST", help='Search for the smallest change that meets this: "shares.15>=25%".'),
    ] = None,
    n: Annotated[int | None, Option("-n", help="How many deals. Default: 2,000; with --want, 10,000.")] = None,
    seed: o.DealNumber = 1,
    bots: Annotated[str | None, Option(help="The bot in every seat. Default: network.")] = None,
    weaker: Annotated[str | None, Option(help="Default: erring, the same bot with some cards at random.")] = None,
    seconds: Annotated[float | None, Option(help="Stop the search after so long.")] = None,
    style: o.Style = "random",
    season: o.Season = None,
    running: o.Running,
    to: o.Destination,
) -> None:
    """Try many sets of rules, or find those that you want. --out also takes .html, and with --want, .toml."""
    from havilering.results.kinds import Several
    from havilering.studies.tuning.space import parse_vary
    from havilering.views.files import BALANCE_WRITERS, TUNING_WRITERS
    from havilering.views.text.balances import verdicts_text, wants_text

    require_outside_store(to.out, running["store"])
    study = partial(havilering.tune, parse_vary(vary), want or (), start=start, n=n, seed=seed, seconds=seconds)
    setting: dict[str, Any] = {"style": o.style_of(style), "season": "D" if season is None else season, **running}
    writers = TUNING_WRITERS if want else BALANCE_WRITERS
    with to.open([".csv"] * (not want), sources=[start], writers=writers) as output:
        search = partial(study, bots=bots, weaker=weaker, **setting)
        tuning = _even_if_cut_short(output, search, lambda found: [found if want else Several(found.balances)])
        if tuning.is_unanswered:
            output.print(tuning)
            raise StoppedError("The time ran out before rules were found that meet every want. Raise --seconds.")
        output.add(tuning if want else Several(tuning.balances))
        if want and to.out:
            output.conclude(lambda terminal: wants_text(terminal, tuning))
        elif to.out and not to.json:
            output.conclude(lambda terminal: verdicts_text(terminal, tuning.balances) + "\n")
        if any(each.status == "missed" for each in tuning.wants):
            output.fail(1)


def train(
    *,
    out: Annotated[Path, Option(metavar="FILE.npz", help="Where to write the bot. This path then names it.")],
    n: Annotated[int, Option("-n", help="How many games to learn from.")] = 30_000,
    seed: o.Seed = 1,
    start: Annotated[
        str, Option("--from", metavar="network|nothing|FILE.npz", help="Go on from these networks.")
    ] = "network",
    rules: o.RulesAlone,
    workers: o.Workers = None,
    json: o.Json = False,
) -> None:
    """Teach a bot a set of rules by self-play. Ctrl-C keeps what it has learnt."""
    with o.Destination(json).open() as output:
        output.add(havilering.train(out, n, seed=seed, rules=rules, workers=workers, start=start))
