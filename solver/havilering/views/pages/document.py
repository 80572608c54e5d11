"""A report as one HTML page that needs nothing else."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any

from havilering.views.pages.shell import html_file
from havilering.views.text.terminal import printable


def _text(value: Any) -> str:
    return escape(
        f"{value:.2f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else printable(value)
    )


class Page:
    def __init__(self, title: str) -> None:
        self._title = title
        self._parts = [f"<h1>{_text(title)}</h1>"]

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{_text(text)}</h2>")

    def note(self, text: str) -> None:
        self._parts.append(f'<p class="note">{_text(text)}</p>')

    def bullets(self, items: Sequence[str]) -> None:
        self._parts.append(f"<ul>{''.join(f'<li>{_text(item)}</li>' for item in items)}</ul>")

    def table(self, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        lines = ["".join(f"<th>{_text(name)}</th>" for name in columns)]
        lines += ["".join(f"<td>{_text(cell)}</td>" for cell in row) for row in rows]
        self._parts.append(f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")

    def plot(self, name: str, description: str, png: bytes, svg: bytes) -> None:
        addresses = {
            "png": "data:image/png;base64," + b64encode(png).decode(),
            "svg": "data:image/svg+xml;base64," + b64encode(svg).decode(),
        }
        links = " or ".join(
            f'<a download="{_text(name)}.{kind}" href="{to}">{kind.upper()}</a>' for kind, to in addresses.items()
        )
        image = f'<img alt="{_text(description)}" src="{addresses["svg"]}">'
        self._parts.append(f"<figure>{image}<figcaption>{_text(description)}. Save as {links}.</figcaption></figure>")

    def drawings(self, captioned: dict[str, str]) -> None:
        """SVG of our own making, by caption."""
        figures = (
            f"<figure><figcaption>{_text(caption)}</figcaption>{svg}</figure>" for caption, svg in captioned.items()
        )
        self._parts.append(f'<div class="games">{"".join(figures)}</div>')

    def html(self) -> str:
        return html_file(self._title, "document.css", "\n".join(self._parts))
