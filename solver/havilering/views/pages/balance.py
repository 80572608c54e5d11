"""A page that shows a designer what each change did, beside the rules that it started from."""

from collections.abc import Iterator, Sequence

from havilering.results.balances import Balance
from havilering.results.documents import Heading, Part
from havilering.results.tunings import Tuning
from havilering.views.charts.measures import change_charts, overlays
from havilering.views.pages.document import document_page
from havilering.views.text import verdicts

_OPENING_CHARTS = 2


def _parts(rows: Sequence[Balance]) -> Iterator[Part]:
    measured = f"Measured on {rows[0].deals:,} deals."
    is_detailed = len(rows) - 1 <= verdicts.MOST_IN_DETAIL
    charts = [*change_charts(rows, measured), *(overlays(rows, measured) if is_detailed else [])]
    for index in (range(1, len(rows)) or [0]) if is_detailed else []:
        yield Heading(verdicts.name_of(rows[index]))
        yield from verdicts.verdict(rows, index)
    yield from charts[:_OPENING_CHARTS]
    yield f"From {verdicts.title_of(rows[0])}."
    yield from verdicts.cautions(rows)
    yield Heading("Side by side" if len(rows) > 1 else "The measures")
    yield from [verdicts.LEGEND] * (len(rows) > 1)
    yield from verdicts.side_by_side(rows) if is_detailed else [verdicts.overview(rows)]
    yield from charts[_OPENING_CHARTS:]


def balance_page(rows: Sequence[Balance]) -> str:
    return document_page("Havilering: the balance of the rules", _parts(rows))


def tuning_page(tuning: Tuning) -> str:
    opening: list[Part] = [*verdicts.tuning_verdict(tuning), verdicts.wants_table(tuning)]
    return document_page("Havilering: tuning the rules", [*opening, *_parts(tuning.balances)])
