"""How a message names an option. The library knows options by their Python keywords; a front end has its own words."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Wording:
    """Python's."""

    parses_arguments = False  # If so, their types are known, and the type checker need not be loaded.

    def name(self, keyword: str) -> str:
        return f"{keyword[3:]}=False" if keyword.startswith("no_") else keyword

    def given(self, keyword: str, value: str) -> str:
        return f'{keyword}="{value}"'


_wording: ContextVar[Wording | None] = ContextVar("wording", default=None)


def wording() -> Wording:
    return _wording.get() or Wording()


@contextmanager
def worded_by(front_end: Wording) -> Iterator[None]:
    token = _wording.set(front_end)
    try:
        yield
    finally:
        _wording.reset(token)
