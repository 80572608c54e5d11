"""One line of a play, as a row of the sheet. Every word is used, checked, plainly a remark, or refused."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from havilering.errors import ReadError
from havilering.formats.json import fields
from havilering.formats.sheets import SheetRow
from havilering.rules.cards import Cards
from havilering.rules.notation import RANK, parse_cards, shortened

_SUIT = "[SHDC♠♥♦♣]"
CARDS = re.compile(
    rf"(?<![\w♠♥♦♣'])(?:(?:{RANK}{_SUIT}){{1,52}}|[SHDC]{RANK}|[♠♥♦♣][ ]?{RANK})(?![\w♠♥♦♣'])", re.IGNORECASE
)
_SEAT = r"north|east|south|west|seat[ _]?[0-3]|[NESW]"
_TOKEN = re.compile(
    rf"""(?P<cards>{CARDS.pattern})
    |(?P<scores>[0-9]{{1,6}}\ ?[-/]\ ?[0-9]{{1,6}}(?![\w♠♥♦♣]))
    |(?P<side>(?:N[-/]?S|E[-/]?W|us|them)\b)
    |(?P<seat>(?:{_SEAT})(?![\w']))
    |(?P<number>[0-9]{{1,6}}(?:\.0+)?(?![\w♠♥♦♣]|-[a-z]))
    |(?P<word>[\w♠♥♦♣]+(?:['-][a-z]+)*|[?])""",
    re.IGNORECASE | re.VERBOSE,
)
_HELD_CARD = re.compile(rf"(?<![\w'])({_SEAT})[ :=]+({RANK}{_SUIT})(?![\w♠♥♦♣'])", re.IGNORECASE)
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]|\{([^{}]*)\}")
_DASH = re.compile(r"(?<![^\s,;|])-+(?=[\s,;|]|[^\W\d])")
_COMMENT = re.compile(r"(?<!^)#.*|^#(?![0-9]|\W*$).*")
_WINS = re.compile(rf"\W*({_SEAT}) (?:wins|won|takes) (?:it|with|the trick)\b", re.IGNORECASE)
_RANK_OR_SUIT = re.compile(r"aces?|kings?|queens?|jacks?|ten|spades?|hearts?|diamonds?|clubs?", re.IGNORECASE)
_LEADS = {"leads", "led", "lead", "leader"}
_WINNING = {"wins", "won", "win", "winner", "takes"}
_POINTS = {"points", "point", "pts", "pt", "scores", "scoring", "for"}
_FILLERS = {"by", "it", "and", "is", "so", "far", "to"}


class Token(NamedTuple):
    kind: str
    text: str
    middle: float  # its place in the line

    @property
    def cards(self) -> Cards:
        text = self.text.replace(" ", "")
        return parse_cards(" ".join(re.findall(f"{RANK}{_SUIT}", text, re.IGNORECASE)) or text)

    @property
    def seat(self) -> int:
        return fields.seat(re.sub(r"(?i)seat[ _]?|\.0+$", "", self.text), "a seat")

    @property
    def number(self) -> int:
        return int(self.text.partition(".")[0])


def tokens_in(text: str) -> list[Token]:
    return [
        Token(found.lastgroup or "", found[0], sum(found.span()) / 2)
        for found in _TOKEN.finditer(text.replace("_", " "))
    ]


def without_comment(text: str) -> str:
    return _COMMENT.sub("", text)


def stray(token: Token) -> ReadError:
    if could_be_a_card(token) or token.kind == "number":
        return ReadError(
            f"{shortened(token.text)} is not a card; write a rank and a suit, such as TD, and points in brackets"
        )
    return ReadError(f"cannot tell what {shortened(token.text)} means in this line of play; a remark goes in brackets")


def could_be_a_card(token: Token) -> bool:
    if token.kind == "cards":
        return token.text not in ("as", "As", "ad", "ah", "Ah")
    is_mistyped = r"\w*[0-9♠♥♦♣][\w♠♥♦♣]*|[TJQKA][A-Z]{0,2}|[A-Z][SHDC]|[TJQKtjqk]\w?|[xX?]+"
    return (
        token.kind == "word"
        and re.fullmatch(is_mistyped, token.text) is not None
        and token.text not in ("to", "To", "A")
    )


def is_a_remark(text: str) -> bool:
    """It has words, and more of them than of what could be cards."""
    tokens = tokens_in(text)
    doubtful = sum(map(could_be_a_card, tokens))
    return sum(token.kind == "word" and not could_be_a_card(token) for token in tokens) > doubtful


def _put(row: SheetRow, name: str, value: int, token: Token) -> None:
    if getattr(row, name) not in (None, value):
        raise stray(token)
    setattr(row, name, value)


def _take_claims(row: SheetRow, tokens: list[Token], is_after_cards: bool) -> list[Token]:
    """Seats and figures, with the words that say what they are. Returns what is left, from the first other word on."""
    words = [token.text.lower() for token in tokens]
    side = None
    for index, token in enumerate(tokens):
        neighbours = {*words[max(0, index - 2) : index], *words[index + 1 : index + 2]}
        if token.kind == "seat":
            leads = bool(neighbours & _LEADS) if neighbours & (_LEADS | _WINNING) else not is_after_cards
            _put(
                row,
                "leader" if leads and not _WINNING & {*words[index + 1 : index + 2]} else "winner",
                token.seat,
                token,
            )
        elif token.kind == "side":
            side = int(token.text[0].lower() in "et")
            row.says_whose &= token.text[0].lower() in "ne"
        elif token.kind == "scores":
            row.sides, row.says_whose = dict(enumerate(map(int, re.findall("[0-9]+", token.text)))), False
        elif token.kind == "number" and side is not None:
            row.sides[side], side = token.number, None
        elif token.kind == "number":
            _put(
                row,
                "total" if "total" in words[:index] else "points" if is_after_cards else "number",
                token.number,
                token,
            )
        elif words[index] not in _LEADS | _WINNING | _POINTS | _FILLERS | {"trick", "total"}:
            return tokens[index:]
    return []


def take_aside(row: SheetRow, text: str) -> None:
    """What stands in brackets, after a dash or on a line of its own: claims, or else a remark."""
    tokens = tokens_in(text)
    if not _take_claims(SheetRow(row.line), tokens, is_after_cards=True):
        _take_claims(row, tokens, is_after_cards=True)
    elif not is_a_remark(text):
        raise stray(next(filter(could_be_a_card, tokens), tokens[0]))
    elif wins := _WINS.match(text):
        _put(row, "winner", (seat := tokens_in(wins[1])[0]).seat, seat)


def split_asides(text: str) -> tuple[str, list[str]]:
    """The line with its asides blanked out, and those. Brackets round cards, or a dash before them, only part them."""
    asides = []

    def blanked(found: re.Match[str]) -> str:
        inside = found[found.lastindex or 0]
        tokens = tokens_in(inside)
        is_a_group = len(tokens) > 1 and all(token.kind == "cards" for token in tokens)
        if is_a_group or (inside.isdecimal() and not CARDS.search(text, 0, found.start()) and CARDS.search(text)):
            return f" {inside} "
        asides.append(inside)
        return " " * len(found[0])

    text = _ASIDE.sub(blanked, without_comment(text))
    for dash in _DASH.finditer(text):
        rest = text[dash.end() :]
        goes_on = (tokens := tokens_in(rest)) and tokens[0].kind == "cards" and could_be_a_card(tokens[0])
        if tokens and not goes_on and CARDS.search(text, 0, dash.start()) and not _DASH.match(rest.lstrip()):
            return text[: dash.start()], [*asides, rest]
    return text, asides


def around_the_cards(text: str) -> tuple[list[Token], list[Token], list[Token]]:
    tokens = tokens_in(text)
    places = [index for index, token in enumerate(tokens) if token.kind == "cards"]
    if not places:
        return tokens, [], []
    among = tokens[places[0] : places[-1] + 1]
    if strays := [token for token in among if token.kind != "cards"]:
        raise stray(strays[0])
    return tokens[: places[0]], among, tokens[places[-1] + 1 :]


def take_the_rest(row: SheetRow, before: list[Token], after: list[Token], asides: list[str]) -> None:
    if left := _take_claims(row, before, is_after_cards=False):
        raise stray(left[0])
    if len(row.cards) % 4 and after:
        raise stray(after[0])
    # Plain words may follow a whole trick, as the names of what it scores do.
    for token in _take_claims(row, after, is_after_cards=True):
        if token.kind != "word" or len(token.text) < 3 or could_be_a_card(token) or _RANK_OR_SUIT.fullmatch(token.text):
            raise stray(token)
    for aside in asides:
        take_aside(row, aside)


def _without_holders(text: str) -> tuple[str, tuple[int, ...] | None]:
    """Where each of several cards has its seat before it, as in `E: KC, S: AC`: the line without those, and those."""
    held = list(_HELD_CARD.finditer(text))
    if len(held) < 2 or len(held) != len(CARDS.findall(text)):
        return text, None
    return _HELD_CARD.sub(r" \2", text), tuple(Token("seat", found[1], 0).seat for found in held)


def free_row(line: int, text: str) -> SheetRow:
    """Under no heading: a number and a leader, the cards, and then a winner and figures."""
    text, asides = split_asides(text)
    text, seats = _without_holders(text)
    before, among, after = around_the_cards(text)
    row = SheetRow(line, tuple(card for token in among for card in token.cards), seats)
    take_the_rest(row, before, after, asides)
    return row


def ends_in_a_lone_rank(text: str) -> Iterator[Token]:
    """It is a trick's points only if other rows have theirs; otherwise it may be half of a card."""
    *_, after = around_the_cards(_without_holders(split_asides(text)[0])[0])
    if len(after) == 1 and after[0].kind == "number" and 2 <= after[0].number <= 10:
        yield after[0]
