"""Typed values out of decoded JSON, with errors that give the path."""

import re
from typing import Any

from havilering.errors import HavileringError, ReadError, TooLargeError
from havilering.formats.defaults import MOST_DEPTH
from havilering.rules.cards import CARD_INDEX, SUIT_NAMES, SUIT_SYMBOLS, Cards, seasonal_suit
from havilering.rules.notation import parse_cards, shortened, words

_WHOLE_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,18}(\.0*)?\s*")
TOO_DEEP = f"it is nested more than {MOST_DEPTH} deep"
COMPASS = "NESW"
_SEAT_NAMES = {name: seat for seat, full in enumerate(("NORTH", "EAST", "SOUTH", "WEST")) for name in (full, full[0])}
_SUIT_WORDS = {name.upper() + end: suit for suit, name in SUIT_NAMES.items() for end in ("", "S")} | {
    symbol: suit for suit, symbol in SUIT_SYMBOLS.items()
}


def wrong(path: str, wanted: str, value: Any) -> ReadError:
    return ReadError(f"{path} is missing" if value is None else f"{path} must be {wanted}, not {shortened(value)}")


def integer(value: Any, path: str) -> int:
    if type(value) is int and abs(value) < 2**63:
        return value
    if isinstance(value, str | float) and _WHOLE_NUMBER.fullmatch(str(value)):
        return int(str(value).partition(".")[0])
    raise wrong(path, "a whole number", value)


def named_seat(name: str) -> int | None:
    return _SEAT_NAMES.get(name.strip().upper())


def seat(value: Any, path: str) -> int:
    if isinstance(value, str) and (named := named_seat(value)) is not None:
        return named
    if not 0 <= (number := integer(value, path)) <= 3:
        raise wrong(path, "a seat from 0 to 3", value)
    return number


def flag(value: Any, path: str) -> bool:
    if (text := str(value).strip().lower()) not in ("true", "false"):
        raise wrong(path, "true or false", value)
    return text == "true"


def items(value: Any, path: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list):
        raise wrong(path, "a list", value)
    if length is not None and len(value) != length:
        raise ReadError(f"{path} has {len(value)} items, not {length}")
    return value


def text(value: Any, path: str) -> str:
    if not isinstance(value, str):
        raise wrong(path, "text", value)
    return value if value.isascii() else value.encode(errors="replace").decode()  # JSON can spell half a character


def cards(value: Any, path: str) -> Cards:
    try:
        return parse_cards(value if isinstance(value, str) else items(value, "it"))
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None


def card(value: Any, path: str) -> str:
    if isinstance(value, str) and value in CARD_INDEX:
        return value
    if len(found := cards(text(value, path), path)) != 1:
        raise wrong(path, "one card", value)
    return found[0]


def suit(value: Any, path: str) -> str:
    name = "".join(words(text(value, path))).upper()
    try:
        if name != "TODAY":  # a file must mean the same on any day
            return seasonal_suit(_SUIT_WORDS.get(name, name))
    except HavileringError:
        pass
    raise wrong(path, "D, H, S or C", value)


def require_shallow(value: Any) -> None:
    level = [value]
    for _ in range(MOST_DEPTH):
        containers = (
            item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
        )
        if not (level := [child for container in containers for child in container]):
            return
    raise TooLargeError(TOO_DEEP)
