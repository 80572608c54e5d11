"""The pages and their files. All are loaded from the package at the start, so no request ever names a file."""

import os
from collections.abc import Mapping
from html import escape
from importlib import resources
from string import Template

from havilering.rules.house import STANDARD, Rules
from havilering.web import rules_page, table
from havilering.web.asking import Setting

_PAGES = {
    "/": ("viewer", "Viewer"),
    "/rules": ("rules", "Rules"),
    "/puzzle": ("puzzle", "Puzzle"),
    "/grid": ("grid", "Grid puzzle"),
    "/ending": ("ending", "Ending puzzle"),
    "/table": ("table", "Table"),
    "/lab": ("lab", "Dealing lab"),
    "/fair-play": ("fair-play", "Fair play"),
}
_SHARED_PAGES = {"/friends": ("friends", "Friends"), "/friends/table": ("friends-table", "Shared table")}
_PUZZLES = {"/grid": "Grid", "/ending": "Ending", "/puzzle": "Free play"}
_IN_THE_MENU_AS = dict.fromkeys(_PUZZLES, "/grid") | {"/friends/table": "/friends"}
_TEMPLATES = {
    file.name.removesuffix(".html"): file.read_text(encoding="utf-8")
    for file in (resources.files("havilering.web") / "pages").iterdir()
}
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def _links(titles: Mapping[str, str], current: str) -> str:
    return "".join(f'<a href="{to}"{" aria-current=page" * (to == current)}>{text}</a>' for to, text in titles.items())


def refusal_page(title: str, cause: str, advice: str) -> str:
    """It needs no other file, since a stranger is refused those too."""
    return Template(_TEMPLATES["refusal"]).substitute(title=escape(title), cause=escape(cause), advice=escape(advice))


class Site:
    def __init__(self, setting: Setting, guests_origin: str | None) -> None:
        """With an origin for guests, the site is shared, and the links that its pages make lead there."""
        self._pages = (_SHARED_PAGES if guests_origin else {}) | _PAGES
        self._origin = guests_origin or ""
        self.files = {address: (self._page(address, setting), "text/html") for address in self._pages}
        scripts, assets = (
            resources.files("havilering.web") / "scripts",
            resources.files("havilering.views.pages") / "assets",
        )
        for file in (*scripts.iterdir(), *assets.iterdir()):
            if kind := _TYPES.get(os.path.splitext(file.name)[1]):
                self.files[f"/static/{file.name}"] = file.read_text(encoding="utf-8"), kind

    def _page(self, address: str, setting: Setting) -> str:
        name, title = self._pages[address]
        menu = {to: text for to, (_, text) in self._pages.items() if _IN_THE_MENU_AS.get(to, to) == to}
        links = _links(menu | {"/grid": "Puzzles"}, _IN_THE_MENU_AS.get(address, address))
        figures = rules_page.figures(setting.rules or STANDARD) | {"levels": table.level_options(setting)}
        figures["next_step"] = (
            '<a href="/friends">join your friends</a>' if self._origin else '<a href="/table">play a match</a>'
        )
        body = Template(_TEMPLATES[name]).substitute(
            figures, seasons=_TEMPLATES["seasons"], kinds=_links(_PUZZLES, address)
        )
        frame = Template(_TEMPLATES["frame"])
        return frame.substitute(figures, title=title, links=links, body=body, origin=escape(self._origin))

    def page_of_rules(self, rules: Rules) -> str:
        """For a match or a puzzle whose rules may not be the server's."""
        return self._page("/rules", Setting(rules))
