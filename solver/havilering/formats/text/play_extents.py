"""Where a play ends."""

import re
from collections.abc import Sequence
from itertools import takewhile

from havilering.formats.text.line_kinds import PRINTED_TOTAL, SEAT_LABEL, TRICK_LABEL, Kind, cards_in, kind_of
from havilering.formats.text.names import Source
from havilering.formats.text.trick_rows import CARDS
from havilering.formats.text.trick_tables import Header, side_label
from havilering.rules.notation import normalised


class Extent:
    """Of a play with a row for each trick. It keeps the cards that it passes."""

    def __init__(self, sources: Sequence[Source], header: Header | None, played: list[str]) -> None:
        self._sources, self._header, self.played = sources, header, played
        self._may_have_leaders = not played or bool(header)
        self.rows: list[list[str]] = []  # their cards

    def _text(self, index: int) -> str:
        text = normalised(self._sources[index].text)
        return self._header.without_remarks(text) if self._header else text

    def _begins_another(self, index: int, is_after_a_gap: bool) -> bool:
        """A deal or a partition holds the pack again, and a new play starts again from trick 1."""
        text = self._text(index)
        cards = cards_in(text)
        if SEAT_LABEL.match(text) and not (self._may_have_leaders and len(cards) <= 4):
            return True
        if not self.played:
            return False
        label = TRICK_LABEL.match(text)
        if len(self.played) >= 52 and len(cards) > 1:
            return True
        if not is_after_a_gap:
            return bool(label and label[1] == "1")
        following = (source.text for source in self._sources[index : index + 13])
        run = {card for text in takewhile(CARDS.search, map(normalised, following)) for card in cards_in(text)}
        return bool(label and label[1] == "1") or set(self.played) <= run

    def end(self, start: int) -> int:
        """Notes are a part of it if they touch it, or if it goes on after them."""
        end = start
        for index in range(start, len(self._sources)):
            kind = kind_of(self._sources[index], self._header)
            if kind is Kind.OTHER or (kind is Kind.CARDS and self._begins_another(index, index > end)):
                break
            text = self._text(index)
            if PRINTED_TOTAL.fullmatch(text.strip()):
                return index + 1
            if kind is Kind.CARDS:
                self._may_have_leaders &= bool(self._header or SEAT_LABEL.match(text))
                self.rows.append(cards_in(text))
                self.played = [*self.played, *self.rows[-1]]
            if kind is Kind.CARDS or (kind is Kind.NOTE and index == end):
                end = index + 1
        return end


def on_its_side(sources: Sequence[Source], start: int) -> int | None:
    """Where it ends, if the lines there are a sheet with a row for each seat."""
    labels = list(takewhile(bool, (side_label(source.text) for source in sources[start : start + 12])))
    seats = [label[0].seat for label in labels if label and label[0].kind == "seat"]
    has_hands = any(label and re.search(r"[0-9TJQKA]\.[0-9TJQKA]", label[1]) for label in labels)
    return start + len(labels) if sorted(seats) == [0, 1, 2, 3] and not has_hands else None
