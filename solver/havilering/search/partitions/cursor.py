"""Cursors: `1-<options digest>-<path>-<checksum>`, where the path is hexadecimal numbers joined by dots.

A path means something only for one order of search. Changing an order needs a new version, with the old kept.
"""

import hashlib
import re
import zlib
from collections.abc import Iterable

from havilering.errors import UsageError, VersionError

_VERSION = "1"
_SHAPE = re.compile(r"(1-([0-9a-f]{10})-((?:[0-9a-f]{1,15}\.?){0,32}))-([0-9a-f]{4})")


def digest(*options: object) -> str:
    return hashlib.sha256(repr(options).encode()).hexdigest()[:10]


def encode(options: str, path: Iterable[int]) -> str:
    body = f"{_VERSION}-{options}-{'.'.join([f'{step:x}' for step in path])}"
    return f"{body}-{_checksum(body)}"


def decode(options: str, cursor: str) -> list[int]:
    cursor = cursor.strip()
    if (version := re.match(r"(\d{1,4})-[0-9a-f]{10}-", cursor)) and int(version[1]) > int(_VERSION):
        raise VersionError(f"this cursor is of version {version[1]}; upgrade havilering to use it")
    parts = _SHAPE.fullmatch(cursor)
    if not parts or parts[4] != _checksum(parts[1]):
        raise UsageError("this is not a cursor, or it is cut short or mistyped")
    if parts[2] != options:
        raise UsageError("this cursor was made with other rules or options; give the same ones to resume")
    return [int(step, 16) for step in parts[3].split(".") if step]


def _checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode()) & 0xFFFF:04x}"
