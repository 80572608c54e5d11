"""analyse, review, survey, count and extremes."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option

import havilering
from havilering.base.notices import messages
from havilering.cli import options as o
from havilering.errors import UsageError, require_choice
from havilering.results.goals import goal_named
from havilering.results.reviews import REVIEW_GOALS, Review
from havilering.rules.cards import SEATS
from havilering.rules.game import Game
from havilering.rules.house_files import as_rules
from havilering.rules.referee import as_game, deal_to_play
from havilering.rules.seats import seat_named
from havilering.rules.view import View

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.formats.entries import Place
    from havilering.results.kinds import Playable, Result, Single


Dealer = Annotated[str | None, Option(help="For a whole deal: this seat deals instead. `all` tries each in turn.")]


def _for_each_dealer(dealer: str | None, answer: "Callable[[str | None], Single]") -> "Result":
    from havilering.results.kinds import Several

    return Several([answer(str(seat)) for seat in SEATS]) if dealer == "all" else answer(dealer)


def analyse(
    file: o.File,
    *,
    goal: o.Goal = "min",
    dealer: Dealer = None,
    cards: Annotated[bool, Option("--cards", help="Also give the value of each legal card.")] = False,
    limiting: o.Limiting,
    depth: Annotated[int | None, o.for_experts(help="For a duel: estimate by looking so many tricks ahead.")] = None,
    threads: Annotated[
        int | None,
        o.for_experts(
            help="Threads on one max, duel or side search. Default: 1, or --workers for one record with --seconds."
        ),
    ] = None,
    export: Annotated[
        Path | None, o.for_experts(metavar="FILE.cnf", help="For min: only write a formula, for a SAT solver.")
    ] = None,
    at_most: Annotated[
        int | None, o.for_experts(help="The total that the formula asks for. Default: one below the least.")
    ] = None,
    table: Annotated[int, o.for_experts(metavar="MB", min=1, max=4096, help="Size of each worker's table.")] = 64,
    reading: o.Reading,
    workers: o.Workers = None,
    to: o.Destination,
) -> None:
    """Solve deals, endings or positions with all hands open."""
    from havilering.formats.reader import entries
    from havilering.runtime.limits import Limits
    from havilering.runtime.threads import fitted_workers, worker_count
    from havilering.search.analysis.analyser import SOLVER_MEGABYTES, analyse_within, require_depth, require_threads
    from havilering.search.analysis.duel.nodes import MOST_THREADS

    chosen = goal_named(goal)
    limits = Limits(**limiting)
    require_depth(chosen, depth)
    require_threads(chosen, 1 if threads is None else threads)

    if export:
        from havilering.formats.reader import read_one
        from havilering.search.analysis.analyser import export_least_total

        o.warn_unused("with --export", {"--cards": cards, "--json": to.json, "--out": to.out, "--workers": workers})
        deal = deal_to_play(read_one(file, reading), dealer)
        total = export_least_total(deal, chosen, export, at_most, lambda: havilering.analyse(deal, **limiting))
        messages.info("Wrote %s, which is satisfiable just if some line totals %s or less", export, total)
        return
    if at_most is not None:
        raise UsageError("--at-most is the total of an exported formula, so it needs --export")

    def answer(record: "Playable") -> "Result":
        return _for_each_dealer(
            dealer,
            lambda seat: analyse_within(deal_to_play(record, seat), chosen, limits, cards, table, depth, threads or 1),
        )

    with to.open([".csv"], sources=[file]) as output:
        records = entries(file, reading)
        first_two = list(islice(records, 2))
        if threads is None and limits.seconds is not None and len(first_two) == 1:
            threads = min(worker_count(workers), MOST_THREADS)
        at_once = max(1, fitted_workers(workers, table + SOLVER_MEGABYTES) // (threads or 1))
        output.add_answers(chain(first_two, records), answer, at_once)


def review(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Games, or a match's logs; - for standard input.")],
    *,
    goal: Annotated[str, Option(help="seen, from the player's view; or min, max or duel, with open hands.")] = "seen",
    seat: Annotated[str | None, Option(help="Judge only this seat's cards: 0 to 3, N, E, S, W, or a name.")] = None,
    bot: o.Adviser = None,
    limiting: o.Limiting,
    reading: o.Reading,
    workers: o.Workers = None,
    to: o.Destination,
) -> None:
    """Mark each card of a game that gave something up against a goal. --out also takes .html."""
    from havilering.formats.reader import entries
    from havilering.runtime.limits import Limits
    from havilering.views.files import REVIEW_WRITERS
    from havilering.views.text.answers import losses_text

    name = require_choice("the goal", goal, REVIEW_GOALS)
    Limits(**limiting)
    made: list[Review] = []

    def answer(placed: "tuple[Place, Playable | View]") -> "Result":
        place, record = placed
        played = record if isinstance(record, View) else as_game(record, "reviewed")
        players = played.players if isinstance(played, Game) else place.players
        only = None if seat is None else seat_named(seat, players)
        made.append(
            replace(havilering.review(played, name, **limiting, workers=workers, seat=only, bot=bot), seats=place.seats)
        )
        return made[-1]

    with to.open(sources=files, writers=REVIEW_WRITERS) as output:
        for file in files:
            output.add_answers((entry.with_place() for entry in entries(file, reading, also=View)), answer)
        if len(made) > 1:
            output.conclude(lambda terminal: losses_text(terminal, made, output.seats))


def survey(
    *,
    n: o.Count = 1,
    seed: o.DealNumber = 1,
    goal: o.Goal = "min",
    style: o.Style = "random",
    holds: o.Holds = None,
    want: o.HandWants = None,
    limiting: o.Limiting,
    setting: o.Setting,
    running: o.Running,
    to: o.Destination,
) -> None:
    """Analyse random deals. Over 20 come as a summary."""
    from havilering.cli.output import MOST_IN_FULL

    with to.open([".csv"], store=running["store"]) as output:
        output.is_brief = n > MOST_IN_FULL
        name, way = goal_named(goal).name, o.style_of(style)
        output.add_all(
            havilering.survey(
                n, goal=name, seed=seed, style=way, holds=holds or (), want=want or (), **limiting, **setting, **running
            )
        )


def count(
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="Deals, endings or positions; - for standard input.")
    ] = None,
    *,
    dealer: Dealer = None,
    ranks: o.Ranks = None,
    estimate: Annotated[bool, Option("--estimate", help="With no file: estimate by sampling.")] = False,
    where: o.Where = None,
    samples: Annotated[
        int | None, Option("-n", "--samples", help="For an estimate. Default: a million, or four for a deal.")
    ] = None,
    seed: Annotated[int | None, Option(help="For an estimate. Default: 0.")] = None,
    memory: Annotated[str | None, o.for_experts(metavar="SIZE", help="Most memory to use. Default: 1.5GB.")] = None,
    seconds: o.Seconds = None,
    reading: o.Reading,
    workers: o.Workers = None,
    to: o.Destination,
) -> None:
    """Count a deal's games, by their totals. With no file, count the pointless partitions; that resumes if stopped."""
    from havilering.formats.reader import entries

    def answer(record: "Playable") -> "Result":
        options: dict[str, Any] = {"samples": samples, "seed": seed, "seconds": seconds, "workers": workers}
        return _for_each_dealer(dealer, lambda seat: havilering.count_deal(deal_to_play(record, seat), **options))

    if where is not None and (file is not None or not estimate):
        raise UsageError("--where counts partitions by sampling, so it needs --estimate and no file")
    if file is not None:
        o.warn_unused("with a file", {"--ranks": ranks, "--estimate": estimate, "--memory": memory})
        with to.open(sources=[file]) as output:
            output.add_answers(entries(file, reading), answer)
        return
    o.warn_unused("without a file", {"--dealer": dealer, "--season": reading.suit})
    rules = as_rules(reading.rules)
    with to.open([".csv"]) as output:
        if not estimate:
            o.warn_unused("without --estimate", {"--samples": samples, "--seed": seed})
            memory = "1.5GB" if memory is None else memory
            output.add(havilering.count(ranks, memory=memory, seconds=seconds, rules=rules, workers=workers))
        elif seconds is None:
            o.warn_unused("with --estimate", {"--memory": memory})
            samples = 1_000_000 if samples is None else samples
            output.add(
                havilering.estimate_count(
                    ranks, samples=samples, seed=seed or 0, where=where, rules=rules, workers=workers
                )
            )
        else:
            raise UsageError("an estimate is limited by --samples, not by --seconds")


def extremes(
    name: Annotated[str, Argument(metavar="min-min|max-max|max-min|min-max")],
    *,
    seconds: o.Seconds = None,
    nodes: Annotated[int | None, o.for_experts(help="Node limit; for max-min and min-max, deals to try.")] = None,
    seed: o.Seed = 0,
    start: Annotated[str | None, o.for_experts(metavar="FILE", help="max-min and min-max: improve this deal.")] = None,
    ranks: o.Ranks = None,
    reading: o.Reading,
    workers: o.Workers = None,
    to: o.Destination,
) -> None:
    """The lowest or highest (first word) of all deals' least or greatest totals (second word)."""
    from havilering.formats.reader import read_one
    from havilering.results.extremes import ExtremeName
    from havilering.rules.figures import Figure
    from havilering.rules.requests import parse_request
    from havilering.runtime.limits import Limits
    from havilering.search.extremes.answers import find_extreme

    with to.open() as output:
        deal = None if start is None else deal_to_play(read_one(start, reading))
        if name in ("min-min", "max-max"):
            o.warn_unused(f"to {name}", {"--workers": workers})
        request = parse_request(as_rules(reading.rules), reading.suit or "D", ranks, Figure("total"))
        chosen = require_choice("the extreme", name, get_args(ExtremeName))
        find_extreme(chosen, request, Limits(seconds, nodes), seed, output.add, deal, workers)
