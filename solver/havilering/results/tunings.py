"""What `tune` found."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from havilering.results.balances import Balance
from havilering.results.measures import Measure
from havilering.rules.house import Rules
from havilering.rules.house_files import changed_fields

WantStatus = Literal["met", "missed", "unclear"]


class WantResult(NamedTuple):
    """`measure` is what the want was judged by: the paired change if it is against the start, and else the value."""

    want: str
    status: WantStatus
    measure: Measure
    key: str
    is_against_start: bool
    bound: float  # that `measure` is held against

    def to_json(self) -> dict[str, Any]:
        return {"want": self.want, "status": self.status, "bound": self.bound, **self.measure.to_json()}


@dataclass(frozen=True)
class Tuning:
    """`balances` are the start and then each combination; or, after a search, the start and the chosen rules.

    `tried` counts the sets of rules that were played. `stopped` says that a limit or Ctrl-C cut the search short.
    """

    noun: ClassVar[str] = "tuning"
    balances: tuple[Balance, ...]
    tried: int
    wants: tuple[WantResult, ...] = ()
    stopped: bool = False

    @property
    def balance(self) -> Balance | None:
        """Of the chosen rules, on deals that played no part in choosing them. A sweep chooses none."""
        return self.balances[-1] if self.wants else None

    @property
    def rules(self) -> Rules | None:
        return self.balance.rules if self.balance else None

    @property
    def is_unanswered(self) -> bool:
        """Whether it was stopped before it found rules that meet every want."""
        return self.stopped and any(want.status != "met" for want in self.wants)

    def to_json(self) -> dict[str, Any]:
        if self.balance is None:
            found: dict[str, Any] = {"balances": [row.to_json() for row in self.balances]}
        else:
            found = {"rules": changed_fields(self.balance.rules), "balance": self.balance.to_json()}
        wants = [want.to_json() for want in self.wants]
        return {"format": "havilering.tuning/2", **found, "tried": self.tried, "wants": wants, "stopped": self.stopped}
