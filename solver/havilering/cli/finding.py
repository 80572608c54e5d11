"""solve, partitions and rebuild."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Option

import havilering
from havilering.base.notices import messages
from havilering.cli import options as o
from havilering.cli.groups import Group
from havilering.errors import UsageError, require_choice, require_range
from havilering.rules.figures import FIGURES
from havilering.rules.game import Game
from havilering.rules.house_files import as_rules

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.checking.batches import GameBatch
    from havilering.results.kinds import Playable, Result
    from havilering.runtime.limits import Limits


def _constraint(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel="Constraints, each any number of times")


class _Constraints(TypedDict):
    want: list[str]
    holds: list[str]
    play: list[str]
    at: list[str]
    wins: list[str]


def _constraints(
    want: Annotated[
        list[str] | None, _constraint('"voids<=1"', f"Have a figure so. They are {', '.join(FIGURES)}.")
    ] = None,
    holds: Annotated[list[str] | None, _constraint('"0:AS KS"', "Deal these cards to this seat.")] = None,
    play: Annotated[list[str] | None, _constraint('"1:9D 8D"', "Begin this trick so.")] = None,
    at: Annotated[list[str] | None, _constraint('"13:JD"', "Have these cards in this trick.")] = None,
    wins: Annotated[list[str] | None, _constraint("0:1-3,7", "Have this seat, or NS or EW, win these tricks.")] = None,
) -> _Constraints:
    return {"want": want or [], "holds": holds or [], "play": play or [], "at": at or [], "wins": wins or []}


Constraints = Annotated[_Constraints, Group(_constraints)]
Pinned = Annotated[list[str] | None, _constraint("TRICK", "Hold this trick.", "--with")]
Export = Annotated[Path | None, o.for_experts(metavar="FILE", help="Only write the problem, for another solver.")]


Most = Annotated[str | None, Option(metavar="FIGURE", help="Find the one game with the most of this figure.")]
Least = Annotated[str | None, Option(metavar="FIGURE", help="Find the one game with the least of this figure.")]


def solve(
    *,
    n: o.Count = 1,
    seed: o.Seed = 0,
    where: o.Where = None,
    most: Most = None,
    least: Least = None,
    total: Annotated[int | None, Option(help='Short for --want "total=N".')] = None,
    ranks: o.Ranks = None,
    method: o.Method = "backtrack",
    uniform: o.Uniform = False,
    export: Export = None,
    setting: o.Setting,
    limiting: o.Limiting,
    running: o.Running,
    pinned: Pinned = None,
    constraints: Constraints,
    to: o.Destination,
) -> None:
    """Find pointless games, in which no trick makes a combination, or any game that you describe.

    The games are pointless unless you give --where, or name a figure about points. --out also takes .svg and .html.
    """
    from havilering.rules.requests import parse_request
    from havilering.runtime.limits import Limits
    from havilering.views.files import PICTURE_WRITERS

    wants: dict[str, Any] = {"where": where, "total": total, "pinned": pinned or (), **constraints}
    for_bulk = {"--uniform": uniform, **{f"--{name}": value for name, value in running.items()}}
    if export:
        from havilering.search.exports import export_request

        _refuse_extremes_with_export(most, least)
        _warn_unused_by_export(for_bulk | {"--seed": seed != 0}, n, method, Limits(**limiting), to)
        export_request(parse_request(setting["rules"], setting["season"], ranks, **wants), export)
        messages.info("Wrote %s", export)
    elif most is not None or least is not None:
        from havilering.results.extremes import aim_of
        from havilering.search.extremes.answers import find_extreme, name_of_extreme

        o.warn_unused("to an extreme", for_bulk | {"-n": n != 1, "--method": o.method_of(method) != "backtrack"})
        name = name_of_extreme(most, least, setting["rules"])
        request = parse_request(setting["rules"], setting["season"], ranks, aim_of(name, setting["rules"])[0], **wants)
        with to.open() as output:
            find_extreme(name, request, Limits(**limiting), seed, output.add)
    else:
        solve = partial(havilering.solve, **setting, **limiting, **running, **wants)
        with to.open([".csv", ".pbn"], store=running["store"], writers=PICTURE_WRITERS) as output:
            output.add_games(
                solve(n=n, seed=seed, method=o.method_of(method), uniform=uniform, ranks=ranks).batches(), n
            )


def _refuse_extremes_with_export(most: str | None, least: str | None) -> None:
    if most is not None or least is not None:
        raise UsageError('--export writes a question with a yes or no answer; give a --want such as "total>=182"')


def _warn_unused_by_export(own: Mapping[str, object], n: int, method: str, limits: "Limits", to: o.Destination) -> None:
    shared = {"-n": n != 1, "--method": o.method_of(method) != "backtrack", "--json": to.json, "--out": to.out}
    o.warn_unused("with --export", {**own, **shared, "--seconds": limits.seconds, "--nodes": limits.nodes})


def partitions(
    *,
    n: o.Count = 1,
    seed: Annotated[int | None, Option(help="Spread the results over all; with --order, break ties.")] = None,
    where: o.Where = None,
    method: o.Method = "backtrack",
    order: Annotated[str | None, o.for_experts(help="Walk a list of tricks: cards, score, scarcest, a file.")] = None,
    pick: Annotated[str, o.for_experts(help="scarcest, or the first trick that fits, as in the article.")] = "scarcest",
    start: Annotated[int | None, o.for_experts(help="Index in the list of the first trick, from 0.")] = None,
    resume: Annotated[str | None, o.for_experts(metavar="CURSOR", help="Go on after this cursor.")] = None,
    pinned: Pinned = None,
    ranks: o.Ranks = None,
    uniform: o.Uniform = False,
    export: Export = None,
    rules: o.RulesAlone,
    limiting: o.Limiting,
    to: o.Destination,
) -> None:
    """Split the deck into tricks that score nothing, or that meet a condition."""
    from havilering.catalogue.database import ORDERS
    from havilering.formats.reader import read_tricks
    from havilering.runtime.limits import Limits
    from havilering.search.partitions.stream import PartitionSearch

    if export:
        from havilering.search.partitions.exports import export_partitions
        from havilering.search.partitions.problem import Problem

        searching = {"--seed": seed, "--order": order, "--start": start, "--resume": resume, "--uniform": uniform}
        searching |= {"--pick": pick != "scarcest"}
        _warn_unused_by_export(searching, n, method, Limits(**limiting), to)
        export_partitions(Problem.parse(ranks, pinned or (), as_rules(rules), where), export)
        messages.info("Wrote %s", export)
        return
    with to.open([".csv"], sources=[order]) as output:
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
            where=where,
            rules=as_rules(rules),
        )
        output.add_all(search.batches(n, Limits(**limiting)), n)
        if order is not None or pick == "first":
            messages.info("%s nodes", f"{search.nodes:,}")


def rebuild(
    file: o.File,
    *,
    n: Annotated[int, Option("-n", help="How many different games of each partition.")] = 1,
    seed: Annotated[int | None, Option(help="Choose among all the games at random.")] = None,
    uniform: Annotated[bool, o.for_experts("--uniform", help="Draw each game afresh, all equally likely.")] = False,
    count: Annotated[
        bool, Option("--count", help="Count the games that have just these tricks. `count` has all of a deal's.")
    ] = False,
    most: Most = None,
    least: Least = None,
    export: Export = None,
    constraints: Constraints,
    method: o.Method = "backtrack",
    jack: Annotated[str, Option(help="Who wins Jack Havel: other (not the dealer), dealer or any.")] = "other",
    dealer: Annotated[int | None, Option(min=0, max=3, help="The dealer's seat. Default: a game's own, or 3.")] = None,
    reading: o.Reading,
    limiting: o.Limiting,
    workers: o.Workers = None,
    to: o.Destination,
) -> None:
    """Turn each partition into legal games, count them, or prove that there is none."""
    from havilering.formats.reader import batched_entries, entries, read_one
    from havilering.rules.constraints import parse_constraints
    from havilering.rules.requests import JACK_CHOICES, Request, parse_rebuilding
    from havilering.runtime.limits import Limits
    from havilering.runtime.threads import fitted_workers
    from havilering.search.rebuild.all_games import count_for
    from havilering.studies.rebuilding import any_games, rebuilt_games, require_method
    from havilering.views.files import PICTURE_WRITERS

    require_choice("jack", jack, JACK_CHOICES)
    require_range("n", n, 1, 2**32)
    parse_constraints(
        holds=constraints["holds"], play=constraints["play"], at=constraints["at"], wins=constraints["wins"]
    )
    way = require_method(method, uniform=uniform, count=count, has_figures=bool(constraints["want"]))
    limits, drawing = Limits(**limiting), {"--seed": seed, "--uniform": uniform}

    def request_for(record: "Playable") -> Request:
        return parse_rebuilding(record, jack, None if isinstance(record, Game) else reading.suit, dealer, **constraints)

    def games(record: "Playable") -> Iterator["GameBatch"]:
        return rebuilt_games(request_for(record), n, seed, uniform, way, limits)

    def best(record: "Playable") -> "Result":
        from havilering.search.extremes.answers import find_extreme, name_of_extreme

        found: list[Result] = []
        find_extreme(name_of_extreme(most, least, record.rules), request_for(record), limits, seed or 0, found.append)
        return found[0]

    if export:
        from havilering.search.exports import export_request

        _refuse_extremes_with_export(most, least)
        _warn_unused_by_export(drawing | {"--count": count, "--workers": workers}, n, method, limits, to)
        export_request(request_for(read_one(file, reading)), export)
        messages.info("Wrote %s", export)
    elif most is not None or least is not None:
        o.warn_unused(
            "to an extreme", {"-n": n != 1, "--uniform": uniform, "--count": count, "--method": way != "backtrack"}
        )
        with to.open(sources=[file]) as output:
            output.add_answers(entries(file, reading), best, fitted_workers(workers, 300))
    elif count:
        o.warn_unused("with --count", {**drawing, "-n": n != 1})
        with to.open([".csv"], sources=[file]) as output:
            output.add_answers(
                entries(file, reading),
                lambda record: count_for(request_for(record), limits),
                fitted_workers(workers, 300),
            )
    else:
        with to.open([".csv", ".pbn"], sources=[file], writers=PICTURE_WRITERS) as output:
            if n > 1:
                o.warn_unused("with -n", {"--workers": workers})
                output.add_many_for_each(entries(file, reading), games, n)
            elif seed is not None or uniform or way != "backtrack" or any(constraints.values()):
                output.add_answers(
                    entries(file, reading), lambda record: next(games(record)), fitted_workers(workers, 300)
                )
            else:
                records = batched_entries(file, replace(reading, workers=workers))
                output.add_entries(records, partial(any_games, request_for, dealer is None, limits), workers)
