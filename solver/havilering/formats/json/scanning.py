"""A kernel that finds the games in a piece of JSON text, and takes out what varies from game to game.

Those values are parsed strictly. All the rest of a record is its *frame*, which is only skipped and compared with the
frame before: the caller must have one record of each frame read in full. Nothing here knows the rules.

Each step takes the place where it starts, and returns the place after what it read. On anything unexpected it returns
the end of the text, where a 0 stands that no later step accepts. So nothing is checked until a record is over.
"""

from typing import Annotated, NamedTuple

import numpy as np

from havilering.jit import (
    Int8s,
    Int16s,
    Int64s,
    Layout,
    Records,
    UInt8s,
    as_int64,
    bit,
    helper,
    inline,
    kernel,
    unsigned,
)
from havilering.rules.cards import RANKS, SUITS
from havilering.rules.game import ROWS_KEY

KEYS = ("dealer", "total", "number", "hand", "hands", ROWS_KEY)  # whose values vary; the numbers come first
DEALER, TOTAL, NUMBER, HAND, HANDS, ROWS = range(len(KEYS))
NAME_BITS = 5  # a trick's categories are packed into one number, the first highest, each as 1 + its place in `names`
PADDING = b"\0" * 4  # must follow the text
_MOST_NAMES = 2**NAME_BITS - 1
_MOST_CATEGORIES = 12
_MOST_DIGITS = 18
_LONGEST_FRAME = 1 << 13
_SHORTEST_GAME = 100  # bytes
_QUOTE, _COMMA, _COLON, _BACKSLASH, _SPACE, _TAB, _LINE_FEED, _ZERO = b'",:\\ \t\n0'
_OPEN_LIST, _CLOSE_LIST, _OPEN_OBJECT, _CLOSE_OBJECT = b"[]{}"


class Scanned(Layout):
    """One record. Places are in bytes."""

    start: int
    end: int
    line: int  # how many line feeds come before its start
    last_line: int
    goes_on: int  # whether it has the frame of the record before, and only spaces or a comma part them
    has_comma: int
    keys: int  # a set of those that it has
    numbers: Annotated[Int64s, 4]  # by key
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
    key_lengths: Annotated[Int64s, len(KEYS)]
    key_bytes: Annotated[UInt8s, len(KEYS), 32]
    name_count: int
    names: Annotated[Int64s, _MOST_NAMES, 2]  # where each category's name first starts and ends, with its quotes
    value: int  # that the last step read
    reached: int  # where a record first went wrong


class Scan(NamedTuple):
    scanner: Scanner
    records: Records[Scanned]
    frames: UInt8s


def new_scan(length: int) -> Scan:
    scanner = Scanner()
    for table, letters in ((scanner.rank_of, RANKS), (scanner.suit_of, SUITS)):
        table[:] = -1
        table[list(letters.encode())] = range(len(letters))
    for index, key in enumerate(KEYS):
        scanner.key_lengths[index] = len(key) + 2
        scanner.key_bytes[index, : len(key) + 2] = list(f'"{key}"'.encode())
    return Scan(scanner, Scanned.array(length // _SHORTEST_GAME + 1), np.empty(length + _LONGEST_FRAME, np.uint8))


@inline
def _byte(text: UInt8s, at: int) -> int:
    return as_int64(text[unsigned(at)])


@inline
def _fail(text: UInt8s) -> int:
    return len(text) - 4


@inline
def _past_spaces(text: UInt8s, at: int) -> int:
    byte = _byte(text, at)
    while byte <= _SPACE and (byte == _SPACE or byte == _LINE_FEED or byte == _TAB):
        at += 1
        byte = _byte(text, at)
    return at


@inline
def _past(text: UInt8s, at: int, mark: int) -> int:
    if _byte(text, at) == mark:
        return at + 1
    at = _past_spaces(text, at)
    return at + 1 if _byte(text, at) == mark else _fail(text)


@inline
def _past_card(scanner: Scanner, text: UInt8s, at: int) -> int:
    at = _past(text, at, _QUOTE)
    rank, suit = scanner.rank_of[text[unsigned(at)]], scanner.suit_of[text[unsigned(at + 1)]]
    scanner.value = 4 * rank + suit
    return at + 3 if (rank | suit) >= 0 and _byte(text, at + 2) == _QUOTE else _fail(text)


@inline
def _past_number(scanner: Scanner, text: UInt8s, at: int, most: int) -> int:
    start = at = _past_spaces(text, at)
    value = 0
    while _ZERO <= _byte(text, at) <= _ZERO + 9 and at - start < _MOST_DIGITS:
        value = 10 * value + _byte(text, at) - _ZERO
        at += 1
    scanner.value = min(value, most)
    is_sound = at > start and value <= most and (at == start + 1 or _byte(text, start) != _ZERO)
    return at if is_sound else _fail(text)


@inline
def _past_seat(scanner: Scanner, text: UInt8s, at: int) -> int:
    at = _past_spaces(text, at)
    scanner.value = _byte(text, at) & 3
    return at + 1 if _byte(text, at) & ~3 == _ZERO else _fail(text)


@inline
def _past_string(text: UInt8s, at: int) -> int:
    """From its opening quote."""
    at += 1
    while _byte(text, at) != _QUOTE:
        if at >= _fail(text):
            return _fail(text)
        at += 2 if _byte(text, at) == _BACKSLASH else 1
    return at + 1


@inline
def _are_equal(one: UInt8s, start: int, other: UInt8s, other_start: int, length: int) -> bool:
    differences = 0
    for offset in range(length):
        differences |= _byte(one, start + offset) ^ _byte(other, other_start + offset)
    return differences == 0


@helper
def _past_name(scanner: Scanner, text: UInt8s, at: int) -> int:
    """A category's. Its value is 1 + its place among the names so far."""
    start = _past_spaces(text, at)
    at = _past_string(text, start) if _byte(text, start) == _QUOTE else _fail(text)
    if at == _fail(text):
        return at
    for index in range(scanner.name_count):
        known = scanner.names[index, 0]
        if scanner.names[index, 1] - known == at - start and _are_equal(text, known, text, start, at - start):
            scanner.value = index + 1
            return at
    if scanner.name_count == _MOST_NAMES:
        return _fail(text)
    scanner.names[scanner.name_count, 0] = start
    scanner.names[scanner.name_count, 1] = at
    scanner.name_count += 1
    scanner.value = scanner.name_count
    return at


@inline
def _past_categories(scanner: Scanner, text: UInt8s, at: int) -> int:
    at = _past_spaces(text, _past(text, at, _OPEN_LIST))
    packed = 0
    if _byte(text, at) != _CLOSE_LIST:
        for count in range(1, _MOST_CATEGORIES + 1):
            at = _past_spaces(text, _past_name(scanner, text, at))
            packed = packed << NAME_BITS | scanner.value
            if _byte(text, at) != _COMMA or count == _MOST_CATEGORIES:
                break
            at += 1
    scanner.value = packed
    return _past(text, at, _CLOSE_LIST)


@helper
def _past_hands(scanner: Scanner, text: UInt8s, at: int, record: Scanned) -> int:
    for seat in range(4):
        at = _past(text, _past(text, at, _COMMA if seat else _OPEN_LIST), _OPEN_LIST)
        held = 0
        while True:
            at = _past_spaces(text, _past_card(scanner, text, at))
            record.hands[seat, unsigned(held)] = scanner.value
            held += 1
            if _byte(text, at) != _COMMA or held == 13:
                break
            at += 1
        at = _past(text, at, _CLOSE_LIST) if seat == 0 or held == record.held else _fail(text)
        record.held = held
    return _past(text, at, _CLOSE_LIST)


@helper
def _past_rows(scanner: Scanner, text: UInt8s, at: int, record: Scanned) -> int:
    at = _past(text, at, _OPEN_LIST)
    for trick in range(13):
        at = _past(text, at, _OPEN_LIST)
        for place in range(4):
            at = _past_card(scanner, text, _past(text, _past(text, at, _COMMA if place else _OPEN_LIST), _OPEN_LIST))
            record.cards[trick, place] = scanner.value
            at = _past(text, _past_seat(scanner, text, _past(text, at, _COMMA)), _CLOSE_LIST)
            record.seats[trick, place] = scanner.value
        at = _past_seat(scanner, text, _past(text, _past(text, at, _CLOSE_LIST), _COMMA))
        record.winners[trick] = scanner.value
        at = _past_number(scanner, text, _past(text, at, _COMMA), 2**15 - 1)
        record.scores[trick] = scanner.value
        at = _past_categories(scanner, text, _past(text, at, _COMMA))
        record.categories[trick] = scanner.value
        record.tricks = trick + 1
        at = _past_spaces(text, _past(text, at, _CLOSE_LIST))
        if _byte(text, at) != _COMMA or trick == 12:
            break
        at += 1
    return _past(text, at, _CLOSE_LIST)


@inline
def _past_other_value(text: UInt8s, at: int) -> int:
    """Up to the comma or the brace that ends it."""
    depth, last = 0, min(at + _LONGEST_FRAME, _fail(text))
    while at < last:
        byte = _byte(text, at)
        if depth == 0 and (byte == _COMMA or byte == _CLOSE_OBJECT):
            return at
        depth += (byte == _OPEN_LIST or byte == _OPEN_OBJECT) - (byte == _CLOSE_LIST or byte == _CLOSE_OBJECT)
        at = _past_string(text, at) if byte == _QUOTE else at + 1
    return _fail(text)


@inline
def _key_at(scanner: Scanner, text: UInt8s, start: int, end: int) -> int:
    for key in range(ROWS + 1):
        if scanner.key_lengths[key] == end - start and _are_equal(scanner.key_bytes[key], 0, text, start, end - start):
            return key
    return -1


@inline
def _add_to_frame(scan: Scan, record: Scanned, text: UInt8s, start: int, end: int) -> bool:
    filled = record.frame_end
    if filled - record.frame_start + end - start > _LONGEST_FRAME:
        return False
    for offset in range(end - start):
        scan.frames[unsigned(filled + offset)] = text[unsigned(start + offset)]
    record.frame_end = filled + end - start
    return True


@helper
def _read_record(scan: Scan, text: UInt8s, at: int, record: Scanned) -> bool:
    """From its opening brace."""
    scanner = scan.scanner
    record.start = framed = at
    record.keys = 0
    while True:
        scanner.reached = key_start = _past_spaces(text, at + 1)
        if _byte(text, key_start) != _QUOTE:
            return False
        key_end = _past_string(text, key_start)
        key = _key_at(scanner, text, key_start, key_end)
        at = _past(text, key_end, _COLON)
        if key < 0:
            at = _past_other_value(text, at)
        elif record.keys & bit(key) or not _add_to_frame(scan, record, text, framed, at):
            return False
        else:
            record.keys |= bit(key)
            if key == HANDS:
                at = _past_hands(scanner, text, at, record)
            elif key == ROWS:
                at = _past_rows(scanner, text, at, record)
            else:
                at = _past_number(scanner, text, at, 2**62)
                record.numbers[key] = scanner.value
            framed = at = _past_spaces(text, at)
        if _byte(text, at) != _COMMA:
            break
    record.end = at + 1
    has_play = record.keys & bit(HANDS) and record.keys & bit(ROWS) and record.held == record.tricks
    return bool(has_play and _byte(text, at) == _CLOSE_OBJECT and _add_to_frame(scan, record, text, framed, at + 1))


@inline
def _line_feeds(text: UInt8s, start: int, end: int) -> int:
    count = 0
    for offset in range(end - start):
        count += text[unsigned(start + offset)] == _LINE_FEED
    return count


@inline
def _join(scan: Scan, text: UInt8s, before: Scanned, record: Scanned) -> None:
    at = _past_spaces(text, before.end)
    record.has_comma = _byte(text, at) == _COMMA
    length = record.frame_end - record.frame_start
    record.goes_on = (
        _past_spaces(text, at + record.has_comma) == record.start
        and length == before.frame_end - before.frame_start
        and _are_equal(scan.frames, before.frame_start, scan.frames, record.frame_start, length)
    )


@kernel("the reader of JSON")
def scan_games(scan: Scan, text: UInt8s) -> int:
    """Fill `records` with each that it recognises, and return how many."""
    count = at = counted_to = line = frames_filled = 0
    while at < _fail(text) and count < len(scan.records):
        if _byte(text, at) != _OPEN_OBJECT:
            at += 1
            continue
        record = scan.records[count]
        record.frame_start = record.frame_end = frames_filled
        if not _read_record(scan, text, at, record):
            at = scan.scanner.reached
            continue
        record.line = line + _line_feeds(text, counted_to, record.start)
        record.last_line = line = record.line + _line_feeds(text, record.start, record.end)
        if count:
            _join(scan, text, scan.records[count - 1], record)
        at = counted_to = record.end
        frames_filled = record.frame_end
        count += 1
    return count
