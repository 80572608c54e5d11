"""The ways to write cards and hands. A holding is the ranks that a hand has in one suit."""

import re
from typing import Literal, NamedTuple

from havilering.rules.cards import Cards
from havilering.rules.notation import RANK, normalised

BRIDGE_ORDER = "SHDC"  # of the holdings of a hand that does not name its suits
_SUIT_OF = dict(zip("♠♥♦♣", BRIDGE_ORDER, strict=True))
START = r"(?<![^\W_])"
STOP = r"(?![^\W_])"
_RUN = rf"{RANK}{{1,13}}"
_HOLDING = rf"(?:{_RUN}|-{{1,2}})"
_SPACED_RANKS = rf"(?:{RANK}(?:[ ]{RANK}(?![^\W_]|[♠♥♦♣])){{1,12}}|{_HOLDING}|void)"

# In order of priority. Every repetition is bounded, so that no line can make the search slow.
CARD_FORMS = rf"""
    (?P<dotted>(?<![\w.])(?=[-.]{{0,9}}{RANK}){_HOLDING}?\.{_HOLDING}?\.{_HOLDING}?\.{_HOLDING}?(?![\w.]))
    |(?P<lettered>{START}(?=\w{{5}})(?-i:(?:[SHDC]{_HOLDING}?){{4}}){STOP})
    |(?P<spaced>(?<![\w♠♥♦♣])(?<![\w♠♥♦♣-][ ])(?=[-\s0-9]{{0,40}}[TJQKA])
        (?-i:{_HOLDING}(?:[ ]{{1,8}}{_HOLDING}){{3}})(?=[ ]{{0,80}}(?:$|[,;|/"'\t])))
    |(?P<card>{START}{RANK}[SHDC]{STOP})
    |(?P<packed>{START}(?=\w{{0,156}}(?-i:[0-9A-Z]{{2}}|[0-9]))(?:{RANK}[SHDC]){{2,52}}{STOP})
    |(?P<before_symbol>(?<![0-9a-z]){_RUN}[♠♥♦♣])
    |(?P<after_symbol>[♠♥♦♣](?::?[ ]{{0,4}}{_SPACED_RANKS}{STOP})?)
    |(?P<after_name>{START}(?:spades|hearts|diamonds|clubs):?[ ]{{1,4}}{_SPACED_RANKS}{STOP})
    |(?P<suit_first>{START}[SHDC]{RANK}{STOP})
    |(?P<after_letter>{START}(?-i:[SHDC]:?[ ]{{0,4}}{_SPACED_RANKS})
        (?![^\W_]|[.♠♥♦♣]|[ ]{{1,8}}{_HOLDING}[ ]{{1,8}}{_HOLDING}))
"""
_CARD_FORMS = re.compile(CARD_FORMS, re.IGNORECASE | re.VERBOSE)


class Written(NamedTuple):
    kind: Literal["CARD", "HOLDING", "HAND"]  # A CARD may also be a few cards that are written together.
    cards: Cards
    suit: str = ""  # of a holding


def _cards(ranks: str, suit: str) -> Cards:
    return tuple(rank + suit for rank in re.sub(r"VOID|[-:\s]", "", ranks.upper()).replace("10", "T"))


def _hand(holdings: list[str], suits: str | list[str] = BRIDGE_ORDER) -> Written:
    pairs = zip(holdings, suits, strict=True)
    return Written("HAND", tuple(card for ranks, suit in pairs for card in _cards(ranks, suit)))


def written_in(found: re.Match[str]) -> Written:
    """Return the cards that a match of `CARD_FORMS` spells."""
    text, upper = found[0], found[0].upper()
    match found.lastgroup:
        case "dotted":
            return _hand(text.split("."))
        case "spaced":
            return _hand(text.split())
        case "lettered":
            return _hand(re.split("[SHDC]", text)[1:], re.findall("[SHDC]", text))
        case "card" | "packed":
            return Written("CARD", tuple(re.findall("..", upper.replace("10", "T"))))
        case "before_symbol":
            return Written("CARD", _cards(text[:-1], _SUIT_OF[text[-1]]))
    suit = _SUIT_OF.get(text[0], upper[0])
    ranks = re.sub("^[A-Z]+", "", upper) if found.lastgroup == "after_name" else text[1:]
    return Written("HOLDING", _cards(ranks, suit), suit)


def hand_in(text: str) -> Cards | None:
    """Return the cards of a text that is just one hand, in any of its forms."""
    text = normalised(text)
    parts = list(map(written_in, _CARD_FORMS.finditer(text)))
    has_more_than_one_hand = len(parts) > 1 and any(part.kind == "HAND" for part in parts)
    suits = [part.suit for part in parts if part.suit]
    repeats_a_holding = len(set(suits)) < len(suits) and any(len(part.cards) != 1 for part in parts)
    if not parts or has_more_than_one_hand or repeats_a_holding or re.search(r"\w", _CARD_FORMS.sub("", text)):
        return None
    return tuple(card for part in parts for card in part.cards)
