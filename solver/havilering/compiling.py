"""Compiling every kernel before it is needed, by giving each a small piece of real work."""

import os
import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from dataclasses import replace
from functools import partial
from multiprocessing import active_children, get_context
from pathlib import Path
from typing import NamedTuple

import havilering
from havilering.base.notices import showing_time, without_messages
from havilering.errors import UsageError, WriteError
from havilering.files import cache
from havilering.results.goals import GoalName
from havilering.runtime.threads import fitted_workers

_MEGABYTES_A_WORKER = 600
_SMALL_PACK = "2356"


def _ending() -> havilering.Position:
    (game,) = havilering.solve(workers=1)
    return havilering.Position(game.deal, game.line[:28])


def _deal() -> None:
    next(havilering.deals(number=1))
    with without_messages():
        next(havilering.deals(number=1, want="voids>0"))


def _play(bot: str) -> None:
    next(havilering.simulate(bots=bot, workers=1))


def _analyse(goal: GoalName) -> None:
    havilering.analyse(_ending(), goal, table_megabytes=1)


def _advise(bot: str) -> None:
    havilering.hint(replace(_ending().view(), match_scores=(110, 110)), bot=bot)


def _count_games() -> None:
    next(havilering.games_of(next(havilering.partitions(ranks=_SMALL_PACK)), uniform=True))


def _meet_constraints() -> None:
    from havilering.search.constrained.portfolio import use_each_method

    use_each_method()


def _find_partitions() -> None:
    next(havilering.partitions(order="cards", ranks=_SMALL_PACK))
    next(havilering.partitions(uniform=True, ranks=_SMALL_PACK))
    havilering.rebuild(next(havilering.partitions(ranks=_SMALL_PACK)), method="cpsat")


def _count_partitions() -> None:
    havilering.count("23456789", workers=1)
    havilering.estimate_count(_SMALL_PACK, samples=10, workers=1)


def _count_a_deal() -> None:
    (game,) = havilering.solve(workers=1)
    havilering.count_deal(game, samples=32, workers=1)
    havilering.count_deal(_ending())


def _scan_by_ranks() -> None:
    from havilering.search.extremes.rank_scan import dearest_layouts

    dearest_layouts(havilering.Rules(ranks=_SMALL_PACK), 1, 0, 1)


def _write_and_read() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("games.json", "games.csv", "games.parquet", "partitions.json", "partitions.csv"):
            records = havilering.solve(400, workers=1) if name.startswith("games") else havilering.partitions(400)
            havilering.write(path := Path(folder, name), records)
            list(havilering.verify_file(path, workers=1))


def _train() -> None:
    with tempfile.TemporaryDirectory() as folder:
        havilering.train(Path(folder, "bot.npz"), 1, workers=1)


class Part(NamedTuple):
    name: str
    use: Callable[[], object]
    serves_pages: bool = True


# In the order in which a newcomer to the pages is likely to need them.
PARTS = (
    Part("pointless games", _ending),
    Part("the dealer", _deal),
    Part("the bots random, easy and standard", partial(_play, "standard")),
    Part("the count of games", _count_games),
    Part("the least total", partial(_analyse, "min")),
    Part("the duel", partial(_analyse, "duel")),
    Part("the master's advice", partial(_advise, "master:8")),
    Part("the greatest total", partial(_analyse, "max")),
    Part("the search under constraints", _meet_constraints),
    Part("the bot master", partial(_play, "master:1")),
    Part("the bot expert", partial(_play, "expert:1")),
    Part("the expert's advice", partial(_advise, "expert:8")),
    Part("training", _train, serves_pages=False),
    Part("the bot network", partial(_play, "network")),
    Part("the other searches for partitions", _find_partitions, serves_pages=False),
    Part("the count of partitions", _count_partitions, serves_pages=False),
    Part("the count of a deal's games", _count_a_deal, serves_pages=False),
    Part("the scan by ranks", _scan_by_ranks, serves_pages=False),
    Part("the writers and readers of many records", _write_and_read, serves_pages=False),
    Part("the bot ismcts", partial(_play, "ismcts:1"), serves_pages=False),
)


def _timed(part: Part) -> tuple[str, float]:
    started = time.monotonic()
    part.use()
    return part.name, time.monotonic() - started


def _require_writable_cache() -> None:
    name = cache.entry_name("probe")
    cache.save(name, written := os.urandom(8))
    if cache.load(name) != written:
        raise WriteError(f"cannot write to the cache folder {cache.folder()}; name another in HAVILERING_CACHE")


def compile_all(workers: int | None) -> Iterator[tuple[str, float]]:
    """Each part's name and seconds, as it is done. Numba holds the interpreter's lock, so the workers are processes."""
    _require_writable_cache()
    count = min(len(PARTS), fitted_workers(workers, _MEGABYTES_A_WORKER))
    leave_ctrl_c_to_us = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with showing_time("compiling"), ProcessPoolExecutor(count, get_context("spawn"), leave_ctrl_c_to_us) as pool:
        try:
            yield from (done.result() for done in as_completed([pool.submit(_timed, part) for part in PARTS]))
        except BrokenExecutor:
            raise UsageError(f"a worker was killed; each needs about {_MEGABYTES_A_WORKER} MB of memory") from None
        finally:
            for worker in active_children():
                worker.terminate()
