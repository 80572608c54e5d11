"""Compiled kernels in the user's cache folder.

Numba's own cache misses a changed callee in another file, and trusts damaged files. This one does neither.
"""

import ast
import functools
import hashlib
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from havilering.runtime import cache
from havilering.runtime.machine_code import MachineCode, entry_point_of, target
from havilering.runtime.notices import messages

_SOURCE_ROOT = Path(__file__).parents[2]


def _entry_name(function: Callable[..., Any], kinds: object) -> str:
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    sources = _source_digest(function.__module__)
    return cache.entry_name(f"kernel-{function.__name__}", sources, kinds, target(), np.__version__, settings)


def _is_ours(function: Callable[..., Any]) -> bool:
    """We can only follow changes to our own source."""
    return function.__module__.startswith("havilering.")


def load_kernel(function: Callable[..., Any], kinds: object) -> Callable[..., Any] | None:
    """Its entry point for arguments of these kinds, if it is cached."""
    if not _is_ours(function):
        return None
    stored = cache.load(_entry_name(function, kinds))
    entry_point = entry_point_of(pickle.loads(stored), function.__name__) if stored else None
    if entry_point is None:
        _announce_compiling()
    return entry_point


def save_kernel(function: Callable[..., Any], kinds: object, code: MachineCode) -> None:
    if _is_ours(function):
        cache.save(_entry_name(function, kinds), pickle.dumps(code))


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
