"""Cards as people write them."""

import re
import unicodedata
from collections.abc import Iterable

from havilering.errors import DeckError, ReadError, UsageError
from havilering.rules.cards import CARD_INDEX, DECK, SUIT_SYMBOLS, Cards, require_deck

RANK = r"(?:10|[2-9TJQKA])"

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-"))
_SYMBOLS = {"D": "♦♢", "H": "♥♡❤", "S": "♠♤", "C": "♣♧"}
_INVISIBLE = "\ufe0e\ufe0f\u200b\u200e\u200f\u2060\ufeff"
_UNICODE_SUITS = {"S": 0x1F0A0, "H": 0x1F0B0, "D": 0x1F0C0, "C": 0x1F0D0}
_UNICODE_RANKS = " A23456789TJ QK"  # the gap is the knight
_AS_LETTERS = str.maketrans({symbols[0]: suit for suit, symbols in _SYMBOLS.items()})
_PLAIN = str.maketrans(
    {symbol: symbols[0] for symbols in _SYMBOLS.values() for symbol in symbols}
    | dict.fromkeys(_INVISIBLE, "")
    | {
        chr(base + offset): f" {rank}{suit} "  # spaced, because these need no separator
        for suit, base in _UNICODE_SUITS.items()
        for offset, rank in enumerate(_UNICODE_RANKS)
        if rank != " "
    }
)
_SPELLINGS = {
    spelling: card
    for card in DECK
    for rank in {card[0], card[0].replace("T", "10")}
    for spelling in (rank + card[1], card[1] + rank)
}
_SEPARATORS = re.compile(r"[\s,]+")


def with_plain_symbols(text: str) -> str:
    """With one form of each suit symbol, the Unicode playing cards spelt out, and no invisible marks."""
    return text.translate(_PLAIN)


def without_colour(line: str) -> str:
    return _COLOUR.sub("", line)


def normalised(line: str) -> str:
    """Without colour, and with one form of each suit symbol, dash and space."""
    line = without_colour(line)
    return line if line.isascii() else unicodedata.normalize("NFKC", with_plain_symbols(line)).translate(_DASHES)


def words(text: str) -> list[str]:
    """Split at spaces and commas, with suit symbols and Unicode cards spelt as letters."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", with_plain_symbols(text).translate(_AS_LETTERS))
    return [word for word in _SEPARATORS.split(text) if word]


def as_card(word: str) -> str | None:
    """The card that one of `words` spells, if any."""
    return _SPELLINGS.get(word.upper()) if word.isascii() else None


def parse_cards(cards: str | Iterable[str]) -> Cards:
    """Cards in any usual notation, as strings such as "TD"."""
    parsed = []
    for text in [cards] if isinstance(cards, str) else cards:
        if not isinstance(text, str):
            raise ReadError(f"{shortened(text)} is not a card")
        if text in CARD_INDEX:
            parsed.append(text)
            continue
        for word in words(text):
            if (card := as_card(word)) is None:
                raise ReadError(f"{shortened(word)} is not a card; write a rank and a suit, such as TD")
            parsed.append(card)
    return tuple(parsed)


def card_groups(name: str, groups: Iterable[str | Iterable[str]]) -> tuple[Cards, ...]:
    """The hands or tricks that a caller gave. Each is a sequence of cards, or a text of them."""
    try:
        return tuple([parse_cards(group) if isinstance(group, str) else tuple(group) for group in groups])
    except TypeError:
        raise UsageError(f"{name} must be made of cards, not {shortened(groups)}") from None


def in_words(cards: Iterable[str], joint: str = "and") -> str:
    """For a sentence: "5♦, 9♥ and T♦"."""
    *others, last = (card[0] + SUIT_SYMBOLS[card[1]] for card in cards)
    return f"{', '.join(others)} {joint} {last}" if others else last


def parse_trick(cards: str | Iterable[str]) -> Cards:
    trick = parse_cards(cards)
    if len(trick) != 4:
        raise DeckError(f"a trick has 4 cards, not {len(trick)}: {' '.join(trick[:8])}")
    require_deck(trick, None)
    return trick


def shortened(value: object) -> str:
    """A value from the user, safe to quote in a message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."
