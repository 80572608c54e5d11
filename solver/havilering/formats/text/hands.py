"""Hands: how a line's tokens group into them, and which seat each one has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from havilering.errors import ReadError
from havilering.formats.text.leftovers import EXAMPLE, not_a_card, not_understood
from havilering.formats.text.lexer import CARD_KINDS, PUNCTUATION, Token, cards_of, mark
from havilering.rules.cards import Cards

_GROUP_BREAKS = (re.compile(r"[|/;\]\t]"), re.compile(","), re.compile("  "))  # the strongest first
_COMPASS_SHAPE = [1, 2, 2, 1]
_COMPASS_SEATS = [0, 3, 1, 2]  # north; west and east; south


@dataclass
class Hand:
    """A hand, or the part of one that is on one line."""

    cards: Cards
    seat: int | None = None
    is_numbered: bool = False  # whether its seat was given by a number
    suits: str = ""  # those that it has named, if it is written by suit
    abreast: int = 1  # how many hands stand side by side with it, itself included
    index: int | None = None  # a number before it
    is_named: bool = False  # by a word that is no seat
    is_a_column: bool = False  # which gains a card from each line

    def label_with(self, label: Token, offset: int = 0) -> None:
        self.seat = (label.value + offset) % 4 if offset and label.value < 4 else label.value
        self.is_numbered = label.is_numbered


def _lists_of_cards(text: str, tokens: list[Token]) -> list[Hand]:
    """A run of cards is one hand, unless it is too long for that and its own punctuation cuts it evenly."""
    for group_break in _GROUP_BREAKS if len(cards_of(tokens)) > 13 else ():
        pieces = [[tokens[0]]]
        for previous, token in pairwise(tokens):
            if group_break.search(text, previous.end, token.start):
                pieces.append([])
            pieces[-1].append(token)
        if len(pieces) > 1 and all(len(cards_of(piece)) > 1 for piece in pieces):
            return [Hand(cards_of(piece)) for piece in pieces]
    return [Hand(cards_of(tokens))]


def _grouped(text: str, tokens: list[Token]) -> list[Hand]:
    """Return the hands that stand between two labels."""
    kinds = {token.kind for token in tokens}
    if "CARD" in kinds and "HAND" not in kinds:
        return _lists_of_cards(text, tokens)
    hands: list[Hand] = []
    for token in tokens:
        if token.suit and hands and hands[-1].suits and token.suit not in hands[-1].suits:
            hands[-1].cards += token.cards
            hands[-1].suits += token.suit
        else:
            hands.append(Hand(token.cards, suits=token.suit))
    return hands


def hands_in(text: str, tokens: Sequence[Token]) -> list[Hand]:
    """Read and mark the hands among the tokens, with their labels."""
    parts = [token for token in tokens if not token.fate and token.kind in {"SEAT", *CARD_KINDS}]
    mark(parts, "used")
    if [token.kind == "SEAT" for token in parts].count(True) == 1 and parts[-1].kind == "SEAT":
        parts = [parts[-1], *parts[:-1]]  # The label follows its hand.
    labelled: list[tuple[Token | None, list[Token]]] = [(None, [])]
    for token in parts:
        label, cards = labelled[-1]
        if token.kind != "SEAT":
            cards.append(token)
        elif not label or cards:
            labelled.append((token, []))
        elif label.value != token.value:
            raise ReadError("it names two seats for one hand")
    hands = []
    for label, cards in labelled:
        group = _grouped(text, cards) or [Hand(())] * bool(label)
        # As in PBN, one label before four hands names the first, and the rest follow round the table.
        for offset, hand in enumerate(group if len(group) == 4 else group[:1]) if label else ():
            hand.label_with(label or parts[0], offset)
        hands += group
    return hands


def read_round_the_hands(text: str, tokens: Sequence[Token], hands: list[Hand]) -> None:
    """Read a number or a name before the hands.

    A word among cards, or beside too few, is most likely a mistyped card.
    """
    words = [token for token in tokens if token.kind not in PUNCTUATION]
    places = [index for index, token in enumerate(words) if token.kind in CARD_KINDS] or [len(words)]
    left = [(index, token) for index, token in enumerate(words) if not token.fate]
    is_prose = len(left) > max(3, sum(len(hand.cards) for hand in hands))
    if is_prose or any(token.kind in ("ROLE", "SCRAP") for _, token in left):
        raise not_understood(text)
    for index, token in left:
        is_in_a_label = {each.kind for each in words[max(0, index - 1) : index + 2]} & {"SEAT"} and token.kind == "WORD"
        is_beside_too_few = (
            len(hands) == 1 and len(hands[0].cards) == 12 and (index > places[-1] or token.kind == "ODD")
        )
        if (places[0] < index < places[-1] and not is_in_a_label) or is_beside_too_few or token.kind == "UNNAMED":
            raise not_a_card(token)
        for hand in hands if index < places[0] else ():
            hand.is_named |= token.kind in ("WORD", "ODD")
            hand.index = token.value if token.kind == "NUMBER" else hand.index
        if index < places[0] and token.kind in ("NUMBER", "WHOSE", "LABEL", "CARDS"):
            token.fate = "used"


def seats_of(hands: list[Hand], names_seats_by_number: bool, tell: Callable[[str], None]) -> list[int]:
    """Return the seat of each of four hands."""
    labelled = [hand for hand in hands if hand.seat is not None]
    numbers = [number for hand in hands if (number := hand.seat if labelled else hand.index) is not None]
    if sorted(numbers) == [0, 1, 2, 3]:
        return numbers
    if sorted(numbers) == [1, 2, 3, 4] and all(hand.is_numbered for hand in labelled):
        if names_seats_by_number:
            raise ReadError(
                "the hands are numbered from 1 but seats from 0, so the dealer or leader is unclear; use N, E, S and W"
            )
        return [number - 1 for number in numbers]
    if labelled:
        raise ReadError("the labels must name each of the four seats once")
    shape = [hand.abreast for hand in hands]
    if shape == _COMPASS_SHAPE:
        return _COMPASS_SEATS
    if shape not in ([1] * 4, [4] * 4):
        raise ReadError(f"cannot tell whose hands these are; {EXAMPLE}")
    if all(hand.is_named for hand in hands):
        tell("the hands' names are not seats, so the first hand is taken as seat 0's")
    return [0, 1, 2, 3]
