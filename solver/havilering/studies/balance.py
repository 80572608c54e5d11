"""Judging house rules against the standard ones, on the same deals.

Each measure is the mean of independent *samples*, so that the samples of two rule sets can be subtracted in pairs.
A deviation or a ratio is no plain mean, so its samples are those of its linear approximation: the delta method.
"""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from havilering.errors import UsageError
from havilering.jit.layouts import Array
from havilering.play.choices import StyleName
from havilering.play.players import BotLike, Player, name_of, parse_player
from havilering.results.comparisons import Balance
from havilering.results.measures import Measure, measure_of
from havilering.rules.house import STANDARD, STANDARD_POINTS, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.match import TARGET
from havilering.studies.duplicate import Series

_MOST_BATCHES = 20
_FEWEST_IN_A_BATCH = 25


class _Samples(NamedTuple):
    measures: dict[str, Array]
    shares: dict[str, Array]
    histograms: dict[str, Counter[int]]


def deviation_samples(values: Array) -> Array:
    squares = (values - values.mean()) ** 2
    deviation = values.std(ddof=1)
    return np.asarray(deviation + (squares - squares.mean()) / (2 * deviation or 1))


def ratio_samples(parts: Array, wholes: Array) -> Array:
    ratio = parts.sum() / wholes.sum()
    return np.asarray(ratio + (parts - ratio * wholes) / wholes.mean())


def match_lengths(dealers: Array, others: Array) -> Array:
    """For each hand, the length of the match that starts there. The sides deal in turn, and the hands go in a ring."""
    count = len(dealers)
    twice = np.tile([dealers, others], 2)  # so that the ring has an even length
    lengths = []
    for side in (0, 1):
        points = twice[(np.arange(2 * count) + side) % 2, np.arange(2 * count)]
        running = np.append(0, points.cumsum())
        if running[-1]:
            laps, rest = np.divmod(running[:count] + TARGET - 1, running[-1])
            lengths.append(2 * count * laps + np.searchsorted(running, rest + 1) - np.arange(count))
    return np.asarray(np.min(lengths, axis=0))


def _batch_means(values: Array) -> Array:
    """Matches that start at neighbouring hands overlap, but long runs of them are as good as independent."""
    batches = min(_MOST_BATCHES, max(2, len(values) // _FEWEST_IN_A_BATCH))
    return np.array([batch.mean() for batch in np.array_split(values, batches)])


def _play(series: Series, name: str, rules: Rules, bot: Player, weaker: Player) -> _Samples:
    scores, dealer_sides = np.zeros((2, series.n), np.int64), np.zeros(series.n, np.int64)
    points = {category: np.zeros(series.n) for category in STANDARD_POINTS}
    for hand, game in enumerate(series.games(bot, bot, rules)):
        scores[:, hand] = game.scores
        dealer_sides[hand] = game.dealer % 2
        for trick in game.tricks:
            for category in trick.categories or ():
                points[category][hand] += rules[category]
    totals = scores.sum(axis=0)
    if not totals.any():
        raise UsageError(f"{name}: no hand scored a point, so no match would end")
    dealers = np.choose(dealer_sides, scores)
    others = totals - dealers
    counted = {"total": totals, "dealer_edge": dealers - others, "match_hands": match_lengths(dealers, others)}
    measures = counted | {
        "swing": deviation_samples(scores[0] - scores[1]),
        "skill": np.array(series.leads(bot, weaker, rules)),
        "match_hands": _batch_means(counted["match_hands"]),
    }
    shares = {category: ratio_samples(values, totals) for category, values in points.items()}
    return _Samples(measures, shares, {key: Counter(values.tolist()) for key, values in counted.items()})


def _measured(samples: Mapping[str, Array], less: Mapping[str, Array] | None = None) -> dict[str, Measure]:
    return {key: measure_of((values - (less[key] if less else 0)).tolist()) for key, values in samples.items()}


def _named(variants: Iterable[RulesLike]) -> list[tuple[str, Rules]]:
    """A file goes by its name, or by its path where two have the same."""
    given = list(variants)
    paths = [Path(each) if isinstance(each, str | os.PathLike) else None for each in given]
    stems = Counter(["standard", *(path.stem for path in paths if path)])
    names = [
        f"variant {number}" if path is None else path.stem if stems[path.stem] == 1 else str(path)
        for number, path in enumerate(paths, 1)
    ]
    return list(zip(names, map(as_rules, given), strict=True))


def balance(
    variants: RulesLike | Iterable[RulesLike] = (),
    n: int = 2000,
    *,
    seed: int = 1,
    bots: BotLike = "standard",
    weaker: BotLike = "easy",
    style: StyleName = "random",
    season: str = "D",
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Balance]:
    """How the standard rules play, and then each variant, with one bot in every seat on the same `n` deals."""
    series = Series(n, seed, style, season, workers, scheduler)
    listed = [variants] if isinstance(variants, Rules | str | os.PathLike | Mapping) else variants
    named = [("standard", STANDARD), *_named(listed)]
    bot, other = parse_player(bots), parse_player(weaker)
    played = [_play(series, name, rules, bot, other) for name, rules in named]
    standard = played[0]
    return [
        Balance(
            name,
            rules,
            n,
            name_of(bot),
            name_of(other),
            **_measured(samples.measures),
            shares=_measured(samples.shares),
            change=_measured(samples.measures, standard.measures),
            share_changes=_measured(samples.shares, standard.shares),
            histograms=samples.histograms,
        )
        for (name, rules), samples in zip(named, played, strict=True)
    ]
