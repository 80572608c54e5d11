"""SQL on the catalogue, and on a store."""

import glob
import os
from collections.abc import Callable, Iterator
from importlib import resources
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from havilering.catalogue.database import connect
from havilering.errors import UsageError
from havilering.formats.source import Defaults
from havilering.results.analyses import ANALYSIS_FORMAT
from havilering.results.rows import Rows
from havilering.rules.game import GAME_FORMAT
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules, rules_from
from havilering.runtime.limits import cancellation
from havilering.runtime.scratch import scratch_folder
from havilering.runtime.threads import interruptible
from havilering.studies.runner import Folder
from havilering.studies.sql_types import portable

_ROWS_AT_ONCE = 4096
_PARTS_TABLE = """CREATE TABLE parts (
    part VARCHAR, first_row BIGINT, rows BIGINT, engine VARCHAR, seconds DOUBLE, nodes BIGINT, release VARCHAR)"""
_STORED_ROWS = """SELECT stored.*, first_row + file_row_number AS position, part, engine
    FROM read_parquet(getvariable('parts'), filename = true, file_row_number = true, hive_partitioning = false)
        AS stored
    JOIN parts ON part = parse_filename(filename)"""


def _with_store(folder: Path, given: Rules | None, spill: Path | None) -> duckdb.DuckDBPyConnection:
    from havilering.formats.columns import schema_of
    from havilering.studies.parts import read_job, sound_parts

    job = read_job(folder)
    parts = sound_parts(folder)
    own = (job.get("deals") or [job])[0].get("rules")
    rules = Defaults(rules=given).rules_for(STANDARD if own is None else rules_from(own, f"{folder}: rules"))
    database = connect(rules, spill)
    extras = "CREATE TABLE extras AS SELECT ? AS jack, ? AS dealers_jack, ? AS last"
    database.execute(extras, [rules[JACK], rules[DEALERS_JACK], rules[LAST]])
    database.execute(_PARTS_TABLE)
    for part in parts:
        made = part.provenance
        row = [part.file.path.name, part.first_row, part.rows, made.engine, made.seconds, made.nodes, made.release]
        database.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    database.execute("SET VARIABLE parts = ?", [[glob.escape(str(part.file.path.absolute())) for part in parts]])
    held = ANALYSIS_FORMAT if job.get("command") == "survey" else GAME_FORMAT
    for view, name in (("stored_games", GAME_FORMAT), ("stored_analyses", ANALYSIS_FORMAT)):
        if parts and name == held:
            database.execute(f"CREATE VIEW {view} AS {_STORED_ROWS}")
        else:
            added = [("position", pa.int64()), ("part", pa.string()), ("engine", pa.string())]
            database.from_arrow(pa.schema([*schema_of(name), *added]).empty_table()).create(view)
    database.execute(resources.files(__package__).joinpath("views.sql").read_text(encoding="utf-8"))
    return database


def _require_unread(database: duckdb.DuckDBPyConnection, out: Path) -> None:
    """DuckDB's own log says which files it opened, however the query named them."""
    opened = database.execute("SELECT DISTINCT path FROM duckdb_logs_parsed('FileSystem') WHERE op = 'OPEN'").fetchall()
    if any(os.path.exists(path) and out.samefile(path) for (path,) in opened):
        raise UsageError(f"{out} is read by the query too; write to another file")


def query_rows(query: str, store: Folder | None, rules: Rules | None, out: Path | None = None) -> Iterator[Rows]:
    """The answer in pieces; one empty piece if it has no rows. It ends in an error if the query read `out`."""
    if not query.strip("; \t\r\n"):
        raise UsageError("the query is empty")
    with (
        scratch_folder() as spill,
        connect(rules or STANDARD, spill) if store is None else _with_store(Path(store), rules, spill) as database,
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


def sql(query: str, *, store: Folder | None = None, rules: RulesLike | None = None) -> Iterator[dict[str, Any]]:
    """The rows of a DuckDB query on `tricks` and, with a store, `games`, `played_tricks` and `analyses`."""
    rules = None if rules is None else as_rules(rules)
    return (row for rows in query_rows(query, store, rules) for row in rows.values())
