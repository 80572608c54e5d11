"""The deck split into tricks."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar

from havilering.errors import DeckError
from havilering.rules.cards import RANKS, Cards, deck_of, ranks_of, require_deck
from havilering.rules.display import Drawable
from havilering.rules.house import STANDARD, Rules, require_pack, rules_field
from havilering.rules.house_files import as_rules
from havilering.rules.notation import card_groups
from havilering.rules.tricks import combination_points


@dataclass(frozen=True)
class Partition(Drawable):
    """Tricks, in no playing order, that hold all four cards of each of their ranks."""

    noun: ClassVar[str] = "partition"
    tricks: tuple[Cards, ...]
    rules: Rules = STANDARD
    cursor: str | None = field(default=None, compare=False)
    stated_points: int | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "tricks", card_groups("tricks", self.tricks))
        object.__setattr__(self, "rules", as_rules(self.rules))
        for number, trick in enumerate(self.tricks, 1):
            if len(trick) != 4:
                raise DeckError(f"trick {number} has {len(trick)} cards")
        require_pack(chain(*self.tricks), self.rules)
        require_deck(chain(*self.tricks), deck_of(self.ranks or RANKS))

    @property
    def ranks(self) -> str:
        if self.rules.ranks != RANKS or len(self.tricks) >= 13:
            return self.rules.ranks
        return ranks_of(chain(*self.tricks))

    @property
    def points(self) -> int:
        return sum(combination_points(trick, self.rules) for trick in self.tricks)

    def to_json(self) -> dict[str, Any]:
        tricks = [list(trick) for trick in self.tricks]
        return partition_fields(tricks, self.points, self.cursor or None, self.ranks, self.rules)


def partition_fields(tricks: object, points: object, cursor: object, ranks: str, rules: Rules) -> dict[str, Any]:
    """The schema of a partition, which every writer follows. For a batch, the values are whole columns."""
    return {
        "format": "havilering.partition/1",
        "tricks": tricks,
        "points": points,
        **({"cursor": cursor} if cursor is not None else {}),
        **ranks_field(ranks),
        **rules_field(rules),
    }


def ranks_field(ranks: str) -> dict[str, str]:
    return {} if ranks == RANKS else {"ranks": ranks}
