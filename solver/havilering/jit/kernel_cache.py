"""Finding a kernel's entry point: in the user's cache folder, or by compiling it.

There are two paths. The plain one is Numba's own cache. The fast start stores bare machine code, and loads it without
importing Numba; it rests on Numba's private names, so it is used only where it is tested. Both file a kernel under
`source_digest`, since Numba alone would miss a changed callee in another file.
"""

import functools
import os
import pickle
import platform
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from havilering.files import cache
from havilering.jit.source_digest import source_digest
from havilering.notices import messages

Function = Callable[..., Any]

_TESTED_PLATFORMS = {("linux", "x86_64")}


def starts_fast() -> bool:
    is_wanted = os.environ.get("HAVILERING_FAST_START") != "0"
    return is_wanted and (sys.platform, platform.machine()) in _TESTED_PLATFORMS


def _entry_name(kind: str, function: Function, *key: object) -> str:
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    sources = source_digest(function.__module__)
    return cache.entry_name(f"{kind}-{function.__name__}", function.__module__, sources, np.__version__, settings, *key)


@functools.cache
def _announce_compiling() -> None:
    messages.info("Compiling for this machine. Later runs skip this.")


def _by_fast_start(
    function: Function, dispatcher: Callable[[], Any], arguments: tuple[object, ...], kinds: object
) -> Function:
    from havilering.jit.machine_code import entry_point_of, target

    name = _entry_name("kernel", function, kinds, target())
    stored = cache.load(name)
    if stored and (loaded := entry_point_of(pickle.loads(stored), function.__name__)):
        return loaded
    _announce_compiling()
    from havilering.jit.compiler import compile_for, machine_code_of

    entry_point = compile_for(dispatcher(), arguments)
    cache.save(name, pickle.dumps(machine_code_of(dispatcher(), arguments)))
    return entry_point


def _by_numbas_cache(function: Function, arguments: tuple[object, ...], kinds: object) -> Function:
    from havilering.jit.compiler import cached_dispatcher, compile_for

    name = _entry_name("numba", function, kinds)
    folder = cache.subfolder(name)
    if not (folder and any(folder.rglob("*.nbc"))):
        _announce_compiling()
    try:
        entry_point = compile_for(cached_dispatcher(function, folder), arguments)
    except (pickle.UnpicklingError, EOFError):  # Numba does not check its files
        cache.discard(name)
        entry_point = compile_for(cached_dispatcher(function, cache.subfolder(name)), arguments)
    if folder:
        cache.trim()
    return entry_point


def entry_point_for(
    function: Function, dispatcher: Callable[[], Any], arguments: tuple[object, ...], kinds: object
) -> Function:
    """For arguments like these, which `kinds` describes. `dispatcher` gives Numba's, with no cache."""
    if not function.__module__.startswith("havilering."):  # we can follow changes only to our own source
        from havilering.jit.compiler import compile_for

        return compile_for(dispatcher(), arguments)
    if starts_fast():
        return _by_fast_start(function, dispatcher, arguments, kinds)
    return _by_numbas_cache(function, arguments, kinds)
