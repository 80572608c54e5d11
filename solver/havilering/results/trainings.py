"""What `train` says."""

from dataclasses import dataclass
from typing import Any, ClassVar

from havilering.rules.house import Rules, rules_field


@dataclass(frozen=True)
class Training:
    """`path` names the bot, wherever one is asked for."""

    noun: ClassVar[str] = "training"

    path: str
    games: int
    seed: int
    rules: Rules

    def to_json(self) -> dict[str, Any]:
        about = {"path": self.path, "games": self.games, "seed": self.seed}
        return {"format": "havilering.training/1", **about, **rules_field(self.rules)}
