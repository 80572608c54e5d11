"""The package's own files, as they stood when it was imported.

Cached results are filed under a digest of the source that made them. A file that is edited under a running process no
longer says what that process runs, so it must match nothing in the cache.
"""

import os
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
_SUFFIXES = (".py", ".sql", ".npz")


def _stamp(path: str) -> tuple[int, int, int]:
    status = os.stat(path)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _stamps() -> dict[str, tuple[int, int, int]]:
    stamps = {}
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for path in (os.path.join(folder, name) for name in names if name.endswith(_SUFFIXES)):
            stamps[path] = _stamp(path)
    return stamps


_AT_IMPORT = _stamps()


def source_paths() -> list[Path]:
    return sorted(map(Path, _AT_IMPORT), key=Path.as_posix)


def is_source(path: Path) -> bool:
    return str(path) in _AT_IMPORT


def as_imported(path: Path | str) -> bytes:
    """The file's bytes; or, if it has changed since the import, bytes that will never be seen again."""
    try:
        content = Path(path).read_bytes()
        if _stamp(str(path)) == _AT_IMPORT.get(str(path)):
            return content
    except OSError:
        pass
    return b"# changed " + os.urandom(16).hex().encode()
