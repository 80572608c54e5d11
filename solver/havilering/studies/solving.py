"""`solve`: pointless games in bulk, or games that meet a request."""

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.batch.jobs import Solve
from havilering.batch.runner import MOST_RESULTS, Folder, run
from havilering.errors import UsageError, require_choice, require_range
from havilering.results.games import Games
from havilering.rules.constraints import Given, Pinned
from havilering.rules.house import STANDARD
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.requests import parse_request
from havilering.rules.wants import WantTexts
from havilering.runtime.limits import Limits
from havilering.search.shared.exports import ExportPath
from havilering.search.shared.methods import METHODS, Method
from havilering.studies.rebuilding import export_if_asked


def solve(
    n: int = 1,
    *,
    seed: int = 0,
    method: Method = "backtrack",
    uniform: bool = False,
    total: int | None = None,
    want: WantTexts = (),
    where: str | None = None,
    ranks: str | None = None,
    export: ExportPath = None,
    season: str = "D",
    seconds: float | None = None,
    nodes: int | None = None,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
    store: Folder | None = None,
    scheduler: str | None = None,
    pinned: Pinned = (),
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
) -> Games:
    """Pointless games, each from a different partition; or games that meet a request.

    `want` takes comparisons such as `"voids=1"`, and `where` a condition on every trick, in SQL. The games are
    pointless unless `where` is given or a figure about points is named. Constraints are written as on the command line,
    `holds="0:AS KS"`, or as mappings, `wins={0: range(1, 14)}`. Under a request the games differ, but their partitions
    may not. `export` writes the request to a file at once, as a CP-SAT model.
    Raises NoSolutionError if there are none, and StoppedError at a limit.
    """
    rules, limits = as_rules(rules), Limits(seconds, nodes)
    request = parse_request(
        rules,
        season,
        ranks,
        where=where,
        want=want,
        total=total,
        pinned=pinned,
        holds=holds,
        play=play,
        at=at,
        wins=wins,
    )
    if require_choice("the method", method, METHODS) == "cpsat" and uniform:
        raise UsageError("the method cpsat cannot draw uniformly; use backtrack")
    export_if_asked(request, export)
    if request.is_pointless and not request.wants and request.ranks == rules.ranks:
        return Games(run(Solve(seed, method, uniform, request.suit, limits, rules), n, workers, store, scheduler))

    from havilering.search.constrained.portfolio import games_meeting

    for name, is_given in {"uniform": uniform, "store": store is not None, "scheduler": scheduler is not None}.items():
        if is_given:
            raise UsageError(f"only the plain search for pointless games can take {wording().name(name)}")
    if workers is not None:
        messages.warning("%s makes no difference to a search for a request.", wording().name("workers"))
    messages.info("Seeking a %s.", request.in_words)
    return Games(games_meeting(request, require_range("n", n, 1, MOST_RESULTS), seed, method, limits))
