"""The most or the least of a figure."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal, get_args

from havilering.errors import UsageError, require_choice
from havilering.results.analyses import Analysis
from havilering.rules.figures import Figure, parse_figure
from havilering.rules.game import Game
from havilering.rules.house import Rules, rules_field
from havilering.rules.requests import Request

ExtremeName = Literal["min-min", "max-max", "max-min", "min-max"]


@dataclass(frozen=True)
class Certificate:
    """Card weights, as whole numbers to be divided by the denominator.

    `proofs/card_weights.py` says what they prove.
    """

    denominator: int
    weights: Mapping[str, int]


def aim_of(name: str, rules: Rules) -> tuple[Figure, int]:
    """Return the figure that an extreme's name speaks of, and 1 for its most or -1 for its least."""
    if name in get_args(ExtremeName):
        return Figure("total"), 1 if name.startswith("max") else -1
    end, _, written = name.partition(" ")
    figure = parse_figure(written, rules)
    if figure.name == "shape":
        raise UsageError("a shape has no most or least; ask for a length, or for longest_suit")
    return figure, 1 if require_choice("an extreme's first word", end, ("most", "least")) == "most" else -1


@dataclass(frozen=True)
class Extreme:
    """No game that meets the `request` does better than `bound`. `name` is one of the four, or such as `most voids`.

    For max-min and min-max, `analysis` is that of the record deal, and no deal does better than `bound`.
    """

    noun: ClassVar[str] = "extreme"

    name: str
    bound: int
    game: Game
    analysis: Analysis | None = None
    request: Request | None = None
    certificate: Certificate | None = None  # if card weights prove the bound

    @property
    def value(self) -> int:
        return int(aim_of(self.name, self.game.rules)[0].of(self.game))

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
            **({"request": self.request.to_json()} if self.request else {}),
            **({"certificate": asdict(self.certificate)} if self.certificate else {}),
            "game": self.game.to_json(),
            **rules_field(self.game.rules),
        }
