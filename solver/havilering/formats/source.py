"""Bytes in: files, standard input and pasted text, in whatever encoding."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from havilering.errors import ReadError
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD, Rules

Source = str | os.PathLike[str] | IO[bytes]
MOST_DEPTH = 64
MOST_RECORD = 1 << 20  # characters in one JSON record, or one line of text
MOST_DOCUMENT = 64 << 20  # characters in a text, CSV or PBN file, which is read whole
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class Defaults:
    """What the user said, for records that do not say it themselves."""

    suit: str | None = None
    rules: Rules | None = None

    @classmethod
    def parse(cls, season: str | None, rules: Rules | None) -> "Defaults":
        return cls(None if season is None else seasonal_suit(season), rules)

    def rules_for(self, own: Rules | None) -> Rules:
        if own is not None and self.rules is not None and own != self.rules:
            raise ReadError(f"it was made under {own}, not the given {self.rules}; leave out --rules to use its own")
        return own or self.rules or STANDARD


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Spreadsheets save in this when not told otherwise. No card is spelt with such a byte."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("havilering.cp1252", _as_windows_1252)


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data, self._head = self._head[: len(buffer)] or self._rest.read(len(buffer)), self._head[len(buffer) :]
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


def decoded(head: bytes, rest: IO[bytes]) -> IO[str]:
    """The text of a stream whose first four bytes were `head`, with every line ending made a line feed."""
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and len(head) == 4 and head.count(0) in (1, 2):
        encoding = "utf-16-le" if head[1] == 0 or head[3] == 0 else "utf-16-be"
    errors = "havilering.cp1252" if encoding == "utf-8-sig" else "replace"
    return io.TextIOWrapper(io.BufferedReader(_Rejoined(head, rest), 1 << 16), encoding, errors)
