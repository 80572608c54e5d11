"""JSON values one at a time, from an object, a list or JSON Lines, in constant memory.

This uses the standard decoder, since msgspec cannot say where a value ends or notice a repeated key.
"""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from havilering.errors import ReadError, TooLargeError, at_line
from havilering.formats.bulk.pieces import TextStream, pieces_of
from havilering.formats.bulk.scanned import FIELDS
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json.fields import TOO_DEEP
from havilering.formats.text.leftovers import first_that_matters, not_understood
from havilering.rules.notation import normalised, shortened

if TYPE_CHECKING:
    from havilering.formats.bulk.runs import RunFinder

# Between records there may also be comment lines, and the fence of a Markdown block.
BETWEEN_RECORDS = re.compile(r"(?:[\s\ufeff]+|(?:```|//|#)[^\n]*)*+")
# A list of records, rather than one partition's list of tricks.
_LIST_OF_RECORDS = re.compile(r'\[\s*(?:[{\]]|\[\s*(?:\[|"[^"]{7,}"))')
_NEXT_IN_A_LINE = r'\}\s*,\s*(?=\{\s*"format")'
_STRING_OR_ODD_SPACE = re.compile(r'("(?:[^"\\\n]|\\.)*+")|[^\S\x00-\x7f]')
_UP_TO_LAST_RECORD = re.compile(r".*\}\s*,?\s*(?=\{)", re.DOTALL)
_TO_THE_END = re.compile(r",?\s*\Z")
_TOO_LONG = f"one record is longer than the limit of {MOST_RECORD >> 20} MB"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if (first := fields.setdefault(key, value)) is not value and first != value:
            raise ReadError(f"the key {shortened(key)} is given twice, with different values")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _object_of(text: str, scanned_fields: int) -> dict[str, Any]:
    """The scanner must have seen every field, which it would not if a key were repeated or spelt with escapes."""
    pairs = json.loads(text, object_pairs_hook=list)
    found = sum(1 << FIELDS.index(key) for key, value in pairs if key in FIELDS and value is not None)
    if found != scanned_fields or len(dict(pairs)) < len(pairs):
        raise ValueError("the scanner missed a field")
    return dict(_DECODER.decode(text))


def _new_finder(defaults: Defaults) -> "RunFinder":
    from havilering.formats.bulk.runs import RunFinder
    from havilering.formats.json.scanning import scan_json

    return RunFinder(scan_json, _object_of, defaults)


class JsonStream(TextStream):
    def __init__(self, name: str, start: str, rest: Iterator[str], defaults: Defaults) -> None:
        pieces = pieces_of(start, rest, _UP_TO_LAST_RECORD, lambda: _new_finder(defaults), defaults.workers)
        super().__init__(name, pieces, defaults)
        self._comment_fault: tuple[int, str] | None = None  # a comment that may matter, and its line

    def __iter__(self) -> Iterator[RawEntry]:
        index: int | None = None  # within a list of records
        lacks_a_comma = False
        while (character := self._peek()) or self._comment_fault:
            if self._comment_fault:
                line, comment = self._comment_fault
                self._comment_fault = None
                yield Entry(Place(self._name, line), not_understood(comment))
            elif index is None and _LIST_OF_RECORDS.match(self._text, self._at):
                index = 0
                self._move(self._at + 1)
            elif index is not None and character in ",]":
                index, lacks_a_comma = index if character == "," else None, False
                self._move(self._at + 1)
            elif lacks_a_comma:
                lacks_a_comma = False
                fault = f"not valid JSON at column {self._column_of(self._at)}: a comma is missing before this record"
                yield Entry(Place(self._name, self._line, item=index), ReadError(fault))
            elif (run := self._run_here()) and run.commas == (0 if index is None else len(run.batch) - 1):
                yield self._taken(run, index)
                index, lacks_a_comma = None if index is None else index + len(run.batch), index is not None
            else:
                place, indent = Place(self._name, self._line, item=index), self._column_of(self._at) - 1
                index = None if index is None else index + 1
                try:
                    yield Entry(place, self._decode())
                    lacks_a_comma = index is not None
                except ReadError as error:
                    if self._skip_to_next_record(indent):
                        yield Entry(place, error)
                        continue
                    with_the_rest = type(error)(f"{error}; anything after it was not read")
                    with_the_rest.line = error.line
                    yield Entry(place, with_the_rest)
                    return
        if index is not None:
            yield Entry(Place(self._name, self._line), ReadError("the list is cut short: there is no closing ]"))

    def _is_near_a_run(self) -> bool:
        """Then no comment can be cut short by the end of the text, and no more need be joined on."""
        return bool(self._runs) or _TO_THE_END.match(self._text, self._at) is not None

    def _peek(self) -> str:
        while True:
            self._refill(0)
            if not self._is_near_a_run():
                self._refill()
            space = BETWEEN_RECORDS.match(self._text, self._at)
            assert space
            if space[0].strip() and first_that_matters(normalised(space[0])):
                self._comment_fault = (
                    self._line + space[0].count("\n", 0, len(space[0]) - len(space[0].lstrip())),
                    space[0],
                )
            if space.end() == self._at:
                return self._text[self._at : self._at + 1]
            self._move(space.end())

    def _decode(self) -> Any:
        self._refill()
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except RecursionError:
            raise TooLargeError(TOO_DEEP) from None
        except json.JSONDecodeError as error:
            found = self._text[error.pos : error.pos + 1]
            if found.isspace() and not found.isascii():
                rest = _STRING_OR_ODD_SPACE.sub(lambda part: part[1] or " ", self._text[self._at :])
                if rest != self._text[self._at :]:
                    self._text = self._text[: self._at] + rest
                    return self._decode()
            unclosed = error.msg.startswith("Unterminated") and len(self._text) - self._at > MOST_RECORD
            if unclosed or error.pos - self._at >= MOST_RECORD - 16:
                raise TooLargeError(_TOO_LONG) from None
            line = self._line + self._text.count("\n", self._at, error.pos)
            cause = error.msg.removesuffix(" at").lower() if found else "it is cut short"
            starts_a_later_line = line > self._line and self._text[error.pos - 1 : error.pos + 1] == "\n{"
            with at_line(self._line if starts_a_later_line or not found else line):
                where = "" if starts_a_later_line else f" at column {self._column_of(error.pos)}"
                raise ReadError(
                    f"not valid JSON{where}: {'it is cut short' if starts_a_later_line else cause}"
                ) from None
        except ValueError:
            raise TooLargeError("it holds a number with thousands of digits") from None
        if end - self._at > MOST_RECORD:
            raise TooLargeError(_TOO_LONG)
        self._move(end)
        return value

    def _skip_to_next_record(self, indent: int) -> bool:
        """Find a record that is indented as the bad one was, or is at the margin, or is next in a list on one line."""
        start = re.compile(rf"\n(?:[ \t]{{{min(indent, 99)}}})?(?=\{{|\[\[)|{_NEXT_IN_A_LINE}")
        while not (margin := start.search(self._text, self._at)):
            if self._ended:
                return False
            self._move(max(self._at, len(self._text) - 200))
            self._refill()
        self._move(margin.end())
        return True
