"""`rebuild`, as the API offers it: the games of one partition."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from havilering.base.wording import wording
from havilering.checking.batches import DealBatch, GameBatch, PartitionBatch, RecordBatch
from havilering.errors import UsageError, require_choice, require_range
from havilering.formats.entries import Entry
from havilering.results.counts import GameCount
from havilering.results.games import Games
from havilering.results.kinds import Playable
from havilering.rules.constraints import Given
from havilering.rules.game import Game
from havilering.rules.partition import Partition
from havilering.rules.requests import JackWinner, Request, parse_rebuilding
from havilering.rules.wants import WantTexts
from havilering.runtime.limits import Limits
from havilering.search.rebuild.all_games import count_for, games_for
from havilering.search.rebuild.first_games import first_games
from havilering.search.shared.exports import ExportPath
from havilering.search.shared.methods import METHODS, Method


def require_method(method: str, *, uniform: bool = False, count: bool = False, has_figures: bool = False) -> Method:
    chosen = require_choice("the method", method, METHODS)
    if chosen == "cpsat" and (uniform or count):
        raise UsageError("the method cpsat can neither count nor draw uniformly; use backtrack")
    if has_figures and (uniform or count):
        raise UsageError(f"games that meet a {wording().name('want')} can be found, but not counted or drawn uniformly")
    return chosen


def export_if_asked(request: Request, path: ExportPath) -> None:
    if path is not None:
        from havilering.search.exports import export_request

        export_request(request, Path(path))


def rebuilt_games(
    request: Request, n: int, seed: int | None, uniform: bool, method: Method, limits: Limits
) -> Iterator[GameBatch]:
    """Constraints leave the positions of rebuilding as they are. Figures do not, so they go to the portfolio."""
    if not request.figure_wants:
        return games_for(request, n, seed, uniform, method, limits)
    from havilering.search.constrained.portfolio import games_meeting

    return games_meeting(request, n, seed or 0, method, limits)


def any_games(
    request_for: Callable[[Playable], Request],
    keeps_dealers: bool,
    limits: Limits,
    entry: Entry[Playable | RecordBatch],
) -> Iterator[Entry[GameBatch]]:
    """Yield one game for each record of an entry, in batches, or an error at its own place."""

    def one_game(record: Playable) -> GameBatch:
        return next(games_for(request_for(record), 1, None, False, "backtrack", limits))

    batch = entry.value
    if isinstance(batch, GameBatch | PartitionBatch):
        request = request_for(batch.first)  # the records of a batch differ only in their cards and dealers
        dealers = (
            batch.dealers if isinstance(batch, GameBatch) and keeps_dealers else np.full(len(batch), request.dealer)
        )
        for row, answer in first_games(batch.cards, dealers, request, limits):
            yield Entry(entry.place.plus(row), answer).converted(lambda games: games)
    elif isinstance(batch, DealBatch):
        yield from (Entry(entry.place.plus(row), deal).then(one_game) for row, deal in enumerate(batch))
    else:
        yield Entry(entry.place, batch).then(one_game)


def games_of(
    partition: Partition | Game,
    n: int = 1,
    *,
    seed: int | None = None,
    uniform: bool = False,
    method: Method = "backtrack",
    jack: JackWinner = "other",
    season: str | None = None,
    dealer: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    want: WantTexts = (),
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
    export: ExportPath = None,
) -> Games:
    """Up to `n` different games made of these tricks; or, with `uniform`, `n` independent draws of equal probability.

    The other arguments are those of `rebuild`.
    """
    request = parse_rebuilding(partition, jack, season, dealer, want=want, holds=holds, play=play, at=at, wins=wins)
    export_if_asked(request, export)
    way = require_method(method, uniform=uniform, has_figures=bool(request.figure_wants))
    return Games(
        rebuilt_games(request, require_range("n", n, 1, sys.maxsize), seed, uniform, way, Limits(seconds, nodes))
    )


def rebuild(
    partition: Partition | Game,
    *,
    method: Method = "backtrack",
    jack: JackWinner = "other",
    season: str | None = None,
    dealer: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    want: WantTexts = (),
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
    export: ExportPath = None,
) -> Game:
    """A legal game made of these tricks. `jack` says who wins Jack Havel: `other`, `dealer` or `any`.

    A game keeps its own season and dealer unless you give others. For a partition they default to diamonds and seat 3.
    The constraints are written as on the command line, `holds="0:AS KS"`, or as mappings, `wins={0: range(1, 14)}`.
    `export` first writes the request to a file, as a CP-SAT model.
    Raises NoSolutionError if there is no such game, and StoppedError at a limit.
    """
    wants: dict[str, Any] = {"want": want, "holds": holds, "play": play, "at": at, "wins": wins}
    setting: dict[str, Any] = {"method": method, "jack": jack, "season": season, "dealer": dealer}
    return next(games_of(partition, seed=seed, seconds=seconds, nodes=nodes, export=export, **setting | wants))


def count_games(
    partition: Partition | Game,
    *,
    jack: JackWinner = "other",
    season: str | None = None,
    dealer: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
) -> GameCount:
    """How many different sequences of cards are games of these tricks. The arguments are those of `rebuild`."""
    request = parse_rebuilding(partition, jack, season, dealer, holds=holds, play=play, at=at, wins=wins)
    return count_for(request, Limits(seconds, nodes))
