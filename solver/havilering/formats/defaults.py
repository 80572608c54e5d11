"""The limits on what is read, and what stands in for what a record leaves out."""

from collections.abc import Callable
from dataclasses import dataclass

from havilering.base.notices import messages
from havilering.base.wording import wording
from havilering.errors import ReadError
from havilering.rules.cards import DEFAULT_DEALER, SUIT_NAMES, seasonal_suit
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules

MOST_DEPTH = 64
MOST_RECORD = 1 << 20  # characters in one JSON record, one Parquet row, or one line of text
MOST_DOCUMENT = 64 << 20  # characters in a file that is read whole: text, PBN, or any CSV but that of games


@dataclass(frozen=True)
class Defaults:
    """What the user said, for records that do not say it themselves. `tell` is how they hear of each assumption."""

    suit: str | None = None
    rules: Rules | None = None
    tell: Callable[[str], None] = messages.warning
    own_rules_win: bool = False  # or else a record whose own are not the given ones is refused
    max_unpacked: int | None = None  # bytes that a compressed file may hold
    is_for_verdicts: bool = False  # whose reader wants to hear of what was checked
    workers: int | None = None  # threads that read long JSON

    @classmethod
    def parse(cls, season: str | None, rules: RulesLike) -> "Defaults":
        return cls(None if season is None else seasonal_suit(season), None if rules is None else as_rules(rules))

    def rules_for(self, own: Rules | None) -> Rules:
        if own is not None and self.rules is not None and own != self.rules and not self.own_rules_win:
            option = wording().name("rules")
            raise ReadError(f"it was made under {own}, not the given {self.rules}; leave out {option} to use its own")
        return own or self.rules or STANDARD

    def suit_for(self, own: str | None) -> str:
        if own is None and self.suit is None:
            self.tell("no season is named, so diamonds are taken to be in season")
        elif own is not None and self.suit not in (None, own):
            self.tell(f"{SUIT_NAMES[own]}s are in season, as it says itself; the given season is not used")
        return own or self.suit or "D"

    def dealer_for(self, own: int | None) -> int:
        if own is None:
            self.tell(f"no dealer is named, so seat {DEFAULT_DEALER} is taken to deal")
        return DEFAULT_DEALER if own is None else own
