"""What a designer wants of a measure."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from havilering.errors import UsageError
from havilering.measuring.findings import Findings
from havilering.measuring.table import BY_CATEGORY, MEASURES, definition_of
from havilering.results.measures import Measure, rounded
from havilering.results.tunings import WantResult, WantStatus
from havilering.rules.house_files import points_key
from havilering.rules.notation import shortened
from havilering.rules.wants import split_comparison

_NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})"
_BOUND = re.compile(rf"(?P<start>start)?(?:(?P<number>(?(start)[+-]|[+-]?){_NUMBER})(?P<percent>%)?)?", re.IGNORECASE)
_FORM = 'write a measure, >= or <=, and a number, in quotes, as in "shares.15>=25%" or "skill_hands>=start-2%"'


class Want(NamedTuple):
    text: str
    key: str
    sign: int  # 1 for at least, and -1 for at most
    bound: float  # of the change, if it is against the start
    is_against_start: bool
    factor: float = 1  # by which the start's value is first multiplied

    def measure(self, own: Findings, start: Findings) -> Measure:
        """What is held against the bound."""
        if self.is_against_start:
            return own.change(self.key, start, factor=self.factor)
        return own.with_good_play(self.key)

    def slack(self, value: float) -> float:
        """How far a value is on the right side of the bound."""
        return round(self.sign * (value - self.bound), 9)

    def status(self, measure: Measure) -> WantStatus:
        worst, best = sorted(map(self.slack, (measure.low, measure.high)))
        return "met" if worst >= 0 else "missed" if best < 0 else "unclear"

    def result(self, own: Findings, start: Findings) -> WantResult:
        """A want in proportion to the start is told as the change that it came to."""
        measure, shift = self.measure(own, start), (self.factor - 1) * start.measure(self.key).mean
        shown = rounded(*(value + shift for value in measure))
        return WantResult(
            self.text, self.status(measure), shown, self.key, self.is_against_start, round(self.bound + shift, 5)
        )


def _key_named(written: str, categories: Sequence[str]) -> str:
    table, _, category = (part.strip() for part in written.replace('"', "").partition("."))
    by_name = {name.lower(): name for name in categories}
    if table.lower() in MEASURES and not category:
        return table.lower()
    if table.lower() in BY_CATEGORY and (
        name := by_name.get(category.lower()) or by_name.get(points_key(category).lower())
    ):
        return f"{table.lower()}.{name}"
    raise UsageError(
        f"there is no measure {shortened(written.strip())}; the measures are {', '.join(MEASURES)}, "
        f"and shares.C and frequencies.C for a category C of {', '.join(categories)}"
    )


def parse_want(text: str, categories: Sequence[str]) -> Want:
    name, comparison, value = split_comparison(text, _FORM)
    bound = _BOUND.fullmatch(value.replace(" ", ""))
    if comparison not in ("<=", ">=") or not bound or not bound[0]:
        raise UsageError(f"cannot read the want {shortened(text)}: {_FORM}")
    key = _key_named(name, categories)
    number = float(bound["number"] or 0) / (100 if bound["percent"] else 1)
    sign = 1 if comparison == ">=" else -1
    if bound["percent"] and (unit := definition_of(key).unit) != "share":
        if not bound["start"]:
            raise UsageError(
                f"the want {shortened(text)} has a percentage, but {key} is in {unit}; "
                f'give a number, or a change from the start, as in "{key}{comparison}start+10%"'
            )
        return Want(text, key, sign, 0, is_against_start=True, factor=1 + number)
    least, most = definition_of(key).limits
    if abs(number) > most or (number < least and not bound["start"]):
        span = "is a share, from 0 to 1 or from 0% to 100%" if most == 1 else f"is never below {least:g}"
        raise UsageError(f"the want {shortened(text)} is out of range: {key} {span}")
    return Want(text, key, sign, number, bool(bound["start"]))
