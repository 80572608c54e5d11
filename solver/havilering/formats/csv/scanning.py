"""The scanners of our CSV files: a row for each game, or a row for each trick of a partition. See `formats/bulk/`."""

from collections.abc import Sequence

import numpy as np

from havilering.formats.bulk.scanned import (
    HANDS,
    LINE_FEED,
    NUMBER_FIELDS,
    TRICKS,
    ZERO,
    Scan,
    Scanned,
    Scanner,
    add_to_frame,
    begin_record,
    byte_at,
    card_at,
    end_record,
    fail,
    past_digits,
)
from havilering.jit import Int8s, Int64s, UInt8s, as_int64, bit, helper, inline, kernel

# A column of a game holds one of the numbers, by its field; or else one of these.
_FRAME = -1
_FIRST_HAND = len(NUMBER_FIELDS)
_LINE = _FIRST_HAND + 4
_CONTENTS = {name: index for index, name in enumerate([*NUMBER_FIELDS, "hand0", "hand1", "hand2", "hand3", "line"])}

_QUOTE, _SPACE = b'" '


@inline
def _past(text: UInt8s, at: int, mark: int) -> int:
    return at + 1 if byte_at(text, at) == mark else fail(text)


@inline
def _next_line(text: UInt8s, at: int) -> int:
    while at < fail(text) and byte_at(text, at) != LINE_FEED:
        at += 1
    return at + 1


@inline
def _past_any_cell(text: UInt8s, at: int, delimiter: int) -> int:
    if byte_at(text, at) != _QUOTE:
        while at < fail(text) and byte_at(text, at) != delimiter and byte_at(text, at) != LINE_FEED:
            at = fail(text) if byte_at(text, at) == _QUOTE else at + 1
        return at
    while byte_at(text, at) == _QUOTE:  # a doubled quote looks like one quoted text after another
        at += 1
        while at < fail(text) and byte_at(text, at) != _QUOTE:
            at += 1
        at = _past(text, at, _QUOTE)
    return at


@inline
def _past_cards(scanner: Scanner, text: UInt8s, at: int, cards: Int8s, first: int, most: int) -> int:
    """Read a cell of cards, perhaps quoted, into `cards` from its item `first` on. The value is how many."""
    is_quoted = byte_at(text, at) == _QUOTE
    at += is_quoted
    for count in range(most):
        card = card_at(scanner, text, at)
        if card < 0:
            return fail(text)
        cards[(first + count) // cards.shape[1], (first + count) % cards.shape[1]] = card
        scanner.value = count + 1
        at += 2
        if byte_at(text, at) != _SPACE or count + 1 == most:
            break
        at += 1
    return _past(text, at, _QUOTE) if is_quoted else at


@inline
def _past_cell(scan: Scan, text: UInt8s, at: int, content: int, delimiter: int, record: Scanned) -> int:
    scanner = scan.scanner
    if content == _FRAME:
        end = _past_any_cell(text, at, delimiter)
        return end if add_to_frame(scan, record, text, at, end + 1) else fail(text)
    if content == _LINE:
        at = _past_cards(scanner, text, at, record.cards, 0, 52)
        record.tricks = scanner.value // 4
        return at if scanner.value % 4 == 0 else fail(text)
    if content >= _FIRST_HAND:
        at = _past_cards(scanner, text, at, record.hands, 13 * (content - _FIRST_HAND), 13)
        is_even = record.held == 0 or record.held == scanner.value
        record.held = scanner.value
        return at if is_even else fail(text)
    if ZERO <= byte_at(text, at) <= ZERO + 9:
        at = past_digits(scanner, text, at, 2**62)
        record.numbers[content] = scanner.value
        record.fields |= bit(content)
    return at


@kernel("the reader of many records")
def _scan_games(scan: Scan, contents: Int64s, delimiter: int, text: UInt8s) -> int:
    count = start = end_of_last = as_int64(0)
    while start < fail(text) and count < len(scan.records):
        record, at = begin_record(scan, count, start), start
        for column in range(len(contents)):
            at = _past_cell(scan, text, at, contents[column], delimiter, record)
            if column + 1 < len(contents):
                at = _past(text, at, delimiter)
        if byte_at(text, at) != LINE_FEED:
            start = _next_line(text, start)
            continue
        record.end = at + 1
        record.fields |= bit(HANDS) | bit(TRICKS)
        end_record(scan, text, count, start == end_of_last)
        start = end_of_last = record.end
        count += 1
    return count


def scan_games(columns: Sequence[str], delimiter: str, scan: Scan, text: UInt8s) -> int:
    return _scan_games(scan, np.array([_CONTENTS.get(name, _FRAME) for name in columns]), ord(delimiter), text)


@helper
def _read_partition(scanner: Scanner, text: UInt8s, delimiter: int, record: Scanned) -> bool:
    """A partition is known to be over only once a row with another number begins."""
    at, number = record.start, -1
    while True:
        record.end = at
        at = _past(text, past_digits(scanner, text, at, 2**62), delimiter)
        if at == fail(text) or (record.tricks and scanner.value != number):
            return at != fail(text)
        if record.tricks == 13:
            return False
        number = scanner.value
        for place in range(4):
            at = _past_cards(scanner, text, at, record.cards, 4 * record.tricks + place, 1)
            at = _past(text, at, delimiter if place < 3 else LINE_FEED)
        record.tricks += 1


@kernel("the reader of many records")
def _scan_partitions(scan: Scan, delimiter: int, text: UInt8s) -> int:
    count = start = end_of_last = as_int64(0)
    while start < fail(text) and count < len(scan.records):
        record = begin_record(scan, count, start)
        if not _read_partition(scan.scanner, text, delimiter, record):
            start = _next_line(text, start)
            continue
        record.fields = bit(TRICKS)
        end_record(scan, text, count, start == end_of_last)
        start = end_of_last = record.end
        count += 1
    return count


def scan_partitions(delimiter: str, scan: Scan, text: UInt8s) -> int:
    return _scan_partitions(scan, ord(delimiter), text)
