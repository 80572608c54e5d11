"""SQL on the catalogue, and on a store."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from havilering.batch.runner import Folder
from havilering.catalogue.database import connect
from havilering.errors import UsageError
from havilering.files.scratch import scratch_folder
from havilering.formats.record_folders import is_a_record_folder
from havilering.results.rows import Rows
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.limits import cancellation
from havilering.runtime.threads import interruptible
from havilering.studies.sql.types import portable

_ROWS_AT_ONCE = 4096


def _database(
    stores: Sequence[Folder], files: Sequence[Folder], rules: Rules | None, spill: Path
) -> duckdb.DuckDBPyConnection:
    if not stores and not files:
        return connect(rules or STANDARD, spill)
    from havilering.studies.sql.views import over_files, over_stores

    folders = [Path(each) for each in files if os.path.isdir(each)]
    folders += [Path(each) for each in stores if not os.path.isfile(each)]
    folders = [folder for folder in folders if not is_a_record_folder(folder)]
    if not folders:
        return over_files([*files, *stores], rules, spill)
    if len(folders) < len(files) + len(stores):
        raise UsageError("a query is over stores, or over files, but not both")
    return over_stores(folders, rules, spill)


def _require_unread(database: duckdb.DuckDBPyConnection, out: Path) -> None:
    """DuckDB's own log says which files it opened, however the query named them."""
    opened = database.execute("SELECT DISTINCT path FROM duckdb_logs_parsed('FileSystem') WHERE op = 'OPEN'").fetchall()
    if any(os.path.exists(path) and out.samefile(path) for (path,) in opened):
        raise UsageError(f"{out} is read by the query too; write to another file")


def query_rows(
    query: str, stores: Sequence[Folder], rules: Rules | None, out: Path | None = None, files: Sequence[Folder] = ()
) -> Iterator[Rows]:
    """The answer in pieces; one empty piece if it has no rows. It ends in an error if the query read `out`."""
    if not query.strip("; \t\r\n"):
        raise UsageError("the query is empty")
    with (
        scratch_folder() as spill,
        _database(stores, files, rules, spill) as database,
    ):

        def step(work: Callable[[], Any]) -> Any:
            def stoppable() -> Any:
                with cancellation().calling(database.interrupt):
                    return work()

            try:
                return interruptible(stoppable)
            except (duckdb.Error, pa.ArrowException, OSError, TypeError) as error:
                raise UsageError(f"the query failed: {error}") from None

        guarded = out if out and out.exists() else None
        if guarded:
            database.execute("CALL enable_logging('FileSystem', storage = 'memory')")
        answer = step(lambda: database.sql(query))
        if answer is None:
            return
        reader = step(lambda: portable(answer).to_arrow_reader(_ROWS_AT_ONCE))
        batch = step(lambda: next(reader, None)) or pa.RecordBatch.from_pylist([], reader.schema)
        while batch is not None:
            if guarded:  # before each piece, since Ctrl-C would put the pieces so far in place of the file
                _require_unread(database.cursor(), guarded)
            yield Rows(batch)
            batch = step(lambda: next(reader, None))
        if guarded:
            _require_unread(database.cursor(), guarded)


def _listed(paths: Folder | Iterable[Folder]) -> list[Folder]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def sql(
    query: str,
    *,
    store: Folder | Iterable[Folder] | None = None,
    rules: RulesLike = None,
    files: Folder | Iterable[Folder] = (),
) -> Iterator[dict[str, Any]]:
    """The rows of a DuckDB query on `tricks` and, with stores or files, `games`, `played_tricks` and `analyses`."""
    rules = None if rules is None else as_rules(rules)
    return (
        row for rows in query_rows(query, _listed(store or ()), rules, files=_listed(files)) for row in rows.values()
    )
