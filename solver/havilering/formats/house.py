"""House rules, from a TOML file or from the `rules` field of a result."""

import tomllib
from typing import Any

from havilering.errors import ReadError, TooLargeError, UsageError
from havilering.formats.fields import wrong
from havilering.formats.source import MOST_RECORD, Source, decoded, name_of, opened
from havilering.rules.house import Rules


def rules_from(fields: Any, path: str) -> Rules:
    """Points may stand under `points` or beside `wrap`. An unknown name is refused, since it is likely a slip."""
    if not isinstance(fields, dict):
        raise wrong(path, "an object", fields)
    loose = dict(fields)
    points = loose.pop("points", {})
    if not isinstance(points, dict):
        raise wrong(f"{path}: points", "a table of categories", points)
    if twice := loose.keys() & points.keys():
        raise ReadError(f"{path}: {twice.pop()!r} is given twice")
    given = loose | points  # a `wrap` written below [points] belongs to that table
    wrap = given.pop("wrap", True)
    try:
        return Rules(given, wrap=wrap)
    except UsageError as error:
        raise ReadError(f"{path}: {error}") from None


def load_rules(source: Source) -> Rules:
    """Read house rules from a TOML file."""
    name = name_of(source)
    try:
        with opened(source) as file:
            text = decoded(file.read(4), file).read(MOST_RECORD + 1)
        if len(text) > MOST_RECORD:
            raise TooLargeError(f"{name}: it is longer than the limit of {MOST_RECORD >> 20} MB")
        fields = tomllib.loads(text.replace("\xa0", " "))
    except OSError as error:
        raise ReadError(f"{name}: {error.strerror or error}") from None
    except (ValueError, RecursionError) as error:
        raise ReadError(f'{name}: not valid TOML: {error}. A name with a space needs quotes: "J. Havel" = 3') from None
    if not fields:
        raise ReadError(f"{name}: it sets no rules")
    return rules_from(fields, name)
