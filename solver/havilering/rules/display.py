"""Notebook display, the one place where the rules reach up to the views."""

from typing import Any


class Drawable:
    def _repr_svg_(self: Any) -> str:
        from havilering.views.drawing.svg import draw

        return draw(self)
