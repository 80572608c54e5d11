"""A match, between bots or at a shared table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from havilering.rules.game import Game
from havilering.rules.house import rules_field
from havilering.rules.match import match_scores
from havilering.rules.standing import Ending, Finish


def stand_ins_of(games: Sequence[Game]) -> list[dict[str, int]]:
    """Return each hand and seat in which a bot played a card for a person."""
    return [
        {"hand": hand, "seat": seat}
        for hand, game in enumerate(games, 1)
        for seat, cards in enumerate(game.hands)
        if set(cards) & set(game.stand_in_cards)
    ]


@dataclass(frozen=True)
class Match:
    """The hands of one deal number, or of a shared table's secret, played until a side wins."""

    noun: ClassVar[str] = "match"
    number: int | None
    style: str
    games: tuple[Game, ...]  # the last stops at the deciding trick, if `finish` is "trick"
    target: int
    finish: Finish
    secret_hash: str | None = None
    secret: str | None = None  # once the match is over
    draws_dealer: bool = False  # whether the secret also chose the first dealer

    @property
    def scores(self) -> tuple[int, int]:
        return match_scores(self.games)

    @property
    def winner(self) -> int | None:
        """0 for seats 0 and 2, or 1 for seats 1 and 3. Only a shared table's match may have none yet."""
        return Ending(self.target, self.finish).winner(self.scores, hand_is_over=True)

    def _shared_fields(self) -> dict[str, Any]:
        drawn = {"first_dealer": "drawn"} if self.draws_dealer else {}
        return {"secret_hash": self.secret_hash, "secret": self.secret, **drawn, "stand_ins": stand_ins_of(self.games)}

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.match/1",
            **(self._shared_fields() if self.secret_hash else {"number": self.number}),
            "style": self.style,
            "target": self.target,
            "finish": self.finish,
            "scores": list(self.scores),
            "winner": self.winner,
            "games": [game.to_json() for game in self.games],
            **rules_field(self.games[0].rules),
        }
