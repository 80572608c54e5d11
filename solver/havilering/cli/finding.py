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
from havilering.rules.game import Game
from havilering.rules.house_files import as_rules

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result
    from havilering.runtime.limits import Limits


def _constraint(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel="Constraints, each any number of times")


class _Constraints(TypedDict):
    holds: list[str]
    play: list[str]
    at: list[str]
    wins: list[str]


def _constraints(
    holds: Annotated[list[str] | None, _constraint('"0:AS KS"', "Deal these cards to this seat.")] = None,
    play: Annotated[list[str] | None, _constraint('"1:9D 8D"', "Begin this trick so.")] = None,
    at: Annotated[list[str] | None, _constraint('"13:JD"', "Have these cards in this trick.")] = None,
    wins: Annotated[list[str] | None, _constraint("0:1-3,7", "Have this seat win these tricks.")] = None,
) -> _Constraints:
    return {"holds": holds or [], "play": play or [], "at": at or [], "wins": wins or []}


Constraints = Annotated[_Constraints, Group(_constraints)]
Pinned = Annotated[list[str] | None, _constraint("TRICK", "Hold this trick.", "--with")]
Export = Annotated[Path | None, o.for_experts(metavar="FILE", help="Only write the problem, for another solver.")]


def solve(
    *,
    n: o.Count = 1,
    seed: o.Seed = 0,
    method: o.Method = "backtrack",
    uniform: o.Uniform = False,
    total: Annotated[int | None, Option(help="Find a game with this total instead, or prove there is none.")] = None,
    setting: o.Setting,
    limiting: o.Limiting,
    running: o.Running,
    pinned: Pinned = None,
    constraints: Constraints,
    to: o.Destination,
) -> None:
    """Find pointless games, in which no trick makes a combination. --out also takes .svg and .html."""
    from havilering.views.files import PICTURE_WRITERS

    if pinned or any(constraints.values()):
        o.warn_unused("under constraints", {"--workers": running["workers"]})
    elif total is not None:
        o.warn_unused("with --total", {"--workers": running["workers"], "--method": method != "backtrack"})
    solve = partial(havilering.solve, **setting, **limiting, **running, **constraints)
    with to.open([".csv", ".pbn"], store=running["store"], writers=PICTURE_WRITERS) as output:
        games = solve(n, seed=seed, method=o.method_of(method), uniform=uniform, total=total, pinned=pinned or ())
        output.add_games(games.batches(), n)


def _warn_unused_by_export(own: Mapping[str, object], n: int, method: str, limits: "Limits", to: o.Destination) -> None:
    shared = {"-n": n != 1, "--method": o.method_of(method) != "backtrack", "--json": to.json, "--out": to.out}
    o.warn_unused("with --export", {**own, **shared, "--seconds": limits.seconds, "--nodes": limits.nodes})


def partitions(
    *,
    n: o.Count = 1,
    seed: Annotated[int | None, Option(help="Spread the results over all; with --order, break ties.")] = None,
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
    """Split the deck into tricks that score nothing."""
    from havilering.catalogue.database import ORDERS
    from havilering.formats.reader import read_tricks
    from havilering.runtime.limits import Limits
    from havilering.search.partitions.stream import PartitionSearch

    if export:
        from havilering.search.exports import export_partitions
        from havilering.search.partitions.problem import Problem

        searching = {"--seed": seed, "--order": order, "--start": start, "--resume": resume, "--uniform": uniform}
        searching |= {"--pick": pick != "scarcest"}
        _warn_unused_by_export(searching, n, method, Limits(**limiting), to)
        export_partitions(Problem.parse(ranks, pinned or (), as_rules(rules)), export)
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
    import numpy as np

    from havilering.checking.batches import DealBatch, GameBatch, RecordBatch
    from havilering.formats.entries import Entry
    from havilering.formats.reader import batched_entries, entries, read_one
    from havilering.rules.constraints import parse_constraints
    from havilering.runtime.limits import Limits
    from havilering.runtime.threads import fitted_workers
    from havilering.search.rebuild.all_games import Question, count_for, games_for, require_method
    from havilering.search.rebuild.backtracking import JACK_WINNERS
    from havilering.search.rebuild.first_games import first_games
    from havilering.views.files import PICTURE_WRITERS

    require_choice("jack", jack, tuple(JACK_WINNERS))
    require_range("n", n, 1, 2**32)
    way = require_method(method, uniform, count)
    limits = Limits(**limiting)
    required = parse_constraints(**constraints)
    drawing = {"--seed": seed, "--uniform": uniform}

    def question(record: "Playable") -> Question:
        return Question.parse(record, jack, None if isinstance(record, Game) else reading.suit, dealer, required)

    def games(record: "Playable") -> Iterator["GameBatch"]:
        return games_for(question(record), n, seed, uniform, way, limits)

    def any_games(entry: "Entry[Playable | RecordBatch]") -> Iterator["Entry[Result]"]:
        """The records of a batch differ only in their cards and dealers, so its first gives the terms."""
        if not isinstance(batch := entry.value, RecordBatch):
            yield Entry(entry.place, batch).then(lambda record: next(games(record)))
        elif isinstance(batch, DealBatch):
            yield from (
                Entry(entry.place.plus(row), deal).then(lambda deal: next(games(deal)))
                for row, deal in enumerate(batch)
            )
        else:
            first = question(batch.first)
            dealers = (
                batch.dealers if isinstance(batch, GameBatch) and dealer is None else np.full(len(batch), first.dealer)
            )
            for row, answer in first_games(batch.cards, dealers, first.terms, limits):
                yield Entry(entry.place.plus(row), answer).converted(lambda games: games)

    if export:
        from havilering.search.exports import export_rebuilding

        _warn_unused_by_export(drawing | {"--count": count, "--workers": workers}, n, method, limits, to)
        export_rebuilding(question(read_one(file, reading)), export)
        messages.info("Wrote %s", export)
        return
    output = (
        to.open([".csv"], sources=[file])
        if count
        else to.open([".csv", ".pbn"], sources=[file], writers=PICTURE_WRITERS)
    )
    with output:
        records = entries(file, reading)
        if count:
            o.warn_unused("with --count", {**drawing, "-n": n != 1})
            output.add_answers(
                records, lambda record: count_for(question(record), limits), fitted_workers(workers, 300)
            )
        elif n == 1 and seed is None and not (uniform or required) and way == "backtrack":
            output.add_entries(batched_entries(file, replace(reading, workers=workers)), any_games, workers)
        elif n == 1:
            output.add_answers(records, lambda record: next(games(record)), fitted_workers(workers, 300))
        else:
            o.warn_unused("with -n", {"--workers": workers})
            output.add_many_for_each(records, games, n)
