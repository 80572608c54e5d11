"""What becomes of the tokens that no reader marked: text that could change the answer is refused."""

from collections.abc import Sequence
from itertools import pairwise

from havilering.errors import ReadError
from havilering.formats.text.lexer import CARD_KINDS, PUNCTUATION, Token, lex, mark
from havilering.rules.notation import shortened

EXAMPLE = "a deal can be typed as four lines like `N: AJ84.K93.QT62.75`, under a line like `dealer: W, season: H`"
UNNAMED_CARD = "x stands for any small card, but here every rank counts, so each card must be named"
TO_NAME_THE_PLAYERS = "name the players clockwise from North, as in `Players: Andy, Bea, Cal, Dee`"
TO_GIVE_FIGURES = "write `Score: NS 118, EW 100` for the match's score, or `Total: NS 28, EW 9` for this hand's points"

# Each kind that may never be passed over, with a form that would be understood.
_FORMS_OF_CARDS = dict.fromkeys([*CARD_KINDS, "SCRAP", "UNNAMED"], EXAMPLE)
_FORMS_OF_FACTS = {
    **dict.fromkeys(
        ["DEALER", "DEALS", "IS_DEALER"], f"write `Dealer: W`, and before using a name, {TO_NAME_THE_PLAYERS}"
    ),
    **dict.fromkeys(["LEADER", "LEADS", "LED_THIS"], "write `Leader: N`, or `North leads`"),
    **dict.fromkeys(["SEASON", "SUIT", "JACK"], "write `Season: spring`, or `hearts in season`"),
    **_FORMS_OF_CARDS,
}
_FORMS = _FORMS_OF_FACTS | {
    "WINS": "write `South wins` beside a trick, or `NS win` below the last",
    "TARGET": "write `Target: 121`",
    "UNREAD": "write `South leads`, `NS win` or `Season: spring`",
}
_FIGURE_WORDS = {"SCORE", "FINAL", "TOTAL", "POINTS"}
_PEOPLE = {"SEAT", "SIDE"}


def not_understood(text: str, form: str = EXAMPLE) -> ReadError:
    quoted = repr(text.strip(' ,;"\t')[:100])
    return ReadError(f"cannot tell what {quoted} means here, and it may matter; {form}; a remark goes after #")


def not_a_card(token: Token) -> ReadError:
    if token.kind == "UNNAMED":
        return ReadError(UNNAMED_CARD)
    return ReadError(
        f"{shortened(token.text)} is not a card; write a rank and a suit, such as TD, and points in brackets"
    )


def _is_in_a_title(tokens: Sequence[Token], index: int) -> bool:
    """Whether a season only describes the next word, as in `Spring league`."""
    token, following = tokens[index], tokens[index + 1 : index + 2]
    is_a_season = token.kind == "SUIT" and token.text[0].isupper() and not token.text.lower().endswith("s")
    is_a_noun = [(each.kind in ("WORD", "MATCH"), each.gap) for each in following] == [(True, " ")]
    return (
        is_a_season and is_a_noun and following[0].text.lower() not in ("now", "this", "today", "again", "suit", "not")
    )


def first_that_matters(text: str) -> str | None:
    """Return the first part of a normalised text that names a seat, a dealer, a leader or a season, or holds cards."""
    tokens = lex(text)
    for index, token in enumerate(tokens):
        is_a_seat = token.kind == "ROLE" or (token.kind == "SEAT" and len(token.text) > 1) or token.text in "NESW"
        if is_a_seat or (token.kind in _FORMS_OF_FACTS and not _is_in_a_title(tokens, index)):
            return token.text
    return None


def _form_for(tokens: Sequence[Token]) -> str | None:
    """If the tokens could change the answer, return a form in which to say it."""
    kinds = [token.kind for token in tokens]
    if set(kinds) & _FORMS_OF_CARDS.keys():
        return EXAMPLE
    for index, kind in enumerate(kinds):
        if kind in _FORMS and not _is_in_a_title(tokens, index):
            return _FORMS[kind]
    pairs = [{one, other} for one, other in pairwise(kinds)]
    is_beside_a_person = any("NUMBER" in pair and pair & _PEOPLE for pair in pairs)
    states_a_figure = _FIGURE_WORDS & {*kinds} and {"NUMBER", "SIDE"} & {*kinds}
    counts_for_people = _PEOPLE & {*kinds} and "NUMBER" in kinds and (kinds.count("NUMBER") == 2 or "SIDE" in kinds)
    return TO_GIVE_FIGURES if is_beside_a_person or states_a_figure or counts_for_people else None


def settle(text: str, tokens: Sequence[Token]) -> list[Token]:
    """Give every token its fate. Return those that are passed over, or refuse the line."""
    left = [token for token in tokens if token.fate is None and token.kind not in PUNCTUATION]
    if unnamed := [token for token in left if token.kind == "UNNAMED"]:
        raise not_a_card(unnamed[0])
    if form := _form_for([token for token in left if token.kind not in ("TO", "AND")]):
        raise not_understood(text, form)
    mark([token for token in tokens if token.fate is None], "used")
    mark(left, "passed over")
    return left
