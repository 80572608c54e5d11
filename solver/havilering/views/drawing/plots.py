"""A chart as SVG, PNG or CSV. Each is the same on every run."""

import csv
import io
import math
import textwrap
import warnings
from collections.abc import Mapping

from havilering.views.drawing.own_style import own_style

# isort: split
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from havilering.formats.csv.formulas import quoted_if_formula
from havilering.results.documents import Chart, Place, Series
from havilering.views.text.terminal import printable

_COLOURS = ("#1f6f50", "#d98e04", "#3465a4", "#a40f4c", "#6a3d9a", "#00838f")
_GREY = "#a5acb2"
_WIDTH = 5.4  # inches; at the width of a phone, its text can still be read
_MOST_BARS = 70  # more are drawn as an outline
_LINE_HEIGHT = 0.16


def _label(text: object, width: int = 60) -> str:
    return textwrap.shorten(printable(text), width, placeholder="…") if len(str(text)) > width else printable(text)


def _draw_series(axes: Axes, chart: Chart, series: Series, colour: str, offset: float, width: float) -> object:
    is_named = isinstance(chart.places[0], str)
    places: list[Place] = [place for place in chart.places if place in series.values]
    positions = [chart.places.index(place) for place in places] if is_named else places
    values = [series.values[place] for place in places]
    errors = [series.margins.get(place, math.nan) for place in places] if series.margins else None
    if chart.kind == "lines":
        return axes.plot(positions, values, color=colour, linewidth=2)[0]
    if not is_named and (chart.places[-1] - chart.places[0]) * len(chart.series) > _MOST_BARS:
        step = math.gcd(*(place - places[0] for place in places)) or 1
        edges = range(places[0], places[-1] + 2 * step, step)
        heights = [series.values.get(place, 0) for place in edges[:-1]]
        is_filled = series.is_baseline or len(chart.series) == 1
        return axes.stairs(heights, [edge - step / 2 for edge in edges], color=colour, fill=is_filled, linewidth=1.5)
    shifted = [position + offset for position in positions]
    style = {"linewidth": 0.8, "ecolor": "#333"}
    if chart.kind == "rows":
        return axes.barh(shifted, values, width, color=colour, xerr=errors, error_kw=style)
    return axes.bar(shifted, values, width, color=colour, yerr=errors, error_kw=style)


def _label_axes(axes: Axes, chart: Chart) -> None:
    along, across = (axes.yaxis, axes.xaxis) if chart.kind == "rows" else (axes.xaxis, axes.yaxis)
    along.set_label_text(chart.place_label)
    across.set_label_text(chart.value_label)
    if isinstance(chart.places[0], str):
        names = [textwrap.fill(_label(chart.label_of(place)), 26) for place in chart.places]
        along.set_ticks(range(len(names)), names)
    else:
        along.set_major_locator(MaxNLocator(integer=True, nbins=13 if len(chart.places) <= 14 else 8))
    across.set_major_locator(MaxNLocator(nbins=5, steps=[1, 2, 5, 10]))
    if chart.is_share:
        across.set_major_formatter(PercentFormatter(1))
    across.grid(color="#e4e7e5")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    if chart.kind == "rows":
        axes.set_ylim(len(chart.places) - 0.5, -0.5)


def _figure(chart: Chart, with_sentence: bool) -> Figure:
    sentence = textwrap.wrap(printable(chart.sentence), 82) if with_sentence else []
    a_row = max(
        0.13 * len(chart.series) + 0.1, 0.34 if any(len(chart.label_of(place)) > 26 for place in chart.places) else 0
    )
    height = max(2.2, 1.2 + a_row * len(chart.places)) if chart.kind == "rows" else 3.3
    figure = Figure(figsize=(_WIDTH, height + _LINE_HEIGHT * len(sentence)), layout="constrained")
    axes = figure.add_subplot()
    ordered = sorted(chart.series, key=lambda series: not series.is_baseline)
    colours = [_GREY] * sum(series.is_baseline for series in ordered) + list(_COLOURS) * len(ordered)
    width = 0.84 / len(ordered)
    legend = [
        (_draw_series(axes, chart, series, colours[index], (index + 0.5) * width - 0.42, width), series.name)
        for index, series in enumerate(ordered)
    ][: len(ordered) * (len(ordered) > 1)]
    for (name, place), dashes in zip(chart.marks.items(), ("--", ":", "-."), strict=False):
        legend.append((axes.axvline(place, color="#333", linestyle=dashes, linewidth=1), name))
    _label_axes(axes, chart)
    if legend:
        handles, names = zip(*legend, strict=True)
        columns = 3 if sum(map(len, names)) < 45 else 2
        labels = [_label(name, 32) for name in names]
        axes.legend(handles, labels, loc="lower right", bbox_to_anchor=(1, 1), ncols=columns, frameon=False, fontsize=9)
    figure.suptitle(textwrap.fill(printable(chart.title), 52), x=0.02, ha="left", fontsize=11, fontweight="bold")
    if sentence:
        figure.supxlabel("\n".join(sentence), x=0.02, ha="left", fontsize=8, color="#525b58")
    return figure


def picture_of(chart: Chart, kind: str, with_sentence: bool = True) -> bytes:
    """`kind` is png or svg. A page prints the sentence itself."""
    image = io.BytesIO()
    metadata = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
    with own_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        _figure(chart, with_sentence).savefig(image, format=kind, dpi=130, metadata=metadata)
    return image.getvalue()


def numbers_of(chart: Chart) -> bytes:
    """As CSV. Shares run from 0 to 1."""
    columns: dict[str, Mapping[Place, float]] = {}
    for series in chart.series:
        columns[f"{chart.value_label}: {series.name}"] = series.values
        if series.margins:
            columns[f"95% margin: {series.name}"] = series.margins
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(quoted_if_formula, [chart.place_label, *columns]))
    for place in chart.places:
        cells = [f"{column[place]:.6g}" if place in column else "" for column in columns.values()]
        writer.writerow([quoted_if_formula(chart.label_of(place)) if isinstance(place, str) else place, *cells])
    return text.getvalue().encode()
