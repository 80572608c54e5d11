"""JSON values one at a time, from an object, a list or JSON Lines, in constant memory.

This uses the standard decoder, since msgspec cannot say where a value ends or notice a repeated key.
"""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from havilering.errors import ReadError, TooLargeError
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json.fields import TOO_DEEP
from havilering.formats.json.pieces import pieces_of
from havilering.formats.text.significant import first_that_matters, normalised, not_understood
from havilering.rules.notation import shortened

if TYPE_CHECKING:
    from havilering.formats.json.bulk_reading import Run

# Between records there may also be comment lines, and the fence of a Markdown block.
BETWEEN_RECORDS = re.compile(r"(?:[\s\ufeff]+|(?:```|//|#)[^\n]*)*+")
# A list of records, rather than one partition's list of tricks.
_LIST_OF_RECORDS = re.compile(r'\[\s*(?:[{\]]|\[\s*(?:\[|"[^"]{7,}"))')
_RECORD_AT_MARGIN = re.compile(r"\n(?=\{|\[\[)")
_TO_THE_END = re.compile(r",?\s*\Z")
_TOO_LONG = f"one record is longer than the limit of {MOST_RECORD >> 20} MB"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if (first := fields.setdefault(key, value)) is not value and first != value:
            raise ReadError(f"the key {shortened(key)} is given twice, with different values")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


class JsonStream:
    def __init__(self, name: str, start: str, rest: Iterator[str], defaults: Defaults) -> None:
        self._name, self._defaults = name, defaults
        self._pieces = pieces_of(start, rest, defaults)
        self._text = ""
        self._dropped = 0  # characters that came before `_text`
        self._margin = 0  # those of them that are on its first line
        self._runs: deque[tuple[int, Run]] = deque()  # each with the place of its piece in the whole text
        self._comment_fault: tuple[int, str] | None = None  # a comment that may matter, and its line
        self._at, self._line, self._ended = 0, 1, False

    def __iter__(self) -> Iterator[RawEntry]:
        index: int | None = None  # within a list of records
        while (character := self._peek()) or self._comment_fault:
            if self._comment_fault:
                line, comment = self._comment_fault
                self._comment_fault = None
                yield Entry(Place(self._name, line), not_understood(comment))
            elif index is None and _LIST_OF_RECORDS.match(self._text, self._at):
                index = 0
                self._move(self._at + 1)
            elif index is not None and character in ",]":
                index = index if character == "," else None
                self._move(self._at + 1)
            elif run := self._run_here(is_in_a_list=index is not None):
                for assumption in run.assumptions:
                    self._defaults.tell(assumption)
                yield Entry(Place(self._name, self._line, item=index, lines=run.lines), run.batch)
                self._at += run.end - run.start
                self._line += run.last_line
                index = None if index is None else index + len(run.batch)
            else:
                place = Place(self._name, self._line, item=index)
                index = None if index is None else index + 1
                try:
                    yield Entry(place, self._decode())
                except ReadError as error:
                    yield Entry(place, error)
                    if not self._skip_to_next_record():
                        return
        if index is not None:
            yield Entry(Place(self._name, self._line), ReadError("the list is cut short: there is no closing ]"))

    def _run_here(self, is_in_a_list: bool) -> "Run | None":
        """Games that are already read and checked, if they start just here."""
        while self._runs and (ahead := self._runs[0][0] + self._runs[0][1].start - self._dropped - self._at) <= 0:
            _, run = self._runs.popleft()
            if ahead == 0 and (is_in_a_list or not run.has_commas):
                return run
        return None

    def _refill(self, length: int = MOST_RECORD) -> None:
        """Until more than so many characters are in hand."""
        while not self._ended and len(self._text) - self._at <= length:
            if (piece := next(self._pieces, None)) is None:
                self._ended = True
                return
            self._runs += ((self._dropped + len(self._text), run) for run in piece.runs)
            self._dropped += self._at
            self._margin = self._column_of(self._at) - 1
            self._text, self._at = self._text[self._at :] + piece.text, 0

    def _column_of(self, at: int) -> int:
        line_start = self._text.rfind("\n", 0, at) + 1
        return 1 + at - line_start + (0 if line_start else self._margin)

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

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
                self._text = self._text.replace(found, " ")
                return self._decode()
            unclosed = error.msg.startswith("Unterminated") and len(self._text) - self._at > MOST_RECORD
            if unclosed or error.pos - self._at >= MOST_RECORD - 16:
                raise TooLargeError(_TOO_LONG) from None
            line = self._line + self._text.count("\n", self._at, error.pos)
            cause = error.msg.removesuffix(" at").lower() if found else "it is cut short"
            raise ReadError(f"not valid JSON at line {line}, column {self._column_of(error.pos)}: {cause}") from None
        except ValueError:
            raise TooLargeError("it holds a number with thousands of digits") from None
        if end - self._at > MOST_RECORD:
            raise TooLargeError(_TOO_LONG)
        self._move(end)
        return value

    def _skip_to_next_record(self) -> bool:
        while not (margin := _RECORD_AT_MARGIN.search(self._text, self._at)):
            if self._ended:
                return False
            self._move(max(self._at, len(self._text) - 2))
            self._refill()
        self._move(margin.end())
        return True
