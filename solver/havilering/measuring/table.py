"""Every measure, declared once. `balance`, `tune`, `report`, their JSON and their charts all read this table.

A key is a name in `MEASURES`, or a name in `BY_CATEGORY`, a full stop and a category.
"""

import functools
import math
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from havilering.jit import Array
from havilering.measuring import kinds
from havilering.measuring.hands import Scored

Figure = Callable[[Scored], Array]  # a number for each deal
_ANY, _POSITIVE = (-math.inf, math.inf), (0.0, math.inf)


class Histogram(NamedTuple):
    title: str
    place_label: str
    counted: str
    values: Figure  # whole numbers


class Definition(NamedTuple):
    title: str
    unit: Literal["share", "cards", "hands", "points"]
    figure: Figure
    kind: kinds.Mean
    limits: tuple[float, float] = (0.0, 1.0)
    noticeable: float | None = None  # the least change that a verdict names. Points have none: they follow the scale
    brief: str | None = None  # its heading where only the main measures fit; those also have their changes charted
    histogram: Histogram | None = None
    # How far down and up it might move, if a bot that learnt other trumps or another pack trained on and on. Points are
    # shares of a hand's total, and hands of a match's length. `scripts/findings shortfall` measures it.
    shortfall: tuple[float, float] = (0.006, 0.006)


def _wins(margins: Array) -> Array:
    """A tie counts half."""
    return np.asarray((1 + np.sign(margins)) / 2)


MEASURES = {
    "skill_hands": Definition(
        "Hands won by the stronger bot",
        "share",
        lambda scored: _wins(scored.leads).mean(axis=0),
        kinds.Mean(reach=1),
        noticeable=0.01,
        brief="skill",
        shortfall=(0.004, 0.01),
    ),
    "dealer_wins": Definition(
        "Hands won by the dealer's side",
        "share",
        lambda scored: _wins(scored.edges),
        kinds.Proportion(reach=1),
        noticeable=0.01,
        brief="dealer wins",
    ),
    "scoreless_tricks": Definition(
        "Tricks that score nothing",
        "share",
        lambda scored: (scored.points == 0).mean(axis=1),
        kinds.Mean(),
        noticeable=0.01,
        brief="scoreless",
    ),
    "blank_tricks": Definition(
        "Tricks with no combination",
        "share",
        lambda scored: scored.is_blank.mean(axis=1),
        kinds.Mean(),
        noticeable=0.01,
    ),
    "choices": Definition(
        "Legal cards at a turn",
        "cards",
        lambda scored: scored.hands.choices,
        kinds.Mean(),
        _POSITIVE,
        noticeable=0.1,
        shortfall=(0.012, 0.012),
    ),
    "match_hands": Definition(
        "Hands in a match",
        "hands",
        lambda scored: scored.matches.hands.mean(axis=0),
        kinds.MatchLength(),
        _POSITIVE,
        brief="hands a match",
        shortfall=(0.007, 0.007),
        histogram=Histogram("Hands in a match", "hands", "matches", lambda scored: scored.matches.hands[0]),
    ),
    "skill_wins": Definition(
        "Matches won by the stronger bot",
        "share",
        lambda scored: (scored.uneven_matches.winners == 0).mean(axis=0),
        kinds.MatchProportion(courses=lambda scored: scored.uneven_matches),
        noticeable=0.02,
        shortfall=(0.004, 0.01),
    ),
    "match_margin": Definition(
        "Final margin, of the target",
        "share",
        lambda scored: scored.matches.margins.mean(axis=0),
        kinds.MatchMean(),
        _POSITIVE,
        noticeable=0.02,
        histogram=Histogram(
            "A match's final margin",
            "% of the target",
            "matches",
            lambda scored: 5 * (20 * scored.matches.margins[0]).astype(np.int64),  # in steps of 5%
        ),
    ),
    "comebacks": Definition(
        "Comebacks",
        "share",
        lambda scored: scored.matches.comebacks.mean(axis=0),
        kinds.MatchProportion(),
        noticeable=0.02,
    ),
    "total": Definition(
        "Points in a hand",
        "points",
        lambda scored: scored.totals,
        kinds.Points(),
        _POSITIVE,
        brief="points a hand",
        shortfall=(0.009, 0.009),
        histogram=Histogram("Points in a hand", "both sides' points", "hands", lambda scored: scored.totals),
    ),
    "dealer_edge": Definition(
        "Dealer's side's lead",
        "points",
        lambda scored: scored.edges,
        kinds.Points(),
        _ANY,
        histogram=Histogram("The dealer's edge", "the lead of the dealer's side", "hands", lambda scored: scored.edges),
    ),
    "swing": Definition("Swing of the margin", "points", lambda scored: scored.margins, kinds.Deviation(), _POSITIVE),
    "skill": Definition(
        "Stronger bot's lead",
        "points",
        lambda scored: scored.leads.mean(axis=0),
        kinds.Points(),
        _ANY,
        shortfall=(0.003, 0.012),
    ),
}


def _share_of_points(category: str) -> Definition:
    return Definition(
        "Each category's share of the points",
        "share",
        lambda scored: scored.times_scored(category).sum(axis=1) * scored.worth_of(category),
        kinds.Part(whole=lambda scored: scored.totals, event=lambda scored: scored.worth_of(category)),
    )


def _share_of_tricks(category: str) -> Definition:
    return Definition(
        "Tricks that have each category",
        "share",
        lambda scored: (scored.times_scored(category) > 0).sum(axis=1),
        kinds.Part(
            whole=lambda scored: np.full(scored.hands.deals, len(scored.rules.ranks)),
            event=lambda scored: min(1, scored.worth_of(category)),
        ),
    )


BY_CATEGORY = {"shares": _share_of_points, "frequencies": _share_of_tricks}


@functools.cache
def definition_of(key: str) -> Definition:
    table, _, category = key.partition(".")
    return BY_CATEGORY[table](category) if category else MEASURES[key]


def category_keys(categories: Iterable[str]) -> list[str]:
    return [f"{table}.{category}" for category in categories for table in BY_CATEGORY]


def keys_for(categories: Iterable[str]) -> list[str]:
    return [*MEASURES, *category_keys(categories)]
