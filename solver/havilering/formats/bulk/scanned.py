"""What a scanner makes of each record, and the steps that the scanners of text share. None of it knows the rules.

Each step takes the place where it starts, and returns the place after what it read. On anything unexpected it returns
the end of the text, where a 0 stands that no later step accepts. So nothing is checked until a record is over.
"""

from typing import Annotated, NamedTuple

import numpy as np

from havilering.jit import Int8s, Int16s, Int64s, Layout, Records, UInt8s, as_int64, inline, unsigned
from havilering.rules.cards import RANKS, SUITS
from havilering.rules.game import ROWS_KEY

NUMBER_FIELDS = ("dealer", "total", "number", "hand", "points", "score_02", "score_13")
FIELDS = (*NUMBER_FIELDS, "cursor", "hands", "tricks", ROWS_KEY)
CURSOR, HANDS, TRICKS, ROWS = range(len(NUMBER_FIELDS), len(FIELDS))

NAME_BITS = 5  # a trick's categories are packed into one number, the first highest, each as 1 + its place in `names`
MAX_NAMES = 2**NAME_BITS - 1
MAX_CATEGORIES = 12  # of one trick
MAX_CURSOR = 512  # bytes
MAX_FRAME = 1 << 13
PADDING = b"\0" * 4  # must follow the text

_MAX_DIGITS = 18
_SHORTEST_RECORD = 100  # bytes
LINE_FEED, ZERO = b"\n0"


class Scanned(Layout):
    """One record. Places are in bytes."""

    start: int
    end: int
    line: int  # how many line feeds come before its start
    last_line: int
    goes_on: int  # whether it has the frame of the record before, and follows straight after it
    has_comma: int  # before it, as in a JSON list
    fields: int  # a set of those that it has
    numbers: Annotated[Int64s, len(NUMBER_FIELDS)]
    cursor_start: int
    cursor_end: int
    frame_start: int  # in the buffer of frames
    frame_end: int
    tricks: int
    held: int  # cards in each hand
    categories: Annotated[Int64s, 13]
    scores: Annotated[Int16s, 13]
    winners: Annotated[Int8s, 13]
    hands: Annotated[Int8s, 4, 13]
    cards: Annotated[Int8s, 13, 4]
    seats: Annotated[Int8s, 13, 4]


class Scanner(Layout):
    """One text's."""

    rank_of: Annotated[Int8s, 256]  # by byte, or -1
    suit_of: Annotated[Int8s, 256]
    name_count: int
    names: Annotated[Int64s, MAX_NAMES, 2]  # where each category's name first starts and ends, with its quotes
    value: int  # that the last step read
    reached: int  # where a record first went wrong


class Scan(NamedTuple):
    scanner: Scanner
    records: Records[Scanned]
    frames: UInt8s


def new_scanner() -> Scanner:
    scanner = Scanner()
    for table, letters in ((scanner.rank_of, RANKS), (scanner.suit_of, SUITS)):
        table[:] = -1
        table[list(letters.encode())] = range(len(letters))
    return scanner


def new_scan(length: int) -> Scan:
    return Scan(new_scanner(), Scanned.array(length // _SHORTEST_RECORD + 1), np.empty(length + MAX_FRAME, np.uint8))


@inline
def byte_at(text: UInt8s, at: int) -> int:
    return as_int64(text[unsigned(at)])


@inline
def fail(text: UInt8s) -> int:
    return len(text) - 4


@inline
def card_at(scanner: Scanner, text: UInt8s, at: int) -> int:
    """Return the card that two letters spell, or a negative number."""
    rank, suit = scanner.rank_of[text[unsigned(at)]], scanner.suit_of[text[unsigned(at + 1)]]
    return as_int64(4 * rank | suit)


@inline
def past_digits(scanner: Scanner, text: UInt8s, start: int, most: int) -> int:
    at, value = start, 0
    while ZERO <= byte_at(text, at) <= ZERO + 9 and at - start < _MAX_DIGITS:
        value = 10 * value + byte_at(text, at) - ZERO
        at += 1
    scanner.value = min(value, most)
    is_sound = at > start and value <= most and (at == start + 1 or byte_at(text, start) != ZERO)
    return at if is_sound else fail(text)


@inline
def are_equal(one: UInt8s, start: int, other: UInt8s, other_start: int, length: int) -> bool:
    differences = 0
    for offset in range(length):
        differences |= byte_at(one, start + offset) ^ byte_at(other, other_start + offset)
    return differences == 0


@inline
def add_to_frame(scan: Scan, record: Scanned, text: UInt8s, start: int, end: int) -> bool:
    filled = record.frame_end
    if filled - record.frame_start + end - start > MAX_FRAME:
        return False
    for offset in range(end - start):
        scan.frames[unsigned(filled + offset)] = text[unsigned(start + offset)]
    record.frame_end = filled + end - start
    return True


@inline
def _line_feeds(text: UInt8s, start: int, end: int) -> int:
    count = 0
    for offset in range(end - start):
        count += text[unsigned(start + offset)] == LINE_FEED
    return count


@inline
def begin_record(scan: Scan, index: int, at: int) -> Scanned:
    record = scan.records[index]
    record.start = at
    record.frame_start = record.frame_end = scan.records[index - 1].frame_end if index else 0
    record.fields = record.tricks = record.held = 0
    return record


@inline
def end_record(scan: Scan, text: UInt8s, index: int, is_adjacent: bool) -> None:
    """Count its lines, and say whether it goes on from the record before."""
    record, before = scan.records[index], scan.records[max(0, index - 1)]
    line, counted_to = (before.last_line, before.end) if index else (as_int64(0), as_int64(0))
    record.line = line + _line_feeds(text, counted_to, record.start)
    record.last_line = record.line + _line_feeds(text, record.start, record.end)
    length = record.frame_end - record.frame_start
    record.goes_on = (
        index > 0
        and is_adjacent
        and (record.fields, record.tricks, record.held) == (before.fields, before.tricks, before.held)
        and length == before.frame_end - before.frame_start
        and are_equal(scan.frames, before.frame_start, scan.frames, record.frame_start, length)
    )
