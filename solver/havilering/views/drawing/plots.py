"""Plots, from plain counts and tables."""

import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from havilering.results.goals import GOALS
from havilering.rules.cards import RANKS
from havilering.views.text.terminal import printable

GREEN, GOLD, GREY = "#1f6f50", "#d98e04", "#7a828a"
Rows = Sequence[Mapping[str, Any]]


def panels(count: int, columns: int = 2, height: float = 3.0) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(max(6.0, 9.6 * min(columns, 2) / 2), height * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(printable(title)[:70], loc="left", fontsize=10, fontweight="bold", parse_math=False)
    axes.set(xlabel=x, ylabel=y)


def _whole_ticks(axes: Axes, low: int, high: int) -> None:
    axes.set_xlim(low - 2, high + 2)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, nbins=8))


def mean_of(counts: Counter[int]) -> float:
    return sum(value * times for value, times in counts.items()) / counts.total()


def histogram(axes: Axes, title: str, name: str, counts: Counter[int]) -> None:
    mean = mean_of(counts)
    axes.bar(list(counts), list(counts.values()), color=GREEN, width=0.9)
    axes.axvline(mean, color=GOLD, label=f"mean {mean:.2f}")
    axes.plot(
        [min(counts), max(counts)], [0, 0], "^", color="black", clip_on=False, label=f"{min(counts)} to {max(counts)}"
    )
    axes.legend(frameon=False, fontsize=9)
    axes.margins(y=0.25)
    axes.set_ylim(bottom=0)
    _whole_ticks(axes, min(counts), max(counts))
    label(axes, title, name, "games")


def categories(axes: Axes, counts: Counter[str], games: int) -> None:
    names = [name for name, _ in counts.most_common()][::-1]
    axes.bar_label(
        axes.barh(range(len(names)), [counts[name] / games for name in names], color=GREEN),
        fmt="%.3g",
        padding=2,
        fontsize=8,
    )
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.margins(x=0.15)
    label(axes, "How often each category scores", "times a game", "")


def ranks(axes: Axes, points: Sequence[float], patterns: Sequence[int]) -> None:
    order = sorted(range(13), key=lambda rank: -points[rank])
    names = [RANKS[rank] for rank in order]
    bars = axes.bar(names, [points[rank] for rank in order], color=GREEN, label="points in play")
    twin = axes.twinx()
    (dots,) = twin.plot(names, [patterns[rank] for rank in order], "D", color=GOLD, label="pointless patterns")
    twin.set(ylabel="pointless patterns with the rank", ylim=(0, 1.3 * max(*patterns, 1)))
    twin.spines["top"].set_visible(False)
    axes.set_ylim(0, 1.3 * max(*points, 0.1))
    twin.legend(handles=[bars, dots], frameon=False, fontsize=8, ncols=2, loc="upper center")
    label(axes, "Ranks", "rank", "mean points of a card's trick")


def entitle(figure: Figure, title: str) -> Figure:
    """Say whose games a plot shows, so that it can stand alone when it is saved."""
    figure.suptitle(textwrap.fill(printable(title), 80), fontsize=10, parse_math=False)
    return figure


def deal_values(axes: Axes, title: str, goal: str, proven: Counter[int], stopped: Counter[int]) -> None:
    values = sorted(proven | stopped)
    heights = [proven[value] for value in values]
    axes.bar(values, heights, color=GREEN, width=0.9, label=f"proven ({proven.total():,})")
    legend = f"not proven: best found ({stopped.total():,})"
    axes.bar(
        values,
        [stopped[value] for value in values],
        0.9,
        heights,
        color="white",
        edgecolor=GOLD,
        hatch="////",
        label=legend,
    )
    axes.set_ylim(0, 1.35 * max((proven + stopped).values()))
    axes.legend(frameon=False, fontsize=9)
    _whole_ticks(axes, values[0], values[-1])
    label(axes, title, GOALS[goal].noun, "deals")


def dealing(tables: Mapping[str, Rows]) -> Figure:
    figure, (cuts, shuffles, lengths) = panels(3, columns=3)
    cuts.bar([row["cards_lifted"] for row in tables["cuts"]], [row["cuts"] for row in tables["cuts"]], color=GREEN)
    label(cuts, "Where cuts fall", "cards lifted", "cuts")
    rows = tables["neighbours"]
    colours = [GREY if row["shuffles"] == "random" else GREEN for row in rows]
    shuffles.bar(
        [row["shuffles"].replace("random", "full") for row in rows],
        [row["still_neighbours"] for row in rows],
        color=colours,
    )
    label(shuffles, "Neighbours that stay together", "human shuffles", "share")
    rows = tables["suit lengths"][:10]
    for style, colour, marker in zip(
        [key for key in rows[0] if key != "length"], (GREY, GREEN, GOLD), "osD", strict=False
    ):
        lengths.plot(
            [row["length"] for row in rows],
            [row[style] for row in rows],
            marker=marker,
            ms=4,
            color=colour,
            label=style,
        )
    lengths.legend(frameon=False, fontsize=9)
    label(lengths, "Suit lengths", "cards of a suit in a hand", "share")
    return figure


def rendered(figure: Figure, kind: str) -> bytes:
    """PNG or SVG, the same on every run."""
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "havilering"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        figure.savefig(
            image,
            format=kind,
            dpi=110,
            metadata={"Date": None, "Creator": None} if kind == "svg" else {"Software": None},
        )
    return image.getvalue()
