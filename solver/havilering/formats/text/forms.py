"""The grammar of line forms. Each form is a regular expression over the kinds of a line's tokens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from havilering.errors import ReadError
from havilering.formats.json import fields
from havilering.formats.json.standings import SCORE_KEY, TypedScore
from havilering.formats.sheets import SheetRow
from havilering.formats.text.hands import Hand
from havilering.formats.text.leftovers import TO_NAME_THE_PLAYERS, not_a_card, not_understood
from havilering.formats.text.lexer import KINDS, PUNCTUATION, Fate, Token, cards_of, mark
from havilering.rules.notation import shortened

Facts = dict[str, Any]  # Their names are mostly the keys of our JSON.


@dataclass
class Statement:
    """All that one line says."""

    line: int
    text: str = ""
    facts: Facts = field(default_factory=dict)
    row: SheetRow | None = None  # a trick, or figures to be checked
    hands: list[Hand] = field(default_factory=list)
    players: tuple[str, ...] | None = None
    is_play: bool = False  # whether it shows that its cards were played, and are no partition
    is_announcement: bool = False  # `Played:`
    is_break: bool = False  # a blank line, a title or a heading, which may part two records
    is_blank: bool = False
    is_trailing: bool = False  # it belongs to the record above, as our own analyses do
    run: Sequence[Sequence[str]] = ()  # the cards of this trick and of those just below it
    fault: ReadError | None = None
    fault_in_a_play: ReadError | None = None  # which is none in a partition
    may_be_a_heading: bool = False

    def claims(self) -> SheetRow:
        self.row = self.row or SheetRow(self.line)
        return self.row

    def claim(self, name: str, token: Token, value: int | None = None) -> None:
        value = token.value if value is None else value
        if getattr(self.claims(), name) not in (None, value):
            raise not_a_card(token) if token.kind == "NUMBER" else not_understood(self.text, f"name one {name}")
        setattr(self.claims(), name, value)


def add_facts(facts: Facts, more: Facts) -> None:
    for name, value in more.items():
        if facts.setdefault(name, value) != value and name not in ("label", "date"):
            one, other = (shortened(getattr(each, "text", each)) for each in (facts[name], value))
            raise ReadError(f"{name.replace('_', ' ')} is given twice, as {one} and {other}")


Action = Callable[[Statement, list[Token]], None]
_CODES = {kind: chr(0x100 + index) for index, kind in enumerate(KINDS)}


class Grammar:
    """Forms, and what each means. The leftmost form that matches is taken, and among those the first listed."""

    def __init__(self, fate: Fate, forms: dict[str, Action]) -> None:
        self._fate, self._actions = fate, list(forms.values())
        either = "|".join(f"({form})" for form in forms)
        self._pattern = re.compile(re.sub("[A-Z_]+", lambda kind: _CODES[kind[0]], either), re.VERBOSE)

    def read(self, statement: Statement, tokens: Sequence[Token]) -> list[list[Token]]:
        """Mark and act on each form among the tokens that are still unmarked. Return the tokens of each."""
        words = [token for token in tokens if token.kind not in PUNCTUATION]
        codes = "".join("." if token.fate else _CODES[token.kind] for token in words)
        phrases = []
        for found in self._pattern.finditer(codes):
            phrases.append(words[slice(*found.span())])
            mark(phrases[-1], self._fate)
            self._actions[(found.lastindex or 0) - 1](statement, phrases[-1])
        return phrases


def _of(tokens: list[Token], *kinds: str) -> list[Token]:
    return [token for token in tokens if token.kind in kinds]


def seat_of(token: Token) -> int:
    if token.kind not in ("SEAT", "NUMBER"):
        raise ReadError(f"{shortened(token.text)} is neither a seat nor a player's name; {TO_NAME_THE_PLAYERS}")
    return fields.seat(token.value, "the seat")


def _seat_fact(name: str) -> Action:
    def action(statement: Statement, tokens: list[Token]) -> None:
        (token,) = _of(tokens, "SEAT", "NUMBER", "WORD")
        add_facts(statement.facts, {name: seat_of(token)} | ({"seats_by_number": True} if token.is_numbered else {}))
        if tokens[-1].kind == "IS_DEALER":  # The seat also labels its hand.
            token.fate = None

    return action


def _season(statement: Statement, tokens: list[Token]) -> None:
    (name,) = (token.text for token in tokens if token.kind not in ("SEASON", "JACK"))
    if tokens[0].kind == "JACK" and (cards := cards_of(tokens)):
        if [card[0] for card in cards] != ["J"]:
            raise ReadError(f"Jack Havel is the jack of the suit in season, as in `Jack Havel: JS`, not {name}")
        name = cards[0][1]
    add_facts(statement.facts, {"seasonal_suit": fields.suit(name, "the season")})


def _text_of(statement: Statement, tokens: list[Token]) -> str:
    return statement.text[tokens[0].start : tokens[-1].end]


def _fact(name: str, value_of: Callable[[Statement, list[Token]], object]) -> Action:
    return lambda statement, tokens: add_facts(statement.facts, {name: value_of(statement, tokens[1:])})


def _trick_so_far(statement: Statement, tokens: list[Token]) -> None:
    add_facts(statement.facts, {"leader": seat_of(tokens[0]), "trick": " ".join(cards_of(tokens))})


def _by_side(tokens: list[Token]) -> dict[int, int]:
    """Pair the figures with the sides, in order. A figure that has no side is the other side's."""
    sides = [token.value for token in _of(tokens, "SIDE")] or [0]
    figures = [token.value for token in _of(tokens, "NUMBER")]
    if len(sides) != len(set(sides)):
        raise ReadError(f"it gives two figures for one side, {shortened(_of(tokens, 'SIDE')[1].text)}")
    return dict(zip([sides[0], 1 - sides[0]], figures, strict=False))


def _score(statement: Statement, tokens: list[Token]) -> None:
    figures, numbers, sides = _by_side(tokens), _of(tokens, "NUMBER"), _of(tokens, "SIDE")
    order = None if not sides else "us" if sides[0].is_ours_or_theirs else "seats"
    target = numbers[2].value if numbers[2:] else None
    finish = "hand" if tokens[-1].kind == "PLAYED_OUT" else "trick"
    typed = TypedScore(_text_of(statement, tokens), (figures[0], figures[1]), order, target, finish, statement.line)
    add_facts(statement.facts, {SCORE_KEY: typed})


def _sides(statement: Statement, tokens: list[Token]) -> None:
    row, sides, figures = statement.claims(), _of(tokens, "SIDE"), _by_side(tokens)
    if any(row.sides.setdefault(side, figure) != figure for side, figure in figures.items()):
        raise not_understood(statement.text, "give each side one figure")
    row.says_whose &= bool(sides) and not sides[0].is_ours_or_theirs
    row.is_final |= tokens[0].kind == "FINAL"


def _bare_sides(statement: Statement, tokens: list[Token]) -> None:
    if any(token.is_ours_or_theirs for token in tokens):
        return _score(statement, tokens)
    _sides(statement, tokens)
    statement.claims().unlabelled = _text_of(statement, tokens)


def _winner(statement: Statement, tokens: list[Token]) -> None:
    (winner,) = _of(tokens, "SEAT", "SIDE")
    if winner.kind == "SEAT":
        return statement.claim("winner", winner, seat_of(winner))
    if winner.is_ours_or_theirs:
        raise not_understood(statement.text, "name the side, as in `NS win`")
    statement.claim("winning_side", winner)
    statement.claims().won = next((token.kind for token in _of(tokens, "TRICK", "LABEL", "MATCH")), None)
    numbers = _of(tokens, "NUMBER")
    if len(numbers) == 1 and any(token.text.lower().endswith("by") for token in tokens[1:]):
        statement.claim("margin", numbers[0])
    elif numbers:
        _sides(statement, tokens)


def _leader(statement: Statement, tokens: list[Token]) -> None:
    (leader,) = _of(tokens, "SEAT")
    statement.claim("leader", leader, seat_of(leader))


def _figure(name: str) -> Action:
    return lambda statement, tokens: statement.claim(name, _of(tokens, "NUMBER")[0])


def _passed_over(statement: Statement, tokens: list[Token]) -> None:
    mark(tokens, "passed over")


def _not_partners(statement: Statement, tokens: list[Token]) -> None:
    raise ReadError(f"{shortened(_text_of(statement, tokens[:3]))} are not partners; {TO_NAME_THE_PLAYERS}")


_A_SUIT = "(?:SUIT|HOLDING|ODD|SEAT|WORD)"  # `fields.suit` tells which of these spell one.
_BOTH_SIDES = """(?:SIDE POINTS? NUMBER POINTS? AND? SIDE POINTS? NUMBER | SIDE NUMBER TO? NUMBER SIDE
    | NUMBER POINTS? TO? SIDE AND? NUMBER POINTS? TO? SIDE(?!NUMBER))"""
_TWO_FIGURES = f"(?:{_BOTH_SIDES} | NUMBER TO? NUMBER)"
_WHAT_IS_WON = "(?:TRICK|LABEL|MATCH)?"

FACTS = Grammar("used", {
    "DEALER (?:SEAT|NUMBER|WORD$) | SEAT (?:DEALS | DEALER(?!SEAT) | IS_DEALER)": _seat_fact("dealer"),
    f"SEASON {_A_SUIT} | {_A_SUIT} SEASON(?!SUIT) | JACK (?:CARD|HOLDING|SUIT)": _season,
    "RANKS (?:NUMBER|SCRAP|ODD|WORD|HAND)": _fact("ranks", _text_of),
    "TARGET NUMBER POINTS?": _fact("target", lambda _, tokens: tokens[0].value),
    "DATE (?:NUMBER|WORD|ODD|TO|SEAT|PLACE){1,12}": _fact("date", _text_of),
    "LABEL NUMBER(?! TO NUMBER)": _fact("label", lambda _, tokens: tokens[0].value),
    "VULNERABLE (?:SIDE|WORD) | (?:SIDE|WORD) VULNERABLE": _passed_over,
})  # fmt: skip
# These are for a line with no trick, on which a leader is the first leader.
FIRST_LEADER = Grammar("used", {
    "SEAT LED_THIS (?:CARD|HOLDING)+": _trick_so_far,
    "LEADER (?:SEAT|NUMBER|WORD$) | SEAT (?:LEADS | LEADER(?!SEAT))": _seat_fact("leader"),
})  # fmt: skip
_WINNERS: dict[str, Action] = {
    f"SIDE WINS {_WHAT_IS_WON} (?:TO? NUMBER (?:TO NUMBER)? POINTS?)? | SEAT WINS TRICK?": _winner,
    f"{_WHAT_IS_WON} WINS (?:SEAT|SIDE)": _winner,
}
_POINTS: dict[str, Action] = {"NUMBER POINTS | (?:POINTS|SCORE) NUMBER": _figure("points")}
FIGURES = Grammar("checked", {
    f"SCORE {_TWO_FIGURES} (?:(?:TO|TARGET) NUMBER PLAYED_OUT?)?": _score,
    f"(?:TOTAL|FINAL|POINTS) (?:{_BOTH_SIDES} | NUMBER TO? NUMBER $) POINTS?": _sides,
    "TOTAL SIDE NUMBER POINTS?": _sides,
    "(?:TOTAL|FINAL) NUMBER POINTS?": _figure("total"),
    f"{_BOTH_SIDES} POINTS?": _bare_sides,
    **_WINNERS,
    "^ (?:NUMBER POINTS | POINTS NUMBER) | NUMBER POINTS $": _figure("points"),
    "SIDE TO SIDE": _passed_over,
    "SEAT AND SEAT TO SEAT AND SEAT": _not_partners,
})  # fmt: skip
# These are checked even in a remark beside a trick.
STATED = Grammar("checked", {"SEAT (?:LEADS|LEADER) | LEADER SEAT": _leader, **_WINNERS, **_POINTS})
BEFORE_CARDS = Grammar("checked", {
    "(?:TRICK|INDEX)? NUMBER(?!NUMBER)": _figure("number"),
    "LEADER? SEAT (?:LEADS|LEADER)?": _leader,
})  # fmt: skip
AFTER_CARDS = Grammar("checked", {
    "SEAT (?:LEADS|LEADER) | LEADER SEAT": _leader,
    f"(?:SCORE|TOTAL|POINTS)? (?:{_BOTH_SIDES} | NUMBER TO NUMBER)": _sides,
    "SIDE POINTS? NUMBER | NUMBER POINTS? TO SIDE": _sides,
    "(?:SEAT|SIDE) WINS TRICK? | (?:WINS|TO)? (?:SEAT|SIDE)": _winner,
    "TOTAL NUMBER": _figure("total"),
    "AND? (?:POINTS|SCORE|TO)? NUMBER POINTS?": _figure("points"),
})  # fmt: skip


def read_facts(statement: Statement, tokens: Sequence[Token], *grammars: Grammar) -> None:
    """Read the facts.

    One is refused if the words round it could alter it, as in `next dealer: E` or `dealer: N or E`.
    """
    phrases = [phrase for grammar in grammars for phrase in grammar.read(statement, tokens)]
    stated = {id(token) for phrase in phrases for token in phrase if token.fate == "used"}
    stated -= {id(token) for phrase in phrases for token in phrase if phrase[0].kind in ("LABEL", "DATE")}
    words = [token for token in tokens if token.kind not in PUNCTUATION] if stated else []
    has_cards = any(token.cards and not token.fate for token in words)
    for one, other in pairwise(words):
        touches = (id(one) in stated) != (id(other) in stated) and other.gap in ("", " ")
        is_altered = touches and any(not each.fate and each.kind in ("WORD", "ODD", "TO") for each in (one, other))
        names_another = other.kind == "SEAT" and not (other.fate or has_cards or ":" in other.gap or one.fate)
        if is_altered or names_another:
            raise not_understood(statement.text, "state each fact by itself, as in `Dealer: W, season: spring`")
