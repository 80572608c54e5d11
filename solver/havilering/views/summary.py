"""One line about many results."""

from collections import Counter
from typing import Any

from havilering.formats.results import each, size_of
from havilering.views.records import counted

_NOUNS = {"GameBatch": "game", "PartitionBatch": "partition", "Rows": "row", "Statistics": "row"}
_PLURALS = {"analysis": "analyses", "match": "matches"}


class Summary:
    def __init__(self) -> None:
        self.count = 0
        self._kinds: Counter[str] = Counter()
        self._values: Counter[int] = Counter()
        self._notes: Counter[str] = Counter()

    def add(self, result: Any) -> None:
        self.count += size_of(result)
        if noun := _NOUNS.get(type(result).__name__):
            self._kinds[noun] += len(result)
            self._values.update(result.totals.tolist() if noun == "game" else ())
            return
        for item in each(result):
            noun = type(item).__name__.lower()
            self._kinds[noun] += 1
            if noun == "verdict":
                self._notes["valid" if item.valid else "invalid"] += 1
            elif noun == "game":
                self._values[item.total] += 1
            elif noun in ("analysis", "extreme"):
                self._values[item.value] += 1
                self._notes[item.status] += 1

    def text(self) -> str:
        details = [f"{count:,} {note}" for note, count in self._notes.items()]
        if values := self._values:
            name, low, high = "total" if "game" in self._kinds else "value", min(values), max(values)
            mean = sum(value * times for value, times in values.items()) / values.total()
            details.append(f"{name} {low}" if low == high else f"{name}s {low} to {high}, mean {mean:.2f}")
        kinds = ", ".join(counted(count, noun, _PLURALS.get(noun)) for noun, count in self._kinds.items())
        return kinds + (f" ({'; '.join(details)})" if details else "")
