"""The way in: an exact count where that is quick, and otherwise the mean of independent estimates."""

import math
from collections.abc import Sequence
from itertools import count, takewhile
from typing import NamedTuple

from havilering.base.notices import messages, progress, without_progress
from havilering.base.splitmix import derive
from havilering.base.wording import wording
from havilering.errors import StoppedError, require_range
from havilering.jit import Array
from havilering.results.counts import Counts, DealCount
from havilering.results.measures import mean_and_error, student_quantile
from havilering.rules.deal import Deal
from havilering.rules.game import Game
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK
from havilering.rules.position import Position
from havilering.rules.referee import deal_to_play
from havilering.runtime.limits import Budget, Limits, new_meter
from havilering.runtime.threads import interruptible, ordered_map
from havilering.search.analysis.root import Search, new_search
from havilering.search.analysis.transposition import new_table
from havilering.search.deal_counts.exact import MOST_EXACT_TRICKS, exact_counts
from havilering.search.deal_counts.pointless import (
    is_proven_to_have_none,
    sampled_pointless_games,
    where_pointless_is_nought,
)
from havilering.search.deal_counts.sampling import sampled_totals

USUAL_SAMPLES = 4_000_000
_POPULATIONS = 32  # unless time runs out; their spread gives the intervals
_FEWEST_POPULATIONS = 8
_SKEW_ALLOWANCE = 4  # fitted so that intervals cover about 95% of true counts, on endings and on whole deals
_LARGEST_POPULATION = 62_500
_LINES_FOR_A_POINTLESS_ONE = 64  # each of which takes every pointless trick, and so costs that much more


class _Population(NamedTuple):
    totals: Array
    pointless: float | None  # None if the deal is proven to have none


def _search_of(deal: Deal) -> Search:
    return new_search(deal, deal.trick, new_table(1), new_meter())


def _pointless_total(deal: Deal) -> int | None:
    """The total that the pointless games have, if no other game has it."""
    rules, has_the_jack = deal.rules, any("J" + deal.seasonal_suit in hand for hand in deal.hands_before_trick)
    if has_the_jack and rules[DEALERS_JACK] <= rules[JACK]:
        return None
    return rules[LAST] + rules[TRICK] * deal.tricks_left + rules[JACK] * has_the_jack


def _populations(deal: Deal, samples: int | None, seed: int, budget: Budget, workers: int | None) -> list[_Population]:
    many = None if samples is None else max(_POPULATIONS, math.ceil(samples / _LARGEST_POPULATION))
    size = _LARGEST_POPULATION if samples is None or many is None else math.ceil(samples / many)
    search, nought = _search_of(deal), where_pointless_is_nought(deal)
    with without_progress():
        has_none = interruptible(lambda: is_proven_to_have_none(nought, budget.share(4).seconds))
    pointless_search, width = _search_of(nought), max(2, size // _LINES_FOR_A_POINTLESS_ONE)

    def population(number: int) -> _Population:
        totals = sampled_totals(search, size, derive("totals", seed, number))
        if has_none:
            return _Population(totals, None)
        return _Population(
            totals, sampled_pointless_games(nought, pointless_search, width, derive("pointless", seed, number))
        )

    found = []
    numbers = takewhile(lambda _: not budget.spent, count() if many is None else range(many))
    for each in ordered_map(population, numbers, workers, ahead=1):
        found.append(each)
        progress.info("%s games sampled", f"{len(found) * size:,}")
    return found


def _estimate_from(samples: Sequence[float]) -> tuple[float, float, float, float]:
    """Return the mean, its standard error, and the ends of a 95% interval.

    A rare count is mostly underestimated, together with its error, because most runs miss its few heavy lines. So the
    interval is Student's on a logarithmic scale, and its upper arm grows further with the relative error.
    """
    mean, error = mean_and_error(samples)
    reach = student_quantile(len(samples) - 1) * error / mean
    return mean, error, mean * math.exp(-reach), mean * math.exp(reach * (1 + _SKEW_ALLOWANCE * error / mean))


def _summed_up(deal: Deal, populations: Sequence[_Population]) -> DealCount:
    by_total = {
        total: [float(each.totals[total]) if total < len(each.totals) else 0.0 for each in populations]
        for total in range(max(len(each.totals) for each in populations))
    }
    pointless = [each.pointless for each in populations if each.pointless is not None]
    has_none = not pointless
    if not has_none and (total := _pointless_total(deal)) is not None:
        by_total[total] = pointless  # the same games, by the better method
    games = _estimate_from([sum(each) for each in zip(*by_total.values(), strict=True)])
    met = {total: _estimate_from(samples) for total, samples in sorted(by_total.items()) if any(samples)}
    of_pointless = (0,) * 4 if has_none else _estimate_from(pointless) if any(pointless) else (None,) * 4
    means, errors, lows, highs = (
        Counts(games[part], of_pointless[part], {total: parts[part] for total, parts in met.items()})
        for part in range(4)
    )
    return DealCount(deal, *means, errors, lows, highs)


def estimated_count(deal: Deal, samples: int | None, seed: int, limits: Limits, workers: int | None) -> DealCount:
    """With no number of samples, it goes on until the limit."""
    populations = _populations(deal, samples, seed, Budget(limits), workers)
    if len(populations) < _FEWEST_POPULATIONS:
        raise StoppedError(f"too few games were sampled to give a standard error; raise {wording().name('seconds')}")
    return _summed_up(deal, populations)


def count_deal(
    record: Deal | Game | Position,
    *,
    dealer: int | str | None = None,
    samples: int | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    workers: int | None = None,
) -> DealCount:
    """How many legal games a deal, an ending or a position has: in all, pointless, and of each total.

    It is exact for 6 tricks or fewer. Beyond that it is an estimate from `samples` games: by default 4,000,000,
    or as many as fit in `seconds`. `dealer` takes the place of a whole deal's own.
    """
    deal, limits = deal_to_play(record, dealer), Limits(seconds)
    if samples is not None:
        require_range("the number of samples", samples, _POPULATIONS, 10**11)
    if deal.tricks_left > MOST_EXACT_TRICKS:
        usual = USUAL_SAMPLES if seconds is None else None
        return estimated_count(deal, samples or usual, seed or 0, limits, workers)
    for name, given in {"samples": samples, "seed": seed, "seconds": seconds}.items():
        if given is not None:
            messages.warning("%s makes no difference to an exact count.", wording().name(name))
    totals, pointless = interruptible(lambda: exact_counts(deal, _search_of(deal)))
    return DealCount(deal, totals.total(), pointless, dict(sorted(totals.items())))
