"""An end of the range of totals."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from havilering.results.analyses import Analysis
from havilering.rules.game import Game
from havilering.rules.house import rules_field

ExtremeName = Literal["min-min", "max-max", "max-min", "min-max"]


@dataclass(frozen=True)
class Extreme:
    """No deal does better than `bound`. For max-min and min-max, `analysis` is that of the record deal."""

    noun: ClassVar[str] = "extreme"
    name: ExtremeName
    bound: int
    game: Game
    analysis: Analysis | None = None

    @property
    def value(self) -> int:
        return self.game.total

    @property
    def status(self) -> str:
        settled = self.analysis is None or self.analysis.status == "proven"
        return "proven" if settled and self.value == self.bound else "stopped"

    def to_json(self) -> dict[str, Any]:
        own = self.analysis
        return {
            "format": "havilering.extreme/1",
            "name": self.name,
            "status": self.status,
            "value": self.value,
            "bound": self.bound,
            **({"deal_status": own.status, "deal_bound": own.bound} if own else {}),
            "game": self.game.to_json(),
            **rules_field(self.game.rules),
        }
