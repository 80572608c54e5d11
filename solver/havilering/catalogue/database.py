"""The catalogue as a DuckDB database, and the questions that are put to it."""

import io
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

from havilering.base.clock import clock
from havilering.errors import require_choice
from havilering.files import cache
from havilering.rules.house import COMBINATION_POINTS, STANDARD, Rules, combination_rules, definitions_of
from havilering.rules.house_files import RulesLike, as_rules

if TYPE_CHECKING:
    import duckdb

ORDERS = ("cards", "score", "scarcest")
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": "1GB",
}
_SUMMARIES = {
    "funnel": "SELECT stage, count FROM funnel ORDER BY step",
    "ranks": "SELECT rank, pointless_patterns FROM rank_frequencies ORDER BY pointless_patterns, place",
    "points": "FROM tricks_by_points ORDER BY points",
    "categories": "FROM tricks_by_category ORDER BY category",
}


def script(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def cache_name(kind: str, rules: Rules, *key: object) -> str:
    return cache.entry_name(
        kind, *map(script, ("cards.sql", "tricks.sql", "views.sql")), combination_rules(rules), *key
    )


@clock.paused()
def connect(rules: Rules = STANDARD, spill: Path | None = None) -> "duckdb.DuckDBPyConnection":
    """A new in-memory database that holds `cards`, `tricks` and the summary views.

    `spill` is a folder for what does not fit its memory.
    """
    import duckdb
    import pyarrow as pa

    database = duckdb.connect(config=_SETTINGS | {"temp_directory": str(spill or "")})
    database.execute("SET enable_progress_bar = false")
    database.execute("SET VARIABLE pack = ?", [rules.ranks])
    database.execute("SET VARIABLE count_values = ?", [list(definitions_of(rules).values)])
    database.execute(script("cards.sql"))
    name = cache_name("catalogue", rules)
    if (stored := cache.load(name)) is None:
        columns = ", ".join(f'{rules[category]} AS "{category}"' for category in COMBINATION_POINTS)
        database.execute(f"CREATE TEMP TABLE rules AS SELECT {columns}, {rules.wrap} AS wrap")
        database.execute("CREATE TEMP TABLE own_categories (name TEXT, points INT, count INT, ranks TEXT)")
        for own in definitions_of(rules).own:
            database.execute("INSERT INTO own_categories VALUES (?, ?, ?, ?)", list(own))
        database.execute(script("tricks.sql"))
        table, stream = database.sql("FROM tricks ORDER BY id").to_arrow_table(), io.BytesIO()
        with pa.ipc.new_stream(stream, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            writer.write_table(table)
        cache.save(name, stream.getvalue())
    else:
        database.from_arrow(pa.ipc.open_stream(stored).read_all()).create("tricks")
    own_names = [own.name for own in definitions_of(rules).own if own.points]
    database.execute("SET VARIABLE own_names = ?::VARCHAR[]", [own_names])
    database.execute(script("views.sql"))
    return database


def ordered_query(columns: str, order: str, seed: int | None, pointless: bool, condition: str | None = None) -> str:
    """A query for the tricks in a total order. MD5 breaks ties because it is the same in every DuckDB."""
    ties = "id" if seed is None else f"md5('{int(seed)} ' || cards), id"
    source, keys = {
        "cards": ("tricks", "id"),
        "score": ("tricks", f"points, {ties}"),
        "scarcest": ("tricks JOIN scarcity USING (id)", f"rarest, {ties}"),
    }[require_choice("the order", order, ORDERS)]
    if condition:
        source = source.replace("tricks", f"(FROM tricks WHERE {condition}) AS tricks", 1)
    return f"SELECT {columns} FROM {source} {'WHERE points = 0' if pointless else ''} ORDER BY {keys}"


def stats(*, rules: RulesLike = STANDARD) -> dict[str, list[dict[str, Any]]]:
    """The tables `funnel`, `ranks`, `points` and `categories`, each as a list of rows."""
    rules = as_rules(rules)
    with connect(rules) as database:
        return {name: database.sql(query).to_arrow_table().to_pylist() for name, query in _SUMMARIES.items()}
