"""analyse, review, survey, count and extremes."""

from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from havilering.cli import options as o
from havilering.errors import UsageError, require_choice
from havilering.results.goals import goal_named
from havilering.results.reviews import REVIEW_GOALS, Review
from havilering.rules.referee import as_game, deal_to_play

if TYPE_CHECKING:  # --help must not wait for NumPy
    from havilering.results.kinds import Playable, Result

Memory = Annotated[str | None, Option(metavar="SIZE", help="Most memory to use, such as 256MB. Default: 1.5GB.")]


def analyse(
    file: o.File,
    goal: o.Goal = "min",
    cards: Annotated[bool, Option("--cards", help="Also give the value of each legal card.")] = False,
    seconds: o.Seconds = None,
    nodes: o.Nodes = None,
    depth: Annotated[int | None, Option(help="For a duel: estimate by looking only so many tricks ahead.")] = None,
    threads: Annotated[
        int | None,
        Option(
            help="For duel and side: threads on one search. Default: 1, or --workers for one record with --seconds."
        ),
    ] = None,
    table: Annotated[int, Option(metavar="MB", min=1, max=4096, help="Size of each worker's table.")] = 64,
    season: o.Season = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Solve deals, endings or positions with all hands open."""
    from havilering.cli.output import Output
    from havilering.formats.reader import entries
    from havilering.formats.source import Defaults
    from havilering.runtime.limits import Limits
    from havilering.runtime.threads import fitted_workers, worker_count
    from havilering.search.analysis.analyser import SOLVER_MEGABYTES, analyse_within, require_depth, require_threads
    from havilering.search.analysis.duel.nodes import MOST_THREADS

    chosen = goal_named(goal)
    limits = Limits(seconds, nodes)
    require_depth(chosen, depth)
    require_threads(chosen, 1 if threads is None else threads)

    def answer(record: "Playable") -> "Result":
        return analyse_within(deal_to_play(record), chosen, limits, cards, table, depth, threads or 1)

    with Output(json, out, sources=[file]) as output:
        records = entries(file, Defaults.parse(season, o.given_rules(rules)))
        first_two = list(islice(records, 2))
        if threads is None and seconds is not None and len(first_two) == 1:
            threads = min(worker_count(workers), MOST_THREADS)
        at_once = max(1, fitted_workers(workers, table + SOLVER_MEGABYTES) // (threads or 1))
        output.add_answers(chain(first_two, records), answer, at_once)


def review(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Games, or a match's logs; - for standard input.")],
    goal: Annotated[str, Option(help="min, max or duel, with open hands; or seen, from the player's view.")] = "min",
    seat: Annotated[int | None, Option(min=0, max=3, help="Judge only this seat's cards.")] = None,
    bot: o.Adviser = None,
    seconds: o.Seconds = None,
    nodes: o.Nodes = None,
    season: o.Season = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Mark each card of a game that gave something up against a goal. The limits are for each position."""
    from havilering.cli.output import Output
    from havilering.runtime.limits import Limits
    from havilering.studies import reviews
    from havilering.views.answers import losses_text

    name = require_choice("the goal", goal, REVIEW_GOALS)
    Limits(seconds, nodes)
    made: list[Review] = []

    def answer(record: "Playable") -> "Result":
        game = as_game(record, "reviewed")
        made.append(reviews.review(game, name, seconds=seconds, nodes=nodes, workers=workers, seat=seat, bot=bot))
        return made[-1]

    with Output(json, out, sources=files) as output:
        for file in files:
            output.add_each(file, season, o.given_rules(rules), answer)
        if len(made) > 1:
            output.conclude(lambda terminal: losses_text(terminal, made))


def survey(
    n: o.Count = 1,
    seed: Annotated[int, Option(help="The deal number whose hands are analysed.")] = 1,
    goal: o.Goal = "min",
    style: o.Style = "random",
    seconds: o.Seconds = None,
    nodes: o.Nodes = None,
    season: o.Season = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    store: o.Store = None,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Analyse random deals."""
    from havilering.cli.output import Output
    from havilering.studies import batch

    with Output(json, out, store=store) as output:
        analyses = batch.survey(
            n,
            goal=goal_named(goal).name,
            seed=seed,
            style=o.style_of(style),
            season=o.season_of(season),
            seconds=seconds,
            nodes=nodes,
            rules=o.rules_of(rules),
            workers=workers,
            store=store,
            scheduler=scheduler,
        )
        output.add_all(analyses)


def count(
    ranks: o.Ranks = None,
    estimate: Annotated[bool, Option("--estimate", help="Estimate by sampling, with a standard error.")] = False,
    samples: Annotated[
        int | None, Option("-n", "--samples", help="Samples for the estimate. Default: a million.")
    ] = None,
    seed: Annotated[int | None, Option(help="For the estimate. Default: 0.")] = None,
    memory: Memory = None,
    seconds: o.Seconds = None,
    season: o.IdleSeason = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """Count the pointless partitions exactly. An interrupted count resumes when it is run again."""
    from havilering.cli.output import Output
    from havilering.formats.writer import TABLES
    from havilering.search.counting import estimates, exact

    with Output(json, out, TABLES) as output:
        house = o.rules_of(rules)
        if not estimate:
            o.warn_unused("without --estimate", {"--samples": samples, "--seed": seed})
            output.add(
                exact.count(
                    ranks, memory="1.5GB" if memory is None else memory, seconds=seconds, rules=house, workers=workers
                )
            )
        elif seconds is None:
            o.warn_unused("with --estimate", {"--memory": memory})
            samples = 1_000_000 if samples is None else samples
            output.add(estimates.estimate_count(ranks, samples=samples, seed=seed or 0, rules=house, workers=workers))
        else:
            raise UsageError("an estimate is limited by --samples, not by --seconds")


def extremes(
    name: Annotated[str, Argument(metavar="min-min|max-max|max-min|min-max")],
    seconds: o.Seconds = None,
    nodes: Annotated[int | None, Option(help="Node limit; for max-min and min-max, how many deals to try.")] = None,
    seed: o.Seed = 0,
    start: Annotated[str | None, Option(metavar="FILE", help="max-min and min-max: improve on this deal.")] = None,
    ranks: o.Ranks = None,
    season: o.Season = None,
    rules: o.RulesFile = None,
    workers: o.Workers = None,
    json: o.Json = False,
    out: o.Out = None,
) -> None:
    """The lowest or highest (first word) of all deals' least or greatest totals (second word)."""
    from havilering.cli.output import Output
    from havilering.formats.reader import read_one
    from havilering.runtime.limits import Limits
    from havilering.search.extremes.answers import find_extreme
    from havilering.search.partitions.problem import Problem

    with Output(json, out) as output:
        deal = None if start is None else deal_to_play(read_one(start, season, o.given_rules(rules)))
        if name in ("min-min", "max-max"):
            o.warn_unused(f"to {name}", {"--workers": workers})
        problem = Problem.parse(ranks, (), o.rules_of(rules))
        find_extreme(name, Limits(seconds, nodes), seed, deal, o.season_of(season), problem, workers, output.add)
