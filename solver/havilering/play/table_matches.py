"""A match at the browser's table, which is replayed from its options and the cards played."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from havilering.errors import IllegalPlayError
from havilering.play.dealing import Style
from havilering.play.matches import winning_side
from havilering.play.sequence import numbered_deal
from havilering.results.matches import match_scores
from havilering.rules.cards import Cards
from havilering.rules.house import STANDARD
from havilering.rules.position import Position


class MatchOptions(NamedTuple):
    number: int
    season: str
    style: str
    opponents: str
    partner: str

    @property
    def players(self) -> tuple[str, ...]:
        return "You", self.opponents, self.partner, self.opponents


def replayed_hands(options: MatchOptions, lines: Sequence[Cards]) -> Iterator[Position]:
    """Each hand of a match, after the cards that were played in it."""
    style = Style.parse(options.style)
    hands: list[Position] = []
    for hand, line in enumerate(lines, 1):
        try:
            if hands and not hands[-1].finished:
                raise IllegalPlayError("the hand before is unfinished")
            if winning_side(match_scores(hands)) is not None:
                raise IllegalPlayError("the match was already over")
            before = hands[-1].as_game() if hands else None
            hands.append(Position(numbered_deal(style, options.number, hand, before, options.season, STANDARD), line))
        except IllegalPlayError as error:
            raise IllegalPlayError(f"hand {hand}: {error}") from None
        yield hands[-1]
