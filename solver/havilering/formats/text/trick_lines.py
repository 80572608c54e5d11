"""A line of play that stands under no heading, and the remarks that may stand beside any trick."""

from collections.abc import Sequence
from itertools import pairwise

from havilering.errors import ReadError
from havilering.formats.text.forms import AFTER_CARDS, BEFORE_CARDS, STATED, Statement, seat_of
from havilering.formats.text.leftovers import not_a_card, not_understood
from havilering.formats.text.lexer import PUNCTUATION, Token, cards_of, mark
from havilering.rules.notation import shortened

_CLAIM_KINDS = {"SEAT", "SIDE", "NUMBER", "POINTS", "SCORE", "TOTAL", "WINS", "LEADS", "LEADER", "TO", "AND", "TRICK"}
_CARD_WORDS = {"ace", "king", "queen", "jack", "ten", "spade", "heart", "diamond", "club"}


def without_comment(tokens: list[Token]) -> list[Token]:
    start = next((index for index, token in enumerate(tokens) if token.kind == "HASH"), len(tokens))
    mark(tokens[start:], "remark")
    return tokens[:start]


def _bracketed(tokens: Sequence[Token]) -> list[tuple[bool, list[Token]]]:
    """Cut the tokens into parts, and say of each whether it is in brackets."""
    parts: list[tuple[bool, list[Token]]] = [(False, [])]
    depth = 0
    for token in tokens:
        if token.kind == "OPEN" or (token.kind == "CLOSE" and depth):
            depth += 1 if token.kind == "OPEN" else -1
            if depth == (token.kind == "OPEN"):
                parts.append((bool(depth), []))
        else:
            parts[-1][1].append(token)
    return parts


def split_asides(tokens: Sequence[Token]) -> tuple[list[Token], list[list[Token]]]:
    """Return the body of a line, and its asides: what stands in brackets, or after a dash that follows the cards."""
    parts = _bracketed(tokens)
    has_bare_cards = any(cards_of(part) for is_aside, part in parts if not is_aside)
    body: list[Token] = []
    asides = []
    for is_aside, part in parts:
        kinds = {token.kind for token in part}
        only_groups_cards = not has_bare_cards and bool(cards_of(part)) and "WORD" not in kinds
        numbers_the_trick = has_bare_cards and not body and kinds == {"NUMBER"}
        if is_aside and not (only_groups_cards or numbers_the_trick):
            asides.append(part)
        else:
            body += part
    last_word = max((index for index, token in enumerate(body) if token.kind == "WORD"), default=-1)
    cards = 0
    for index, (token, following) in enumerate(pairwise(body)):
        cards += len(token.cards)
        could_be_more_cards = following.kind in ("CARD", "HOLDING", "DASH", "ODD") and (cards % 4 or last_word < index)
        if token.kind == "DASH" and cards and not could_be_more_cards:
            return body[:index], [*asides, body[index + 1 :]]
    return body, asides


def read_aside(statement: Statement, tokens: list[Token]) -> None:
    words = [token for token in tokens if token.kind not in PUNCTUATION]
    kinds = {token.kind for token in words}
    names_a_dealer = kinds & {"DEALER", "DEALS"} and kinds & {"SEAT", "NUMBER"}
    names_a_season = "SEASON" in kinds or ("SUIT" in kinds and (len(words) == 1 or "JACK" in kinds))
    if names_a_dealer or names_a_season or any(token.kind == "SUIT" and token.text[-1] not in "sS" for token in words):
        quoted = statement.text[words[0].start : words[-1].end]
        raise ReadError(
            f"{shortened(quoted)} stands beside a trick; put it above the play, as in `Dealer: W, season: H`"
        )
    if kinds and kinds <= {"CARD", "HOLDING", "ODD"} and len(statement.claims().cards) % 4:
        raise not_understood(statement.text, "write the cards that were played without brackets")
    (AFTER_CARDS if kinds <= _CLAIM_KINDS and len(words) < 9 else STATED).read(statement, words)
    mark([token for token in tokens if not token.fate], "remark")


def read_cards(statement: Statement, body: list[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """Read a trick's cards, each perhaps after its seat. Return the tokens before them, among them and after them."""
    row, words = statement.claims(), [token for token in body if not token.fate]
    places = [index for index, token in enumerate(words) if token.cards]
    row.cards = cards_of(words)
    if not places:
        return words, [], []
    first, last = places[0], places[-1]
    holders = [words[index - 1] for index in places if index and words[index - 1].kind == "SEAT"]
    if len(holders) == len(row.cards) > 1:
        row.seats, first = tuple(map(seat_of, holders)), first - 1
        mark(holders, "used")
    for token in words[first : last + 1]:
        if not (token.cards or token.fate or token.kind in PUNCTUATION):
            raise not_a_card(token)
        token.fate = "used"
    return words[:first], words[first : last + 1], words[last + 1 :]


def read_round_the_cards(statement: Statement, before: list[Token], after: list[Token]) -> None:
    """Read a number and a leader before the cards, and a winner and figures after them."""
    if len(statement.claims().cards) % 4 and (strays := [token for token in after if token.kind not in PUNCTUATION]):
        raise not_a_card(strays[0])
    BEFORE_CARDS.read(statement, before)
    AFTER_CARDS.read(statement, after)
    for token in before:
        if not token.fate and token.kind in ("WORD", "SIDE", "ODD", "NUMBER"):
            form = "a trick may follow its number and its leader, as in `Trick 3: South leads KD AD TD 2D`"
            statement.fault_in_a_play = not_understood(token.text, form)
    for token in after if len(statement.claims().cards) == 4 else [*before, *after]:
        is_too_short = token.kind == "WORD" and len(token.text) < 3
        if not token.fate and (token.kind in ("ODD", "NUMBER") or is_too_short or token.text.lower() in _CARD_WORDS):
            raise not_a_card(token)
