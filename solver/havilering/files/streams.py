"""Bytes in: files, standard input and open streams, and their text."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

Source = str | os.PathLike[str] | IO[bytes]
_PREFIX_BYTES = 1 << 16
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, prefix: bytes, rest: IO[bytes]) -> None:
        self._prefix = io.BytesIO(prefix)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._prefix.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the text"))


@contextmanager
def opened(source: Source) -> Iterator[IO[bytes]]:
    if not isinstance(source, str | os.PathLike):
        yield source
    elif source == "-":
        yield sys.stdin.buffer
    else:
        with open(source, "rb") as file:
            yield file


def read_prefix(file: IO[bytes]) -> bytes:
    """The start of a file, to tell its kind by. It does not end in the middle of a character."""
    prefix = file.read(_PREFIX_BYTES)
    while not prefix[-1:].isascii() and len(prefix) < 2 * _PREFIX_BYTES and (more := file.read(4)):
        prefix += more
    return prefix


def decoded(prefix: bytes, rest: IO[bytes]) -> IO[str]:
    """The text of a stream, with every line ending made a line feed. A byte-order mark may still lead it."""
    import chardet

    encoding = chardet.detect(prefix, include_encodings=_ENCODINGS)["encoding"]
    if encoding in (None, "ascii"):  # which says nothing of the rest, and is a part of UTF-8
        encoding = "utf-8"
    return io.TextIOWrapper(io.BufferedReader(_Rejoined(prefix, rest), _PREFIX_BYTES), encoding, "replace")
