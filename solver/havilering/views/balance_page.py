"""A page that overlays the plots of several rule sets."""

from collections.abc import Sequence
from itertools import cycle

from matplotlib.axes import Axes

from havilering.results.comparisons import MEASURE_TITLES, Balance
from havilering.views import plots
from havilering.views.comparisons import BALANCE_COLUMNS, balance_rows, balance_title
from havilering.views.page import Page
from havilering.views.records import house_note
from havilering.views.terminal import printable


def _overlay(axes: Axes, rows: Sequence[Balance], key: str) -> None:
    for row, dashes in zip(rows, cycle(("-", "--", "-.", ":")), strict=False):
        counts = row.histograms[key]
        values = range(min(counts) - 1, max(counts) + 2)
        axes.plot(values, [counts[value] / row.deals for value in values], dashes, drawstyle="steps-mid", linewidth=1)
    plots.label(axes, f"{MEASURE_TITLES[key]}, with {rows[0].bots} bots", "", "share of deals")


def _shares(axes: Axes, rows: Sequence[Balance]) -> None:
    names = list(rows[0].shares)
    for index, row in enumerate(rows):
        places = [place + 0.8 * index / len(rows) for place in range(len(names))]
        axes.barh(places, [row.shares[name].mean for name in names], 0.8 / len(rows))
    axes.set_yticks(range(len(names)), names, fontsize=8)
    plots.label(axes, "Each category's share of the points", "", "")


def balance_page(rows: Sequence[Balance]) -> str:
    page = Page("Havilering: the balance of the rules")
    figure, axes = plots.panels(4, height=3.4)
    for each, key in zip(axes, rows[0].histograms, strict=False):
        _overlay(each, rows, key)
    _shares(axes[-1], rows)
    legend = figure.legend(axes[0].lines, ["rules"] * len(rows), loc="outside upper center", ncols=4, frameon=False)
    for text, row in zip(legend.get_texts(), rows, strict=True):
        text.set(text=printable(row.name), parse_math=False)
    images = {kind: plots.rendered(figure, kind) for kind in ("png", "svg")}
    page.plot("balance", "The rule sets, on the same deals", **images)
    for row in rows:
        page.heading(balance_title(row))
        for note in house_note(row.rules):
            page.note(note)
        page.table(BALANCE_COLUMNS, balance_rows(row))
    return page.html()
