"""House rules, from a TOML file, a mapping, or the `rules` field of a result."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from havilering.errors import ReadError, TooLargeError, UsageError
from havilering.files.streams import Source, decoded, name_of, opened, read_prefix
from havilering.rules.house import STANDARD, STANDARD_POINTS, Rules, category_name
from havilering.rules.notation import shortened

RulesLike = Rules | str | os.PathLike[str] | Mapping[str, Any] | None
_MOST_CHARACTERS = 1 << 20
_SETTINGS = ("wrap", "trumps", "ranks", "target", "values", "categories")


def _rules_of_mapping(fields: object) -> Rules:
    """Points may stand under `points` or beside `wrap`. An unknown name is refused, since it is likely a slip."""
    if not isinstance(fields, Mapping):
        raise UsageError(f"rules must be a table of categories, not {shortened(fields)}")
    loose = dict(fields)
    points = loose.pop("points", {})
    if not isinstance(points, Mapping):
        raise UsageError(f"points must be a table of categories, not {shortened(points)}")
    if twice := loose.keys() & points.keys():
        raise UsageError(f"{twice.pop()!r} is given twice")
    for key in loose.keys() - set(_SETTINGS):
        if category_name(str(key)) not in STANDARD_POINTS:
            keys = f"{', '.join(_SETTINGS)}, points, and the categories {', '.join(STANDARD_POINTS)}"
            raise UsageError(f"unknown key {shortened(key)}; the keys are {keys}")
    given = loose | dict(points)  # in TOML, a setting written below [points] belongs to that table
    settings = {key: given.pop(key) for key in _SETTINGS if key in given}
    return Rules(given, **settings)


def _toml_fault(error: Exception, text: str) -> str:
    """The parser names only a line, so quote it: it shows the key."""
    found = re.search(r"at line ([0-9]+)", str(error))
    line = text.split("\n")[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]
    if re.search("overwrite|twice|Duplicate|mutate|redefine", str(error)):
        return f"a key is given twice, in {shortened(line.strip())}: {error}"
    return f'not valid TOML: {error}, in {shortened(line.strip())}. Text needs quotes: trumps = "none", "J. Havel" = 3'


def rules_from(fields: object, place: str) -> Rules:
    try:
        return _rules_of_mapping(fields)
    except UsageError as error:
        raise ReadError(f"{place}: {error}") from None


def rules_from_json(text: str, place: str) -> Rules:
    """For a format that holds them as text."""
    try:
        return rules_from(json.loads(text), place)
    except (ValueError, RecursionError):
        raise ReadError(f"{place} is not JSON: {shortened(text)}") from None


def load_rules(source: Source) -> Rules:
    """Read house rules from a TOML file."""
    name = name_of(source)
    text = ""
    try:
        with opened(source) as file:
            text = decoded(read_prefix(file), file).read(_MOST_CHARACTERS + 1)
        if len(text) > _MOST_CHARACTERS:
            raise TooLargeError(f"{name}: it is longer than the limit of 1 MB")
        fields = tomllib.loads(text.removeprefix("\ufeff").replace("\xa0", " "))
    except OSError as error:
        raise ReadError(f"{name}: {error.strerror or error}") from None
    except (ValueError, RecursionError) as error:
        raise ReadError(f"{name}: {_toml_fault(error, text)}") from None
    if not fields:
        raise ReadError(f"{name}: it sets no rules")
    return rules_from(fields, name)


def as_rules(rules: RulesLike) -> Rules:
    """What a caller gave for `rules=`."""
    if isinstance(rules, Rules | None):
        return rules or STANDARD
    return load_rules(rules) if isinstance(rules, str | os.PathLike) else _rules_of_mapping(rules)
