"""House rules as one line of text, both ways. A category's name holds no comma, so commas can part the changes."""

import re
from typing import Any

from havilering.errors import ReadError
from havilering.rules.house import SETTINGS, STANDARD, STANDARD_POINTS, Rules, all_fields, definitions_of
from havilering.rules.notation import shortened

_NAMED = [name for name in SETTINGS if name != "wrap"]  # written as a name and a value
_SETTING = re.compile(rf"({'|'.join(_NAMED)}) (\w{{1,20}})")
_VALUE = re.compile(r"(\w) counts ([0-9]{1,3})")
_OWN = re.compile(r'"(.+)" ([0-9]{1,3}) for (?:a count of ([0-9]{1,3})|the ranks (\w+))')


def changes_text(rules: Rules) -> str:
    given = rules.to_json()
    changes = [f"{name} {points}" for name, points in given["points"].items()]
    changes += ["runs do not wrap"] * (not rules.wrap)
    changes += [f"{key} {given[key]}" for key in _NAMED if key in given]
    changes += [f"{rank} counts {value}" for rank, value in given.get("values", {}).items()]
    for own in definitions_of(rules).own:
        makers = f"the ranks {own.ranks}" if own.ranks else f"a count of {own.count}"
        changes.append(f'"{own.name}" {own.points} for {makers}')
    return ", ".join(changes)


def _change(text: str) -> tuple[str | None, str, object]:
    """The table that it belongs to, if any; its key; and its value."""
    if text == "runs do not wrap":
        return None, "wrap", False
    if found := _SETTING.fullmatch(text):
        is_number = isinstance(all_fields(STANDARD)[found[1]], int) and found[2].isdecimal()
        return None, found[1], int(found[2]) if is_number else found[2]
    if found := _VALUE.fullmatch(text):
        return "values", found[1], int(found[2])
    if found := _OWN.fullmatch(text):
        makers = {"ranks": found[4]} if found[4] else {"count": int(found[3])}
        return "categories", found[1], {**makers, "points": int(found[2])}
    category, _, points = text.rpartition(" ")
    if category not in STANDARD_POINTS or not re.fullmatch("[0-9]{1,9}", points):
        raise ReadError(f"cannot read the house rule {shortened(text)}; write one like `Pair 0`")
    return "points", category, int(points)


def changes_in(text: str) -> dict[str, Any]:
    """As the `rules` of a record."""
    rules: dict[str, Any] = {}
    for change in text.split(","):
        table, key, value = _change(change.strip())
        target = rules if table is None else rules.setdefault(table, {})
        if key in target:
            raise ReadError(f"the house rule {shortened(key)} is given twice")
        target[key] = value
    return rules
