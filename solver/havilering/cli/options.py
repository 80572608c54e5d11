"""Options that several commands share, singly and in groups."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict

from typer import Argument, Option

from havilering.base.notices import messages
from havilering.cli.groups import Group
from havilering.dealing.names import STYLE_NAMES, StyleName
from havilering.errors import require_choice
from havilering.formats.defaults import Defaults
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import Rules
from havilering.rules.house_files import as_rules
from havilering.search.shared import methods

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.cli.output import Output


def for_experts(*names: str, **settings: Any) -> Any:
    """An option that --help lists in a panel of its own, below those that most people need."""
    return Option(*names, rich_help_panel="For experts", **settings)


File = Annotated[str, Argument(metavar="FILE", help="A file, or - for standard input.", show_default=False)]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Write to a file, in the format of its extension.")]
Count = Annotated[int, Option("-n", help="How many.")]
Seed = Annotated[int, Option(help="The same seed gives the same results.")]
DealNumber = Annotated[int, Option("--seed", "--number", help="The deal number. It also seeds the bots.")]
Season = Annotated[
    str | None, Option(help="D, H, S, C, winter, spring, summer, autumn or today. Default: a file's own, or D.")
]
RulesFile = Annotated[str | None, Option("--rules", metavar="FILE.toml", help="House rules.")]
Method = Annotated[str, for_experts(help="backtrack or cpsat.")]
Ranks = Annotated[str | None, Option(help="Use the smaller deck of just these ranks. Default: the rules' pack.")]
Uniform = Annotated[bool, for_experts("--uniform", help="Draw every pointless partition with equal probability.")]
Seconds = Annotated[float | None, Option(help="Time limit for each search.")]
Nodes = Annotated[int | None, for_experts(help="Limit each search to so many positions, which always repeats.")]
Goal = Annotated[str, Option(help="min or max (total), duel (lead at best play) or side (points to make sure of).")]
Style = Annotated[str, Option(help="How to deal: random, whist or manille.")]
Adviser = Annotated[str | None, Option("--bot", help="Whose advice. Default: master.")]
Workers = Annotated[int | None, for_experts(help="Threads to use. Default: one for each core.")]


def warn_unused(when: str, options: dict[str, object]) -> None:
    """Say which options were given in vain. One whose value is None or False was not given."""
    for name, value in options.items():
        if value is not None and value is not False:
            messages.warning("%s makes no difference %s.", name, when)


def method_of(method: str) -> methods.Method:
    return require_choice("the method", method, methods.METHODS)


def style_of(style: str) -> StyleName:
    return require_choice("the style", style, STYLE_NAMES)


class _Destination(NamedTuple):
    json: Json = False
    out: Out = None

    def open(self, extensions: Iterable[str] = (), **settings: Any) -> "Output":
        """`extensions` are those that --out takes beside .json, .jsonl and .parquet."""
        from havilering.cli.output import Output

        return Output(self.json, self.out, extensions, **settings)


class _Setting(TypedDict):
    season: str
    rules: Rules


def _setting(season: Season = None, rules: RulesFile = None) -> _Setting:
    return {"season": "D" if season is None else season, "rules": as_rules(rules)}


def _reading(season: Season = None, rules: RulesFile = None) -> Defaults:
    return Defaults.parse(season, rules)


def _rules_alone(season: Annotated[str | None, Option(hidden=True)] = None, rules: RulesFile = None) -> Rules | None:
    """Every command takes --season, so that a script can pass it to all."""
    warn_unused("here", {"--season": season if season is None else seasonal_suit(season)})
    return None if rules is None else as_rules(rules)


class _Limiting(TypedDict):
    seconds: float | None
    nodes: int | None


def _limiting(seconds: Seconds = None, nodes: Nodes = None) -> _Limiting:
    return {"seconds": seconds, "nodes": nodes}


class _Running(TypedDict):
    workers: int | None
    store: Path | None
    scheduler: str | None


def _running(
    workers: Workers = None,
    store: Annotated[
        Path | None, for_experts(metavar="DIR", help="Keep results in this folder; run again to resume or extend.")
    ] = None,
    scheduler: Annotated[str | None, for_experts(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
) -> _Running:
    return {"workers": workers, "store": store, "scheduler": scheduler}


Destination = Annotated[_Destination, Group(_Destination)]
Setting = Annotated[_Setting, Group(_setting)]  # for a command that makes its own deals
Reading = Annotated[Defaults, Group(_reading)]  # for one that reads records, which may have their own
RulesAlone = Annotated[Rules | None, Group(_rules_alone)]
Limiting = Annotated[_Limiting, Group(_limiting)]
Running = Annotated[_Running, Group(_running)]

Where = Annotated[
    str | None, Option(metavar="SQL", help='A condition that every trick meets, in place of "points = 0". See `sql`.')
]
HandWants = Annotated[
    list[str] | None,
    Option(
        "--want",
        metavar='"voids>=3"',
        help="Deal only hands with such voids, longest_suit, length or shape. Repeatable.",
    ),
]
Holds = Annotated[list[str] | None, Option(metavar='"0:AS KS"', help="Deal these cards to this seat. Repeatable.")]
