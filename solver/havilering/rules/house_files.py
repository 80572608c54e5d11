"""House rules, from a TOML file, a mapping, or the `rules` field of a result."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from havilering.errors import ReadError, TooLargeError, UsageError
from havilering.files.streams import Source, decoded, name_of, opened, read_head, text_up_to
from havilering.rules.category_words import WORDS, plural_of
from havilering.rules.house import KEYS, SETTINGS, STANDARD, STANDARD_POINTS, Rules, category_name
from havilering.rules.notation import shortened

RulesLike = Rules | str | os.PathLike[str] | Mapping[str, Any] | None
_MOST_CHARACTERS = 1 << 20
_TABLES = tuple(name for name, key in KEYS.items() if key.is_table)
_CURLY_QUOTES = "“”„‘’«»"
_NAMES_ON_PAGES = {
    spelling: category
    for category, (name, _) in WORDS.items()
    for spelling in (name.lower(), name.lower().replace("-", " "), plural_of(name).lower())
}


def points_key(name: str) -> str:
    """The category that a key of `points` means: by its own name or by that on our pages, in any case."""
    return _NAMES_ON_PAGES.get(" ".join(name.lower().split()), category_name(name))


def _put(table: dict[Any, Any], key: object, value: object) -> None:
    if key in table:
        raise UsageError(f"{shortened(key)} is given twice")
    table[key] = value


def _in_lower_case(fields: object) -> object:
    if not isinstance(fields, Mapping):
        return fields
    lowered: dict[object, object] = {}
    for key, value in fields.items():
        _put(lowered, str(key).lower(), value)
    return lowered


def _sort_out(table: str | None, fields: object, arguments: dict[str, Any]) -> None:
    """Add a table's entries to the arguments of `Rules`. `table` is None for the top of the file.

    In TOML a line belongs to the table above it, even across a blank line. So a setting may be found in any table.
    """
    if not isinstance(fields, Mapping):
        raise UsageError(f"{table or 'rules'} must be a table, not {shortened(fields)}")
    for written, value in fields.items():
        key = str(written).strip()
        is_own_category = table == "categories" and isinstance(value, Mapping)
        if key.lower() in SETTINGS and not is_own_category:
            _put(arguments, key.lower(), value.lower() if key.lower() == "trumps" and isinstance(value, str) else value)
        elif key.lower() in _TABLES and not is_own_category:
            _sort_out(key.lower(), {} if value is None else value, arguments)
        elif table in ("values", "categories"):
            _put(arguments.setdefault(table, {}), written, _in_lower_case(value))
        else:
            if key.upper() == "J" and isinstance(value, Mapping):  # TOML reads `J. Havel` as a table and its key
                raise UsageError('a key with a full stop needs quotes, as in "J. Havel" = 5')
            if table is None and points_key(key) not in STANDARD_POINTS:
                keys = f"{', '.join((*SETTINGS, *_TABLES))}, and the categories {', '.join(STANDARD_POINTS)}"
                raise UsageError(f"unknown key {shortened(key)}; the keys are {keys}")
            arguments.setdefault("points", []).append((key, value))


def _rules_of_mapping(fields: object) -> Rules:
    """Points may stand under `points` or beside `wrap`. An unknown name is refused, since it is likely a slip."""
    arguments: dict[str, Any] = {}
    _sort_out(None, fields, arguments)
    own_names = {str(name).strip().lower() for name in arguments.get("categories", ())}
    points: dict[str, Any] = {}
    for key, value in arguments.pop("points", ()):
        if key.lower() in own_names and category_name(key) not in STANDARD_POINTS:
            raise UsageError(f"points: {shortened(key)} is your own category, whose points stand under [categories]")
        _put(points, points_key(key), value)
    return Rules(points, **arguments)


def _toml_fault(error: Exception, text: str) -> str:
    """The parser names only a line, so quote it, and name the slip if it is a common one."""
    found = re.search(r"at line ([0-9]+)", str(error))
    line = (text.split("\n")[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]).strip()
    if re.search("overwrite|twice|Duplicate|mutate|redefine", str(error)):
        return f"a key is given twice, in {shortened(line)}: {error}"
    key, equals, value = (part.strip() for part in line.partition("#")[0].partition("="))
    advice = ""
    if any(quote in line for quote in _CURLY_QUOTES):
        advice = 'It has curly quotes; use straight ones, as in trumps = "none"'
    elif not equals and not line.startswith("["):
        advice = "A line needs an equals sign, as in Pair = 3"
    elif equals and not re.fullmatch(r"""[\w-]+(\.[\w-]+)*|".*"|'.*'""", key, re.ASCII):
        advice = f'A key with a space or a mark needs quotes: "{key[:40]}" = {value[:20]}'
    elif value.lower() in ("true", "false", "yes", "no", "on", "off") and key.lower() != "trumps":
        advice = "Write true or false, in lower case"
    elif re.fullmatch(r"[\w ]*[A-Za-z][\w ]*", value) and not re.fullmatch(r"[0-9]+ +[a-z ]+", value):
        advice = f'Text needs quotes: {key[:40]} = "{value[:20]}"'
    return f"not valid TOML: {error}, in {shortened(line)}. {advice}".removesuffix(". ")


def _without_nulls(value: object, depth: int = 4) -> object:
    """A database gives every row the keys of all the others, with nulls where it had none."""
    if not isinstance(value, dict) or not depth:
        return value
    return {key: _without_nulls(item, depth - 1) for key, item in value.items() if item is not None}


def rules_from(fields: object, place: str) -> Rules:
    try:
        return _rules_of_mapping(_without_nulls(fields))
    except UsageError as error:
        raise ReadError(f"{place}: {error}") from None


def rules_from_json(text: str, place: str) -> Rules:
    """For a format that holds them as text."""
    try:
        return rules_from(json.loads(text), place)
    except (ValueError, RecursionError):
        raise ReadError(f"{place} is not JSON: {shortened(text)}") from None


def _require_high_ace(fields: Mapping[str, Any], name: str) -> None:
    """A pack that begins with the ace and the two is an attempt at a low ace. It may stand in any table."""
    tables = [fields, *(value for value in fields.values() if isinstance(value, dict))]
    for pack in (value for table in tables for key, value in table.items() if key.strip().lower() == "ranks"):
        if isinstance(pack, str) and re.match(r"[\s,]*A[\s,]*2", pack, re.IGNORECASE):
            raise ReadError(
                f"{name}: ranks = {shortened(pack)} begins with the ace and the two, but the ace is always high. "
                "The key only says which ranks are in the pack; write the ace last"
            )


def load_rules(source: Source) -> Rules:
    """Read house rules from a TOML file."""
    name = name_of(source)
    text = ""
    try:
        with opened(source) as file:
            text = text_up_to(decoded(read_head(file), file), _MOST_CHARACTERS)
        if len(text) > _MOST_CHARACTERS:
            raise TooLargeError("it is longer than the limit of 1 MB")
        fields = tomllib.loads(text.removeprefix("\ufeff").replace("\xa0", " "))
    except OSError as error:
        raise ReadError(f"{name}: {error.strerror or error}") from None
    except ReadError as error:
        raise type(error)(f"{name}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise ReadError(f"{name}: {_toml_fault(error, text)}") from None
    if all(value == {} for value in fields.values()):
        raise ReadError(f"{name}: it sets no rules")
    _require_high_ace(fields, name)
    return rules_from(fields, name)


def as_rules(rules: RulesLike) -> Rules:
    """What a caller gave for `rules=`."""
    if isinstance(rules, Rules | None):
        return rules or STANDARD
    return load_rules(rules) if isinstance(rules, str | os.PathLike) else _rules_of_mapping(rules)


def changed_fields(rules: Rules) -> dict[str, Any]:
    """The least that a rules file must say."""
    usual = STANDARD.to_json()
    return {key: value for key, value in rules.to_json().items() if value != usual.get(key)}


def rules_file_text(rules: Rules) -> str:
    """A file must set something, so the standard rules state their target."""
    import tomli_w

    return tomli_w.dumps(changed_fields(rules) or {"target": rules.target})
