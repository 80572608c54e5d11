"""A page that shows a designer what each change did, beside the rules that it started from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from havilering.results.balances import MEASURES, Balance
from havilering.results.documents import Chart, Heading, Part, Series
from havilering.results.tunings import Tuning
from havilering.rules.category_words import plural_name
from havilering.views.pages.document import document_page
from havilering.views.text import verdicts

_CHARTED = ("skill_hands", "dealer_wins", "scoreless_tricks", "match_hands")
_HISTOGRAMS = {
    "total": ("Points in a hand", "both sides' points", "hands"),
    "dealer_edge": ("A hand's margin, for the dealer's side", "points", "hands"),
    "match_hands": ("Hands in a match", "hands", "matches"),
    "match_margin": ("A match's final margin", "% of the target", "matches"),
}
_MOST_IN_A_CHART = 40  # sets of rules


def _changes_charts(rows: Sequence[Balance], measured: str) -> Iterator[Chart]:
    for key in _CHARTED:
        changes = {row.name: row.change[key] for row in rows[1 : 1 + _MOST_IN_A_CHART] if key in row.change}
        if any(map(any, changes.values())):
            means = {name: change.mean for name, change in changes.items()}
            series = Series("change", means, {name: change.margin for name, change in changes.items()})
            usual = f"{rows[0].measures[key].mean:{verdicts.style_of(key)}}"
            sentence = f"The change from {usual}, under the first set of rules, with its 95% interval. {measured}"
            is_share = MEASURES[key].unit == "share"
            yield Chart(
                f"change-in-{key}", MEASURES[key].title, sentence, "rules", "change", [series], "rows", is_share
            )


def _overlays(rows: Sequence[Balance], measured: str) -> Iterator[Chart]:
    def each_row(values_of: Callable[[Balance], Mapping[Any, float]]) -> list[Series]:
        return [Series(row.name, values_of(row), is_baseline=row is rows[0] and len(rows) > 1) for row in rows]

    for key, (title, place, whole) in _HISTOGRAMS.items():
        series = each_row(lambda row: {value: times / row.deals for value, times in row.histograms[key].items()})  # noqa: B023
        sentence = f"The share of {whole} at each value. {measured}"
        yield Chart(key, title, sentence, place, f"share of {whole}", series, is_share=True)
    course = each_row(lambda row: dict(zip(range(0, 101, 10), row.course[1], strict=True)))
    sentence = f"The median lead of the side that goes on to win. {measured}"
    yield Chart(
        "course",
        "The course of a match",
        sentence,
        "% of the match played",
        "lead, of the target",
        course,
        "lines",
        True,
    )
    shares = each_row(lambda row: {plural_name(name): share.mean for name, share in row.shares.items() if share.mean})
    sentence = f"Each category's part of all the points scored. {measured}"
    yield Chart(
        "shares", "Where the points come from", sentence, "category", "share of the points", shares, "rows", True
    )


def _parts(rows: Sequence[Balance]) -> Iterator[Part]:
    first = rows[0]
    measured = f"Measured on {first.deals:,} deals."
    yield f"From {verdicts.title_of(first)}."
    yield from verdicts.cautions(first)
    is_detailed = len(rows) - 1 <= verdicts.MOST_IN_DETAIL
    for index in [*range(1, len(rows)), 0] if is_detailed else []:
        yield Heading(rows[index].name)
        yield from verdicts.verdict(rows, index)
    yield Heading("Side by side" if len(rows) > 1 else "The measures")
    yield from [verdicts.LEGEND] * (len(rows) > 1)
    yield from verdicts.side_by_side(rows) if is_detailed else [verdicts.overview(rows)]
    yield from _changes_charts(rows, measured)
    yield from _overlays(rows, measured) if is_detailed else []


def balance_page(rows: Sequence[Balance]) -> str:
    return document_page("Havilering: the balance of the rules", _parts(rows))


def tuning_page(tuning: Tuning) -> str:
    opening: list[Part] = [*verdicts.tuning_verdict(tuning), verdicts.wants_table(tuning)]
    return document_page("Havilering: tuning the rules", [*opening, *_parts(tuning.balances)])
