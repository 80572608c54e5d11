"""House rules, from a TOML file, a mapping, or the `rules` field of a result."""

import os
import tomllib
from collections.abc import Mapping
from typing import Any

from havilering.errors import ReadError, TooLargeError, UsageError
from havilering.files.sources import Source, decoded, name_of, opened, read_prefix
from havilering.rules.house import STANDARD_POINTS, Rules, category_name
from havilering.rules.notation import shortened

RulesLike = Rules | str | os.PathLike[str] | Mapping[str, Any]
_MOST_CHARACTERS = 1 << 20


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
    for key in loose.keys() - {"wrap"}:
        if category_name(str(key)) not in STANDARD_POINTS:
            categories = ", ".join(STANDARD_POINTS)
            raise UsageError(
                f"unknown key {shortened(key)}; the keys are wrap, points, and the categories {categories}"
            )
    given = loose | dict(points)  # a `wrap` written below [points] belongs to that table
    wrap = given.pop("wrap", True)
    return Rules(given, wrap=wrap)


def rules_from(fields: object, place: str) -> Rules:
    try:
        return _rules_of_mapping(fields)
    except UsageError as error:
        raise ReadError(f"{place}: {error}") from None


def load_rules(source: Source) -> Rules:
    """Read house rules from a TOML file."""
    name = name_of(source)
    try:
        with opened(source) as file:
            text = decoded(read_prefix(file), file).read(_MOST_CHARACTERS + 1)
        if len(text) > _MOST_CHARACTERS:
            raise TooLargeError(f"{name}: it is longer than the limit of 1 MB")
        fields = tomllib.loads(text.removeprefix("\ufeff").replace("\xa0", " "))
    except OSError as error:
        raise ReadError(f"{name}: {error.strerror or error}") from None
    except (ValueError, RecursionError) as error:
        raise ReadError(f'{name}: not valid TOML: {error}. A name with a space needs quotes: "J. Havel" = 3') from None
    if not fields:
        raise ReadError(f"{name}: it sets no rules")
    return rules_from(fields, name)


def as_rules(rules: RulesLike) -> Rules:
    """What a caller gave for `rules=`."""
    if isinstance(rules, Rules):
        return rules
    return load_rules(rules) if isinstance(rules, str | os.PathLike) else _rules_of_mapping(rules)
