"""JSON values one at a time, from an object, a list or JSON Lines, in constant memory.

This uses the standard decoder, since msgspec cannot say where a value ends or notice a repeated key.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from havilering.errors import ReadError, TooLargeError
from havilering.files.streams import text_up_to
from havilering.formats.defaults import MOST_RECORD, Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json.fields import TOO_DEEP
from havilering.formats.text.significant import first_that_matters, normalised, not_understood
from havilering.rules.game import GAME_FORMAT
from havilering.rules.notation import shortened

# Between records there may also be comment lines, and the fence of a Markdown block.
BETWEEN_RECORDS = re.compile(r"(?:[\s\ufeff]+|(?:```|//|#)[^\n]*)*+")
# A list of records, rather than one partition's list of tricks.
_LIST_OF_RECORDS = re.compile(r'\[\s*(?:[{\]]|\[\s*(?:\[|"[^"]{7,}"))')
_RECORD_AT_MARGIN = re.compile(r"\n(?=\{|\[\[)")
_OUR_GAME = f'{{"format":"{GAME_FORMAT}"'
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
        self._name, self._text, self._rest, self._defaults = name, start, rest, defaults
        self._singly_until = 0  # a line number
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
            elif index is None and (entry := self._block_of_games()):
                yield entry
            else:
                place = Place(self._name, self._line)._replace(path=() if index is None else (f"$[{index}]",))
                index = None if index is None else index + 1
                try:
                    yield Entry(place, self._decode())
                except ReadError as error:
                    yield Entry(place, error)
                    if not self._skip_to_next_record():
                        return
        if index is not None:
            yield Entry(Place(self._name, self._line), ReadError("the list is cut short: there is no closing ]"))

    def _block_of_games(self) -> RawEntry | None:
        """Hundreds of games at once, where they stand just as we write them."""
        if self._line < self._singly_until or not self._text.startswith(_OUR_GAME, self._at):
            return None
        lines = self._text[self._at : self._text.rfind("\n", self._at, self._at + MOST_RECORD) + 1]
        count = lines.count("\n")
        self._singly_until = self._line + max(count, 1)
        if len(lines) < MOST_RECORD // 2:  # too few to be worth loading the compiled checker
            return None
        from havilering.formats.json.bulk_reading import games_in_lines

        if not (batch := games_in_lines(lines.encode(), self._defaults)):
            return None
        entry = Entry(Place(self._name, self._line), batch)
        self._move(self._at + len(lines))
        return entry

    def _refill(self) -> None:
        if not self._ended and len(self._text) - self._at <= MOST_RECORD:
            more = text_up_to(self._rest, MOST_RECORD)
            self._text, self._at, self._ended = self._text[self._at :] + more, 0, len(more) <= MOST_RECORD

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _peek(self) -> str:
        while True:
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
            raise ReadError(f"not valid JSON at line {line}, column {error.colno}: {cause}") from None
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
