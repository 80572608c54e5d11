"""A deal being played, one card at a time. This is the referee's own state."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar, Self

from havilering.errors import HavileringError, IllegalPlayError, UsageError, require_range
from havilering.rules.cards import SUIT_NAMES, Cards, in_deck_order
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game, PlayedTrick
from havilering.rules.house import Rules
from havilering.rules.notation import parse_cards, shortened
from havilering.rules.standing import added, standing_of
from havilering.rules.tricks import legal_cards, played_categories, points_of, winning_position
from havilering.rules.view import View

_SEATS_FROM = ((0, 1, 2, 3), (1, 2, 3, 0), (2, 3, 0, 1), (3, 0, 1, 2))


@functools.lru_cache(maxsize=2**14)
def finished_trick(cards: Cards, leader: int, dealer: int, suit: str, last: bool, rules: Rules) -> PlayedTrick:
    seats = _SEATS_FROM[leader]
    winner = seats[winning_position(cards, rules, suit)]
    categories = played_categories(cards, suit, dealer_won=winner == dealer, last=last, rules=rules)
    return PlayedTrick(cards, seats, winner, points_of(categories, rules), categories)


class Position:
    """A deal, an ending, or a game as far as it has got, on which cards can be played and taken back.

    `hands` are by seat, `trick` has the cards played to this trick from `leader`'s on, and `tricks` the finished ones.
    `deal` is where play began, and `as_deal` gives where it stands now. Read these freely, but change
    them only by `play` and `undo`.
    """

    noun: ClassVar[str] = "position"
    deal: Deal

    def __init__(self, record: "Deal | Game | Position", line: Iterable[str] = ()) -> None:
        if not isinstance(record, Deal | Game | Position):
            raise UsageError(f"a position starts from a deal or a game, not {shortened(record)}")
        self.deal = record if isinstance(record, Deal) else record.deal
        self.hands = [list(hand) for hand in self.deal.hands]
        self.leader = self.deal.first_seat
        self.trick = list(self.deal.trick)
        self.tricks: list[PlayedTrick] = []
        self._places_in_hand: list[int] = []  # of each card played, so that `undo` can put it back
        earlier = () if isinstance(record, Deal) else record.line
        for card in (*earlier, *(parse_cards(line) if isinstance(line, str) else line)):
            self.play(card)

    @property
    def start(self) -> Deal:
        """Another name for `deal`."""
        return self.deal

    @property
    def line(self) -> Cards:
        """The cards played since `deal`."""
        played = (*(card for trick in self.tricks for card in trick.cards), *self.trick)
        return played[len(self.deal.trick) :]

    @property
    def turn(self) -> int:
        """The seat to play."""
        return (self.leader + len(self.trick)) % 4

    @property
    def finished(self) -> bool:
        return not any(self.hands)

    @property
    def scores(self) -> tuple[int, int]:
        """The points so far of seats 0 and 2, and of seats 1 and 3."""
        even, odd = (sum(trick.score for trick in self.tricks if trick.winner in (side, side + 2)) for side in (0, 1))
        return even, odd

    @property
    def legal_cards(self) -> list[str]:
        return legal_cards(self.hands[self.turn], self.trick)

    def play(self, card: str) -> None:
        """Play a card for the seat whose turn it is. If it is illegal, raise IllegalPlayError and change nothing."""
        trick, seat = self.trick, self.turn
        hand = self.hands[seat]
        if not isinstance(card, str) or card not in hand:
            card = self._held_card(card)
        if trick and card[1] != trick[0][1] and card not in legal_cards(hand, trick):
            raise self.fault(f"seat {seat} played {card} but holds a {SUIT_NAMES[trick[0][1]]}", card)
        place = hand.index(card)
        del hand[place]
        self._places_in_hand.append(place)
        trick.append(card)
        if len(trick) == 4:
            start = self.deal
            done = finished_trick(tuple(trick), self.leader, start.dealer, start.seasonal_suit, not hand, start.rules)
            self.tricks.append(done)
            self.leader = done.winner or 0
            self.trick = []

    def _held_card(self, written: str) -> str:
        """A card of the hand to play, written another way, such as "10d"."""
        try:
            (card,) = parse_cards(written)
        except (HavileringError, TypeError, ValueError):
            raise self.fault(f"seat {self.turn} played {shortened(written)}, which is not a card") from None
        if card not in self.hands[self.turn]:
            raise self.fault(f"seat {self.turn} played {card} but does not hold it", card)
        return card

    def undo(self) -> str:
        """Take back the latest card, and return it."""
        if not self._places_in_hand:
            raise UsageError("there is no card to take back")
        if not self.trick:
            latest = self.tricks.pop()
            self.leader = latest.seats[0]
            self.trick = list(latest.cards)
        card = self.trick.pop()
        self.hands[self.turn].insert(self._places_in_hand.pop(), card)
        return card

    def copy(self) -> Self:
        """An independent position, with the same history."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.hands = [hand.copy() for hand in self.hands]
        twin.trick = self.trick.copy()
        twin.tricks = self.tricks.copy()
        twin._places_in_hand = self._places_in_hand.copy()
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()  # all that the twins share is immutable

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default the one to play."""
        seat = self.turn if seat is None else require_range("the seat", seat, 0, 3)
        unseen = (card for other, hand in enumerate(self.hands) if other != seat for card in hand)
        tricks = (*((trick.seats[0], trick.cards) for trick in self.tricks), (self.leader, tuple(self.trick)))
        start = self.deal
        hand = in_deck_order(self.hands[seat])
        return View(
            seat,
            hand,
            in_deck_order(unseen),
            tricks,
            self.scores,
            start.dealer,
            start.seasonal_suit,
            start.rules,
            **standing_of(start),
        )

    def fault(self, what: str, card: str | None = None) -> IllegalPlayError:
        return IllegalPlayError(what, len(self.tricks) + 1, card)

    def as_deal(self) -> Deal:
        """The ending that is left."""
        if self.finished:
            raise UsageError("the game is over, so no ending is left")
        start = self.deal
        hands = tuple(map(tuple, self.hands))
        ending = Deal(
            hands, start.seasonal_suit, start.dealer, self.leader, tuple(self.trick), start.rules, **standing_of(start)
        )
        return (
            ending
            if start.match_scores is None
            else replace(ending, match_scores=added(start.match_scores, self.scores))
        )

    def as_game(self, players: tuple[str, ...] = NO_PLAYERS) -> Game:
        """The play so far. It must have started from a whole deal."""
        start, rows = self.deal, self.tricks.copy()
        if not start.is_whole:
            raise UsageError("a game starts from a whole deal, and this position started from an ending")
        if self.trick:
            rows.append(PlayedTrick(tuple(self.trick), _SEATS_FROM[self.leader][: len(self.trick)], None, 0, ()))
        return Game(
            start.hands,
            tuple(rows),
            start.seasonal_suit,
            start.dealer,
            players,
            start.rules,
            start.origin,
            **standing_of(start),
        )

    def as_record(self) -> Deal | Game:
        """What a file would hold: a game if play began with a whole deal, and otherwise the ending that is left."""
        if not self._places_in_hand:
            return self.deal
        return self.as_game() if self.deal.is_whole else self.as_deal()

    def to_json(self) -> dict[str, object]:
        return self.as_record().to_json()

    def _repr_svg_(self) -> str | None:
        if self.finished:
            return self.as_game()._repr_svg_() if self.deal.is_whole else None
        return self.as_deal()._repr_svg_()

    def __repr__(self) -> str:
        hands = " | ".join(" ".join(hand) for hand in self.hands)
        return f"<Position: seat {self.turn} to play to [{' '.join(self.trick)}]; scores {self.scores}; hands {hands}>"
