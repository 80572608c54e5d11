"""What a review says of each card of a game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, get_args

from havilering.results.hints import Reason
from havilering.rules.cards import SEAT_NUMBERS
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.house import rules_field
from havilering.rules.view import View

ReviewGoal = Literal["min", "max", "duel", "seen"]
REVIEW_GOALS: tuple[ReviewGoal, ...] = get_args(ReviewGoal)
SEEN_TITLE = "From what each seat could see"
_WORST_CARDS = 3


@dataclass(frozen=True)
class Move:
    """A card judged with open hands. `best` is the position's value before it, and `value` that of the card.

    It gave up exactly `loss` if the status is `proven`, at least that if `stopped`, and about that if `estimated`.
    """

    trick: int
    seat: int
    card: str
    status: str
    best: int
    value: int
    loss: int
    better: str | None

    @property
    def margin(self) -> float:
        """Nothing was sampled, so there is no sampling error."""
        return 0

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class SeenMove:
    """A card judged from its player's view. `best` and `value` are the leads to come that its side could expect.

    `margin` is half the width of the 95% interval of `loss`. `better` is named only if the loss is clear of it, and
    then there is a `reason`. Near the end of a match, points are no loss. The card is then judged by the `chance` of
    winning the match after it, and by `chance_loss` and `chance_margin`.
    """

    trick: int
    seat: int
    card: str
    status: str
    best: float
    value: float
    loss: float
    better: str | None
    margin: float
    reason: Reason | None
    chance: float | None = None
    chance_loss: float | None = None
    chance_margin: float | None = None

    def to_json(self) -> dict[str, Any]:
        figures = {name: value for name, value in vars(self).items() if value is not None or name == "better"}
        return figures | ({"reason": self.reason.to_json()} if self.reason else {})


def is_blamed(move: Move | SeenMove) -> bool:
    return move.better is not None if isinstance(move, SeenMove) else move.loss > 0


def chance_lost_by(move: Move | SeenMove) -> float:
    return (move.chance_loss or 0.0) if isinstance(move, SeenMove) else 0.0


class Blame(NamedTuple):
    """One card that gave something up. `hand` counts the games that were reviewed together, from 1."""

    hand: int
    move: Move | SeenMove


class PlayerLoss(NamedTuple):
    """All that one player is blamed for. `seat` is where they first sat."""

    seat: int
    name: str
    loss: float
    worst: tuple[Blame, ...]
    chance_loss: float = 0.0  # of winning matches

    def to_json(self) -> dict[str, Any]:
        worst = [{"trick": move.trick, "card": move.card, "loss": move.loss} for _, move in self.worst]
        return {
            "seat": self.seat,
            "name": self.name,
            "loss": self.loss,
            "chance_loss": self.chance_loss,
            "worst": worst,
        }


@dataclass(frozen=True)
class Review:
    """A verdict on each card of a game, or on each of one seat's cards. `game` is a view, if only one hand is known."""

    noun: ClassVar[str] = "review"
    game: Game | View
    goal: ReviewGoal
    moves: tuple[Move | SeenMove, ...]
    seats: tuple[str, ...] = field(default=SEAT_NUMBERS, compare=False, repr=False)  # as its record calls them

    @property
    def status(self) -> str:
        if self.goal == "seen":
            return "estimated"
        return "proven" if all(move.status == "proven" for move in self.moves) else "stopped"

    @property
    def players(self) -> list[PlayerLoss]:
        """Each player's total loss and worst cards."""
        return losses_by_player([self])

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.review/1",
            "goal": self.goal,
            "status": self.status,
            "moves": [move.to_json() for move in self.moves],
            "losses": [player.to_json() for player in self.players],
            "view" if isinstance(self.game, View) else "game": self.game.to_json(),
            **rules_field(self.game.rules),
        }


def _player_loss(seat: int, name: str, judged: Iterable[Blame]) -> PlayerLoss:
    blamed = [each for each in judged if is_blamed(each.move)]
    blamed.sort(key=lambda each: (-chance_lost_by(each.move), -each.move.loss))
    loss, chance_loss = sum(move.loss for _, move in blamed), sum(chance_lost_by(move) for _, move in blamed)
    return PlayerLoss(seat, name, round(loss, 2), tuple(blamed[:_WORST_CARDS]), round(chance_loss, 4))


def losses_by_player(reviews: Sequence[Review]) -> list[PlayerLoss]:
    """A player is followed by name where a game has four different ones, since seats can change between logs."""
    first_seats: dict[tuple[str, int | None], int] = {}
    judged: dict[tuple[str, int | None], list[Blame]] = {}
    for hand, review in enumerate(reviews, 1):
        names = review.game.players if isinstance(review.game, Game) else NO_PLAYERS
        for move in sorted(review.moves, key=lambda move: move.seat):
            player = (names[move.seat], None if len(set(names)) == 4 else move.seat)
            first_seats.setdefault(player, move.seat)
            judged.setdefault(player, []).append(Blame(hand, move))
    return [_player_loss(first_seats[player], player[0], moves) for player, moves in judged.items()]
