"""The referee: plays cards by the rules, and checks what was written down against that."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, cast

from havilering.base.wording import wording
from havilering.errors import IllegalPlayError, UsageError
from havilering.rules.deal import Deal
from havilering.rules.game import Game, PlayedTrick
from havilering.rules.house import STANDARD, Rules, rules_field
from havilering.rules.notation import parse_cards
from havilering.rules.partition import Partition
from havilering.rules.position import Position
from havilering.rules.seats import seat_named

_TO_MAKE_A_GAME = "if its tricks were played in this order, name the dealer, and otherwise rebuild it into a game"
Checkable = TypeVar("Checkable", bound=Game | Deal | Partition)


def play_cards(deal: Deal, cards: str | Iterable[str]) -> Game:
    """The game, finished or not, in which these cards are played to a whole deal. Raises IllegalPlayError."""
    if not deal.is_whole:
        raise UsageError("a game starts from a whole deal, in which the seat after the dealer leads")
    return Position(deal, parse_cards(cards)).as_game()


class Verdict(NamedTuple):
    """`total` is a game's points so far, or a partition's combination points; None when not valid."""

    valid: bool
    total: int | None = None
    problem: str | None = None
    kind: str | None = None
    complete: bool | None = None
    source: str | None = None
    rules: Rules = STANDARD
    note: str | None = None  # what was checked beyond a replay, or was not
    is_cut_short_by_a_win: bool = False  # of the match
    claim: str | None = (
        None  # what became of a claim to be best: confirmed, unsettled, or stopped by a limit on a proof
    )

    # These are given for a score sheet. `match_scores` are the running score after this hand.
    scores: tuple[int, int] | None = None
    match_scores: tuple[int, int] | None = None
    match_winner: int | None = None
    seats: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.valid

    @property
    def noun(self) -> str:
        return "verdict"

    def to_json(self) -> dict[str, Any]:
        optional = {
            "kind": self.kind,
            "complete": self.complete,
            "source": self.source,
            "note": self.note,
            "claim": self.claim,
            "scores": self.scores and list(self.scores),
            "match_scores": self.match_scores and list(self.match_scores),
            "match_winner": self.match_winner,
        }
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
    kind = record.noun
    try:
        if isinstance(record, Game):
            replay(record)
            if record.misstatement:
                raise IllegalPlayError(record.misstatement)
            verdict = Verdict(True, record.total, None, kind, record.complete, rules=record.rules)
            return verdict._replace(is_cut_short_by_a_win=not record.complete and record.match_winner is not None)
        return Verdict(True, _points(record) if isinstance(record, Partition) else None, None, kind, rules=record.rules)
    except IllegalPlayError as error:
        return Verdict(False, None, str(error), kind, rules=record.rules)


def _points(partition: Partition) -> int:
    points = partition.points
    if partition.stated_points not in (None, points):
        raise IllegalPlayError(f"the tricks score {points}, not {partition.stated_points}")
    return points


def replay(game: Game) -> Position:
    """Play a game's cards from its hands. Raises IllegalPlayError at the first fault."""
    position = Position(game.deal)
    for number, written in enumerate(game.tricks, 1):
        if position.finished:
            raise position.fault("the hands are empty")
        if len(written.cards) > 4 or (len(written.cards) < 4 and number < len(game.tricks)):
            raise position.fault(f"{len(written.cards)} cards were played, not 4")
        for card, seat in zip(written.cards, written.seats, strict=True):
            if seat != position.turn:
                raise position.fault(f"seat {seat} played {card} but it was seat {position.turn}'s turn")
            position.play(card)
        if len(written.cards) < 4:
            if written.score or written.categories:
                raise position.fault("it is unfinished, so it cannot score")
        elif written != position.tricks[-1] and (difference := _difference(written, position.tricks[-1])):
            raise IllegalPlayError(difference, trick=number)
    if game.stated_complete and not position.finished:
        raise IllegalPlayError(f"the game is marked complete but stops after {len(position.tricks)} tricks")
    if game.stated_total not in (None, game.total):
        raise IllegalPlayError(f"the total is {game.total}, not {game.stated_total}")
    return position


def checked(record: Checkable) -> Checkable:
    """The same record, or IllegalPlayError. A game comes back with the referee's own categories."""
    if isinstance(record, Game):
        game: Game = record
        return cast(Checkable, replace(game, tricks=replay(game).as_game().tricks))
    if isinstance(record, Partition):
        _points(record)
    return record


def as_position(record: Game | Deal | Partition | Position) -> Position:
    """Where a deal starts, or where a game stands, once the referee has replayed it."""
    if isinstance(record, Position):
        return record
    if isinstance(record, Game):
        return replay(record)
    if not isinstance(record, Deal):
        raise UsageError(f"a partition has no hands; {_TO_MAKE_A_GAME}")
    return Position(record)


def deal_to_play(record: Game | Deal | Partition | Position, dealer: int | str | None = None) -> Deal:
    """A deal as it is, a finished game's deal, or where an unfinished game stands.

    A whole deal can take another `dealer`.
    """
    position = as_position(record)
    deal = position.deal if position.finished or not position.line else position.as_deal()
    if dealer is None:
        return deal
    seat = seat_named(dealer, record.players if isinstance(record, Game) else ())
    if not deal.is_whole:
        raise UsageError(f"{wording().name('dealer')} is for a whole deal, before any card is played")
    return deal if seat == deal.dealer else replace(deal, dealer=seat, origin={})  # its number gives its own dealer


def _difference(written: PlayedTrick, true: PlayedTrick) -> str | None:
    cards = " ".join(true.cards)
    categories = ", ".join(true.categories or ()) or "nothing"
    if written.winner != true.winner:
        return (
            f"seat {true.winner} wins with {true.cards[true.seats.index(true.winner or 0)]}, not seat {written.winner}"
        )
    if written.categories is not None and sorted(written.categories) != sorted(true.categories or ()):
        return f"seat {true.winner} scores {categories} for {cards}, not {', '.join(written.categories) or 'nothing'}"
    if written.score != true.score:
        return f"seat {true.winner} scores {true.score} for {cards} ({categories}), not {written.score}"
    return None


def as_game(record: Game | Deal | Partition | Position, action: str) -> Game:
    if isinstance(record, Position):
        return record.as_game()
    if not isinstance(record, Game):
        advice = f", and this is a partition; {_TO_MAKE_A_GAME}" if isinstance(record, Partition) else ""
        raise UsageError(f"only a played game can be {action}{advice}")
    return record


def as_partition(record: Game | Deal | Partition) -> Partition:
    if isinstance(record, Game):
        return record.partition
    if not isinstance(record, Partition):
        raise UsageError("a deal has no tricks to rebuild; give a partition or a game")
    return record
