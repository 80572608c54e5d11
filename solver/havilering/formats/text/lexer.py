"""The one lexer for typed text. Each token keeps its position and the user's own spelling."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from havilering.formats.text.vocabulary import VOCABULARY
from havilering.rules.card_tokens import CARD_FORMS, START, STOP, written_in
from havilering.rules.cards import Cards
from havilering.rules.notation import RANK, normalised
from havilering.rules.seats import usable_names

Fate = Literal["used", "checked", "remark", "passed over"]

_OTHER_TOKENS = {
    "IS_DEALER": r"\((?:dealer|deals)\)",
    "UNNAMED": rf"{START}(?-i:[AKQJT0-9]{{0,13}}xx+|[AKQJT]{{1,5}}[0-9]{{0,9}}x){STOP}|(?<=[.♠♥♦♣])[0-9]{{0,9}}x\b",
    # A part of a hand, or cards that run together, in no form that we read.
    "SCRAP": rf"{START}(?:(?-i:(?=[AKQJT][0-9AKQJT]{{2}})A?K?Q?J?(?:T|10)?9?8?7?6?5?4?3?2?"
    r"|[0-9]?S[0-9AKQJT]{0,14}H[0-9AKQJT]{0,14}D[0-9AKQJT]{0,14}C[0-9AKQJT]{0,14})"
    rf"|[0-9AKQJT]{{0,14}}\.[0-9]{{0,14}}[AKQJT][0-9AKQJT]{{0,14}}\.[0-9AKQJT]{{1,14}}|(?:{RANK}[shdc]){{2,52}}\w*){STOP}",
    "NUMBER": r"(?:(?<![\w♠♥♦♣-])-)?[0-9]{1,9}(?:\.[0-9]{1,9})?(?![^\W_]|[♠♥♦♣]|-[a-z]{3})",
    "JOIN": r"[&+]|(?<=[0-9])[-/](?=[0-9])",
    "DASH": r"-+",
    "OPEN": r"[(\[{]",
    "CLOSE": r"[)\]}]",
    "HASH": r"#(?![0-9])",
    "ODD": rf"(?-i:[0-9][^\W_]{{0,2}}(?!-)|[A-Z]|[TJQKA][A-Z]{{1,2}}|[A-Z][SHDC]|[TJQKtjqk][a-z0-9]?|[xX]){STOP}|\?+",
    "WORD": r"[^\W_]+(?:['’-][^\W\d_]+)*",
}
KINDS = ["CARD", "HOLDING", "HAND", *VOCABULARY, *_OTHER_TOKENS]
CARD_KINDS = {"CARD", "HOLDING", "HAND"}
PUNCTUATION = {"DASH", "OPEN", "CLOSE", "FILLER"}  # They shape a line, and say nothing themselves.

_KNOWN_WORDS = "|".join(f"(?P<{kind}>{words})" for kind, words in VOCABULARY.items())
_NOT_CARDS = "|".join(
    [rf"{START}(?:{_KNOWN_WORDS})(?![^\W_]|['’]\w)", *(f"(?P<{kind}>{form})" for kind, form in _OTHER_TOKENS.items())]
)
_TOKEN = re.compile(rf"(?![\s,;|])(?:(?x:{CARD_FORMS})|{_NOT_CARDS})", re.IGNORECASE)
_TOKEN_BUT_NO_CARD = re.compile(_NOT_CARDS, re.IGNORECASE)
_SPACED_CARD = re.compile(rf"{START}({RANK}) ([♠♥♦♣])", re.IGNORECASE)
_CARDS_THAT_ARE_WORDS = {"as", "As", "ad", "ah", "Ah"}


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    start: int
    end: int
    cards: Cards = ()
    suit: str = ""  # of a holding
    value: int = 0  # a seat, a side or a number
    is_a_name: bool = False
    gap: str = ""  # the text between this token and the one before
    fate: Fate | None = None

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def is_numbered(self) -> bool:
        """Whether it is a seat such as `Seat 1`, whose numbers may start from 0 or from 1."""
        return not self.is_a_name and self.text[-1].isdecimal()

    @property
    def is_ours_or_theirs(self) -> bool:
        return self.text.lower() in ("us", "we", "them", "they")


def mark(tokens: Sequence[Token], fate: Fate | None) -> None:
    for token in tokens:
        token.fate = fate


def cards_of(tokens: Sequence[Token]) -> Cards:
    return tuple(card for token in tokens for card in token.cards)


def _token(found: re.Match[str]) -> Token:
    kind, text, lower = found.lastgroup or "", found[0], found[0].lower()
    token = Token(kind, text, *found.span())
    if kind.islower():
        token.kind, token.cards, token.suit = written_in(found)
    elif kind == "SEAT":
        token.value = int(text[-1]) if token.is_numbered else "nesw".index(lower[0])
    elif kind == "SIDE":
        token.value = int(lower[0] in "et" or lower[-1] in "13")
    elif kind == "NUMBER":
        token.kind, token.value = "NUMBER" if float(text).is_integer() else "ODD", int(float(text))
    elif kind == "JOIN":
        token.kind = "AND" if text in "&+" else "TO"
    return token


@lru_cache(maxsize=16)
def _names(players: tuple[str, ...]) -> re.Pattern[str] | None:
    """Return a pattern with a group for each seat's name. Longer names come first, as one may begin another."""
    names = sorted(usable_names(players).items(), key=lambda item: -len(item[1]))
    groups = "|".join(f"(?P<seat{seat}>{re.escape(normalised(name))})" for seat, name in names)
    return re.compile(rf"{START}(?:{groups})(?![^\W_]|['’]s| havel)", re.IGNORECASE) if names else None


def _raw_tokens(text: str, players: tuple[str, ...]) -> Iterator[Token]:
    start, names = 0, _names(players)
    for name in names.finditer(text) if names else ():
        yield from map(_token, _TOKEN.finditer(text, start, name.start()))
        yield Token("SEAT", name[0], *name.span(), value=int((name.lastgroup or "")[-1]), is_a_name=True)
        start = name.end()
    yield from map(_token, _TOKEN.finditer(text, start))


def _with_spaced_cards_joined(text: str) -> str:
    """Read `5 ♣` as a card, unless the symbols could also stand before their ranks."""
    symbols = sum(map(text.count, "♠♥♦♣"))
    if not symbols or len(_SPACED_CARD.findall(text)) < symbols or re.search(rf"[♠♥♦♣] ?{RANK}[^♠♥♦♣]*$", text):
        return text
    return _SPACED_CARD.sub(r"\1\2 ", text)


def _without_false_cards(tokens: list[Token], text: str) -> Iterator[Token]:
    """Some spellings are cards only in the right company: the word `as`, South before a figure, and the heading
    `c2`.
    """
    holdings = [token for token in tokens if token.kind == "HOLDING"]
    is_by_suit = len(holdings) > 1 or all(token.kind in ("HOLDING", "SEAT") for token in tokens)
    are_all_single = len(holdings) > 2 and all(len(token.cards) == 1 for token in holdings)
    has_numbered_columns = any(token.text.lower() == "c1" for token in tokens)
    for index, token in enumerate(tokens):
        neighbours = {each.kind for each in tokens[max(0, index - 1) : index] + tokens[index + 1 : index + 2]}
        if token.text in _CARDS_THAT_ARE_WORDS and "WORD" in neighbours and "CARD" not in neighbours:
            token.kind, token.cards = "WORD", ()
        elif has_numbered_columns and token.text.lower() in ("c2", "c3", "c4"):
            token.kind, token.cards = "PLACE", ()
        elif token.kind == "HOLDING" and not is_by_suit and re.fullmatch(r"S[: ][-: 0-9]*", token.text):
            yield from map(_token, _TOKEN_BUT_NO_CARD.finditer(text, token.start, token.end))
            continue
        elif token.kind == "HOLDING" and are_all_single:
            token.kind = "CARD"
        yield token


def _with_sides(tokens: Iterator[Token], text: str) -> list[Token]:
    """Join two partners, as in `Andy & Cal` or `North-South`, into their side. Also note each token's gap."""
    joined: list[Token] = []
    for token in tokens:
        token.gap = text[joined[-1].end if joined else 0 : token.start]
        back = 1 if token.gap.strip() == "/" else 2 if joined and joined[-1].kind in ("AND", "DASH") else 0
        first = joined[-back] if token.kind == "SEAT" and 0 < back <= len(joined) else None
        if first and first.kind == "SEAT" and abs(first.value - token.value) == 2:
            span = first.start, token.end
            token = Token("SIDE", text[slice(*span)], *span, value=token.value % 2, gap=first.gap)
            del joined[-back:]
        joined.append(token)
    return joined


def lex(text: str, players: tuple[str, ...] = ()) -> list[Token]:
    """Cut a normalised text into tokens. Only spaces and plain punctuation lie between them."""
    text = _with_spaced_cards_joined(text)
    return _with_sides(_without_false_cards(list(_raw_tokens(text, players)), text), text)
