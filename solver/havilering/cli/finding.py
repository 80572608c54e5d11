"""solve, partitions and rebuild."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from havilering.cli import options as o
from havilering.errors import UsageError, require_choice, require_range
from havilering.rules.cards import DEFAULT_DEALER
from havilering.rules.game import Game
from havilering.rules.referee import as_partition

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable
    from havilering.runtime.limits import Limits

_PANEL = "Constraints, each any number of times"
Pinned = Annotated[list[str] | None, Option("--with", metavar="TRICK", help="Hold this trick.", rich_help_panel=_PANEL)]
Holds = Annotated[
    list[str] | None, Option(metavar='"0:AS KS"', help="Deal these cards to this seat.", rich_help_panel=_PANEL)
]
Play = Annotated[list[str] | None, Option(metavar='"1:9D 8D"', help="Begin this trick so.", rich_help_panel=_PANEL)]
At = Annotated[
    list[str] | None, Option(metavar='"13:JD"', help="Have these cards in this trick.", rich_help_panel=_PANEL)
]
Wins = Annotated[
    list[str] | None, Option(metavar="0:1-3,7", help="Have this seat win these tricks.", rich_help_panel=_PANEL)
]
Export = Annotated[
    Path | None, Option(metavar="FILE", help="Write the problem for another solver, and do not solve it.")
]


def solve(
    n: o.Count = 1,
    seed: o.Seed = 0,
    method: o.Method = "backtrack",
    uniform: o.Uniform = False,
    total: Annotated[int | None, Option(help="Find a game with this total instead, or prove there is none.")] = None,
    season: o.Season = None,
    rules: o.RulesFile = None,
    seconds: o.Seconds = None,
    nodes: o.Nodes = None,
    workers: o.Workers = None,
    store: o.Store = None,
    scheduler: o.Scheduler = None,
    pinned: Pinned = None,
    holds: Holds = None,
    play: Play = None,
    at: At = None,
    wins: Wins = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Find pointless partitions, and a pointless game for each."""
    from havilering import solving
    from havilering.cli.output import Output
    from havilering.formats.writer import GAMES

    if pinned or holds or play or at or wins:
        o.warn_unused("under constraints", {"--workers": workers})
    elif total is not None:
        o.warn_unused("with --total", {"--workers": workers, "--method": method != "backtrack"})
    with Output(json, out, GAMES, store=store) as output:
        games = solving.solve(
            n,
            seed=seed,
            method=o.method_of(method),
            uniform=uniform,
            total=total,
            season=o.season_of(season),
            seconds=seconds,
            nodes=nodes,
            rules=o.rules_of(rules),
            workers=workers,
            store=store,
            scheduler=scheduler,
            pinned=pinned or (),
            holds=holds or (),
            play=play or (),
            at=at or (),
            wins=wins or (),
        )
        output.add_all(games.batches(), n)


def _warn_unused_by_export(
    own: Mapping[str, object], n: int, method: str, limits: "Limits", json: bool, out: Path | None
) -> None:
    shared = {"-n": n != 1, "--method": o.method_of(method) != "backtrack", "--json": json, "--out": out}
    o.warn_unused("with --export", {**own, **shared, "--seconds": limits.seconds, "--nodes": limits.nodes})


def partitions(
    n: o.Count = 1,
    seed: Annotated[
        int | None, Option(help="Spread the results over the whole space; with --order, break ties.")
    ] = None,
    method: o.Method = "backtrack",
    order: Annotated[str | None, Option(help="Walk a list of tricks: cards, score, scarcest, or a file.")] = None,
    pick: Annotated[str, Option(help="scarcest, or first: the first trick that fits, as in the article.")] = "scarcest",
    start: Annotated[int | None, Option(help="Index in the list of the first trick, from 0.")] = None,
    resume: Annotated[str | None, Option(metavar="CURSOR", help="Go on after this cursor.")] = None,
    pinned: Pinned = None,
    ranks: o.Ranks = None,
    uniform: o.Uniform = False,
    export: Export = None,
    season: o.IdleSeason = None,
    rules: o.RulesFile = None,
    seconds: o.Seconds = None,
    nodes: o.Nodes = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Split the deck into tricks that score nothing."""
    from havilering.catalogue.database import ORDERS
    from havilering.cli.output import Output
    from havilering.formats.reader import read_tricks
    from havilering.formats.writer import TABLES
    from havilering.notices import messages
    from havilering.runtime.limits import Limits
    from havilering.search.partitions.stream import PartitionSearch

    if export:
        from havilering.search.exports import export_partitions
        from havilering.search.partitions.problem import Problem

        searching = {"--seed": seed, "--order": order, "--start": start, "--resume": resume, "--uniform": uniform}
        searching |= {"--pick": pick != "scarcest"}
        _warn_unused_by_export(searching, n, method, Limits(seconds, nodes), json, out)
        export_partitions(Problem.parse(ranks, pinned or (), o.rules_of(rules)), export)
        messages.info("Wrote %s", export)
        return
    with Output(json, out, TABLES, sources=[order]) as output:
        house = o.rules_of(rules)
        if order is not None and order not in ORDERS and order != "-" and not os.path.exists(order):
            raise UsageError(f"the order must be {', '.join(ORDERS)} or a file, and there is no file {order!r}")
        listed = order if order is None or order in ORDERS else list(read_tricks(order))
        search = PartitionSearch(
            seed=seed,
            method=o.method_of(method),
            order=listed,
            pick=pick,
            start=start,
            resume=resume,
            pinned=pinned or (),
            ranks=ranks,
            uniform=uniform,
            rules=house,
        )
        output.add_all(search.batches(n, Limits(seconds, nodes)), n)
        if order is not None or pick == "first":
            messages.info("%s nodes", f"{search.nodes:,}")


def rebuild(
    file: o.File,
    n: Annotated[int, Option("-n", help="How many different games of each partition.")] = 1,
    seed: Annotated[int | None, Option(help="Choose among all the games at random.")] = None,
    uniform: Annotated[bool, Option("--uniform", help="Draw each game afresh, all with equal probability.")] = False,
    count: Annotated[bool, Option("--count", help="Count the games instead.")] = False,
    export: Export = None,
    holds: Holds = None,
    play: Play = None,
    at: At = None,
    wins: Wins = None,
    method: o.Method = "backtrack",
    jack: Annotated[str, Option(help="Who wins Jack Havel: other (not the dealer), dealer or any.")] = "other",
    dealer: Annotated[int, Option(min=0, max=3, help="The dealer's seat.")] = DEFAULT_DEALER,
    season: o.Season = None,
    rules: o.RulesFile = None,
    seconds: o.Seconds = None,
    nodes: o.Nodes = None,
    workers: o.Workers = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Turn each partition into legal games, count them, or prove that there is none."""
    from havilering.cli.output import Output
    from havilering.formats.reader import read_one
    from havilering.formats.writer import GAMES, TABLES
    from havilering.notices import messages
    from havilering.rules.constraints import parse_constraints
    from havilering.runtime.limits import Limits
    from havilering.runtime.threads import fitted_workers
    from havilering.search.rebuild.all_games import Question, count_for, games_for, require_method
    from havilering.search.rebuild.backtracking import JACK_WINNERS

    require_choice("jack", jack, tuple(JACK_WINNERS))
    require_range("n", n, 1, 2**32)
    way = require_method(method, uniform, count)
    limits = Limits(seconds, nodes)
    constraints = parse_constraints(holds=holds or (), play=play or (), at=at or (), wins=wins or ())
    house = o.given_rules(rules)
    drawing = {"--seed": seed, "--uniform": uniform}

    def question(record: "Playable") -> Question:
        suit = record.seasonal_suit if isinstance(record, Game) else o.season_of(season)
        return Question.parse(as_partition(record), jack, suit, dealer, constraints)

    def games(record: "Playable") -> Iterator[Game]:
        return games_for(question(record), n, seed, uniform, way, limits)

    if export:
        from havilering.search.exports import export_rebuilding

        _warn_unused_by_export(drawing | {"--count": count, "--workers": workers}, n, method, limits, json, out)
        export_rebuilding(question(read_one(file, season, house)), export)
        messages.info("Wrote %s", export)
        return
    with Output(json, out, TABLES if count else GAMES, sources=[file]) as output:
        if count:
            o.warn_unused("with --count", {**drawing, "-n": n != 1})
            output.add_each(
                file, season, house, lambda record: count_for(question(record), limits), fitted_workers(workers, 300)
            )
        elif n == 1:
            output.add_each(file, season, house, lambda record: next(games(record)), fitted_workers(workers, 300))
        else:
            o.warn_unused("with -n", {"--workers": workers})
            output.add_many_for_each(file, season, house, games, n)
