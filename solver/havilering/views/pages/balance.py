"""A page that shows a designer what each change did, beside the standard game."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from havilering.results.comparisons import Balance
from havilering.views.drawing import plots
from havilering.views.pages.document import Page
from havilering.views.text.comparisons import BALANCE_COLUMNS, balance_sections, balance_title, balance_verdict
from havilering.views.text.records import house_note
from havilering.views.text.terminal import printable

_STAGES = range(0, 101, 10)


def _overlay(axes: Axes, rows: Sequence[Balance], key: str, title: str, unit: str, step: int = 1) -> None:
    for row, colour in zip(rows, (plots.GREY, plots.GREEN), strict=False):
        counts = row.histograms[key]
        values = range(min(counts), max(counts) + 1, step)
        edges = [value - (step == 1) / 2 for value in (*values, values[-1] + step)]
        is_standard = row is rows[0]
        shares = [counts[value] / row.deals for value in values]
        axes.stairs(shares, edges, color=colour, fill=is_standard, alpha=0.4 if is_standard else 1, linewidth=1.5)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    plots.label(axes, title, unit, "")


def _course(axes: Axes, rows: Sequence[Balance]) -> None:
    for row, colour in zip(rows, (plots.GREY, plots.GREEN), strict=False):
        lower, median, upper = row.course
        axes.fill_between(_STAGES, lower, upper, color=colour, alpha=0.2, linewidth=0)
        axes.plot(_STAGES, median, color=colour)
    axes.axhline(0, color="black", linewidth=0.5)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    plots.label(axes, "The winner's lead: median and quartiles", "% of the match played", "of the target")


def _shares(axes: Axes, rows: Sequence[Balance]) -> None:
    names = [name for name in rows[0].shares if any(row.shares[name].mean for row in rows)]
    for index, (row, colour) in enumerate(zip(rows, (plots.GREY, plots.GREEN), strict=False)):
        places = [place + 0.4 * index for place in range(len(names))]
        axes.barh(places, [row.shares[name].mean for name in names], 0.4, color=colour)
    axes.set_yticks(range(len(names)), [name[:20] for name in names], fontsize=8, parse_math=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    plots.label(axes, "Each category's share of the points", "", "")


def _add_plots(page: Page, rows: Sequence[Balance], number: int) -> None:
    """`rows` are the standard rules, and perhaps one variant."""
    figure, (margins, course, lengths, edges, totals, shares) = plots.panels(6, height=2.7)
    _overlay(margins, rows, "match_margin", "A match's final margin", "% of the target", step=5)
    _course(course, rows)
    _overlay(lengths, rows, "match_hands", "Hands in a match", "hands")
    _overlay(edges, rows, "dealer_edge", "A hand's margin, for the dealer's side", "points")
    _overlay(totals, rows, "total", "Points in a hand", "points")
    _shares(shares, rows)
    legend = figure.legend(
        course.lines[: len(rows)], ["rules"] * len(rows), loc="outside upper center", ncols=2, frameon=False
    )
    for text, row in zip(legend.get_texts(), rows, strict=True):
        text.set(text=printable(row.name), parse_math=False)
    images = {kind: plots.rendered(figure, kind) for kind in ("png", "svg")}
    page.plot(f"balance-{number}", f"{' and '.join(row.name for row in rows)}, on the same deals", **images)


def balance_page(rows: Sequence[Balance]) -> str:
    standard, *variants = rows
    page = Page("Havilering: the balance of the rules")
    for number, row in enumerate([*variants, standard], 1):
        page.heading(balance_title(row))
        for note in house_note(row.rules):
            page.note(note)
        page.bullets(balance_verdict(row))
        (heading, first_table), *others = balance_sections(row).items()
        page.table((heading, *BALANCE_COLUMNS[1:]), first_table)
        if row is not standard or not variants:
            _add_plots(page, [standard, row] if variants else [standard], number)
        for heading, table in others:
            page.note(heading)
            page.table(BALANCE_COLUMNS, table)
    return page.html()
