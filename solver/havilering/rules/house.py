"""What each category is worth, and whether runs wrap."""

from collections.abc import Mapping
from typing import Any

from havilering.errors import UsageError, require_range

JACK, DEALERS_JACK, LAST = "J. Havel", "J. Havel (d)", "Last"
COMBINATION_POINTS = {
    "15": 1, "31": 3, "Pair": 2, "Prial": 9, "Morny": 12,
    "3-run": 3, "4-run": 9, "3-ruffle": 4, "4-ruffle": 10, "Flush": 1,
}  # fmt: skip
STANDARD_POINTS = COMBINATION_POINTS | {JACK: 3, DEALERS_JACK: 6, LAST: 2}
MOST_POINTS = 100  # keeps every total within 16 bits
_OLDER_NAMES = {
    "Jack Havel": JACK, "Jack Havel (dealer won)": DEALERS_JACK, "Final trick": LAST, "Double prial": "Morny",
    "Run of 3": "3-run", "Run of 4": "4-run", "Running flush of 3": "3-ruffle", "Running flush of 4": "4-ruffle",
}  # fmt: skip
_NAMES = {name.lower(): name for name in STANDARD_POINTS} | {old.lower(): new for old, new in _OLDER_NAMES.items()}


def category_name(name: str) -> str:
    """Today's name for a category. An unknown name is returned as it is."""
    return name if name in STANDARD_POINTS else _NAMES.get(" ".join(name.lower().split()), name)


class Rules:
    """House rules: `Rules({"Pair": 0}, wrap=False)`. A category worth 0 is not listed, and nothing takes its place."""

    __slots__ = ("_hash", "_points", "_wrap")

    def __init__(self, points: Mapping[str, int] | None = None, *, wrap: bool = True) -> None:
        if not isinstance(wrap, bool):
            raise UsageError(f"wrap must be true or false, not {wrap!r}")
        if not isinstance(points, Mapping | None):
            raise UsageError(f"points must be a mapping of categories to points, not {points!r}")
        given: dict[str, int] = {}
        for name, value in (points or {}).items():
            if (category := category_name(str(name))) not in STANDARD_POINTS:
                raise UsageError(f"{name!r} is not a category; they are {', '.join(STANDARD_POINTS)}")
            if category in given:
                raise UsageError(f"the points of {category} are given twice")
            given[category] = require_range(f"the points of {category}", value, 0, MOST_POINTS)
        self._points = STANDARD_POINTS | given
        self._wrap = wrap
        self._hash = hash((*self._points.values(), wrap))

    @property
    def wrap(self) -> bool:
        return self._wrap

    def __getitem__(self, category: str) -> int:
        return self._points[category]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and (self._points, self._wrap) == (other._points, other._wrap)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Rules({self.to_json()['points']}, wrap={self.wrap})"

    def to_json(self) -> dict[str, Any]:
        changed = {name: value for name, value in self._points.items() if value != STANDARD_POINTS[name]}
        return {"points": changed, "wrap": self.wrap}


STANDARD = Rules()


def rules_field(rules: Rules) -> dict[str, Any]:
    """How a result records its rules: not at all when they are standard."""
    return {} if rules == STANDARD else {"rules": rules.to_json()}
