"""A user's condition on tricks, as `--where` gives it: one SQL expression on a row of the table `tricks`."""

import functools
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from havilering.base.clock import clock
from havilering.base.wording import wording
from havilering.catalogue.database import cache_name, connect
from havilering.errors import UsageError
from havilering.files import cache
from havilering.jit import Int8s
from havilering.rules.figures import nearest_names
from havilering.rules.house import Rules
from havilering.runtime.limits import cancellation
from havilering.runtime.threads import interruptible

if TYPE_CHECKING:
    import duckdb

_OTHER_ROWS = {
    "SUBQUERY": "a subquery",
    "WINDOW": "a window function",
    "STAR": "* or COLUMNS",
    "PARAMETER": "a parameter",
}
_CLOCKS = re.compile(r"current_\w+|localtime(stamp)?|getenv|getvariable", re.IGNORECASE)


@functools.lru_cache(maxsize=1)
def _database(rules: Rules) -> "duckdb.DuckDBPyConnection":
    database = connect(rules)
    database.execute("SET enable_external_access = false")
    return database


@functools.lru_cache(maxsize=1)
def _unstable_functions(rules: Rules) -> frozenset[str]:
    """Return those whose value can change from one run to the next, and the macros that are built on them."""
    functions = (
        _database(rules)
        .cursor()
        .execute(
            "SELECT function_name, bool_and(stability <> 'CONSISTENT'), string_agg(macro_definition, ' ') "
            "FROM duckdb_functions() GROUP BY ALL"
        )
        .fetchall()
    )
    unstable = {name for name, is_unstable, _ in functions if is_unstable} - {"error"}
    words = {name: set(re.findall(r"\w+", definition or "")) for name, _, definition in functions}
    return frozenset(unstable | {name for name, used in words.items() if used & {*unstable, "SELECT"}})


def _nodes_in(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes_in(child)


def _parsed(database: "duckdb.DuckDBPyConnection", expression: str) -> dict[str, Any]:
    """Return the syntax tree of a query for the expression, or nothing if that is not one query."""
    ((text,),) = database.execute("SELECT json_serialize_sql(?::VARCHAR)", [f"SELECT {expression}"]).fetchall()
    statements = json.loads(text).get("statements", [])
    return dict(statements[0]["node"]) if len(statements) == 1 else {}


def _fault_in(condition: str, database: "duckdb.DuckDBPyConnection", rules: Rules) -> str | None:
    """Return why this is not one expression that depends only on its row, by DuckDB's own parser."""
    database.extract_statements(f"SELECT {condition}")  # which raises DuckDB's own message at bad SQL
    query, bare = _parsed(database, condition), _parsed(database, "1")
    clauses, no_clauses = (
        re.sub(r"'query_location\w*': \d+", "", str(each | {"select_list": 0})) for each in (query, bare)
    )
    if clauses != no_clauses or len(query["select_list"]) != 1 or query["select_list"][0]["alias"]:
        return "it must be one expression, with no other clause or statement"
    for node in _nodes_in(query["select_list"]):
        name = str(node.get("function_name") or "".join(node.get("column_names", ()))).lower()
        if (name in _unstable_functions(rules) and "function_name" in node) or _CLOCKS.fullmatch(name):
            return f"it must depend only on its own row, so it cannot use {name}"
        if what := _OTHER_ROWS.get(str(node.get("class"))):
            return f"it must depend only on its own row, so it cannot hold {what}"
    return None


def _selected(condition: str, rules: Rules) -> Int8s:
    import duckdb

    named = wording().given("where", condition)
    with _database(rules).cursor() as database, cancellation().calling(database.interrupt):
        try:
            if fault := _fault_in(condition, database, rules):
                raise UsageError(f"{named}: {fault}")
            bracketed = f"({condition}\n)"  # it may end in a comment
            if (kind := str(database.sql(f"SELECT {bracketed} FROM tricks").types[0])) != "BOOLEAN":
                raise UsageError(f'{named}: it must be true or false of each trick, as "points = 2" is, not {kind}')
            query = f"SELECT card1, card2, card3, card4 FROM tricks WHERE {bracketed} ORDER BY id"
            return np.stack(list(database.execute(query).fetchnumpy().values()), axis=1).astype(np.int8)
        except duckdb.Error as error:
            if unknown := re.search(r'Referenced column "(.*?)" (?:was )?not found', str(error)):
                columns = database.table("tricks").columns
                others = nearest_names(unknown[1], columns) or f"; the columns are {', '.join(columns)}"
                raise UsageError(f"{named}: the table tricks has no column {unknown[1]}{others}") from None
            raise UsageError(f"{named}: {str(error).partition(chr(10) * 2)[0]}") from None
        except RecursionError:
            raise UsageError(f"{named}: it is nested too deeply") from None


@functools.lru_cache(maxsize=4)
def tricks_meeting(condition: str, rules: Rules) -> Int8s:
    """Return the tricks that meet it, as rows of four cards in deck order."""
    with clock.paused():
        (cards,) = cache.arrays(
            cache_name("where", rules, condition), lambda: [interruptible(lambda: _selected(condition, rules))]
        )
    return cards


def checked_condition(condition: str, rules: Rules) -> str:
    """Return it as it may be put into a query."""
    tricks_meeting(condition, rules)
    return f"({condition}\n)"
