"""What one line of text could be to a play: cards, a note, nothing, or the start of something else."""

import re
from enum import Enum, auto

from havilering.formats.text.lines import Line, parse_line
from havilering.formats.text.names import Source
from havilering.formats.text.trick_rows import CARDS, could_be_a_card, split_asides, tokens_in
from havilering.formats.text.trick_tables import Header
from havilering.rules.notation import normalised

PLAYED = re.compile(
    r'[\s*_"]{0,4}(?:cards )?played(?: so far)?[\s*_"]{0,4}(?:[:=,;\t]|$)(?:\W*(?:none|nothing)\W*$)?', re.IGNORECASE
)
TRICK_LABEL = re.compile(r"[\W_]*trick[\W_]*([0-9]+)", re.IGNORECASE)
SEAT_LABEL = re.compile(
    r"[\W_]*(?:north|east|south|west|seat\W?[0-9]|[NESW])(?![\w']| *(?:leads|led)\b)", re.IGNORECASE
)
PRINTED_TOTAL = re.compile(r"Total ([0-9]{1,5})[^()]{0,40}\([^:]{1,60}: ([0-9]+), [^:]{1,60}: ([0-9]+)\)")
_OF_ANY_LINE = {"dealer", "leader", "seasonal_suit", "seats_by_number"}  # facts that may stand beside a trick


class Kind(Enum):
    BLANK = auto()
    CARDS = auto()
    NOTE = auto()  # words or figures about the play
    OTHER = auto()  # which ends a play


def cards_in(text: str) -> list[str]:
    return [card for token in tokens_in(split_asides(text)[0]) if token.kind == "cards" for card in token.cards]


def _has_cards(body: str) -> bool:
    """Or what may be meant for them, so that a mistyped card is refused and not passed over."""
    has_a_token = any(token.kind == "cards" and could_be_a_card(token) for token in tokens_in(body))
    return has_a_token or len(CARDS.findall(body)) > 1


def _states_another_fact(line: Line, has_cards: bool, header: Header | None) -> bool:
    if not has_cards:
        return bool(line.facts)
    is_in_a_table = header is not None and bool(header.delimiter)  # whose own columns say what each cell is
    return not is_in_a_table and bool(line.facts.keys() - _OF_ANY_LINE)


def _is_a_hand_by_suits(text: str, line: Line, has_cards: bool) -> bool:
    """Such as AK2.Q3..J94, whose cards are not written one by one."""
    if has_cards and TRICK_LABEL.match(text):
        return False
    has_a_hand = any(group.is_hand and len(group.cards) != 1 for group in line.groups)
    return has_a_hand and len(cards_in(text)) != sum(len(group.cards) for group in line.groups)


def _is_only_seats(body: str, line: Line) -> bool:
    """Such a line heads hands."""
    has_a_figure = re.search("[0-9]", re.sub(r"(?i)seat\W?[0-9]", "", body))
    return bool(line.labels) and not line.words and not has_a_figure


def kind_of(source: Source, header: Header | None) -> Kind:
    text = normalised(source.text).strip()
    if source.gives_names or source.fault or PLAYED.match(text) or Header.of(text):
        return Kind.OTHER
    if not re.search(r"[^\W_]|[♠♥♦♣?]", text):
        return Kind.BLANK
    body, _ = split_asides(text)
    line, has_cards = parse_line(source.number, body), _has_cards(body)
    if _states_another_fact(line, has_cards, header) or _is_a_hand_by_suits(text, line, has_cards):
        return Kind.OTHER
    if has_cards:
        return Kind.CARDS
    return Kind.OTHER if _is_only_seats(body, line) else Kind.NOTE
