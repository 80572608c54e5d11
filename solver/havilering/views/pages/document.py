"""The parts of a report as one HTML page that needs nothing else."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from itertools import groupby
from typing import Any

from havilering.results.documents import Chart, Heading, Part, Pictures, Table
from havilering.views.drawing.plots import numbers_of, picture_of
from havilering.views.drawing.svg import draw
from havilering.views.pages.shell import html_file
from havilering.views.text.terminal import printable

Save = Callable[[str, bytes], None]  # a file, by its name


def _text(value: Any) -> str:
    return escape(
        f"{value:.2f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else printable(value)
    )


def _address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def _row(label: Any, *figures: Any) -> str:
    """What is in brackets goes below its figure, so that many columns fit. Terminals get +/-, which is plain ASCII."""
    cells = (_text(figure).replace("+/-", "± ").replace(" (", "<br>(") for figure in figures)
    return "".join(f"<td>{cell}</td>" for cell in (_text(label), *cells))


def _table(table: Table) -> str:
    lines = ["".join(f"<th>{_text(name)}</th>" for name in table.columns)]
    lines += [_row(*row) for row in table.rows]
    title = f"<h3>{_text(table.title)}</h3>" if table.title else ""
    return f'<div class="table">{title}<table>{"".join(f"<tr>{line}</tr>" for line in lines)}</table></div>'


def _figure(chart: Chart, save: Save | None) -> str:
    files = {"svg": picture_of(chart, "svg"), "csv": numbers_of(chart)}
    if save:
        for kind, data in (files | {"png": picture_of(chart, "png")}).items():
            save(f"{chart.name}.{kind}", data)
    svg, numbers = (
        f'<a download="{_text(chart.name)}.{kind}" href="{_address(media_type, files[kind])}">{kind.upper()}</a>'
        for kind, media_type in (("svg", "image/svg+xml"), ("csv", "text/csv"))
    )
    shown = _address("image/svg+xml", picture_of(chart, "svg", with_sentence=False))
    return (
        f'<figure id="{_text(chart.name)}"><img alt="{_text(chart.title)}" src="{shown}"><figcaption>'
        f'{_text(chart.sentence)} <span class="save">Save as {svg}, or its numbers as {numbers}.</span>'
        "</figcaption></figure>"
    )


def _html(part: Part, save: Save | None) -> str:
    match part:
        case Heading():
            return f"<h2>{_text(part.text)}</h2>"
        case Table():
            return _table(part)
        case Chart():
            return _figure(part, save)
        case Pictures():
            figures = (
                f"<figure>{draw(game)}<figcaption>{_text(name)}</figcaption></figure>"
                for name, game in part.games.items()
            )
            return f'<div class="figures">{"".join(figures)}</div>'
        case _:
            return f"<p>{_text(part)}</p>"


def document_page(title: str, parts: Iterable[Part], save: Save | None = None) -> str:
    """`save` is also given each chart as SVG, CSV and PNG."""
    body = [f"<h1>{_text(title)}</h1>"]
    for are_charts, run in groupby(parts, key=lambda part: isinstance(part, Chart)):
        html = "\n".join(_html(part, save) for part in run)
        body.append(f'<div class="figures">{html}</div>' if are_charts else html)
    return html_file(title, "document.css", "\n".join(body))
