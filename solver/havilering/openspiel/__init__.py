"""Havilering as a game of OpenSpiel."""

from importlib import import_module
from importlib.util import find_spec

from havilering.errors import UsageError


def register_openspiel() -> None:
    """Make `pyspiel.load_game("havilering")` work. Its parameters are `season`, `dealer`, and `rules`, a file."""
    if find_spec("pyspiel") is None:
        raise UsageError("this needs OpenSpiel: install havilering with the extra `openspiel`")
    import_module("havilering.openspiel.game")
