"""A terminal, as far as it can do colour and suit symbols."""

import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich.color import ColorSystem
from rich.console import Console
from rich.style import Style

from havilering.rules.cards import DECK, SUIT_SYMBOLS

_SUIT_STYLES = {"D": "yellow", "H": "red", "S": "bright_blue", "C": "green"}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Text from a user, with control characters spelt out so that the terminal does not obey them."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


class Terminal:
    def __init__(self, is_plain: bool = False) -> None:
        """`is_plain` is for text that goes into a file: with suit symbols, and no colour."""
        file = io.StringIO() if is_plain else sys.stdout
        self._console = Console(file=file, no_color=is_plain or None, markup=False, highlight=False, emoji=False)
        self._coloured = self._console.color_system is not None and not self._console.no_color
        symbols = SUIT_SYMBOLS if self._console.encoding.startswith("utf") else {suit: suit for suit in SUIT_SYMBOLS}
        self._symbols = str.maketrans({SUIT_SYMBOLS[suit]: symbol for suit, symbol in symbols.items()})
        self._cards = {card: self.styled(card[0] + symbols[card[1]], _SUIT_STYLES[card[1]]) for card in DECK}

    def styled(self, text: str, style: str) -> str:
        return Style.parse(style).render(text, color_system=ColorSystem.STANDARD) if self._coloured else text

    @property
    def width(self) -> int:
        return min(100, self._console.width)

    def plain(self, text: str) -> str:
        """With letters for the suit symbols, if it has none."""
        return text.translate(self._symbols)

    def quoted(self, text: str) -> str:
        """A user's text as a JSON string, which the terminal can show and the reader can take back."""
        shown = json.dumps(text, ensure_ascii=not self._console.encoding.startswith("utf"))
        return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", shown)

    def cards(self, cards: Iterable[str]) -> str:
        return " ".join([self._cards[card] for card in cards])

    def table(self, title: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
        """Numbers to the right, and nothing wrapped or cut, so that no digit is lost."""
        from rich.cells import cell_len

        right = [any(isinstance(row[place], int | float) for row in rows) for place in range(len(columns))]
        cells = [[_cell(value) for value in row] for row in (columns, *rows)]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        lines = [
            "  ".join(
                (padding + cell if numeric else cell + padding)
                for cell, width, numeric in zip(row, widths, right, strict=True)
                for padding in [" " * (width - cell_len(cell))]
            ).rstrip()
            for row in cells
        ]
        heading = [self.styled(title, "bold")] if title else []
        return "\n".join([*heading, self.styled(lines[0], "underline"), *lines[1:]]) + "\n"


def _cell(value: Any) -> str:
    return "" if value is None else printable(value)
