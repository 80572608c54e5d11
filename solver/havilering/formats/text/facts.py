"""Facts: what a line says of a record, apart from its hands or tricks. Their names are the keys of our JSON."""

import json
import re
from collections.abc import Callable
from typing import Any

from havilering.errors import ReadError
from havilering.formats.json import fields
from havilering.formats.text.significant import RANK, SEAT, normalised
from havilering.results.goals import GOALS
from havilering.results.reviews import SEEN_TITLE
from havilering.rules.game import ROWS_KEY
from havilering.rules.house_text import changes_in
from havilering.rules.notation import parse_cards, shortened

Facts = dict[str, Any]
# These belong to the record above them, even across a blank line. They are lists, which add up from line to line.
TRAILING = (ROWS_KEY, "line", "played", "total", "remarks")
_IS = r"""(?:[\s:=,;"'*_|]{1,8}(?:is\s)?)"""
_SUIT = r"(?:[♠♥♦♣]|[a-z]{1,9})"
_END = r"(?![\w.]\w|\w)"
_CARD = r"[2-9TJQKA][♠♥♦♣SHDC]"
_CARDS = rf"{_CARD}(?:[ |]{{1,3}}{_CARD}){{0,51}}"


def _seat(text: str) -> int:
    return fields.seat(re.sub(r"(?i)seat[ _]?", "", text), "the seat")


def _seat_fact(name: str, text: str) -> Facts:
    return {name: _seat(text)} | ({"seats_by_number": True} if text[-1].isdecimal() else {})


def _season(text: str) -> Facts:
    return {"seasonal_suit": fields.suit(text, "the season")}


def _players(text: str) -> Facts:
    try:
        return {"players": json.loads(f"[{text}]")}
    except (ValueError, RecursionError):
        raise ReadError("the players must be four names in double quotes") from None


def _played_trick(leader: str, cards: str, winner: str | None, score: str | None, categories: str | None) -> Facts:
    plays = [[card, (int(leader) + place) % 4] for place, card in enumerate(parse_cards(cards))]
    names = [name.strip() for name in (categories or "").split(",") if name.strip()]
    return {ROWS_KEY: [[plays, winner, score, names]]}


def _played(text: str) -> Facts:
    """Tricks may be parted by any mark."""
    cards = re.sub(r"""(?i)\btrick\s*1\s*:|^\s*1[.:)]\s|[|/;,.*_"]""", " ", text).strip()
    if cards.lower() in ("", "-", "none", "nothing"):
        return {"played": []}
    parted = re.sub(rf"(?i)(?<=[0-9TJQKA][SHDC♠♥♦♣])(?={RANK}[SHDC♠♥♦♣])", " ", cards)
    return {"played": list(parse_cards(parted))}


def _origin(number: str | None, hand: str | None, style: str | None, reward: str | None) -> Facts:
    given = {"number": number, "hand": hand, "style": style, "reward": reward}
    return {key: value for key, value in given.items() if value}


def _compiled(rules: dict[str, Callable[..., Facts]]) -> list[tuple[re.Pattern[str], Callable[..., Facts]]]:
    return [(re.compile(pattern, re.IGNORECASE), meaning) for pattern, meaning in rules.items()]


_REMARKS = "|".join([
    *(re.escape(goal.title) + ":" for goal in GOALS.values()), SEEN_TITLE + ":",

    r"(?:lead of|most that) seats [01] and [23]\b[a-z ,]{1,40}:", r"if seat [0-3] plays ",
    r"trick +[0-9]+: (?:seat [0-3]|north|east|south|west) played ", r"trick +leader +cards +winner +points$",
    r"(?:seat [0-3]|north|east|south|west) gave up ", "why: ",
])  # fmt: skip
# Whole lines, as we print them.
_LINES = _compiled({
    r"house rules:(.*)": lambda changes: {"rules": changes_in(changes)},
    r"cursor: *(\S+)": lambda cursor: {"cursor": cursor},
    r"partition worth ([0-9,]{1,9}) points?": lambda points: {"points": points.replace(",", "")},
    rf"[0-9]{{1,2}} {{6,7}}([0-3])  ({_CARDS})(?: {{3,}}([0-3]) +([0-9]{{1,4}})(.*))?": _played_trick,
    r"total ([0-9]{1,5})[^()]{0,40}\(seats 0 and 2: [0-9]+, seats 1 and 3: [0-9]+\)": lambda total: {"total": [total]},
    rf"(?:line|then): +({_CARDS})": lambda cards: {"line": list(parse_cards(cards.replace("|", " ")))},
    r"[\s*_\"]{0,4}(?:cards )?played(?: so far)?[\s*_]{0,4}(?:[:=,;\t]|$)(.*)": _played,
    rf"((?:{_REMARKS}).*)": lambda remark: {"remarks": [remark]},
})  # fmt: skip
_PLAYERS = re.compile(r'\s*players: (".*")\s*', re.IGNORECASE)
# Phrases, anywhere in a line.
_PHRASES = _compiled({
    r"^(?=.*in season$)(?:deal ([0-9]+), )?(?:hand ([0-9]+), )?(?:style (\w+), )?(?:reward (\w+), )?": _origin,
    rf"\bvul(?:nerable|nerability|n)?\b{_IS}?(?:none|all|both|[NE][-/]?[SW]|north[-/]south|east[-/]west)\b": dict,
    r"\b(?:[NE][-/]?[SW]|north[-/]south|east[-/]west) vul(?:nerable|n)?\b": dict,
    rf"\b({SEAT}) led this trick: ({_CARDS})": lambda seat, cards: {"leader": _seat(seat), "trick": cards},
    rf"(?<![^\W_])(?:dealer|dlr|dealt by){_IS}({SEAT}){_END}": lambda seat: _seat_fact("dealer", seat),
    rf"(?<![^\W_])(?:leader|lead){_IS}({SEAT}){_END}": lambda seat: _seat_fact("leader", seat),
    rf"\b(?![0-9])({SEAT}) (?:deals|dealt|is (?:the )?dealer)\b": lambda seat: _seat_fact("dealer", seat),
    rf"\b(?![0-9])({SEAT}) (?:leads|to lead|(?:is )?on lead)\b": lambda seat: _seat_fact("leader", seat),
    rf"({_SUIT}) (?:are |is )?in season\b": _season,
    rf"(?<![^\W_])season(?:al[ _]?suit)?{_IS}({_SUIT})": _season,
    rf"\branks{_IS}((?:10|[2-9TJQKA]){{1,13}})\b": lambda ranks: {"ranks": ranks},
})  # fmt: skip
_MARKED_DEALER = re.compile(rf"\b({SEAT})([\s*_]{{0,4}})\((?:dealer|deals)\)", re.IGNORECASE)
_MAY_HAVE_PHRASES = re.compile("deal|dlr|lead|led|season|ranks|vul", re.IGNORECASE)


def add_facts(facts: Facts, more: Facts) -> None:
    for name, value in more.items():
        if name in TRAILING:
            facts.setdefault(name, []).extend(value)
        elif facts.setdefault(name, value) != value:
            raise ReadError(
                f"{name.replace('_', ' ')} is given twice, as {shortened(facts[name])} and {shortened(value)}"
            )


def split_facts(raw_line: str) -> tuple[Facts, str]:
    """A line's facts, and the rest of it, normalised."""
    if players := _PLAYERS.fullmatch(raw_line):  # names are kept just as they are
        return _players(players[1]), ""
    line = normalised(raw_line).strip()
    for pattern, meaning in _LINES:
        if found := pattern.fullmatch(line):
            return meaning(*found.groups()), ""
    facts: Facts = {}
    if _MAY_HAVE_PHRASES.search(line):
        for found in _MARKED_DEALER.finditer(line):
            add_facts(facts, _seat_fact("dealer", found[1]))
        line = _MARKED_DEALER.sub(r"\1\2", line)
        for pattern, meaning in _PHRASES:
            for found in pattern.finditer(line):
                add_facts(facts, meaning(*found.groups()))
            line = pattern.sub(" ", line)
    return facts, line
