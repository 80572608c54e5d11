"""The user's cache folder. Entries are checksummed and replaced atomically, so any of them may be lost."""

import functools
import hashlib
import io
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from havilering.errors import WriteError
from havilering.runtime.atomic import replacing
from havilering.runtime.records import Array

_CHECKSUM_BYTES = 32
_ENTRY_NAME = re.compile(r"[\w-]+-[0-9a-f]{24}")
_UNUSED_SECONDS = 60 * 24 * 3600  # an entry is dropped once nothing has read it for 60 days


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
    with suppress(OSError):
        os.utime(folder() / name)  # marks it as used; many file systems keep no access times
    payload = stored[_CHECKSUM_BYTES:]
    return payload if _checksum(name, payload) == stored[:_CHECKSUM_BYTES] else None


def save(name: str, payload: bytes) -> None:
    with suppress(OSError, WriteError):
        folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(folder() / name) as file:
            file.write(_checksum(name, payload) + payload)
        _drop_unused(folder())


@functools.cache  # once a process, and only in one that makes the cache grow
def _drop_unused(cache_folder: Path) -> None:
    for path in cache_folder.iterdir():
        with suppress(OSError):
            if _ENTRY_NAME.fullmatch(path.name) and time.time() - path.stat().st_mtime > _UNUSED_SECONDS:
                path.unlink()


def discard(name: str) -> None:
    with suppress(OSError):
        (folder() / name).unlink()


def arrays(name: str, build: Callable[[], list[Array]]) -> list[Array]:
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
