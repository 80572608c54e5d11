"""A solver and laboratory for Andy Bond's trick-taking game Havilering.

The names in `__init__.pyi` are the public API. Each is imported on first use, and everything else is private.
"""

import ast
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any

from havilering.base import source_files  # noqa: F401 (it must note the files before any is imported)

_MODULE_OF = {
    alias.name: str(statement.module)
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, ast.ImportFrom)
    for alias in statement.names
}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'havilering' has no attribute {name!r}")
    from havilering.base.arguments import with_checked_arguments

    value = getattr(import_module(_MODULE_OF[name]), name)
    if isinstance(value, FunctionType):
        value = with_checked_arguments(value)
        value.__module__ = __name__  # where pickle will look for it
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return list(__all__)
