"""CSV and TSV under a header. A cell whose column says what it is gets that name before it, as in `dealer: E`."""

import csv
import re

from havilering.rules.notation import normalised

_PREFIXES = {
    "dealer": "dealer: ", "dlr": "dealer: ", "leader": "leader: ", "season": "season: ", "seasonalsuit": "season: ",
    "ranks": "ranks: ", "seat": "seat ", "vul": "vul: ", "vulnerable": "vul: ", "vulnerability": "vul: ",
    "spades": "♠ ", "hearts": "♥ ", "diamonds": "♦ ", "clubs": "♣ ", "♠": "♠ ", "♥": "♥ ", "♦": "♦ ", "♣": "♣ ",
}  # fmt: skip
_SEAT_COLUMN = re.compile(r"north|east|south|west|[nesw]|seat[0-9]")
_VALUE = re.compile(r"[0-9]+|[dhc]|winter|spring|summer|autumn|(?:10|[2-9tjqka])[shdc♠♥♦♣]|.*\..*\..*")
_NUMBERED_HEADER = re.compile(
    r"\b([a-z])1\W{1,4}(?:\1)2\W{1,4}(?:\1)3\W{1,4}(?:\1)4\b", re.IGNORECASE
)  # c2 would be a card
_MAY_BE_HEADER = re.compile("|".join(_PREFIXES), re.IGNORECASE)
_LONGEST_HEADER = 2000


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return [line]


class _Header:
    def __init__(self, line: str) -> None:
        self.delimiter = max(",;\t|", key=line.count)
        self.cells = cells_of(normalised(line), self.delimiter)
        self.names = [re.sub(r"[\s_*]", "", cell.lower()) for cell in self.cells]

    @property
    def is_real(self) -> bool:
        """`dealer,E` is a fact, not a header; and so is a line with a colon."""
        seats = sum(bool(_SEAT_COLUMN.fullmatch(name)) for name in self.names)
        has_values = seats not in (0, 4) or any(_VALUE.fullmatch(name) or ":" in name for name in self.names)
        is_season = {"season", "seasonalsuit"} & set(self.names) and {"spades", "hearts", "diamonds", "clubs"} & set(
            self.names
        )
        names_given = sum(map(bool, self.names))
        return names_given > 1 + bool(is_season) and not has_values and not _PREFIXES.keys().isdisjoint(self.names)

    def remainder(self) -> str:
        """The names that are not ours to explain: seats, for the next stage, and any others."""
        return " | ".join(cell for cell, name in zip(self.cells, self.names, strict=True) if name not in _PREFIXES)

    def explained(self, line: str) -> str | None:
        """None for a line that is no row of this table."""
        cells = cells_of(line, self.delimiter)
        if len(cells) < len([name for name in self.names if name]):
            return None
        names = self.names + [""] * (len(cells) - len(self.names))
        parts = []
        for name, cell in zip(names, cells, strict=False):
            prefix = _PREFIXES.get(name, "")
            is_explained = name == "seat" and not cell.isdecimal()
            parts.append(cell if is_explained or not (cell or prefix[:1] in "♠♥♦♣") else prefix + cell)
        return " | ".join(parts) if any(cells) else ""


class Columns:
    """Give it a text's lines in order."""

    def __init__(self) -> None:
        self._header: _Header | None = None

    def explained(self, line: str) -> str:
        if ":" not in line:
            line = _NUMBERED_HEADER.sub("", line)
        may_be_header = len(line) < _LONGEST_HEADER and _MAY_BE_HEADER.search(line)
        if may_be_header and (candidate := _Header(line)).is_real:
            self._header = candidate
            return candidate.remainder()
        explained = self._header.explained(line) if self._header else None
        return line if explained is None else explained
