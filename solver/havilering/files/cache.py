"""The user's cache folder. Entries are checksummed and replaced atomically, so any of them may be lost."""

import hashlib
import io
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import platformdirs

from havilering.base.clock import clock
from havilering.errors import WriteError
from havilering.files.atomic import replacing

_CHECKSUM_BYTES = 32
_ENTRY_NAME = re.compile(r"[\w-]+-[0-9a-f]{24}")
MOST_BYTES = 200 << 20


def folder() -> Path:
    return Path(os.environ.get("HAVILERING_CACHE") or platformdirs.user_cache_dir("havilering"))


def entry_name(kind: str, *key: object) -> str:
    return f"{kind}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}"


def load(name: str) -> bytes | None:
    """The entry, or None if it is missing or damaged."""
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    _mark_used(folder() / name)
    payload = stored[_CHECKSUM_BYTES:]
    return payload if _checksum(name, payload) == stored[:_CHECKSUM_BYTES] else None


def save(name: str, payload: bytes) -> None:
    with suppress(OSError, WriteError):
        folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(folder() / name) as file:
            file.write(_checksum(name, payload) + payload)
        trim()


def _mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)  # many file systems keep no access times


def trim() -> None:
    """Drop the entries that were used longest ago, until the rest fit."""
    entries = []
    for path in folder().iterdir():
        if _ENTRY_NAME.fullmatch(path.name):
            with suppress(OSError):  # another process may be trimming too
                entries.append((path.stat().st_mtime, path.stat().st_size, path.name))
    total = 0
    for _, size, name in sorted(entries, reverse=True):
        total += size
        if total > MOST_BYTES:
            discard(name)


def discard(name: str) -> None:
    with suppress(OSError):
        (folder() / name).unlink()


@clock.paused()
def arrays(name: str, build: Callable[[], list[npt.NDArray[Any]]]) -> list[npt.NDArray[Any]]:
    """The arrays cached as `name`, built if need be."""
    if (stored := load(name)) is not None:
        stream, loaded = io.BytesIO(stored), []
        while stream.tell() < len(stored):
            loaded.append(np.load(stream))
        return loaded
    built, stream = build(), io.BytesIO()
    for array in built:
        np.save(stream, array)
    save(name, stream.getvalue())
    return built


def _checksum(name: str, payload: bytes) -> bytes:
    return hashlib.sha256(name.encode() + payload).digest()
