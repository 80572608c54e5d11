"""Cursors: `1-<options digest>-<path>-<checksum>`, where the path is hexadecimal numbers joined by dots.

A path means something only for one order of search. Changing an order needs a new version, with the old kept.
"""

import hashlib
import re
import zlib

import numpy as np

from havilering.errors import UsageError, VersionError
from havilering.jit import Array, Int64s, UInt8s, as_int64, highest_bit, inline, kernel

_VERSION = "1"
_ZERO, _A, _DOT, _DASH = b"0a.-"
_CRC_MASK = 0xFFFFFFFF
_CRC_TABLE = np.array([zlib.crc32(bytes([byte]), _CRC_MASK) ^ _CRC_MASK for byte in range(256)], np.int64)
_SHAPE = re.compile(r"(1-([0-9a-f]{10})-((?:[0-9a-f]{1,15}\.?){0,32}))-([0-9a-f]{4})")


def digest(*options: object) -> str:
    return hashlib.sha256(repr(options).encode()).hexdigest()[:10]


@inline
def _write_hex(value: int, digits: int, text: UInt8s, at: int) -> int:
    for place in range(digits):
        digit = (value >> 4 * (digits - 1 - place)) & 15
        text[at + place] = digit + (_ZERO if digit < 10 else _A - 10)
    return at + digits


@kernel("the search for partitions")
def _spell(start: int, paths: Int64s, crc_table: Int64s, cursors: UInt8s) -> int:
    """Finish each cursor, whose first `start` bytes are there already. Returns the greatest length."""
    longest = 0
    for row in range(len(paths)):
        text, at = cursors[row], start
        for index in range(paths.shape[1]):
            if index:
                text[at] = _DOT
                at += 1
            at = _write_hex(paths[row, index], highest_bit(paths[row, index] | 1) // 4 + 1, text, at)
        crc = _CRC_MASK
        for place in range(at):
            crc = crc_table[(crc ^ as_int64(text[place])) & 255] ^ (crc >> 8)
        text[at] = _DASH
        longest = max(longest, _write_hex(crc ^ _CRC_MASK, 4, text, at + 1))
    return longest


def encode(options: str, paths: Int64s) -> Array:
    """Return a cursor for each row of `paths`, as byte strings."""
    prefix = np.frombuffer(f"{_VERSION}-{options}-".encode(), np.uint8)
    digits = int(paths.max(initial=1)).bit_length() // 4 + 1
    cursors = np.zeros((len(paths), len(prefix) + paths.shape[1] * (digits + 1) + 5), np.uint8)
    cursors[:, : len(prefix)] = prefix
    longest = _spell(len(prefix), paths, _CRC_TABLE, cursors)
    return np.ascontiguousarray(cursors[:, :longest]).view(f"S{longest}").ravel()


def decode(options: str, cursor: str) -> list[int]:
    cursor = cursor.strip()
    if (version := re.match(r"(\d{1,4})-[0-9a-f]{10}-", cursor)) and int(version[1]) > int(_VERSION):
        raise VersionError(f"this cursor is of version {version[1]}; upgrade havilering to use it")
    parts = _SHAPE.fullmatch(cursor)
    if not parts or parts[4] != _checksum(parts[1]):
        raise UsageError("this is not a cursor, or it is cut short or mistyped")
    if parts[2] != options:
        raise UsageError(
            "this cursor was made with other rules or options, or another condition; give the same ones to resume"
        )
    return [int(step, 16) for step in parts[3].split(".") if step]


def _checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode()) & 0xFFFF:04x}"
