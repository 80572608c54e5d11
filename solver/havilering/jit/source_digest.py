"""A digest of the source that a kernel is compiled from."""

import ast
import hashlib
import sys
from pathlib import Path

from havilering.base.source_files import PACKAGE, as_imported, is_source
from havilering.files import cache

_ALWAYS_REACHED = ("havilering.jit.compiler",)
_FRONT_DOOR = "havilering.jit"
_imports_by_source: dict[tuple[str, bytes], list[str]] = {}


def _path_of(module: str) -> Path:
    return PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")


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


def _behind_front_door(name: str) -> str:
    """The module that defines a name of `havilering.jit`, so that a kernel depends only on the parts that it uses."""
    package, _, attribute = name.rpartition(".")
    if package != _FRONT_DOOR:
        return name
    return str(getattr(getattr(sys.modules[package], attribute, None), "__module__", name))


def _our_imports(module: str, source: bytes) -> list[str]:
    """Parsing would slow every start, so the answer is cached too."""
    if (module, source) not in _imports_by_source:
        name = cache.entry_name("imports", module, source)
        if (stored := cache.load(name)) is None:
            names = sorted(each for each in imported_modules(source, module) if each.startswith("havilering."))
            stored = " ".join(names).encode()
            cache.save(name, stored)
        modules = dict.fromkeys(map(_behind_front_door, stored.decode().split()))
        _imports_by_source[module, source] = [each for each in modules if is_source(_path_of(each))]
    return _imports_by_source[module, source]


def source_digest(module: str) -> str:
    """Of a module, and of every module of ours that it reaches through imports. The files are read each time."""
    sources: dict[str, bytes] = {}
    waiting = [module, *_ALWAYS_REACHED]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = as_imported(_path_of(name))
            waiting += _our_imports(name, sources[name])
    return hashlib.sha256(b"\0".join(sources[name] for name in sorted(sources))).hexdigest()
