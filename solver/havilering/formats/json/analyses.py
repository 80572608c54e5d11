"""Analyses, read back from what we wrote."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from havilering.errors import IllegalPlayError, ReadError
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.formats.json.records import playable_from
from havilering.results.analyses import Analysis, goal_of
from havilering.results.goals import GOALS
from havilering.rules.notation import shortened
from havilering.rules.partition import Partition
from havilering.rules.position import Position
from havilering.rules.referee import as_game, checked, deal_to_play

Item = TypeVar("Item")


def require_stated(value: dict[str, Any], key: str, true: object) -> None:
    if value.get(key, true) != true:
        raise IllegalPlayError(
            f"{key} is {shortened(value[key])}, but the rest of the record makes it {shortened(true)}"
        )


def _by_card(value: dict[str, Any], key: str, convert: Callable[[Any, str], Item]) -> dict[str, Item]:
    if not isinstance(given := value.get(key) or {}, dict):
        raise fields.wrong(key, "an object", given)
    return {fields.card(card, key): convert(item, f"{key}.{card}") for card, item in given.items()}


def _span(value: Any, path: str) -> tuple[int, int]:
    lower, upper = fields.items(value, path, 2)
    return fields.integer(lower, path), fields.integer(upper, path)


def _check_cards(analysis: Analysis) -> None:
    if set(analysis.cards) != set(Position(analysis.deal).legal_cards) or set(analysis.card_bounds) != set(
        analysis.cards
    ):
        raise IllegalPlayError("its cards are not just the legal ones")
    spans = analysis.card_bounds
    if not all(lower <= analysis.cards[card] <= upper for card, (lower, upper) in spans.items()):
        raise IllegalPlayError("a card's value is outside its own bounds")
    best = max if goal_of(analysis).sign_for(analysis.deal.turn) > 0 else min
    lower, upper = (best(ends) for ends in zip(*spans.values(), strict=True))
    first = spans[analysis.line[0]]
    if lower > analysis.upper or upper < analysis.lower or not first[0] <= analysis.value <= first[1]:
        raise IllegalPlayError(f"the values of its cards do not bear out its value of {analysis.value}")


def analysis_from(value: dict[str, Any], defaults: Defaults | None = None) -> Analysis:
    """The line is replayed, and every figure must agree with it. The bounds themselves are taken on trust."""
    start = playable_from(value.get("deal") or value.get("game"), defaults or Defaults())
    goal = GOALS.get(str(value.get("goal")))
    if goal is None or isinstance(start, Partition):
        raise ReadError("an analysis needs a goal, and a deal or a game")
    points = fields.integer(value.get("value"), "value")
    if "bound" in value:
        bound = fields.integer(value["bound"], "bound")
        lower, upper = sorted((points, bound))
    else:
        lower, upper = (fields.integer(value.get(key), key) for key in ("lower", "upper"))
    analysis = Analysis(deal_to_play(start), goal.name, points, lower, upper, fields.cards(value.get("line"), "line"))
    analysis.check_line()
    estimate, depth, nodes = (
        None if value.get(key) is None else fields.integer(value[key], key) for key in ("estimate", "depth", "nodes")
    )
    if not isinstance(seconds := value.get("seconds"), int | float | None):
        raise fields.wrong("seconds", "a number", seconds)
    cards = _by_card(value, "cards", fields.integer)
    analysis = replace(
        analysis,
        estimate=estimate,
        depth=depth,
        seconds=seconds,
        nodes=nodes,
        release=None if value.get("release") is None else fields.text(value["release"], "release"),
        cards=cards,
        card_bounds=_by_card(value, "card_bounds", _span) or {card: (each, each) for card, each in cards.items()},
        card_estimates=_by_card(value, "card_estimates", fields.integer),
    )
    if cards:
        _check_cards(analysis)
    if "bound" in value and analysis.bound != value["bound"]:
        raise IllegalPlayError(f"its own line, which scores {points}, passes its bound of {value['bound']}")
    for key in ("status", "lower", "upper"):
        require_stated(value, key, getattr(analysis, key))
    if value.get("game") and checked(as_game(playable_from(value["game"], defaults or Defaults()), "checked")).line != (
        analysis.deal.trick + analysis.line
    ):
        raise IllegalPlayError("its game is not its line")
    return analysis
