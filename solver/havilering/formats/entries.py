"""What the reader passes along: a record or an error, and where it stands."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from havilering.errors import HavileringError
from havilering.rules.cards import COMPASS_POINTS, SEAT_NUMBERS
from havilering.rules.seats import seat_names

Value_co = TypeVar("Value_co", covariant=True)
Converted = TypeVar("Converted")


class Place(NamedTuple):
    source: str
    number: int | None = None
    unit: Literal["line", "row"] = "line"
    path: tuple[str, ...] = ()  # within the JSON that starts there
    compass: bool = False  # whether the record there calls its seats N, E, S and W
    players: tuple[str, ...] = ()  # that it names
    item: int | None = None  # its place in a JSON list of records
    lines: Any = None  # for a batch, an array of how many lines below the first each game starts; by default one each

    def __str__(self) -> str:
        where = [] if self.number is None else [f"{self.unit} {self.number}"]
        return ", ".join([self.source, *where, *([] if self.item is None else [f"$[{self.item}]"]), *self.path])

    @property
    def seats(self) -> tuple[str, ...]:
        """As the record there calls them."""
        return seat_names(self.players, COMPASS_POINTS if self.compass else SEAT_NUMBERS)

    def inside(self, step: str) -> "Place":
        return self._replace(path=(*self.path, step))

    def plus(self, offset: int) -> "Place":
        """Of one game of a batch."""
        number = (self.number or 0) + (offset if self.lines is None else int(self.lines[offset]))
        return self._replace(number=number, item=None if self.item is None else self.item + offset, lines=None)

    def locate(self, error: HavileringError) -> HavileringError:
        seats = dict.fromkeys(re.findall(r"\bseat ([0-3])\b", str(error)) if self.compass else ())
        key = ", ".join(f"seat {seat} is {self.seats[int(seat)]}" for seat in seats)
        place = self._replace(number=error.line) if error.line else self
        return type(error)(f"{place}: {error}" + (f" ({key})" if key else ""))


class Notice(str):
    """A message with a place of its own. Any other is about the record that was being read."""

    place: Place | int  # A number is a line of that record's file.

    def __new__(cls, text: str, place: Place | int) -> "Notice":
        notice = super().__new__(cls, text)
        notice.place = place
        return notice


@dataclass(frozen=True)
class Entry(Generic[Value_co]):
    place: Place
    value: Value_co | HavileringError

    def unwrapped(self) -> Value_co:
        if isinstance(self.value, HavileringError):
            raise self.value
        return self.value

    def then(self, work: Callable[[Value_co], Converted]) -> "Entry[Converted]":
        """What `work` makes of the value. An error of its own is given this place; an earlier one is passed on."""
        if isinstance(self.value, HavileringError):
            return Entry(self.place, self.value)
        try:
            return Entry(self.place, work(self.value))
        except HavileringError as error:
            return Entry(self.place, self.place.locate(error))

    def with_place(self) -> "Entry[tuple[Place, Value_co]]":
        return self.then(lambda value: (self.place, value))

    def converted(self, convert: Callable[[Value_co], Converted]) -> "Entry[Converted]":
        """The same for a raw entry, whose error does not yet name its place."""
        if isinstance(self.value, HavileringError):
            return Entry(self.place, self.place.locate(self.value))
        return self.then(convert)


RawEntry = Entry[object]  # decoded JSON, or a batch of games that is already checked
