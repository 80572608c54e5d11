"""A solver and laboratory for Andy Bond's trick-taking game Havilering.

The names in `__init__.pyi` are the public API. Each is imported on first use, and everything else is private.
"""

from types import FunctionType
from typing import Any

import lazy_loader

from havilering.base import source_files  # noqa: F401 (it must note the files before any is imported)
from havilering.base.release import VERSION as __version__  # noqa: F401 (Dask asks workers for this)

_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    value = _imported(name)
    from havilering.base.arguments import with_checked_arguments

    if isinstance(value, FunctionType):
        value = with_checked_arguments(value)
        value.__module__ = __name__  # where pickle will look for it
    globals()[name] = value
    return value
