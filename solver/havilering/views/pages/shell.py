"""What every HTML file of ours begins with."""

from html import escape
from importlib import resources


def asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def html_file(title: str, stylesheet: str, body: str) -> str:
    """The stylesheet is named, and goes into the file, so that the page needs no server."""
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{asset(stylesheet)}</style>
{body}
</html>
"""
