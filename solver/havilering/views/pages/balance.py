"""A page that shows a designer what each change did, beside the rules that it started from."""

from collections.abc import Iterator, Sequence

from havilering.results.balances import Balance
from havilering.results.documents import Heading, Part
from havilering.results.tunings import Tuning
from havilering.views.charts.measures import change_charts, overlays
from havilering.views.pages.document import document_page
from havilering.views.text import verdicts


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
    yield from change_charts(rows, measured)
    yield from overlays(rows, measured) if is_detailed else []


def balance_page(rows: Sequence[Balance]) -> str:
    return document_page("Havilering: the balance of the rules", _parts(rows))


def tuning_page(tuning: Tuning) -> str:
    opening: list[Part] = [*verdicts.tuning_verdict(tuning), verdicts.wants_table(tuning)]
    return document_page("Havilering: tuning the rules", [*opening, *_parts(tuning.balances)])
