"""The sets of rules that may be tried: a start, and the values that some keys of its rules file may take."""

import copy
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any, NamedTuple

from havilering.errors import UsageError
from havilering.rules.cards import RANKS
from havilering.rules.house import Rules, all_fields
from havilering.rules.house_files import points_key
from havilering.rules.notation import shortened

Value = int | bool | str
Key = tuple[str, ...]  # the path in a rules file, such as ("points", "15")
Vary = Mapping[str, Iterable[Value] | Value]

MOST_TO_SWEEP = 200
MOST_TO_SEARCH = 20_000
_RANGE = re.compile(r"(-?[0-9]{1,9})\s*(?:\.\.\.?|…)\s*(-?[0-9]{1,9})(?:\s*:\s*(-?[0-9]{1,9}))?")


class Candidate(NamedTuple):
    rules: Rules
    values: tuple[Value, ...]  # by key
    name: str


def _leaves(fields: Mapping[str, Any], path: Key = ()) -> Iterator[tuple[Key, Value]]:
    for name, value in fields.items():
        yield from _leaves(value, (*path, name)) if isinstance(value, dict) else [((*path, name), value)]


def _key_named(written: str, keys: Iterable[Key]) -> Key:
    by_name = {".".join(key).lower(): key for key in keys}
    plain = written.replace('"', "").strip()
    table, _, rest = plain.partition(".")
    name = rest if table.lower() == "points" else plain
    spellings = [plain.replace("values.10", "values.T"), f"categories.{name}.points", f"points.{points_key(name)}"]
    for spelling in spellings:
        if key := by_name.get(spelling.lower()):
            return key
    names = [".".join(key) for key in by_name.values() if key[0] != "values"] + [f"values.R for a rank R of {RANKS}"]
    raise UsageError(f"cannot vary {shortened(written)}: the keys are {', '.join(names)}")


def _values_in(text: str, like: Value) -> Iterator[Value]:
    """A list, in which any item may be a range."""
    for item in (part.strip().strip("\"'") for part in text.split(",")):
        if isinstance(like, bool):
            yield {"true": True, "false": False}.get(item.lower(), item)
        elif isinstance(like, str):
            yield item
        elif span := _RANGE.fullmatch(item):
            if int(span[1]) > int(span[2]):
                raise UsageError(f"the range {item} is empty; put its lower end first")
            if (step := int(span[3] or 1)) < 1:
                raise UsageError(f"the step of the range {item} must be 1 or more")
            yield from range(int(span[1]), int(span[2]) + 1, step)
        elif re.fullmatch(r"-?[0-9]{1,9}", item):
            yield int(item)
        else:
            raise UsageError(f"{shortened(item)} is not a whole number, or a range such as 1..3 or 61..121:30")


def parse_vary(texts: Iterable[str]) -> dict[str, str]:
    """From `KEY=VALUES`."""
    vary: dict[str, str] = {}
    for text in texts:
        key, equals, values = text.rpartition("=")
        if not equals:
            raise UsageError(f"cannot vary {shortened(text)}: write a key and its values, as in points.15=1..3")
        if key in vary:
            raise UsageError(f"{shortened(key)} is varied twice")
        vary[key] = values
    return vary


def distance(one: Iterable[Value], other: Iterable[Value]) -> tuple[int, int]:
    """How many keys differ, and the sum of the differences, in which a change of a word counts 1."""
    gaps = [
        abs(a - b) if isinstance(a, int) and isinstance(b, int) else int(a != b)
        for a, b in zip(one, other, strict=True)
    ]
    return sum(map(bool, gaps)), sum(gaps)


class Space:
    def __init__(self, start: Rules, vary: Vary) -> None:
        if not isinstance(vary, Mapping) or not vary:
            raise UsageError("name a key to vary and its values, such as points.15=1..3")
        self._fields = all_fields(start)
        self._start = dict(_leaves(self._fields))
        self._choices: dict[Key, list[Value]] = {}
        for written, given in vary.items():
            if (key := _key_named(str(written), self._start)) in self._choices:
                raise UsageError(f"{'.'.join(key)} is varied twice")
            try:
                self._choices[key] = self._checked_values(key, given)
            except UsageError as error:
                raise UsageError(f"cannot vary {'.'.join(key)}: {error}") from None
        self.start = Candidate(start, tuple(self._start[key] for key in self._choices), "start")

    def _rules_with(self, changes: Mapping[Key, Value]) -> Rules:
        fields = copy.deepcopy(self._fields)
        for (*tables, name), value in changes.items():
            table = fields
            for each in tables:
                table = table[each]
            table[name] = value
        return Rules(**fields)

    def _checked_values(self, key: Key, given: Iterable[Value] | Value) -> list[Value]:
        """Each as the rules themselves spell it."""
        listed = _values_in(given, self._start[key]) if isinstance(given, str) else given
        values = list(islice(listed, MOST_TO_SEARCH + 1)) if isinstance(listed, Iterable) else [listed]
        if not 0 < len(values) <= MOST_TO_SEARCH:
            raise UsageError(f"it needs from 1 to {MOST_TO_SEARCH:,} values")
        lowered = [value.lower() if key == ("trumps",) and isinstance(value, str) else value for value in values]
        return list(dict.fromkeys(dict(_leaves(all_fields(self._rules_with({key: each}))))[key] for each in lowered))

    def _candidates(self, choices: list[list[Value]], most: int, advice: str) -> list[Candidate]:
        if (size := math.prod(map(len, choices))) > most:
            raise UsageError(f"these values make {size:,} sets of rules, and the limit is {most:,}; {advice}")
        return [self._candidate(values) for values in product(*choices)]

    def _candidate(self, values: tuple[Value, ...]) -> Candidate:
        changes = dict(zip(self._choices, values, strict=True))
        shown = {key: str(value).lower() if isinstance(value, bool) else value for key, value in changes.items()}
        name = ", ".join(f"{'.'.join(key)}={shown[key]}" for key in changes if changes[key] != self._start[key])
        try:
            return Candidate(self._rules_with(changes), values, name or "no change")
        except UsageError as error:
            raise UsageError(f"with {name}: {error}") from None

    def to_sweep(self) -> list[Candidate]:
        return self._candidates(list(self._choices.values()), MOST_TO_SWEEP, "give fewer, or a want to search for")

    def to_search(self) -> list[Candidate]:
        """The start's own value is always among those of a key."""
        choices = [list(dict.fromkeys([self._start[key], *values])) for key, values in self._choices.items()]
        return self._candidates(choices, MOST_TO_SEARCH, "give fewer")

    def nearer(self, candidate: Candidate) -> list[Candidate]:
        """With one key put back; and then with one key a step nearer to the start."""
        put_back, stepped = [], []
        for place, (key, value) in enumerate(zip(self._choices, candidate.values, strict=True)):
            if value == (usual := self._start[key]):
                continue
            before, after = candidate.values[:place], candidate.values[place + 1 :]
            put_back.append(self._candidate((*before, usual, *after)))
            gap = distance([usual], [value])
            between = [each for each in self._choices[key] if each != usual and distance([usual], [each]) < gap]
            if between:
                step = min(between, key=lambda each: distance([value], [each]))
                stepped.append(self._candidate((*before, step, *after)))
        return put_back + stepped
