"""solve, partitions and rebuild."""

import os
from typing import TYPE_CHECKING, Annotated

from typer import Option

from havilering.cli import options as o
from havilering.errors import UsageError, require_choice
from havilering.rules.cards import DEFAULT_DEALER, RANKS
from havilering.rules.game import Game
from havilering.rules.referee import as_partition

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result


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
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Find pointless partitions, and a pointless game for each."""
    from havilering.cli.output import Output
    from havilering.formats.writer import DEALS
    from havilering.studies import batch

    if total is not None:
        o.warn_unused("with --total", {"--workers": workers, "--method": method != "backtrack"})
    with Output(json, out, DEALS, store=store) as output:
        games = batch.solve(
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
        )
        output.add_all(games.batches(), n)


def partitions(
    n: o.Count = 1,
    seed: Annotated[
        int | None, Option(help="Seeded the results over the whole space; with --order, break ties.")
    ] = None,
    method: o.Method = "backtrack",
    order: Annotated[str | None, Option(help="Walk a list of tricks: cards, score, scarcest, or a file.")] = None,
    pick: Annotated[str, Option(help="scarcest, or first: the first trick that fits, as in the article.")] = "scarcest",
    start: Annotated[int | None, Option(help="Index in the list of the first trick, from 0.")] = None,
    resume: Annotated[str | None, Option(metavar="CURSOR", help="Go on after this cursor.")] = None,
    pinned: Annotated[list[str] | None, Option("--with", metavar="TRICK", help="Hold this trick. Repeatable.")] = None,
    ranks: o.Ranks = RANKS,
    uniform: o.Uniform = False,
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
    from havilering.runtime.limits import Limits
    from havilering.runtime.notices import messages
    from havilering.search.partitions.stream import PartitionSearch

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
    """Turn each partition into a legal game, or prove that it cannot be played."""
    from havilering.cli.output import Output
    from havilering.formats.writer import DEALS
    from havilering.runtime.limits import Limits
    from havilering.search.rebuild import games
    from havilering.search.rebuild.backtracking import JACK_WINNERS

    winner = require_choice("jack", jack, tuple(JACK_WINNERS))
    way = o.method_of(method)
    Limits(seconds, nodes)

    def answer(record: "Playable") -> "Result":
        suit = record.seasonal_suit if isinstance(record, Game) else o.season_of(season)
        return games.rebuild(
            as_partition(record), method=way, jack=winner, season=suit, dealer=dealer, seconds=seconds, nodes=nodes
        )

    with Output(json, out, DEALS, sources=[file]) as output:
        output.add_each(file, season, o.given_rules(rules), answer, workers)
