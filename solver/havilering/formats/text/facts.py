"""Facts: what a line says of a record, apart from its hands or tricks. Their names are the keys of our JSON."""

import re
from collections.abc import Callable
from typing import Any

from havilering.errors import ReadError
from havilering.formats.json import fields
from havilering.formats.json.standings import SCORE_KEY, TypedScore
from havilering.formats.text.significant import SEAT
from havilering.results.goals import GOALS
from havilering.results.reviews import SEEN_TITLE
from havilering.rules.house_text import changes_in
from havilering.rules.notation import normalised, parse_cards, shortened, without_colour

Facts = dict[str, Any]
# These belong to the record above them, even across a blank line. They are lists, which add up from line to line.
TRAILING = ("line", "played", "remarks")
_IS = r"""(?:[\s:=,;"'*_|]{1,8}(?:is\s)?)"""
_SUIT = r"(?:[♠♥♦♣]|[a-z]{1,9})"
_END = r"(?![\w.]\w|\w)"
_POINT = r"(?:north|east|south|west)"
_SIDE = re.compile(
    rf"(?<![a-z])(?:{_POINT} ?(?:[-/&+]|and) ?{_POINT}|seats [0-3] and [0-3]"
    r"|us|we|them|they|[NESW][-/]?[NESW])(?![a-z])",
    re.IGNORECASE,
)
_CARD = r"[2-9TJQKA][♠♥♦♣SHDC]"
_CARDS = rf"{_CARD}(?:[ |]{{1,3}}{_CARD}){{0,51}}"


def _seat(text: str) -> int:
    return fields.seat(re.sub(r"(?i)seat[ _]?", "", text), "the seat")


def _seat_fact(name: str, text: str) -> Facts:
    return {name: _seat(text)} | ({"seats_by_number": True} if text[-1].isdecimal() else {})


def _season(text: str) -> Facts:
    return {"seasonal_suit": fields.suit(text, "the season")}


def _house_rules(line: str) -> Facts:
    """A category's name is kept just as it is."""
    return {"rules": changes_in(line.partition(":")[2].replace("\xa0", " "))}


def _score(text: str) -> Facts:
    """A match's."""
    ending = re.search(r"(?i)\(?\bto ([0-9]{1,6})(, played out)?\)", text)
    figures = text.replace(ending[0], "") if ending else text
    numbers = [int(number) for number in re.findall(r"[0-9]{1,9}", re.sub(_SIDE, "", figures))]
    orders: dict[tuple[str, ...], str] = {("n", "e"): "seats", ("e", "n"): "seats", ("u", "t"): "us", ("t", "u"): "us"}
    kinds = tuple(map(_side_kind, re.findall(_SIDE, figures)))
    pair = (
        None
        if len(numbers) != 2
        else (numbers[1], numbers[0])
        if kinds[:1] in (("e",), ("t",))
        else (numbers[0], numbers[1])
    )
    target, finish = ending and int(ending[1]), "hand" if ending and ending[2] else "trick"
    return {SCORE_KEY: TypedScore(text.strip(' ,;"\t'), pair, orders.get(kinds), target, finish)}


def _side_kind(side: str) -> str:
    """n and e for the sides of North and of East; u and t for us and them; ? for two seats that are no side."""
    if side.lower() in ("us", "we", "them", "they"):
        return "t" if side.lower().startswith("t") else "u"
    seats = re.findall(r"north|east|south|west|[0-3]", side.lower()) or re.findall("[nesw]", side.lower())
    sides: dict[tuple[int, ...], str] = {(0, 2): "n", (1, 3): "e"}
    return sides.get((*sorted(fields.seat(seat, "a side") for seat in seats),), "?")


def _origin(number: str | None, hand: str | None, style: str | None, reward: str | None) -> Facts:
    given = {"number": number, "hand": hand, "style": style, "reward": reward}
    return {key: value for key, value in given.items() if value}


def _compiled(rules: dict[str, Callable[..., Facts]]) -> list[tuple[re.Pattern[str], Callable[..., Facts]]]:
    return [(re.compile(pattern, re.IGNORECASE), meaning) for pattern, meaning in rules.items()]


_REMARKS = "|".join([
    *(re.escape(goal.title) + ":" for goal in GOALS.values()), SEEN_TITLE + ":",

    r"(?:lead of|most that) [a-z0-3 ,]{1,70}:", r"if (?:seat [0-3]|north|east|south|west) plays ",
    r"trick +[0-9]+: (?:seat [0-3]|north|east|south|west) played ",
    r"(?:seat [0-3]|north|east|south|west) gave up ", "why: ",
])  # fmt: skip
# Whole lines, as we print them.
_LINES = _compiled({
    r"cursor: *(\S+)": lambda cursor: {"cursor": cursor},
    r"partition worth ([0-9,]{1,9}) points?": lambda points: {"points": points.replace(",", "")},
    rf"(?:line|then): +({_CARDS})": lambda cards: {"line": list(parse_cards(cards.replace("|", " ")))},
    r"([\s*_\"]{0,4}(?:match )?scores?[\s*_\"]{0,4}[:=,;\s].{0,80}[0-9].{0,80}"
    r"|us\W{0,3}[0-9]+\W{1,4}them\W{0,3}[0-9]+\W*)": _score,
    rf"((?:{_REMARKS}).*)": lambda remark: {"remarks": [remark]},
})  # fmt: skip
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
    if (plain := without_colour(raw_line).strip()).lower().startswith("house rules:"):
        return _house_rules(plain), ""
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
