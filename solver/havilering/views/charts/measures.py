"""Charts of the measures, for `balance`, `tune` and the book of numbers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from havilering.measuring.table import MEASURES
from havilering.results.balances import Balance
from havilering.results.documents import Chart, Series
from havilering.results.measures import Measure
from havilering.views.charts.games import Sets, category_chart, series_of, shares_of
from havilering.views.text.verdicts import name_of, style_of

_MOST_IN_A_CHART = 40  # sets of rules; more go on in another


def histogram_chart(key: str, sets: Sets[Counter[int]], source: str, name: str) -> Chart:
    histogram = MEASURES[key].histogram
    assert histogram
    label, series = f"share of {histogram.counted}", series_of(sets, shares_of)
    return Chart(name, histogram.title, source, histogram.place_label, label, series, is_share=True)


def _means(measures: Mapping[str, Measure]) -> dict[str, float]:
    return {category: measure.mean for category, measure in measures.items()}


def shares_chart(sets: Sets[Mapping[str, Measure]], source: str, name: str) -> Chart:
    sentence = f"Each category's part of all the points scored. {source}"
    return category_chart(name, "Where the points come from", sentence, "share of the points", series_of(sets, _means))


def frequencies_chart(sets: Sets[Mapping[str, Measure]], source: str, name: str) -> Chart:
    title, sentence = "How often each category comes up in play", "The share of tricks that have it at least once."
    return category_chart(name, title, f"{sentence} {source}", "share of tricks", series_of(sets, _means))


def change_charts(rows: Sequence[Balance], source: str) -> Iterator[Chart]:
    """For each of the main measures that changed."""
    first, *variants = rows
    for key, definition in MEASURES.items():
        if not definition.brief or not any(any(row.change[key]) for row in variants):
            continue
        usual = f"{first.measures[key].mean:{style_of(key)}}"
        sentence = f"The change from {usual}, under the first set of rules, with its 95% interval. {source}"
        for page, start in enumerate(range(0, len(variants), _MOST_IN_A_CHART), 1):
            changes = {row.name: row.change[key] for row in variants[start : start + _MOST_IN_A_CHART]}
            series = Series("change", _means(changes), {name: change.margin for name, change in changes.items()})
            name, title = f"change-in-{key}", definition.title
            if page > 1:
                name, title = f"{name}-{page}", f"{title}, continued"
            yield Chart(name, title, sentence, "rules", "change", [series], "rows", definition.unit == "share")


def overlays(rows: Sequence[Balance], source: str) -> Iterator[Chart]:
    """Each variant is drawn over the first row."""
    sets = [(name_of(row), row) for row in (*rows[1:], rows[0])]
    for key in rows[0].histograms:
        yield histogram_chart(key, [(name, row.histograms[key]) for name, row in sets], source, key)
    course = series_of(sets, lambda row: dict(zip(range(0, 101, 10), row.course[1], strict=True)))
    sentence = f"The median lead of the side that goes on to win. {source}"
    labels = "% of the match played", "lead, of the target"
    yield Chart("course", "The course of a match", sentence, *labels, course, "lines", is_share=True)
    yield shares_chart([(name, row.shares) for name, row in sets], source, "shares")
