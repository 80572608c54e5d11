"""The course of a match, for bots and for the browser's tables: when it is over, and how its next hand begins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import Style
from havilering.errors import IllegalPlayError
from havilering.rules.cards import Cards, deck_of
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.position import Position
from havilering.rules.standing import Ending, Finish, Scores, added, standing


class Terms(Protocol):
    """How a match is dealt, and when it ends."""

    @property
    def rules(self) -> Rules: ...
    @property
    def ending(self) -> Ending: ...
    def deal(self, hand: int, before: Game | None) -> Deal: ...


class NumberedTerms(NamedTuple):
    """The hands of one deal number."""

    number: int
    season: str
    style: str
    rules: Rules
    ending: Ending

    def deal(self, hand: int, before: Game | None) -> Deal:
        style = Style.parse(self.style, deck_of(self.rules.ranks))
        return numbered_deal(style, self.number, hand, before, self.season, self.rules)


class MatchOptions(NamedTuple):
    """The terms of a person alone with bots."""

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

    def deal(self, hand: int, before: Game | None) -> Deal:
        return NumberedTerms(self.number, self.season, self.style, self.rules, self.ending).deal(hand, before)


def _scores_after(hands: Sequence[Position | Game]) -> Scores:
    """Each hand knows the score at which it began."""
    if not hands:
        return 0, 0
    return added(
        (hands[-1].deal if isinstance(hands[-1], Position) else hands[-1]).match_scores or (0, 0), hands[-1].scores
    )


def _is_played_out(hands: Sequence[Position | Game]) -> bool:
    return not hands or (hands[-1].finished if isinstance(hands[-1], Position) else hands[-1].complete)


def winning_side(terms: Terms, hands: Sequence[Position | Game]) -> int | None:
    return terms.ending.winner(_scores_after(hands), _is_played_out(hands))


def hand_is_over(terms: Terms, hands: Sequence[Position]) -> bool:
    """Which it is at once, when a side wins the match."""
    return hands[-1].finished or winning_side(terms, hands) is not None


def _require_unfinished(terms: Terms, hands: Sequence[Position | Game]) -> None:
    if winning_side(terms, hands) is not None:
        raise IllegalPlayError("the match was already over")


def play_in_match(terms: Terms, hands: Sequence[Position], card: str) -> None:
    if not hands[-1].trick:
        _require_unfinished(terms, hands)
    hands[-1].play(card)


def next_hand(terms: Terms, hands: Sequence[Position | Game]) -> Position:
    _require_unfinished(terms, hands)
    if not _is_played_out(hands):
        raise IllegalPlayError("the hand before is unfinished")
    before = hands[-1] if hands else None
    deal = terms.deal(len(hands) + 1, before.as_game() if isinstance(before, Position) else before)
    return Position(replace(deal, **standing(_scores_after(hands), terms.ending, terms.rules)))


def replayed_hands(terms: Terms, lines: Sequence[Cards]) -> Iterator[Position]:
    """Each hand of a match, after the cards that were played in it."""
    hands: list[Position] = []
    for hand, line in enumerate(lines, 1):
        try:
            hands.append(next_hand(terms, hands))
            for card in line:
                play_in_match(terms, hands, card)
        except IllegalPlayError as error:
            raise IllegalPlayError(f"hand {hand}: {error}") from None
        yield hands[-1]
