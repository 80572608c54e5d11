"""PBN, the bridge notation for deals. North, east, south and west are seats 0 to 3."""

import json
import re
from collections.abc import Iterator
from typing import Any

from havilering.errors import ReadError
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.fields import COMPASS
from havilering.rules.cards import RANKS
from havilering.rules.deal import Deal
from havilering.rules.house import STANDARD
from havilering.rules.notation import shortened

_SUIT_ORDER = "SHDC"
_TAG = re.compile(r'\[\s{0,8}(\w{1,40})\s{0,8}"((?:[^"\\]|\\.){0,2000})"\s{0,8}\]')
_BARE = re.compile(r'[\s"]{0,80}([NESW]\s?:\s?(?:-\s+){0,3}[\w-]{0,26}\.[\w-]{0,26}\.[\w-]{0,26}\.[^"]*)[\s"]*', re.I)
_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.){0,2000}")|\{[^{}]*\}|;[^\n]*|^%[^\n]*', re.MULTILINE)
# Tags other than Deal and Dealer are ours; bridge programs pass over them.
_KEYS = {"dealer": "dealer", "seasonalsuit": "seasonal_suit", "leader": "leader", "trick": "trick"}


def looks_like_pbn(text: str) -> bool:
    return bool(_TAG.search(text)) or any(_BARE.fullmatch(line) for line in text.split("\n", 200)[:200])


def _hands(deal: str) -> list[list[str]]:
    first, _, rest = deal.upper().partition(":")
    if first.strip() not in tuple(COMPASS) or len(holdings := rest.split()) != 4:
        raise ReadError(f"a PBN deal is a seat, a colon and four hands, not {shortened(deal)}")
    hands: list[list[str]] = [[], [], [], []]
    for offset, holding in enumerate(holdings):
        seat = (COMPASS.index(first.strip()) + offset) % 4
        if holding == "-":
            raise ReadError(f"the hand of seat {seat} is not given")
        if len(suits := holding.replace("10", "T").split(".")) != 4:
            raise ReadError(f"the hand of seat {seat} has {len(suits)} suits, not 4: {shortened(holding)}")
        for suit, ranks in zip(_SUIT_ORDER, suits, strict=True):
            if strays := set(ranks.strip("-")) - set(RANKS):
                raise ReadError(f"the hand of seat {seat} has {min(strays)!r}, which is not a rank")
            hands[seat] += [rank + suit for rank in ranks.strip("-")]
    return hands


def _entry(name: str, tags: dict[str, tuple[int, str]]) -> RawEntry:
    line, deal = tags["deal"]
    given: dict[str, Any] = {key: tags[tag][1] for tag, key in _KEYS.items() if tag in tags and tags[tag][1] not in "?"}
    try:
        if "houserules" in tags:
            given["rules"] = json.loads(tags["houserules"][1].replace('\\"', '"'))
        return Entry(Place(name, line), {"hands": _hands(deal), **given})
    except ReadError as error:
        return Entry(Place(name, line), error)
    except (ValueError, RecursionError):
        return Entry(Place(name, tags["houserules"][0]), ReadError("the HouseRules tag is not JSON"))


def pbn_entries(name: str, text: str) -> Iterator[RawEntry]:
    """A board ends at a blank line after its deal, or where one of its tags comes again."""
    text = _COMMENT.sub(lambda found: found[1] or "{}" + "\n{}" * found[0].count("\n"), text)
    tags: dict[str, tuple[int, str]] = {}
    for number, line in enumerate([*text.split("\n"), ""], 1):
        line = line.replace("{}", " ") if line.strip("{} ") else line
        found = [(tag.lower(), value) for tag, value in _TAG.findall(line)]
        if not found and (bare := _BARE.fullmatch(line)):
            found = [("deal", bare[1])]
        elif not found and re.match(r"\s*(\[\s*(deal|dealer|seasonalsuit)\b|[NESW]:\S*\.)", line, re.IGNORECASE):
            yield Entry(Place(name, number), ReadError(f"cannot read {shortened(line)} as PBN"))
        for tag, value in found:
            if tag in tags and "deal" in tags and tag != "note":
                yield _entry(name, tags)
                tags = {}
            tags[tag] = (number, value.strip())
        if not line.strip() and "deal" in tags:
            yield _entry(name, tags)
            tags = {}


def to_pbn(deal: Deal) -> str:
    hands = " ".join(
        ".".join("".join(rank for rank in reversed(RANKS) if rank + suit in hand) for suit in _SUIT_ORDER)
        for hand in deal.hands
    )
    tags = {"Dealer": COMPASS[deal.dealer], "Deal": f"N:{hands}", "SeasonalSuit": deal.seasonal_suit}
    if deal.leader is not None:
        tags["Leader"] = COMPASS[deal.leader]
    if deal.trick:
        tags["Trick"] = " ".join(deal.trick)
    if deal.rules != STANDARD:
        tags["HouseRules"] = json.dumps(deal.rules.to_json()).replace('"', '\\"')
    return "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + "\n"
