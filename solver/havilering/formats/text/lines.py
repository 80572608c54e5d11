"""One line of text, as facts, seat labels and groups of cards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from havilering.errors import ReadError
from havilering.formats.text.columns import Columns
from havilering.formats.text.facts import Facts, split_facts
from havilering.formats.text.significant import UNNAMED_CARD, first_that_matters, not_understood
from havilering.rules.card_tokens import Kind, Token, tokens_of
from havilering.rules.cards import Cards
from havilering.rules.notation import shortened

_WORD = re.compile(r"[^\W_]+")
_UNNAMED_CARD = re.compile(r"(?<![^\W_])(?:[AKQJT0-9]*xx+|[AKQJT]+[0-9]*x)(?![^\W_])|[♠♥♦♣] ?[0-9]*x\b|\.[0-9]*x\.")
_TRICK_LABEL = re.compile(r"[\W_]*trick[\W_]*[0-9]", re.IGNORECASE)
_FIGURE = re.compile(r"\b(?:scores?|points|totals?|target|trumps?)\b.*[0-9]|\btrumps?\s*[:=]", re.IGNORECASE)
_NUMBERING_WORDS = {"hand", "player", "trick", "partition", "deal", "board", "cards"}
_GROUP_BREAKS = (re.compile(r"[|/;\]\t]"), re.compile(r",\s*\S|,"), re.compile("  "))  # the strongest first


@dataclass
class Group:
    """A hand, a trick, or the part of a hand that is on one line."""

    cards: Cards
    label: Token | None = None
    suits: str = ""  # that it names, if it is written by suit
    is_hand: bool = False


@dataclass
class Line:
    number: int
    facts: Facts = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    labels: list[Token] = field(default_factory=list)  # of a line that has nothing else
    index: int | None = None  # a number before its cards
    words: list[str] = field(default_factory=list)  # that were passed over
    fault: ReadError | None = None
    is_trick: bool = False  # labelled so, as in `Trick 3:`
    unused: str = ""  # its text, if it seems to state a figure, and nothing takes that

    @property
    def is_blank(self) -> bool:
        return not (self.facts or self.groups or self.labels or self.words or self.fault)


def _card_groups(tokens: list[Token]) -> list[Group]:
    """A run of cards is one group, unless it is too long for a hand and its own punctuation cuts it evenly."""
    everything = tuple(chain.from_iterable(token.cards for token in tokens))
    if len(everything) > 13:
        for group_break in _GROUP_BREAKS:
            pieces: list[list[str]] = []
            for token in tokens:
                if not pieces or group_break.search(token.gap):
                    pieces.append([])
                pieces[-1] += token.cards
            if len(pieces) > 1 and min(map(len, pieces)) > 1:
                return [Group(tuple(piece)) for piece in pieces]
    return [Group(everything)]


def _groups(tokens: list[Token]) -> list[Group]:
    """Of the tokens between two labels."""
    kinds = {token.kind for token in tokens}
    if Kind.CARDS in kinds and Kind.HAND not in kinds:
        return _card_groups(tokens)
    groups: list[Group] = []
    for token in tokens:
        if token.kind is Kind.HOLDING and groups and groups[-1].suits and token.suit not in groups[-1].suits:
            groups[-1].cards += token.cards
            groups[-1].suits += token.suit
        else:
            groups.append(Group(token.cards, suits=token.suit, is_hand=True))
    return groups


def _sort_tokens(line: Line, tokens: list[Token], tail: str) -> None:
    labels = [index for index, token in enumerate(tokens) if token.kind is Kind.LABEL]
    if len(labels) == len(tokens):
        if len(labels) == 1 and tail.strip(" :") == "-":  # an empty hand
            line.groups = [Group((), tokens[0], is_hand=True)]
        else:
            line.labels = tokens
        return
    if labels == [len(tokens) - 1]:  # the label follows its hand
        tokens = [tokens[-1], *tokens[:-1]]
        labels = [0]
    line.groups = _groups(tokens[: labels[0]] if labels else tokens)
    for start, stop in zip(labels, [*labels[1:], len(tokens)], strict=False):
        if not (groups := _groups(tokens[start + 1 : stop])):
            raise ReadError("it names two seats for one hand")
        groups[0].label = tokens[start]
        line.groups += groups


def _require_no_stray(line: Line, tokens: list[Token], tail: str) -> None:
    """A word among cards, or next to too few of them, is most likely a mistyped card."""
    places = [index for index, token in enumerate(tokens) if token.kind is not Kind.LABEL]
    strays = [
        word
        for index in places[1:]
        if tokens[index - 1].kind is not Kind.LABEL
        for word in _WORD.findall(tokens[index].gap)
    ]
    if len(line.groups) == 1 and not line.groups[0].is_hand and len(line.groups[0].cards) in (3, 12):
        strays += _WORD.findall(tail)[:1] or [word for word in line.words if len(word) < 4][-1:]
    if strays:
        raise ReadError(f"{shortened(strays[0])} is not a card; write a rank and a suit, such as TD")


def _is_prose(tokens: list[Token], words: list[str], text: str) -> bool:
    """A title such as "Tricks as printed", whose only cards are small words."""
    return len(words) > len(tokens) and first_that_matters(text) is None


def parse_line(number: int, raw_line: str) -> Line:
    line = Line(number)
    try:
        line.facts, text = split_facts(raw_line)
        tokens, tail = tokens_of(text)
        passed_over = " ".join([*(token.gap for token in tokens), tail])
        line.words = [word for word in _WORD.findall(passed_over) if not word.isdecimal()]
        if _UNNAMED_CARD.search(text):
            raise ReadError(UNNAMED_CARD)
        if not tokens and not line.facts and _FIGURE.search(text):
            line.unused = text.strip(' ,;\t"')
        if _is_prose(tokens, line.words, text):
            return line
        line.is_trick = bool(_TRICK_LABEL.match(text))
        if tokens:
            _sort_tokens(line, tokens, tail)
            numbers = re.findall(r"(?<![\w.])[0-9]{1,9}(?=(?:\.0*)?(?![\w.]))", tokens[0].gap)
            line.index = int(numbers[-1]) if numbers else None
        if first_that_matters(passed_over):
            raise not_understood(text)
        if len(line.words) > max(2, sum(len(group.cards) for group in line.groups)) and line.groups:
            raise not_understood(text)
        _require_no_stray(line, tokens, tail)
        if line.groups:
            line.words = [word for word in line.words if word.lower() not in _NUMBERING_WORDS]
    except ReadError as error:
        line.fault = error
    return line


def lines_of(text: str) -> Iterator[Line]:
    columns = Columns()
    return (parse_line(number, columns.explained(line)) for number, line in enumerate(text.split("\n"), 1))
