"""The tokens of a line: seat labels, cards, and holdings, which are the ranks that a hand has in one suit."""

import re
from enum import Enum, auto
from typing import NamedTuple

from havilering.rules.cards import Cards
from havilering.rules.notation import RANK, normalised

BRIDGE_ORDER = "SHDC"  # of the holdings of a hand that does not name its suits
_SUIT_OF = dict(zip("♠♥♦♣", BRIDGE_ORDER, strict=True))
_START = r"(?<![^\W_])"
_STOP = r"(?![^\W_])"
_RUN = rf"{RANK}{{1,13}}"
_HOLDING = rf"(?:{_RUN}|-{{1,2}})"
_SPACED_RANKS = rf"(?:{RANK}(?:[ ]{RANK}(?![^\W_]|[♠♥♦♣])){{1,12}}|{_HOLDING}|void)"
# In order of priority. Every repetition is bounded, so that no line can make the search slow.
_TOKEN = re.compile(
    rf"""
    (?P<dotted>(?<![\w.])(?=[-.]{{0,9}}{RANK}){_HOLDING}?\.{_HOLDING}?\.{_HOLDING}?\.{_HOLDING}?(?![\w.]))
    |(?P<lettered>{_START}(?=\w{{5}})(?-i:(?:[SHDC]{_HOLDING}?){{4}}){_STOP})
    |(?P<spaced>(?<![\w♠♥♦♣])(?<![\w♠♥♦♣-][ ])(?=[-\s0-9]{{0,40}}[TJQKA])
        (?-i:{_HOLDING}(?:[ ]{{1,8}}{_HOLDING}){{3}})(?=[ ]*(?:$|[,;|/"'\t])))
    |(?P<card>{_START}{RANK}[SHDC]{_STOP})
    |(?P<packed>{_START}(?=\w*(?-i:[0-9A-Z]{{2}}|[0-9]))(?:{RANK}[SHDC]){{2,52}}{_STOP})
    |(?P<before_symbol>(?<![0-9a-z]){_RUN}[♠♥♦♣])
    |(?P<after_symbol>[♠♥♦♣](?::?[ ]{{0,4}}{_SPACED_RANKS}{_STOP})?)
    |(?P<after_name>{_START}(?:spades|hearts|diamonds|clubs):?[ ]{{1,4}}{_SPACED_RANKS}{_STOP})
    |(?P<suit_first>{_START}[SHDC]{RANK}{_STOP})
    |(?P<after_letter>{_START}(?-i:[SHDC]:?[ ]{{0,4}}{_SPACED_RANKS})
        (?![^\W_]|[.♠♥♦♣]|[ ]{{1,8}}{_HOLDING}[ ]{{1,8}}{_HOLDING}))
    |(?P<seat_number>{_START}seat[ _:=]{{0,3}}[0-9]{_STOP})
    |(?P<seat_name>{_START}(?:north|east|south|west|(?-i:[NESW])|[nesw](?=[*_"]{{0,2}}[:,;\t]))(?![^\W_]|'))
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Kind(Enum):
    LABEL = auto()
    CARDS = auto()  # one card, or a few that are written together
    HOLDING = auto()
    HAND = auto()


class Token(NamedTuple):
    kind: Kind
    gap: str  # the text between this token and the one before
    cards: Cards = ()
    suit: str = ""
    seat: int = 0
    is_numbered: bool = False  # a label such as "Seat 1", whose numbers may start from 0 or from 1


def _cards(ranks: str, suit: str) -> Cards:
    return tuple(rank + suit for rank in re.sub(r"VOID|[-:\s]", "", ranks.upper()).replace("10", "T"))


def _hand(holdings: list[str], suits: str | list[str] = BRIDGE_ORDER) -> Cards:
    return tuple(card for ranks, suit in zip(holdings, suits, strict=True) for card in _cards(ranks, suit))


def _token(form: str | None, text: str, gap: str) -> Token:
    upper = text.upper()
    match form:
        case "dotted":
            return Token(Kind.HAND, gap, _hand(text.split(".")))
        case "spaced":
            return Token(Kind.HAND, gap, _hand(text.split()))
        case "lettered":
            return Token(Kind.HAND, gap, _hand(re.split("[SHDC]", text)[1:], re.findall("[SHDC]", text)))
        case "card" | "before_symbol":
            return Token(Kind.CARDS, gap, _cards(text[:-1], _SUIT_OF.get(text[-1], upper[-1])))
        case "packed":
            return Token(Kind.CARDS, gap, tuple(re.findall("..", upper.replace("10", "T"))))
        case "seat_number":
            return Token(Kind.LABEL, gap, seat=int(text[-1]), is_numbered=True)
        case "seat_name":
            return Token(Kind.LABEL, gap, seat="NESW".index(upper[0]))
    suit = _SUIT_OF.get(text[0], upper[0])
    ranks = re.sub("^[A-Z]+", "", upper) if form == "after_name" else text[1:]
    return Token(Kind.HOLDING, gap, _cards(ranks, suit), suit)


def tokens_of(line: str) -> tuple[list[Token], str]:
    """A normalised line's tokens, and the text after the last."""
    tokens = []
    end = 0
    for found in _TOKEN.finditer(line):
        tokens.append(_token(found.lastgroup, found[0], line[end : found.start()]))
        end = found.end()
    holdings = [token for token in tokens if token.kind is Kind.HOLDING]
    if len(holdings) > 2 and all(len(token.cards) == 1 for token in holdings):  # just cards, written suit first
        tokens = [token._replace(kind=Kind.CARDS) if token.kind is Kind.HOLDING else token for token in tokens]
    return tokens, line[end:]


def hand_in(text: str) -> Cards | None:
    """The cards of a text that is just one hand, in any of its forms."""
    tokens, tail = tokens_of(normalised(text))
    kinds = [token.kind for token in tokens]
    suits = [token.suit for token in tokens if token.kind is Kind.HOLDING]
    is_one_hand = kinds == [Kind.HAND] or (set(kinds) <= {Kind.CARDS, Kind.HOLDING} and len(set(suits)) == len(suits))
    if not tokens or not is_one_hand or re.search(r"\w", "".join(token.gap for token in tokens) + tail):
        return None
    return tuple(card for token in tokens for card in token.cards)
