"""Pictures as files: SVG, and a replay page that needs no server."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

from havilering.errors import WriteError
from havilering.formats.json_lines import Writer
from havilering.formats.writer import WRITERS, Writers, writing
from havilering.results.comparisons import Balance
from havilering.results.kinds import Playable, Writable
from havilering.rules.referee import checked
from havilering.views.svg import draw

MOST_PICTURES = 1000


class _Svg(Writer):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.records: list[Playable] = []

    def write(self, result: Writable) -> None:
        if not isinstance(result, Playable):
            raise WriteError("only games, deals and partitions can be drawn")
        if len(self.records) == MOST_PICTURES:
            raise WriteError(f"a picture holds at most {MOST_PICTURES:,} records")
        self.records.append(result)

    def finish(self) -> None:
        self.file.write(draw(*self.records).encode())


class _Html(_Svg):
    def finish(self) -> None:
        from havilering.views.replay import replay_page

        self.file.write(replay_page(self.records).encode())


def page_writer(page: Callable[[list[Any]], str]) -> Callable[[IO[bytes]], Writer]:
    """A writer that makes one page of all its results."""

    class PageWriter(Writer):
        def __init__(self, file: IO[bytes]) -> None:
            super().__init__(file)
            self.results: list[Writable] = []

        def write(self, result: Writable) -> None:
            self.results.append(result)

        def finish(self) -> None:
            self.file.write(page(self.results).encode())

    return PageWriter


def _balance_page(rows: list[Balance]) -> str:
    from havilering.views.balance_page import balance_page

    return balance_page(rows)


BALANCE_WRITERS: Writers = {**WRITERS, ".html": page_writer(_balance_page)}
PICTURE_WRITERS: Writers = {**WRITERS, ".svg": _Svg, ".html": _Html}


def save_picture(path: str | os.PathLike[str], records: Playable | Iterable[Playable]) -> None:
    """Draw games, deals or partitions to an .svg file, or to an .html page that replays them."""
    with writing(Path(path), (".svg", ".html"), PICTURE_WRITERS) as add:
        for record in [records] if isinstance(records, Playable) else records:
            add(checked(record))
