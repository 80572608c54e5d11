"""PBN, the bridge notation for deals, as its standard 2.1 has it. North, east, south and west are seats 0 to 3."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from havilering.errors import ReadError
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.fields import COMPASS
from havilering.formats.source import Defaults
from havilering.formats.text.tokens import BRIDGE_ORDER
from havilering.formats.text.words import first_that_matters, normalised, not_understood
from havilering.rules.cards import RANKS
from havilering.rules.deal import Deal
from havilering.rules.house import STANDARD
from havilering.rules.notation import shortened

_TAG = r'\[\s{0,80}(?P<name>\w{1,40})\s{0,80}"(?P<value>(?:[^"\\]|\\.){0,2000})"\s{0,80}\]'
_TOKEN = re.compile(
    rf"{_TAG}|(?P<comment>\{{[^{{}}]*\}}|;[^\n]*|^%[^\n]*\n?)|(?P<blank>^[^\S\n]*\n)|(?P<text>[^\s\[{{;][^\n\[{{;]*|[\[{{][^\n]*)",
    re.MULTILINE,
)
_BARE_DEAL = re.compile(r"[NESW]\s?:\s?\S*\.\S*\.\S*\.", re.IGNORECASE)
# Tags other than Deal and Dealer are ours; bridge programs pass over them.
_KEYS = {
    "dealer": "dealer",
    "seasonalsuit": "seasonal_suit",
    "leader": "leader",
    "trick": "trick",
    "houserules": "rules",
}
_ALIASES = {"season": "seasonalsuit", "seasonal_suit": "seasonalsuit"}
_NEARLY_OURS = re.compile("dealer|leader|season")
_IDENTITY = ("event", "board")  # a board has each of these once


class _Tag(NamedTuple):
    line: int
    name: str
    value: str


@dataclass
class _Board:
    tags: list[_Tag] = field(default_factory=list)
    fault: tuple[int, ReadError] | None = None

    def values(self, name: str) -> list[str]:
        return [tag.value for tag in self.tags if tag.name == name]

    def refuse(self, line: int, error: ReadError) -> None:
        self.fault = self.fault or (line, error)


def has_a_deal_tag(text: str) -> bool:
    return bool(re.search(r'\[\s{0,80}deal\s{0,80}"', text, re.IGNORECASE))


def has_tags(text: str) -> bool:
    return bool(re.search(_TAG, text))


def _paragraphs(text: str) -> Iterator[_Board]:
    """An empty line ends a board, unless it is inside a comment or a tag."""
    board = _Board()
    line = 1
    counted = 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        if token["name"]:
            name = token["name"].lower()
            board.tags.append(_Tag(line, _ALIASES.get(name, name), token["value"].strip()))
            if board.tags[-1].name not in _KEYS and _NEARLY_OURS.search(name):
                board.refuse(line, ReadError(f"unknown tag {token['name']}; we read Dealer, Leader and SeasonalSuit"))
        elif token["blank"] and (board.tags or board.fault):
            yield board
            board = _Board()
        elif loose := normalised(token["text"] or "").strip():
            last = board.tags[-1].name if board.tags else ""
            in_section = (last in ("auction", "play", "note") or last.endswith("table")) and not loose.startswith("[")
            if _BARE_DEAL.match(loose):
                board.tags.append(_Tag(line, "deal", loose))
            elif not in_section and (first_that_matters(loose) or re.match(r"\{|\[\s*(deal|trick|house)", loose, re.I)):
                board.refuse(line, not_understood(loose))
    yield board


def _split(paragraph: _Board) -> list[_Board]:
    """Boards with no empty line between them are told apart only if they all have the same form."""
    tags = paragraph.tags
    deals = [tag for tag in tags if tag.name == "deal"]
    if len(deals) < 2:
        has_two_identities = any(len(set(paragraph.values(name))) > 1 for name in _IDENTITY)
        if has_two_identities and any(tag.name in _KEYS for tag in tags):
            paragraph.refuse(tags[0].line, ReadError("two boards seem to begin here; put an empty line between them"))
        return [paragraph]
    boards: list[_Board] = []
    for tag in tags:
        if tag.name == tags[0].name:
            boards.append(_Board(fault=paragraph.fault))
        boards[-1].tags.append(tag)
    forms = {tuple(tag.name for tag in board.tags if tag.name in ("deal", *_KEYS)) for board in boards}
    if len(forms) == 1 and len(boards) == len(deals):
        return boards
    paragraph.refuse(deals[1].line, ReadError("a second Deal is in the same board; put an empty line between boards"))
    return [paragraph]


def _refuse_if_unclear(board: _Board, stray: _Board) -> None:
    """`stray` has no deal, and only empty lines part it from `board`. Its tags may have been meant for that."""
    if any(board.values(name) and stray.values(name) for name in _IDENTITY):
        return
    if stray.fault:
        board.refuse(*stray.fault)
    for tag in stray.tags:
        if tag.name in _KEYS and tag.value not in "?" and not tag.value.startswith("##") and not board.values(tag.name):
            board.refuse(
                tag.line, ReadError("an empty line parts this tag from the deal, so it is unclear whose it is")
            )


def _boards(text: str) -> Iterator[_Board]:
    """In order, those without a deal too, since later boards may inherit from them."""
    latest: _Board | None = None
    strays: list[_Board] = []
    for board in (board for paragraph in _paragraphs(text) for board in _split(paragraph)):
        if not board.values("deal"):
            if latest:
                _refuse_if_unclear(latest, board)
            strays.append(board)
            continue
        for stray in strays:
            _refuse_if_unclear(board, stray)
        yield from filter(None, [latest, *strays])
        latest = board
        strays = []
    yield from filter(None, [latest, *strays])


def _hands(deal: str) -> list[list[str]]:
    first, _, rest = normalised(deal).upper().partition(":")
    if first.strip() not in tuple(COMPASS) or len(holdings := rest.split()) != 4:
        raise ReadError(f"a PBN deal is a seat, a colon and four hands, not {shortened(deal)}")
    hands: list[list[str]] = [[], [], [], []]
    for offset, holding in enumerate(holdings):
        seat = (COMPASS.index(first.strip()) + offset) % 4
        if holding == "-":
            raise ReadError(f"the hand of seat {seat} is not given")
        if len(suits := holding.replace("10", "T").split(".")) != 4:
            raise ReadError(f"the hand of seat {seat} has {len(suits)} suits, not 4: {shortened(holding)}")
        for suit, ranks in zip(BRIDGE_ORDER, suits, strict=True):
            if strays := set(ranks.strip("-")) - set(RANKS):
                raise ReadError(f"the hand of seat {seat} has {min(strays)!r}, which is not a rank")
            hands[seat] += [rank + suit for rank in ranks.strip("-")]
    return hands


def _deal(values: dict[str, str]) -> dict[str, Any]:
    given: dict[str, Any] = {key: values[tag] for tag, key in _KEYS.items() if values.get(tag, "") not in "?"}
    if "rules" in given:
        try:
            given["rules"] = json.loads(given["rules"].replace('\\"', '"'))
        except (ValueError, RecursionError):
            raise ReadError("the HouseRules tag is not JSON") from None
    return {"hands": _hands(values["deal"]), **given}


def pbn_entries(name: str, text: str, defaults: Defaults) -> Iterator[RawEntry]:
    """Of repeated tags the first counts. `#` is the tag's latest value, and `##text` also serves later boards."""
    latest: dict[str, str] = {}
    inherited: dict[str, str] = {}
    for board in _boards(text):
        values: dict[str, str] = {}
        for tag in board.tags:
            if tag.name in values:
                if tag.name in _KEYS and tag.value != values[tag.name]:
                    defaults.tell(f"line {tag.line} repeats a tag, and as PBN has it, only the first counts")
            elif tag.value == "#":
                values[tag.name] = latest.get(tag.name, "")
                if tag.name in ("deal", *_KEYS) and tag.name not in latest:
                    board.refuse(tag.line, ReadError("# stands for the board before, which has no such tag"))
            elif tag.value.startswith("##"):
                values[tag.name] = inherited[tag.name] = tag.value[2:] or latest.get(tag.name, "")
            else:
                values[tag.name] = tag.value
                inherited.pop(tag.name, None)
        values = inherited | values if board.tags else {}
        latest |= values
        if board.fault:
            yield Entry(Place(name, board.fault[0]), board.fault[1])
        elif values.get("deal", "") not in "?":
            place = Place(name, next((tag.line for tag in board.tags if tag.name == "deal"), board.tags[0].line))
            try:
                yield Entry(place, _deal(values))
            except ReadError as error:
                yield Entry(place, error)


def to_pbn(deal: Deal) -> str:
    hands = " ".join(
        ".".join("".join(rank for rank in reversed(RANKS) if rank + suit in hand) for suit in BRIDGE_ORDER)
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
