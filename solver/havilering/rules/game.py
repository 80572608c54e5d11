"""A deal played out, as it was written down. The referee says whether it is right."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar, NamedTuple, Protocol

from havilering.errors import DeckError, require_range
from havilering.rules.cards import DEFAULT_DEALER, RANKS, Cards, deck_of, ranks_of, seasonal_suit
from havilering.rules.deal import Deal, DealLike, Origin, require_hands
from havilering.rules.display import Drawable
from havilering.rules.house import STANDARD, Rules, require_pack, rules_field
from havilering.rules.house_files import as_rules
from havilering.rules.notation import card_groups
from havilering.rules.partition import Partition, ranks_field
from havilering.rules.standing import InMatch, added, ending_of, standing_fields, standing_of
from havilering.rules.tricks import combination_points

GAME_FORMAT = "havilering.game/1"
NO_PLAYERS = ("NA",) * 4
ROWS_KEY = "tricks_score_cards_winner_cats"


class PlayedTrick(NamedTuple):
    """Cards in playing order. A trick in progress has no winner, and a log may name no categories."""

    cards: Cards
    seats: tuple[int, ...]
    winner: int | None
    score: int
    categories: Cards | None

    def to_json(self) -> list[Any]:
        cards, seats, winner, score, categories = self
        return [
            list(map(list, zip(cards, seats, strict=True))),
            winner,
            score,
            None if categories is None else [*categories],
        ]


@dataclass(frozen=True)
class Game(Drawable, InMatch):
    """The hands as dealt, and the tricks played from them so far. Making one does not check the play; `verify` does."""

    noun: ClassVar[str] = "game"
    hands: tuple[Cards, ...]
    tricks: tuple[PlayedTrick, ...]
    seasonal_suit: str = "D"
    dealer: int = DEFAULT_DEALER
    players: tuple[str, ...] = NO_PLAYERS
    rules: Rules = STANDARD
    origin: Origin = field(default_factory=dict, compare=False)
    stated_total: int | None = field(default=None, compare=False, repr=False)
    stated_complete: bool | None = field(default=None, compare=False, repr=False)
    is_from_a_sheet: bool = field(default=False, compare=False, repr=False)  # that a person kept
    misstatement: str | None = field(default=None, compare=False, repr=False)  # of that sheet
    stand_in_cards: Cards = field(default=(), compare=False, repr=False)  # which a bot played for an absent person

    def __post_init__(self) -> None:
        object.__setattr__(self, "hands", card_groups("hands", self.hands))
        object.__setattr__(self, "rules", as_rules(self.rules))
        object.__setattr__(self, "seasonal_suit", seasonal_suit(self.seasonal_suit))
        object.__setattr__(self, "dealer", require_range("the dealer", self.dealer, 0, 3))
        require_pack(chain(*self.hands), self.rules)
        require_hands(self.hands, deck_of(self.ranks or RANKS))

    @property
    def ranks(self) -> str:
        if self.rules.ranks != RANKS or sum(map(len, self.hands)) > 48:
            return self.rules.ranks
        return ranks_of(chain(*self.hands))

    @property
    def line(self) -> Cards:
        """Every card played, in order."""
        return tuple(card for trick in self.tricks for card in trick.cards)

    @property
    def complete(self) -> bool:
        return len(self.tricks) == len(self.hands[0]) and len(self.tricks[-1].cards) == 4

    @property
    def total(self) -> int:
        return sum(trick.score for trick in self.tricks)

    @property
    def reduced_total(self) -> int:
        return sum(combination_points(trick.cards, self.rules) for trick in self.tricks if len(trick.cards) == 4)

    @property
    def scores(self) -> tuple[int, int]:
        """The points of seats 0 and 2, and of seats 1 and 3."""
        even = sum(trick.score for trick in self.tricks if trick.winner in (0, 2))
        return even, self.total - even

    @property
    def match_winner(self) -> int | None:
        """The side that won the match, if this hand ended one: 0 for seats 0 and 2."""
        if self.match_scores is None:
            return None
        return ending_of(self, self.rules).winner(added(self.match_scores, self.scores), self.complete)

    @property
    def is_over(self) -> bool:
        """All its cards are played, or it ended a match."""
        return self.complete or self.match_winner is not None

    @property
    def deal(self) -> Deal:
        origin = {key: value for key, value in self.origin.items() if key != "reward"}
        return Deal(self.hands, self.seasonal_suit, self.dealer, rules=self.rules, origin=origin, **standing_of(self))

    @property
    def partition(self) -> Partition:
        if not self.complete:
            raise DeckError("an unfinished game is not a partition")
        return Partition(tuple(trick.cards for trick in self.tricks), self.rules)

    def to_json(self) -> dict[str, Any]:
        hands = [list(hand) for hand in self.hands]
        fields = game_fields(self, self.dealer, self.total, hands, [trick.to_json() for trick in self.tricks])
        stand_ins = {"stand_in_cards": list(self.stand_in_cards)} if self.stand_in_cards else {}
        return fields | standing_fields(self) | stand_ins


class GameLike(DealLike, Protocol):
    """One game, or a batch of games that share these."""

    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def ranks(self) -> str: ...


def game_fields(game: GameLike, dealer: object, total: object, hands: object, rows: object) -> dict[str, Any]:
    """The schema of a game, which every writer follows. For a batch, the values are whole columns."""
    return {
        "format": GAME_FORMAT,
        "dealer": dealer,
        "total": total,
        "players": list(game.players),
        "seasonal_suit": game.seasonal_suit,
        "hands": hands,
        ROWS_KEY: rows,
        **ranks_field(game.ranks),
        **game.origin,
        **rules_field(game.rules),
    }
