"""The user's cache folder. Entries are checksummed and replaced atomically, so any of them may be lost."""

import hashlib
import io
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import platformdirs

from havilering.errors import WriteError
from havilering.runtime.atomic import replacing

Array = npt.NDArray[Any]
_CHECKSUM_BYTES = 32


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
    payload = stored[_CHECKSUM_BYTES:]
    return payload if _checksum(name, payload) == stored[:_CHECKSUM_BYTES] else None


def save(name: str, payload: bytes) -> None:
    with suppress(OSError, WriteError):
        folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(folder() / name) as file:
            file.write(_checksum(name, payload) + payload)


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
