"""The modules that lie beside a user's bot. Each bot gets its own, even where two bots use the same names."""

import ast
import functools
import hashlib
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import ClassVar


def _top(module: str) -> str:
    return module.partition(".")[0]


def _module_names(folder: Path) -> frozenset[str]:
    names = {path.stem for path in folder.glob("*.py")} | {path.parent.name for path in folder.glob("*/*.py")}
    names |= {path.parents[1].name for path in folder.glob("*/*/*.py")}
    return frozenset(names - sys.stdlib_module_names - {"havilering", "__main__"})


@functools.cache
def _is_installed(name: str) -> bool:
    """As a real module or package. What lies in the current folder is another bot's, or nobody's."""
    spec = PathFinder.find_spec(name, [folder for folder in sys.path if Path(folder).resolve() != Path.cwd()])
    return spec is not None and spec.origin is not None


class BotFolder:
    """An import finder for one folder. Its modules are in `sys.modules` only while its bot is loading or playing.

    Many threads may be inside one folder at once, but two folders take turns.
    """

    _turn: ClassVar = threading.Condition()
    _current: ClassVar["BotFolder | None"] = None

    def __init__(self, path: Path) -> None:
        self._path = path
        self.names = _module_names(path)
        self._modules: dict[str, ModuleType] = {}
        self._asked_for: set[str] = set()
        self._displaced: dict[str, ModuleType] = {}
        self._threads_inside = 0

    def __reduce__(self) -> tuple[type["BotFolder"], tuple[Path]]:
        return BotFolder, (self._path,)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if _top(name) not in self.names:
            return None
        spec = PathFinder.find_spec(name, path or [str(self._path)])
        is_plain_folder = spec is not None and spec.origin is None
        if is_plain_folder and path is None and _is_installed(name):
            return None  # as in Python itself, a real package comes before a folder of that name
        self._asked_for.add(name)
        if is_plain_folder:  # Python's own spec would look for its parts again on sys.path, and find another bot's
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(self._path.joinpath(*name.split(".")))]
        return spec

    @contextmanager
    def entered(self) -> Iterator[None]:
        with self._turn:
            self._turn.wait_for(lambda: BotFolder._current in (None, self))
            if BotFolder._current is None:
                self._install()
            self._threads_inside += 1
        try:
            yield
        finally:
            with self._turn:
                self._threads_inside -= 1
                if not self._threads_inside:
                    self._remove()
                    self._turn.notify_all()

    def _install(self) -> None:
        BotFolder._current = self
        clashing = {name for name in self.names if name in sys.modules and self._holds_module(name)}
        hidden = [name for name in list(sys.modules) if _top(name) in clashing] if clashing else []
        self._displaced = {name: sys.modules.pop(name) for name in hidden}
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)

    def _holds_module(self, name: str) -> bool:
        is_a_module = (self._path / f"{name}.py").exists() or (self._path / name / "__init__.py").exists()
        return is_a_module or not _is_installed(name)

    def _remove(self) -> None:
        sys.meta_path.remove(self)
        self._modules = {name: sys.modules.pop(name) for name in list(self._asked_for) if name in sys.modules}
        sys.modules.update(self._displaced)
        BotFolder._current = None


def _imported_names(source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return  # the bot will say so itself, if it ever imports this file
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=str(module), level=0):
                yield module
            case ast.Call(func=ast.Attribute(attr="import_module") | ast.Name(id="import_module" | "__import__")):
                yield from (str(each.value) for each in node.args[:1] if isinstance(each, ast.Constant))


def digest_of_sources(first: Path, folder: Path, names: frozenset[str], package: str = "") -> str:
    """A digest of a file, its `package`, and the folder's modules among `names` that they import, however late."""
    digest = hashlib.sha256()
    files = list(dict.fromkeys([first, *(sorted((folder / package).rglob("*.py")) if package else ())]))
    for file in files:  # which grows
        source = file.read_bytes()
        digest.update(source)
        for name in sorted(names.intersection(map(_top, _imported_names(source)))):
            found = [*folder.glob(f"{name}.py"), *sorted((folder / name).rglob("*.py"))]
            files += [path for path in found if path not in files]
    return digest.hexdigest()[:8]
