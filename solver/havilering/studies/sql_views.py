"""A database whose views `games`, `played_tricks` and `analyses` are over a store, or over plain files."""

import glob
from collections.abc import Iterable
from contextlib import ExitStack
from importlib import resources
from pathlib import Path

import duckdb
import pyarrow as pa

from havilering.catalogue.database import connect
from havilering.checking.batches import GameBatch
from havilering.errors import HavileringError, UsageError
from havilering.formats.columns import schema_of
from havilering.formats.reader import result_entries
from havilering.formats.source import Defaults
from havilering.formats.writer import writing
from havilering.results.analyses import ANALYSIS_FORMAT, Analysis
from havilering.results.kinds import Playable
from havilering.rules.game import GAME_FORMAT, Game
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, Rules
from havilering.rules.house_files import rules_from
from havilering.rules.referee import checked
from havilering.studies.parts import read_job, sound_parts
from havilering.studies.runner import Folder

_VIEWS = {GAME_FORMAT: "stored_games", ANALYSIS_FORMAT: "stored_analyses"}
_PARTS_TABLE = """CREATE TABLE parts (
    part VARCHAR, first_row BIGINT, rows BIGINT, engine VARCHAR, seconds DOUBLE, nodes BIGINT, release VARCHAR)"""
_STORE_ROWS = """SELECT stored.*, first_row + file_row_number AS position, part, engine
    FROM read_parquet(
        getvariable('{view}'), filename = true, file_row_number = true, hive_partitioning = false, union_by_name = true
    ) AS stored
    JOIN parts ON part = parse_filename(filename)"""
_FILE_ROWS = """SELECT *, 1 + file_row_number AS position, NULL::VARCHAR AS part, NULL::VARCHAR AS engine
    FROM read_parquet(getvariable('{view}'), file_row_number = true, hive_partitioning = false)"""


def _add_views(database: duckdb.DuckDBPyConnection, files: dict[str, list[Path]], query: str) -> None:
    """`files` are Parquet files, by the format that they hold."""
    extras = "CREATE TABLE extras AS SELECT ? AS jack, ? AS dealers_jack, ? AS last"
    database.execute(extras, [STANDARD[JACK], STANDARD[DEALERS_JACK], STANDARD[LAST]])
    for format_name, view in _VIEWS.items():
        if paths := files.get(format_name):
            database.execute(f"SET VARIABLE {view} = ?", [[glob.escape(str(path.absolute())) for path in paths]])
            database.execute(f"CREATE VIEW {view} AS {query.format(view=view)}")
        else:
            added = [("position", pa.int64()), ("part", pa.string()), ("engine", pa.string())]
            database.from_arrow(pa.schema([*schema_of(format_name), *added]).empty_table()).create(view)
    database.execute(resources.files(__package__).joinpath("views.sql").read_text(encoding="utf-8"))


def over_store(folder: Path, given: Rules | None, spill: Path) -> duckdb.DuckDBPyConnection:
    job = read_job(folder)
    parts = sound_parts(folder)
    own = (job.get("deals") or [job])[0].get("rules")
    rules = Defaults(rules=given).rules_for(STANDARD if own is None else rules_from(own, f"{folder}: rules"))
    database = connect(rules, spill)
    database.execute(_PARTS_TABLE)
    for part in parts:
        made = part.provenance
        row = [part.file.path.name, part.first_row, part.rows, made.engine, made.seconds, made.nodes, made.release]
        database.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    held = ANALYSIS_FORMAT if job.get("command") == "survey" else GAME_FORMAT
    _add_views(database, {held: [part.file.path for part in parts]}, _STORE_ROWS)
    return database


def _row_source(record: Playable | GameBatch | Analysis) -> Game | GameBatch | Analysis:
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
        add = {format_name: stack.enter_context(writing(path)) for format_name, path in copies.items()}
        for file in files:
            for entry in result_entries(file, Defaults(rules=given)):
                if isinstance(record := entry.then(_row_source).value, HavileringError):
                    raise record
                add[ANALYSIS_FORMAT if isinstance(record, Analysis) else GAME_FORMAT](record)
                rule_sets.add(record.deal.rules if isinstance(record, Analysis) else record.rules)
    database = connect(rule_sets.pop() if len(rule_sets) == 1 else STANDARD, spill)
    _add_views(database, {format_name: [path] for format_name, path in copies.items() if path.exists()}, _FILE_ROWS)
    return database
