"""The keys of a JSON record. One that may matter is either understood or refused; any other is passed over."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from havilering.errors import ReadError
from havilering.formats.text.leftovers import first_that_matters
from havilering.rules.deal import ORIGIN_FIELDS
from havilering.rules.game import ROWS_KEY
from havilering.rules.notation import normalised, shortened
from havilering.rules.standing import STANDING_KEYS

VIEWER_KEY = "viewer"  # the link to all the variations that the viewer had

_OF_ALL = {"format", "rules", "ranks", VIEWER_KEY}
_OF_HANDS = {*_OF_ALL, *ORIGIN_FIELDS, "hands", "dealer", "leader", "seasonal_suit", "players", *STANDING_KEYS}
_KNOWN = {
    "trick": {*_OF_ALL, "cards", "points", "categories", "winner"},
    "partition": {*_OF_ALL, "tricks", "points", "cursor"},
    "deal": {*_OF_HANDS, "trick", "line"},
    "game": {
        *_OF_HANDS,
        ROWS_KEY,
        "tricks",
        "total",
        "complete",
        "stand_in_cards",
        "gameID",
        "logVersion",
        "playerCount",
    },
}
_ALL_KNOWN = set().union(*_KNOWN.values())
_ALIASES = {"season": "seasonal_suit", "dealerindex": "dealer", "dealerseat": "dealer", "houserules": "rules"}
_TELLING = re.compile(r"dealer|lead|season|seat|trump|north|east|south|west|^hands$|^tricks?$|^(suit|dlr|turn|[nesw])$")


def _squeezed(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


_OUR_SPELLING = {_squeezed(key): key for key in _ALL_KNOWN} | _ALIASES


@functools.lru_cache(maxsize=256)
def _our_spelling(key: str) -> str:
    return _OUR_SPELLING.get(_squeezed(key), key)


def with_our_keys(value: dict[str, Any]) -> dict[str, Any]:
    """`Dealer`, `seasonalSuit`, `season` and the like, as we spell them."""
    if value.keys() <= _ALL_KNOWN:
        return value
    renamed: dict[str, Any] = {}
    for key, item in value.items():
        ours = _our_spelling(key)
        if renamed.get(ours) is None:
            renamed[ours] = item
        elif item is not None and item != renamed[ours]:
            raise ReadError(f"{ours} is given twice, with different values; one of the keys is {shortened(key)}")
    return renamed


def _keys_and_texts(key: str, item: object) -> Iterator[tuple[str, str]]:
    yield key, item if isinstance(item, str) else ""
    if isinstance(item, dict):
        for inner_key, inner in item.items():
            yield from _keys_and_texts(inner_key, inner)
    elif isinstance(item, list):
        for inner in item:
            yield from _keys_and_texts("", inner)


def require_known_keys(value: dict[str, Any], kind: str) -> None:
    """Remarks on a game are let be, since its play shows its dealer and its scores its season."""
    for key in sorted(value.keys() - _KNOWN[kind]):
        if value[key] is None:
            continue
        for inner_key, text in _keys_and_texts(key, value[key]):
            names_something = _TELLING.search(_squeezed(inner_key).replace("least", ""))
            if names_something or (kind == "deal" and first_that_matters(normalised(text))):
                known = ", ".join(sorted(_KNOWN[kind] - {"format", VIEWER_KEY, *ORIGIN_FIELDS, *STANDING_KEYS}))
                raise ReadError(f"the key {shortened(key)} may matter, but is not read for a {kind}, which has {known}")
