"""A database whose views `games`, `played_tricks` and `analyses` are over stores, or over plain files."""

import glob
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from importlib import resources
from pathlib import Path

import duckdb
import pyarrow as pa

from havilering.base.notices import messages
from havilering.batch.parts import JobDescription, read_job, sound_parts
from havilering.batch.runner import Folder
from havilering.catalogue.database import connect
from havilering.checking.batches import GameBatch, RecordBatch
from havilering.errors import HavileringError, UsageError
from havilering.formats.defaults import Defaults
from havilering.formats.parquet.columns import schema_of
from havilering.formats.reader import batched_entries
from havilering.formats.writer import writing
from havilering.results.analyses import ANALYSIS_FORMAT, Analysis
from havilering.results.kinds import Playable
from havilering.rules.game import GAME_FORMAT, Game
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, Rules
from havilering.rules.house_files import rules_from
from havilering.rules.referee import checked

_VIEWS = {GAME_FORMAT: "stored_games", ANALYSIS_FORMAT: "stored_analyses"}
_PARTS_TABLE = """CREATE TABLE parts (
    part VARCHAR, first_row BIGINT, rows BIGINT, engine VARCHAR, seconds DOUBLE, nodes BIGINT, release VARCHAR,
    store VARCHAR, path VARCHAR)"""
_STORE_ROWS = """SELECT stored.*, first_row + file_row_number AS position, part, engine, store,
    parts.seconds AS part_seconds, parts.nodes AS part_nodes, parts.release AS part_release
    FROM read_parquet(
        getvariable('{view}'), filename = true, file_row_number = true, hive_partitioning = false, union_by_name = true
    ) AS stored
    JOIN parts ON path = filename"""
_FILE_ROWS = """SELECT *, 1 + file_row_number AS position
    FROM read_parquet(getvariable('{view}'), file_row_number = true, hive_partitioning = false)"""
_ADDED_COLUMNS = {
    "position": pa.int64(), "part": pa.string(), "engine": pa.string(), "store": pa.string(),
    "part_seconds": pa.float64(), "part_nodes": pa.int64(), "part_release": pa.string(),
}  # fmt: skip


def _add_views(database: duckdb.DuckDBPyConnection, files: dict[str, list[Path]], query: str) -> None:
    """`files` are Parquet files, by the format that they hold."""
    extras = "CREATE TABLE extras AS SELECT ? AS jack, ? AS dealers_jack, ? AS last"
    database.execute(extras, [STANDARD[JACK], STANDARD[DEALERS_JACK], STANDARD[LAST]])
    for format_name, view in _VIEWS.items():
        # An empty table supplies any column that the files lack, as those of earlier releases do.
        database.from_arrow(pa.schema([*schema_of(format_name), *_ADDED_COLUMNS.items()]).empty_table()).create(
            f"no_{view}"
        )
        selects = [f"SELECT * FROM no_{view}"]
        if paths := files.get(format_name):
            database.execute(f"SET VARIABLE {view} = ?", [[glob.escape(str(path.absolute())) for path in paths]])
            selects.append(query.format(view=view))
        database.execute(f"CREATE VIEW {view} AS {' UNION ALL BY NAME '.join(selects)}")
    database.execute(resources.files(__package__).joinpath("views.sql").read_text(encoding="utf-8"))


def _rule_sets(folder: Path, job: JobDescription, given: Rules | None) -> set[Rules]:
    recorded = job.get("rule_sets") or [(job.get("deals") or [job])[0].get("rules")]
    own = {STANDARD if fields is None else rules_from(fields, f"{folder}: rules") for fields in recorded}
    return {Defaults(rules=given).rules_for(rules) for rules in own}


def _connect(rule_sets: set[Rules], spill: Path) -> duckdb.DuckDBPyConnection:
    if len(rule_sets) > 1:
        messages.warning("The games are under several sets of rules, so the table `tricks` is the standard game's.")
    return connect(next(iter(rule_sets)) if len(rule_sets) == 1 else STANDARD, spill)


def over_stores(folders: Sequence[Path], given: Rules | None, spill: Path) -> duckdb.DuckDBPyConnection:
    """Rows are numbered through all the stores, in the order given; the column `store` tells them apart."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise UsageError("a store is named twice, so its rows would count twice")
    jobs = {folder: read_job(folder) for folder in folders}
    database = _connect({rules for folder in folders for rules in _rule_sets(folder, jobs[folder], given)}, spill)
    database.execute(_PARTS_TABLE)
    files: dict[str, list[Path]] = {GAME_FORMAT: [], ANALYSIS_FORMAT: []}
    first_row = 1
    for folder, job in jobs.items():
        for part in sound_parts(folder):
            path, made = part.file.path, part.provenance
            row = [path.name, first_row, part.rows, made.engine, made.seconds, made.nodes, made.release]
            database.execute(
                "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [*row, str(folder), str(path.absolute())]
            )
            files[ANALYSIS_FORMAT if job.get("command") == "survey" else GAME_FORMAT].append(path)
            first_row += part.rows
    _add_views(database, files, _STORE_ROWS)
    return database


def _row_source(record: Playable | RecordBatch | Analysis) -> Game | GameBatch | Analysis:
    if isinstance(record, Game):
        return checked(record)
    if not isinstance(record, GameBatch | Analysis):
        raise UsageError(f"only games and analyses have views, not a {record.noun}")
    return record


def over_files(files: Iterable[Folder], given: Rules | None, spill: Path) -> duckdb.DuckDBPyConnection:
    """Whatever their format, the records are checked and copied to Parquet, beside the query's other scratch files."""
    spill.mkdir(parents=True, exist_ok=True)
    copies = {format_name: spill / f"{view}.parquet" for format_name, view in _VIEWS.items()}
    rule_sets = set()
    with ExitStack() as stack:
        add = {format_name: stack.enter_context(writing(path)).add for format_name, path in copies.items()}
        for file in files:
            for entry in batched_entries(file, Defaults(rules=given), also=Analysis):
                if isinstance(record := entry.then(_row_source).value, HavileringError):
                    raise record
                add[ANALYSIS_FORMAT if isinstance(record, Analysis) else GAME_FORMAT](record)
                rule_sets.add(record.deal.rules if isinstance(record, Analysis) else record.rules)
    database = _connect(rule_sets, spill)
    _add_views(database, {format_name: [path] for format_name, path in copies.items() if path.exists()}, _FILE_ROWS)
    return database
