"""A report as one HTML page that needs nothing else."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any

from havilering.views.terminal import printable

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1c2321; }
h2 { border-bottom: 2px solid #1f6f50; margin-top: 2.5rem; overflow-wrap: anywhere; }
img, svg { max-width: 100%; height: auto; }
figure { margin: 1rem 0; } figcaption, .note { color: #525b58; font-size: .9rem; }
table { border-collapse: collapse; display: block; overflow-x: auto; }
th, td { padding: .2rem .8rem; text-align: right; border-bottom: 1px solid #d5dad8; }
th:first-child, td:first-child { text-align: left; }
.games { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 0 1rem; }
"""


def _text(value: Any) -> str:
    return escape(
        f"{value:.2f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else printable(value)
    )


class Page:
    def __init__(self, title: str) -> None:
        self._title = _text(title)
        self._parts = [f"<h1>{self._title}</h1>"]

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
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        body = "\n".join(self._parts)
        head += f"<title>{self._title}</title><style>{_STYLE}</style>"
        return f'<!doctype html>\n<html lang="en">{head}\n{body}\n</html>\n'
