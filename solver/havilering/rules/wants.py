"""Wants: comparisons such as `voids<=1`. `tune` writes its own wants in the same way."""

import operator
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from havilering.base.wording import wording
from havilering.errors import UsageError
from havilering.rules.deal import Deal
from havilering.rules.figures import Figure, Shape, parse_figure
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.notation import shortened

WantTexts = str | Iterable[str]

_OPERATORS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_COMPARISON = re.compile(r"(.*[^<>=!\s])\s*(<=|>=|==?|<|>)\s*([^<>=]+)")
_TYPOGRAPHY = str.maketrans({"≥": ">=", "≤": "<=", "−": "-", "–": "-"})
_FORM = 'write a figure, one of = <= >= < >, and a whole number, in quotes, as in "voids<=1"'


def split_comparison(text: str, form: str) -> tuple[str, str, str]:
    """Return the name, the operator and the value. `form` says how to write one, for the error."""
    if not (parts := _COMPARISON.fullmatch(str(text).translate(_TYPOGRAPHY).strip())):
        raise UsageError(f"cannot read the want {shortened(text)}: {form}")
    return parts[1], parts[2].replace("==", "="), parts[3]


class FigureWant(NamedTuple):
    figure: Figure
    operator: str
    value: int | Shape

    @property
    def text(self) -> str:
        value = "-".join(map(str, self.value)) if isinstance(self.value, tuple) else self.value
        return f"{self.figure}{self.operator}{value}"

    def __str__(self) -> str:
        return wording().given("want", self.text)

    def allows(self, value: Any) -> bool:
        return value is not None and bool(_OPERATORS[self.operator](value, self.value))

    def is_met_by(self, game: Game | Deal) -> bool:
        return self.allows(self.figure.of(game))


def _parse_shape(text: str, comparison: str, value: str, tricks: int) -> Shape:
    lengths = re.fullmatch(r"(\d\d?)[- ](\d\d?)[- ](\d\d?)[- ](\d\d?)|(\d)(\d)(\d)(\d)", value)
    if comparison != "=" or not lengths:
        raise UsageError(f'cannot read the want {shortened(text)}: write a shape with =, as in "shape.0=5-4-4-0"')
    shape = tuple(sorted((int(length) for length in lengths.groups() if length), reverse=True))
    if sum(shape) != tricks:
        raise UsageError(f"the want {shortened(text)} gives a hand {sum(shape)} cards, but a hand has {tricks}")
    return shape


def _parse_want(text: str, rules: Rules, tricks: int) -> FigureWant:
    name, comparison, value = split_comparison(text, _FORM)
    figure = parse_figure(name, rules)
    if figure.name == "shape":
        return FigureWant(figure, comparison, _parse_shape(text, comparison, value, tricks))
    if not re.fullmatch(r"[+-]?[0-9]{1,7}", value):
        raise UsageError(f"cannot read the want {shortened(text)}: {_FORM}")
    return FigureWant(figure, comparison, int(value))


def parse_wants(texts: WantTexts, rules: Rules, tricks: int) -> tuple[FigureWant, ...]:
    return tuple(
        dict.fromkeys(_parse_want(text, rules, tricks) for text in ([texts] if isinstance(texts, str) else texts))
    )
