"""PBN, the bridge notation for deals, as its standard 2.1 has it. North, east, south and west are seats 0 to 3."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from havilering.errors import ReadError, at_line
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json import fields
from havilering.formats.json.fields import COMPASS
from havilering.formats.plays import AS_AN_ENDING
from havilering.formats.sheets import SheetRow
from havilering.formats.text.leftovers import UNNAMED_CARD, first_that_matters, not_understood
from havilering.rules.card_tokens import BRIDGE_ORDER
from havilering.rules.cards import COMPASS_POINTS, RANKS
from havilering.rules.deal import Deal, with_fourth_hand
from havilering.rules.house import STANDARD
from havilering.rules.house_files import rules_from_json
from havilering.rules.notation import normalised, parse_cards, shortened

_TAG = r'\[\s{0,80}(?P<name>\w{1,40})\s{0,80}"(?P<value>(?:[^"\\]|\\.){0,20000})"\s{0,80}\]'
_TOKEN = re.compile(
    rf"{_TAG}|(?P<comment>\{{[^}}]*\}}|;[^\n]*|^%[^\n]*\n?)|(?P<blank>^[^\S\n]*\n)|(?P<text>[^\s\[{{;][^\n\[{{;]*|[\[{{][^\n]*)",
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
_BRIDGE_SEASON = re.compile(r"[-/\s0-9]*[0-9]{2}")  # such as 2025/26
_ALIASES = {"season": "seasonalsuit", "seasonal_suit": "seasonalsuit"}
_NEARLY_OURS = re.compile(
    "(the|opening|first)?_?(dealer|leader|seasonal|season_?suit)s?"
)  # likely slips, not other tags
_BRIDGE_TAGS = ("contract", "declarer", "auction")
_ANNOTATION = re.compile(r"=[0-9]+=|\$[0-9]+|[!?]+")
_IDENTITY = ("event", "board")  # a board has each of these once


class _Tag(NamedTuple):
    line: int
    name: str
    value: str
    section: list[tuple[int, str]]  # the lines below it, with their numbers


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


def _is_section_of(tag: _Tag, text: str) -> bool:
    """Whether a line is data of the tag before it. Any tag of another program may head a section (4.9)."""
    if text.startswith(("[", "{")) or tag.name in ("deal", *_KEYS):
        return False
    if tag.name in ("auction", "play", "note") or tag.name.endswith("table"):
        return True
    return not re.search(r"(?i)\b(dealer|leader|season)", text)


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
            value = token["value"].strip()
            if not (name == "season" and _BRIDGE_SEASON.match(value)):
                name = _ALIASES.get(name, name)
            board.tags.append(_Tag(line, name, value, []))
            if name not in _KEYS and _NEARLY_OURS.fullmatch(name):
                board.refuse(line, ReadError(f"unknown tag {token['name']}; we read Dealer, Leader and SeasonalSuit"))
        elif token["blank"] and (board.tags or board.fault):
            yield board
            board = _Board()
        elif loose := normalised(token["text"] or "").strip():
            in_section = bool(board.tags) and _is_section_of(board.tags[-1], loose)
            if _BARE_DEAL.match(loose):
                board.tags.append(_Tag(line, "deal", loose, []))
            elif in_section:
                board.tags[-1].section.append((line, loose))
            elif first_that_matters(loose) or re.match(r"\{|\[\s*(deal|trick|house)", loose, re.I):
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
    hands: dict[int, list[str]] = {}
    for offset, holding in enumerate(holdings):
        seat = (COMPASS.index(first.strip()) + offset) % 4
        if holding == "-":
            continue
        hands[seat] = []
        if len(suits := holding.replace("10", "T").split(".")) != 4:
            raise ReadError(f"the hand of seat {seat} has {len(suits)} suits, not 4: {shortened(holding)}")
        for suit, ranks in zip(BRIDGE_ORDER, suits, strict=True):
            if strays := set(ranks.strip("-")) - set(RANKS):
                fault = UNNAMED_CARD if "X" in strays else f"{min(strays)!r} is not a rank"
                raise ReadError(f"the hand of seat {seat}: {fault}")
            hands[seat] += [rank + suit for rank in ranks.strip("-")]
    return with_fourth_hand(hands)


def _deal(values: dict[str, str]) -> dict[str, Any]:
    given: dict[str, Any] = {key: values[tag] for tag, key in _KEYS.items() if values.get(tag, "") not in "?"}
    if "rules" in given:
        unescaped = re.sub(r'\\(["\\])', r"\1", given["rules"])
        given["rules"] = rules_from_json(unescaped, "the HouseRules tag").to_json()
    hands = _hands(values["deal"])
    # In a whole deal, Play names the opening leader of a game of bridge, who is nothing to us.
    on_lead = values.get("play", "")
    if sum(map(len, hands)) < 52 and on_lead not in "?":
        given.setdefault("leader", on_lead)
        if fields.seat(given["leader"], "Leader") != fields.seat(on_lead, "Play"):
            raise ReadError(f"the Play tag names {on_lead} as the leader, but the Leader tag {given['leader']}")
    return {"hands": hands, **given}


def _rows_of_play(tag: _Tag) -> Iterator[SheetRow]:
    """Four cards to a trick, in columns from the first leader's on. A dash is a card not played, and * the end."""
    first = fields.seat(tag.value, "Play")
    words = [
        (line, word) for line, text in tag.section for word in _ANNOTATION.sub(" ", text).replace("*", " * ").split()
    ]
    ends = [index for index, (_, word) in enumerate(words) if word in ("*", "+")]
    if ends and words[ends[0] + 1 :]:
        with at_line(words[ends[0] + 1][0]):
            raise ReadError(f"{shortened(words[ends[0] + 1][1])} stands after the end of the play")
    words = words[: min(ends, default=len(words))]
    for start in range(0, len(words), 4):
        row = SheetRow(words[start][0], seats=(), leader=None if start else first)
        for column, (line, word) in enumerate(words[start : start + 4]):
            with at_line(line):
                cards = () if word == "-" else parse_cards(word)
            row.cards, row.seats = row.cards + cards, (*(row.seats or ()), *[(first + column) % 4] * len(cards))
        yield row


def _with_play(deal: dict[str, Any], board: _Board, values: dict[str, str], defaults: Defaults) -> dict[str, Any]:
    play = next((tag for tag in board.tags if tag.name == "play"), None)
    if not play or not any(re.search(r"\w", text) for _, text in play.section):
        return deal
    if any(values.get(tag, "") not in "?" for tag in _BRIDGE_TAGS):
        defaults.tell("this is a hand of bridge, so its deal is read, but not its play")
        return deal
    rows = list(_rows_of_play(play._replace(value=values["play"])))
    if sum(map(len, deal["hands"])) < 4 * len(deal.get("rules", {}).get("ranks", RANKS)):
        return deal | {"played": rows, AS_AN_ENDING: True}
    players = [name if (name := values.get(point.lower(), "")) not in "?" else "NA" for point in COMPASS_POINTS]
    return {"leader": values["play"], **deal, "played": rows, "players": players}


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
            place = Place(
                name, next((tag.line for tag in board.tags if tag.name == "deal"), board.tags[0].line), compass=True
            )
            try:
                yield Entry(place, _with_play(_deal(values), board, values, defaults))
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
        tags["HouseRules"] = re.sub(r'["\\]', r"\\\g<0>", json.dumps(deal.rules.to_json()))
    if deal.tricks_left < 13:
        tags["Play"] = COMPASS[deal.first_seat]
    return "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + "\n"
