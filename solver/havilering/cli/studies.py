"""report, web and compile."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import havilering
from havilering.base.notices import messages, progress
from havilering.cli import options as o
from havilering.errors import UsageError

DEFAULT_PORT = 8121


def report(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE...]", help="Stores, the record of `web --share`, games or analyses."),
    ] = None,
    *,
    out: Annotated[Path, Option(metavar="FILE.html", help="The page to write.")],
    n: Annotated[int | None, Option("-n", help="With no source: how many hands to play. Default: 50,000.")] = None,
    plots: Annotated[
        Path | None, Option(metavar="DIR", help="Also save each figure here, as PNG, SVG and CSV.")
    ] = None,
    dealing: Annotated[bool | None, Option(help="End with the study of dealing. Default: only in the book.")] = None,
    bots: Annotated[str | None, Option(help="The bot of the book, or to set beside people. Default: network.")] = None,
    reading: o.Reading,
    workers: o.Workers = None,
    json: o.Json = False,
) -> None:
    """Write the game's book of numbers as one page; or, given sources, the figures of those."""
    with o.Destination(json).open() as output:
        made = havilering.report(
            sources or (),
            out,
            plots=plots,
            season=reading.suit,
            rules=reading.rules,
            dealing=dealing,
            n=n,
            bots=bots,
            workers=workers,
        )
        output.add(made)
        if made.skipped:
            output.fail(made.exit_code)


def web(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Open this in the viewer.")] = None,
    *,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one. Saved games go by port.")] = DEFAULT_PORT,
    browser: Annotated[bool, Option(help="Open a browser, if there is one.")] = True,
    bots: Annotated[
        list[str] | None, Option(metavar="FILE.npz[:N]", help="Offer this trained bot at the table.")
    ] = None,
    share: Annotated[bool, Option("--share", help="Let the people whom you invite play from their devices.")] = False,
    listen: Annotated[str | None, Option(metavar="ADDRESS", help="Share only here. Default: everywhere.")] = None,
    url: Annotated[str | None, Option(help="The address that guests use, when a proxy is in front.")] = None,
    record: Annotated[Path | None, Option(metavar="DIR", help="Keep shared matches here.")] = None,
    new_key: Annotated[bool, Option("--new-key", help="End the old invitation, and make another.")] = False,
    reading: o.Reading,
) -> None:
    """Serve the viewer, the puzzles, the table and the dealing lab: to this machine, or with --share to friends."""
    from havilering.web.server import Sharing, serve

    sharing = Sharing(listen, url, record, new_key)
    for name, given in sharing._asdict().items():
        if given and not share:
            raise UsageError(f"--{name.replace('_', '-')} is for a shared site; add --share")
    if file is None:
        o.warn_unused("without a file, since each page has its own", {"--season": reading.suit})
    progress.setLevel("WARNING")  # each page shows its own
    serve(file, port, browser, reading.suit, reading.rules, bots or (), sharing if share else None)


def compile(
    workers: Annotated[int | None, Option(help="Processes to use. Default: as many as cores and memory allow.")] = None,
    *,
    to: o.Destination,
) -> None:
    """Compile everything now, so that no later command has to."""
    from havilering.compiling import PARTS, compile_all
    from havilering.results.rows import Statistics

    with to.open([".csv"]) as output:
        rows = []
        for name, seconds in compile_all(workers):
            rows.append({"part": name, "seconds": round(seconds, 1)})
            messages.info("Ready (%s of %s): %s", len(rows), len(PARTS), name)
        output.add(Statistics({"compiled": rows}))
