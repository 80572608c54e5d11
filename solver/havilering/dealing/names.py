"""The styles of dealing. They stand apart so that naming one loads no kernel."""

from typing import Literal, get_args

StyleName = Literal["random", "whist", "manille"]
STYLE_NAMES: tuple[StyleName, ...] = get_args(StyleName)
