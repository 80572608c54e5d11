"""The scanner of JSON. It parses strictly the fields that vary, and only skips the frame. See `formats/bulk/`."""

from typing import Annotated

from havilering.formats.bulk.scanned import (
    CURSOR,
    FIELDS,
    HANDS,
    LINE_FEED,
    MAX_CATEGORIES,
    MAX_FRAME,
    MAX_NAMES,
    NAME_BITS,
    ROWS,
    TRICKS,
    ZERO,
    Scan,
    Scanned,
    Scanner,
    add_to_frame,
    are_equal,
    begin_record,
    byte_at,
    card_at,
    end_record,
    fail,
    past_digits,
)
from havilering.jit import Int8s, Int64s, Layout, UInt8s, as_int64, bit, helper, inline, kernel, unsigned

_QUOTE, _COMMA, _COLON, _BACKSLASH, _SPACE, _TAB, _START_OF_NULL = b'",:\\ \tn'
_OPEN_LIST, _CLOSE_LIST, _OPEN_OBJECT, _CLOSE_OBJECT = b"[]{}"


class _Keys(Layout):
    """The fields' keys, with their quotes. Only read."""

    lengths: Annotated[Int64s, len(FIELDS)]
    letters: Annotated[UInt8s, len(FIELDS), 32]


@inline
def _past_spaces(text: UInt8s, at: int) -> int:
    byte = byte_at(text, at)
    while byte <= _SPACE and (byte == _SPACE or byte == LINE_FEED or byte == _TAB):
        at += 1
        byte = byte_at(text, at)
    return at


@inline
def _past(text: UInt8s, at: int, mark: int) -> int:
    if byte_at(text, at) == mark:
        return at + 1
    at = _past_spaces(text, at)
    return at + 1 if byte_at(text, at) == mark else fail(text)


@inline
def _past_card(scanner: Scanner, text: UInt8s, at: int) -> int:
    at = _past(text, at, _QUOTE)
    scanner.value = card = card_at(scanner, text, at)
    return at + 3 if card >= 0 and byte_at(text, at + 2) == _QUOTE else fail(text)


@inline
def _past_number(scanner: Scanner, text: UInt8s, at: int, most: int) -> int:
    return past_digits(scanner, text, _past_spaces(text, at), most)


@inline
def _past_seat(scanner: Scanner, text: UInt8s, at: int) -> int:
    at = _past_spaces(text, at)
    scanner.value = byte_at(text, at) & 3
    return at + 1 if byte_at(text, at) & ~3 == ZERO else fail(text)


@inline
def _past_string(text: UInt8s, at: int) -> int:
    """From its opening quote."""
    at += 1
    while byte_at(text, at) != _QUOTE:
        if at >= fail(text):
            return fail(text)
        at += 2 if byte_at(text, at) == _BACKSLASH else 1
    return at + 1


@helper
def _past_name(scanner: Scanner, text: UInt8s, at: int) -> int:
    """A category's. Its value is 1 + its place among the names so far."""
    start = _past_spaces(text, at)
    at = _past_string(text, start) if byte_at(text, start) == _QUOTE else fail(text)
    if at == fail(text):
        return at
    for index in range(scanner.name_count):
        known = scanner.names[index, 0]
        if scanner.names[index, 1] - known == at - start and are_equal(text, known, text, start, at - start):
            scanner.value = index + 1
            return at
    if scanner.name_count == MAX_NAMES:
        return fail(text)
    scanner.names[scanner.name_count, 0] = start
    scanner.names[scanner.name_count, 1] = at
    scanner.name_count += 1
    scanner.value = scanner.name_count
    return at


@inline
def _past_categories(scanner: Scanner, text: UInt8s, at: int) -> int:
    at = _past_spaces(text, _past(text, at, _OPEN_LIST))
    packed = 0
    if byte_at(text, at) != _CLOSE_LIST:
        for count in range(1, MAX_CATEGORIES + 1):
            at = _past_spaces(text, _past_name(scanner, text, at))
            packed = packed << NAME_BITS | scanner.value
            if byte_at(text, at) != _COMMA or count == MAX_CATEGORIES:
                break
            at += 1
    scanner.value = packed
    return _past(text, at, _CLOSE_LIST)


@helper
def _past_card_lists(scanner: Scanner, text: UInt8s, at: int, lists: Int8s) -> tuple[int, int, int]:
    """Read lists of cards that are all equally long. Also return how many there are, and their length."""
    count = length = 0
    at = _past(text, at, _OPEN_LIST)
    while True:
        at = _past(text, at, _OPEN_LIST)
        filled = 0
        while True:
            at = _past_spaces(text, _past_card(scanner, text, at))
            lists[unsigned(count), unsigned(filled)] = scanner.value
            filled += 1
            if byte_at(text, at) != _COMMA or filled == lists.shape[1]:
                break
            at += 1
        at = _past_spaces(text, _past(text, at, _CLOSE_LIST)) if count == 0 or filled == length else fail(text)
        count, length = count + 1, filled
        if byte_at(text, at) != _COMMA or count == len(lists):
            return _past(text, at, _CLOSE_LIST), count, length
        at += 1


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
        if byte_at(text, at) != _COMMA or trick == 12:
            break
        at += 1
    return _past(text, at, _CLOSE_LIST)


@inline
def _past_other_value(text: UInt8s, at: int) -> int:
    """Up to the comma or the brace that ends it."""
    depth, last = 0, min(at + MAX_FRAME, fail(text))
    while at < last:
        byte = byte_at(text, at)
        if depth == 0 and (byte == _COMMA or byte == _CLOSE_OBJECT):
            return at
        depth += (byte == _OPEN_LIST or byte == _OPEN_OBJECT) - (byte == _CLOSE_LIST or byte == _CLOSE_OBJECT)
        at = _past_string(text, at) if byte == _QUOTE else at + 1
    return fail(text)


@inline
def _field_at(keys: _Keys, text: UInt8s, start: int, end: int) -> int:
    for field in range(ROWS + 1):
        if keys.lengths[field] == end - start and are_equal(keys.letters[field], 0, text, start, end - start):
            return field
    return -1


@inline
def _past_field(scanner: Scanner, text: UInt8s, at: int, field: int, record: Scanned) -> int:
    if field == ROWS:
        return _past_rows(scanner, text, at, record)
    if field == HANDS:
        at, count, record.held = _past_card_lists(scanner, text, at, record.hands)
        return at if count == 4 else fail(text)
    if field == TRICKS:
        at, record.tricks, length = _past_card_lists(scanner, text, at, record.cards)
        return at if length == 4 else fail(text)
    if field == CURSOR:
        record.cursor_start = at + 1
        at = _past_string(text, at) if byte_at(text, at) == _QUOTE else fail(text)
        record.cursor_end = at - 1
        return at
    at = past_digits(scanner, text, at, 2**62)
    record.numbers[field] = scanner.value
    return at


@helper
def _read_record(scan: Scan, keys: _Keys, text: UInt8s, record: Scanned) -> bool:
    """From its opening brace."""
    scanner = scan.scanner
    framed = at = record.start
    while True:
        scanner.reached = key_start = _past_spaces(text, at + 1)
        if byte_at(text, key_start) != _QUOTE:
            return False
        key_end = _past_string(text, key_start)
        field = _field_at(keys, text, key_start, key_end)
        at = _past_spaces(text, _past(text, key_end, _COLON))
        if field < 0 or byte_at(text, at) == _START_OF_NULL:
            at = _past_other_value(text, at)
        elif record.fields & bit(field) or not add_to_frame(scan, record, text, framed, at):
            return False
        else:
            record.fields |= bit(field)
            framed = at = _past_spaces(text, _past_field(scanner, text, at, field, record))
        if byte_at(text, at) != _COMMA:
            break
    record.end = at + 1
    has_cards = record.fields & (bit(HANDS) | bit(TRICKS)) != 0
    return has_cards and byte_at(text, at) == _CLOSE_OBJECT and add_to_frame(scan, record, text, framed, at + 1)


@kernel("the reader of many records")
def _scan(scan: Scan, keys: _Keys, text: UInt8s) -> int:
    count = at = end_of_last = as_int64(0)
    while at < fail(text) and count < len(scan.records):
        if byte_at(text, at) != _OPEN_OBJECT:
            at += 1
            continue
        record = begin_record(scan, count, at)
        if not _read_record(scan, keys, text, record):
            at = scan.scanner.reached
            continue
        gap = _past_spaces(text, end_of_last)
        record.has_comma = byte_at(text, gap) == _COMMA
        end_record(scan, text, count, _past_spaces(text, gap + record.has_comma) == record.start)
        at = end_of_last = record.end
        count += 1
    return count


def scan_json(scan: Scan, text: UInt8s) -> int:
    """Fill in each record that is recognised, and return how many there are."""
    keys = _Keys()
    for index, key in enumerate(FIELDS):
        keys.lengths[index] = len(key) + 2
        keys.letters[index, : len(key) + 2] = list(f'"{key}"'.encode())
    return _scan(scan, keys, text)
