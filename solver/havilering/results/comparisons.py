"""What `compare` says."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from havilering.results.measures import Measure
from havilering.rules.house import Rules, rules_field


@dataclass(frozen=True)
class Comparison:
    """Two bots on duplicate deals. `lead` is the first's points less the second's, a hand."""

    noun: ClassVar[str] = "comparison"
    bots: tuple[str, str]
    deals: int
    lead: Measure
    seed: int
    rules: Rules

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.comparison/1",
            "bots": list(self.bots),
            "deals": self.deals,
            "lead": self.lead.to_json(),
            "seed": self.seed,
            **rules_field(self.rules),
        }


class Standing(NamedTuple):
    """`lead` is the mean of the bot's leads over the others."""

    name: str
    lead: Measure


@dataclass(frozen=True)
class Ranking:
    """Bots on the same duplicate deals, the best first, with a comparison for each pair."""

    noun: ClassVar[str] = "ranking"

    bots: tuple[Standing, ...]
    deals: int
    comparisons: tuple[Comparison, ...]
    seed: int
    rules: Rules

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "havilering.ranking/1",
            "deals": self.deals,
            "bots": [{"name": name, "lead": lead.to_json()} for name, lead in self.bots],
            "seed": self.seed,
            **rules_field(self.rules),
        }
