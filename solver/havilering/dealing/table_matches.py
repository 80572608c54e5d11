"""A match at the browser's table, which is replayed from its options and the cards played."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import Style
from havilering.errors import IllegalPlayError
from havilering.rules.cards import Cards, deck_of
from havilering.rules.house import STANDARD, Rules
from havilering.rules.match import match_scores
from havilering.rules.position import Position
from havilering.rules.standing import Ending, Finish, standing


class MatchOptions(NamedTuple):
    number: int
    season: str
    style: str
    opponents: str
    partner: str
    finish: Finish
    rules: Rules = STANDARD

    @property
    def ending(self) -> Ending:
        return Ending(self.rules.target, self.finish)

    @property
    def players(self) -> tuple[str, ...]:
        return "You", self.opponents, self.partner, self.opponents


def winning_side(options: MatchOptions, hands: Sequence[Position]) -> int | None:
    return options.ending.winner(match_scores(hands), hand_is_over=not hands or hands[-1].finished)


def _require_unfinished(options: MatchOptions, hands: Sequence[Position]) -> None:
    if winning_side(options, hands) is not None:
        raise IllegalPlayError("the match was already over")


def play_in_match(options: MatchOptions, hands: Sequence[Position], card: str) -> None:
    if not hands[-1].trick:
        _require_unfinished(options, hands)
    hands[-1].play(card)


def replayed_hands(options: MatchOptions, lines: Sequence[Cards]) -> Iterator[Position]:
    """Each hand of a match, after the cards that were played in it."""
    style = Style.parse(options.style, deck_of(options.rules.ranks))
    hands: list[Position] = []
    for hand, line in enumerate(lines, 1):
        try:
            _require_unfinished(options, hands)
            if hands and not hands[-1].finished:
                raise IllegalPlayError("the hand before is unfinished")
            before = hands[-1].as_game() if hands else None
            deal = numbered_deal(style, options.number, hand, before, options.season, options.rules)
            hands.append(Position(replace(deal, **standing(match_scores(hands), options.ending, options.rules))))
            for card in line:
                play_in_match(options, hands, card)
        except IllegalPlayError as error:
            raise IllegalPlayError(f"hand {hand}: {error}") from None
        yield hands[-1]
