"""Bytes in: files, standard input and open streams, and their text."""

import codecs
import gzip
import io
import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO, cast

from havilering.errors import ReadError, TooLargeError, at_line

Source = str | os.PathLike[str] | IO[bytes]
ORDINARY_BYTES = 16 << 20  # a longer input was written by a program
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"  # how such files begin
_BLOCK_BYTES = 2 << 20
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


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


def read_head(file: IO[bytes]) -> bytes:
    """All of an input of ordinary size, or the start of a longer one."""
    return file.read(ORDINARY_BYTES + 1)


class _Rejoined(io.RawIOBase):
    """A stream, with the head that was already read from it put back in front."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int = -1) -> bytes:
        return self._head.read(size) or self._rest.read(size)


@contextmanager
def gunzipped(head: bytes, rest: IO[bytes], max_bytes: int | None) -> Iterator[IO[bytes]]:
    try:
        with gzip.GzipFile(fileobj=_Rejoined(head, rest), mode="rb") as file:
            if max_bytes is None:
                yield cast(IO[bytes], file)
            elif len(data := file.read(max_bytes + 1)) <= max_bytes:
                yield io.BytesIO(data)
            else:
                raise TooLargeError(f"unpacked, it is longer than the limit of {max_bytes >> 20} MB")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ReadError(f"the compressed file is damaged or cut short: {error}") from None


def _encoding_of(head: bytes) -> str:
    if len(head) > ORDINARY_BYTES:
        return json.detect_encoding(head)
    import chardet

    # It names none for text that is dense with control codes, as our own is in colour.
    return chardet.detect(head, max_bytes=ORDINARY_BYTES, include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def decoded(head: bytes, rest: IO[bytes]) -> Iterator[str]:
    """A stream's text, in pieces, with every line ending made a line feed. A byte-order mark may still lead it."""
    encoding = _encoding_of(head)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line = 1
    for block in chain(_blocks_of(io.BytesIO(head)), _blocks_of(rest), [b""]):
        try:
            piece = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            with at_line(line + error.object[: error.start].decode(error.encoding).count("\n")):
                name = encoding.upper().removesuffix("-SIG").replace("CP1252", "Windows-1252")
                raise ReadError(f"the byte 0x{error.object[error.start]:02X} is not {name}; save it as UTF-8") from None
        line += _line_feeds_in(piece.encode())
        yield piece


def _line_feeds_in(data: bytes) -> int:
    """Several times as quick as `count`, which would hold up the workers."""
    return len(data) - len(data.replace(b"\n", b""))


def _blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _BLOCK_BYTES), b"")


def text_up_to(pieces: Iterator[str], length: int) -> str:
    """The next pieces joined: all of them, or just enough to be longer than `length`."""
    taken = []
    while length >= 0 and (piece := next(pieces, None)) is not None:
        taken.append(piece)
        length -= len(piece)
    return "".join(taken)
