"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from havilering.errors import UsageError, require_choice
from havilering.notices import messages
from havilering.play.choices import STYLE_NAMES, StyleName
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD, Rules
from havilering.search import methods

File = Annotated[str, Argument(metavar="FILE", help="A file, or - for standard input.", show_default=False)]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Write to a file, in the format of its extension.")]
Count = Annotated[int, Option("-n", help="How many.")]
Seed = Annotated[int, Option(help="The same seed gives the same results.")]
Season = Annotated[
    str | None, Option(help="D, H, S, C, winter, spring, summer, autumn or today. Default: a file's own, or D.")
]
RulesFile = Annotated[str | None, Option("--rules", metavar="FILE.toml", help="House rules.")]
Method = Annotated[str, Option(help="backtrack or cpsat.")]
Ranks = Annotated[str | None, Option(help="Use the smaller deck of just these ranks. Default: the rules' pack.")]
Uniform = Annotated[bool, Option("--uniform", help="Draw every pointless partition with equal probability.")]
Seconds = Annotated[float | None, Option(help="Time limit for each search.")]
Nodes = Annotated[int | None, Option(help="Node limit for each search.")]
Goal = Annotated[
    str,
    Option(help="min or max (total), duel (lead at best play) or side (points to make sure of)."),
]
Style = Annotated[str, Option(help="How to deal: random, whist or manille.")]
Adviser = Annotated[str | None, Option("--bot", help="Whose advice. Default: master, or expert under house rules.")]
Workers = Annotated[int | None, Option(help="Threads to use. Default: one for each core.")]
Store = Annotated[
    Path | None, Option(metavar="DIR", help="Keep results in this folder; run again to resume or extend.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]


def warn_unused(when: str, options: dict[str, object]) -> None:
    """Say which options were given in vain. One whose value is None or False was not given."""
    for name, value in options.items():
        if value is not None and value is not False:
            messages.warning("%s makes no difference %s.", name, when)


def require_outside_store(out: Path | None, store: Path | None) -> None:
    if out and store and out.resolve().parent == store.resolve() and re.fullmatch(r"job\.json|part-.*", out.name):
        raise UsageError(f"{out} is one of the store's own files; write to another")


def _checked_season(season: str | None) -> str | None:
    if season is not None:
        warn_unused("here", {"--season": seasonal_suit(season)})
    return season


IdleSeason = Annotated[str | None, Option("--season", callback=_checked_season, help="Makes no difference here.")]


def given_rules(path: str | None) -> Rules | None:
    if path is None:
        return None
    from havilering.rules.house_files import load_rules

    return load_rules(path)


def rules_of(path: str | None) -> Rules:
    return given_rules(path) or STANDARD


def season_of(season: str | None) -> str:
    return "D" if season is None else season


def method_of(method: str) -> methods.Method:
    return require_choice("the method", method, methods.METHODS)


def style_of(style: str) -> StyleName:
    return require_choice("the style", style, STYLE_NAMES)
