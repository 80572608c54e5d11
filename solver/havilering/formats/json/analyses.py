"""Analyses, read back from what we wrote."""

from dataclasses import replace
from typing import Any

from havilering.errors import ReadError
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.formats.json.records import playable_from
from havilering.results.analyses import Analysis
from havilering.results.goals import GOALS
from havilering.rules.partition import Partition
from havilering.rules.referee import deal_to_play


def analysis_from(value: dict[str, Any], defaults: Defaults | None = None) -> Analysis:
    """The line is replayed; the bounds are taken on trust."""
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
    estimate, depth = (
        None if value.get(key) is None else fields.integer(value[key], key) for key in ("estimate", "depth")
    )
    return replace(analysis, estimate=estimate, depth=depth)
