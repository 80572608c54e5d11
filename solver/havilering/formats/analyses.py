"""Analyses, read back from what we wrote."""

from typing import Any

from havilering.errors import ReadError
from havilering.formats import fields
from havilering.formats.records import record_from
from havilering.formats.source import Defaults
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.referee import Table, position_of
from havilering.search.analysis.results import GOALS, Analysis, goal_value

ANALYSIS = "havilering.analysis/1"


def analysis_from(value: dict[str, Any], defaults: Defaults | None = None) -> Analysis:
    """The line is replayed; the bounds are taken on trust."""
    start = record_from(value.get("deal") or value.get("game"), defaults or Defaults())
    if (goal := value.get("goal")) not in GOALS or not isinstance(start, Deal | Game):
        raise ReadError("an analysis needs a goal, and a deal or a game")
    deal, line, points = (
        position_of(start),
        fields.cards(value.get("line"), "line"),
        fields.integer(value.get("value"), "value"),
    )
    keys = ("lower", "upper") if "bound" not in value else ("bound", "value") if goal == "min" else ("value", "bound")
    lower, upper = (fields.integer(value.get(key), key) for key in keys)
    table = Table(deal, line)
    if not (table.finished and lower <= goal_value(goal, table.scores) == points <= upper):
        raise table.fault(f"the line does not score {points}, within its bounds")
    return Analysis(deal, goal, points, lower, upper, line)
