"""The parts of a report, as plain data. Views turn them into a page, pictures and spreadsheets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from havilering.rules.game import Game

Place = Any  # along a chart's axis: a number or a name


class Series(NamedTuple):
    name: str
    values: Mapping[Place, float]
    margins: Mapping[Place, float] = {}  # half of each 95% interval
    is_baseline: bool = False  # what the others are set beside


@dataclass(frozen=True)
class Chart:
    """A figure that can stand alone. Its sentence says what it shows, and whether that is exact or measured.

    `rows` are bars that lie down, for places with long names. Shares are drawn as percentages.
    """

    name: str  # of its files
    title: str
    sentence: str
    place_label: str
    value_label: str
    series: Sequence[Series]
    kind: Literal["bars", "rows", "lines"] = "bars"
    is_share: bool = False
    marks: Mapping[str, float] = field(default_factory=dict)  # places to point out
    label_of: Callable[[Any], str] = str  # a named place, in words

    @property
    def places(self) -> list[Place]:
        longest_first = sorted(self.series, key=lambda series: -len(series.values))
        places = list(dict.fromkeys(place for series in longest_first for place in series.values))
        return places if any(isinstance(place, str) for place in places) else sorted(places)


class Heading(NamedTuple):
    text: str


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


class Pictures(NamedTuple):
    games: Mapping[str, Game]  # by caption


Part = Heading | Table | Chart | Pictures | str  # a string is a paragraph
