"""A deal being played, one card at a time. This is the referee's own state."""

from collections.abc import Iterable

from havilering.errors import IllegalPlayError
from havilering.rules.cards import SUIT_NAMES
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game, PlayedTrick
from havilering.rules.tricks import legal_cards, played_categories, points_of, winning_position

_SEATS_FROM = ((0, 1, 2, 3), (1, 2, 3, 0), (2, 3, 0, 1), (3, 0, 1, 2))


class Position:
    def __init__(self, start: Deal | Game, line: Iterable[str] = ()) -> None:
        self.start = start
        self.hands = [list(hand) for hand in start.hands]
        self.leader = start.first_seat if isinstance(start, Deal) else (start.dealer + 1) % 4
        self.trick = list(start.trick) if isinstance(start, Deal) else []
        self.tricks: list[PlayedTrick] = []
        for card in line:
            self.play(card)

    @property
    def turn(self) -> int:
        return (self.leader + len(self.trick)) % 4

    @property
    def finished(self) -> bool:
        return not any(self.hands)

    @property
    def scores(self) -> tuple[int, int]:
        even, odd = (sum(trick.score for trick in self.tricks if trick.winner in (side, side + 2)) for side in (0, 1))
        return even, odd

    @property
    def legal_cards(self) -> list[str]:
        return legal_cards(self.hands[self.turn], self.trick)

    def play(self, card: str) -> None:
        trick, seat = self.trick, self.turn
        hand = self.hands[seat]
        if card not in hand:
            raise self.fault(f"seat {seat} played {card} but does not hold it")
        if trick and card[1] != trick[0][1] and card not in legal_cards(hand, trick):
            raise self.fault(f"seat {seat} played {card} but holds a {SUIT_NAMES[trick[0][1]]}")
        hand.remove(card)
        trick.append(card)
        if len(trick) == 4:
            start, seats = self.start, _SEATS_FROM[self.leader]
            winner = seats[winning_position(trick)]
            categories = played_categories(
                trick, start.seasonal_suit, dealer_won=winner == start.dealer, last=not hand, rules=start.rules
            )
            self.tricks.append(PlayedTrick(tuple(trick), seats, winner, points_of(categories, start.rules), categories))
            self.leader, self.trick = winner, []

    def fault(self, what: str) -> IllegalPlayError:
        return IllegalPlayError(what, trick=len(self.tricks) + 1)

    def as_deal(self) -> Deal:
        start = self.start
        hands = tuple(map(tuple, self.hands))
        return Deal(hands, start.seasonal_suit, start.dealer, self.leader, tuple(self.trick), start.rules)

    def as_game(self, players: tuple[str, ...] = NO_PLAYERS) -> Game:
        """The play so far. It must have started from whole hands."""
        start, rows = self.start, self.tricks.copy()
        if self.trick:
            rows.append(PlayedTrick(tuple(self.trick), _SEATS_FROM[self.leader][: len(self.trick)], None, 0, ()))
        return Game(start.hands, tuple(rows), start.seasonal_suit, start.dealer, players, start.rules, start.origin)
