"""The referee: plays cards by the rules, and checks what was written down against that."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, cast

from havilering.errors import IllegalPlayError, UsageError
from havilering.rules.cards import SUIT_NAMES
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game, PlayedTrick
from havilering.rules.house import STANDARD, Rules, rules_field
from havilering.rules.notation import parse_cards
from havilering.rules.partition import Partition
from havilering.rules.tricks import legal_cards, played_categories, points_of, winning_position

Checkable = TypeVar("Checkable", bound=Game | Deal | Partition)
_SEATS_FROM = ((0, 1, 2, 3), (1, 2, 3, 0), (2, 3, 0, 1), (3, 0, 1, 2))


class Table:
    """A deal being played, one card at a time."""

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
        return IllegalPlayError(f"trick {len(self.tricks) + 1}: {what}")

    def position(self) -> Deal:
        start = self.start
        hands = tuple(map(tuple, self.hands))
        return Deal(hands, start.seasonal_suit, start.dealer, self.leader, tuple(self.trick), start.rules)

    def game(self, players: tuple[str, ...] = NO_PLAYERS) -> Game:
        """The play so far. It must have started from whole hands."""
        start, rows = self.start, self.tricks.copy()
        if self.trick:
            rows.append(PlayedTrick(tuple(self.trick), _SEATS_FROM[self.leader][: len(self.trick)], None, 0, ()))
        return Game(start.hands, tuple(rows), start.seasonal_suit, start.dealer, players, start.rules, start.origin)


def play_cards(deal: Deal, cards: str | Iterable[str]) -> Game:
    """The game, finished or not, in which these cards are played to a whole deal. Raises IllegalPlayError."""
    if not deal.is_whole:
        raise UsageError("a game starts from a whole deal, in which the seat after the dealer leads")
    return Table(deal, parse_cards(cards)).game()


class Verdict(NamedTuple):
    """`total` is a game's points so far, or a partition's combination points; None when not valid."""

    valid: bool
    total: int | None = None
    problem: str | None = None
    kind: str | None = None
    complete: bool | None = None
    source: str | None = None
    rules: Rules = STANDARD

    def __bool__(self) -> bool:
        return self.valid

    def to_json(self) -> dict[str, Any]:
        optional = {"kind": self.kind, "complete": self.complete, "source": self.source}
        return {
            "format": "havilering.verdict/1",
            "valid": self.valid,
            "total": self.total,
            "problem": self.problem,
            **{key: value for key, value in optional.items() if value is not None},
            **rules_field(self.rules),
        }


def verify(record: Game | Partition | Deal) -> Verdict:
    """Replay a game or check a partition, and name the first fault. A deal that could be built is valid."""
    kind = type(record).__name__.lower()
    try:
        if isinstance(record, Game):
            replay(record)
            return Verdict(True, record.total, None, kind, record.complete, rules=record.rules)
        return Verdict(True, _points(record) if isinstance(record, Partition) else None, None, kind, rules=record.rules)
    except IllegalPlayError as error:
        return Verdict(False, None, str(error), kind, rules=record.rules)


def _points(partition: Partition) -> int:
    points = partition.points
    if partition.stated_points not in (None, points):
        raise IllegalPlayError(f"the tricks score {points}, not {partition.stated_points}")
    return points


def replay(game: Game) -> Table:
    """Play a game's cards from its hands. Raises IllegalPlayError at the first fault."""
    table = Table(game)
    for number, written in enumerate(game.tricks, 1):
        if table.finished:
            raise table.fault("the hands are empty")
        if len(written.cards) > 4 or (len(written.cards) < 4 and number < len(game.tricks)):
            raise table.fault(f"{len(written.cards)} cards were played, not 4")
        for card, seat in zip(written.cards, written.seats, strict=True):
            if seat != table.turn:
                raise table.fault(f"seat {seat} played {card} but it was seat {table.turn}'s turn")
            table.play(card)
        if len(written.cards) < 4:
            if written.score or written.categories:
                raise table.fault("it is unfinished, so it cannot score")
        elif written != table.tricks[-1] and (difference := _difference(written, table.tricks[-1])):
            raise IllegalPlayError(f"trick {number}: {difference}")
    if game.stated_complete and not table.finished:
        raise IllegalPlayError(f"the game is marked complete but stops after {len(table.tricks)} tricks")
    if game.stated_total not in (None, game.total):
        raise IllegalPlayError(f"the total is {game.total}, not {game.stated_total}")
    return table


def checked(record: Checkable) -> Checkable:
    """The same record, or IllegalPlayError. A game comes back with the referee's own categories."""
    if isinstance(record, Game):
        game: Game = record
        return cast(Checkable, replace(game, tricks=replay(game).game().tricks))
    if isinstance(record, Partition):
        _points(record)
    return record


def position_of(record: Game | Deal | Partition) -> Deal:
    """A deal as it is, a finished game's deal, or where an unfinished game stands."""
    if isinstance(record, Game):
        table = replay(record)
        return record.deal if table.finished or not record.tricks else table.position()
    if not isinstance(record, Deal):
        raise UsageError("a partition has no hands; rebuild it into a game first")
    return record


def _difference(written: PlayedTrick, true: PlayedTrick) -> str | None:
    cards = " ".join(true.cards)
    categories = ", ".join(true.categories or ()) or "nothing"
    if written.winner != true.winner:
        return f"seat {true.winner} wins with {true.cards[winning_position(true.cards)]}, not seat {written.winner}"
    if written.categories is not None and sorted(written.categories) != sorted(true.categories or ()):
        return f"seat {true.winner} scores {categories} for {cards}, not {', '.join(written.categories) or 'nothing'}"
    if written.score != true.score:
        return f"seat {true.winner} scores {true.score} for {cards} ({categories}), not {written.score}"
    return None
