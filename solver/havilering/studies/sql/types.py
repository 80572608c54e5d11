"""DuckDB's types that would not come through Arrow whole, and what they are cast to first."""

from typing import Any

import duckdb

_AS_TEXT = {"interval", "union", "bignum", "varint", "bit", "time with time zone", "timestamp_ns", "time_ns", "variant"}
_AS_DECIMAL = {"hugeint", "uhugeint"}  # one with 39 digits fails the cast, where Arrow would give a wrong number


def _portable_type(kind: Any) -> Any:
    if kind.id in _AS_TEXT:
        return duckdb.sqltype("VARCHAR")
    if kind.id in _AS_DECIMAL:
        return duckdb.decimal_type(38, 0)
    if kind.id in ("list", "array"):
        return duckdb.list_type(_portable_type(kind.children[0][1]))
    if kind.id == "map":
        return duckdb.map_type(*(_portable_type(child) for _, child in kind.children))
    if kind.id == "struct":
        children = {name: _portable_type(child) for name, child in kind.children}
        return kind if children == dict(kind.children) else duckdb.struct_type(children)
    return kind


def portable(relation: Any) -> Any:
    """The same rows, in types that every writer can hold."""
    relation = relation.select("*")  # selecting again gives repeated column names a suffix
    columns = []
    for name, kind in zip(relation.columns, relation.types, strict=True):
        quoted = '"' + name.replace('"', '""') + '"'
        wanted = _portable_type(kind)
        columns.append(quoted if wanted == kind else f"CAST({quoted} AS {wanted}) AS {quoted}")
    return relation.select(", ".join(columns))
