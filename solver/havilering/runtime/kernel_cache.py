"""Compiled kernels in the user's cache folder.

Numba's own cache misses a changed callee in another file, and trusts damaged files. This one does neither.
"""

import ast
import functools
import hashlib
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from havilering.runtime import cache
from havilering.runtime.notices import messages

_SOURCE_ROOT = Path(__file__).parents[2]


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _name(self, signature: Any, codegen: Any) -> str:
        versions = (sys.version, numba.__version__, np.__version__, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        sources = _source_digest(self._function.__module__)
        return cache.entry_name(f"kernel-{self._function.__name__}", sources, str(signature), versions)

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = cache.load(self._name(signature, context.codegen()))
        if stored is None:
            _announce_compiling()
            return None
        rtsys.initialize(context)  # all that loading needs of context.refresh(), which takes far longer
        return CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, result: Any) -> None:
        cache.save(self._name(signature, result.codegen), serialize.dumps(result._reduce()))


@functools.cache
def _announce_compiling() -> None:
    messages.info("Compiling for this machine. Later runs skip this.")


@functools.cache
def _source_of(module: str) -> bytes | None:
    path = _SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_bytes() if module.startswith("havilering.") and path.is_file() else None


def imported_modules(source: bytes, module: str) -> set[str]:
    """The names that a module's import statements could mean as modules, whatever their form."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            package = module.split(".")[: -node.level] if node.level else []
            origin = ".".join(filter(None, [*package, node.module]))
            names |= {origin, *(f"{origin}.{alias.name}" for alias in node.names)}
    return names


@functools.cache
def _our_imports(module: str) -> list[str]:
    """The modules of ours that this one imports. Parsing would slow every start, so the answer is cached too."""
    source = _source_of(module) or b""
    name = cache.entry_name("imports", module, source)
    if (stored := cache.load(name)) is not None:
        return stored.decode().split()
    ours = sorted(filter(_source_of, imported_modules(source, module)))
    cache.save(name, " ".join(ours).encode())
    return ours


@functools.cache
def _source_digest(module: str) -> str:
    """A digest of a module and of every module of ours that it reaches through imports."""
    reached = {module}
    waiting = [module]
    while waiting:
        new = set(_our_imports(waiting.pop())) - reached
        reached |= new
        waiting += new
    return hashlib.sha256(b"\0".join(_source_of(name) or b"" for name in sorted(reached))).hexdigest()
