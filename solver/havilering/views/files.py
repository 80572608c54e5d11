"""Files for people to look at. Unlike a file of records, each is made from all its results at once."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import IO, Any

from havilering.errors import UsageError, WriteError
from havilering.formats.json.lines import Writer
from havilering.formats.writer import Writers, writing
from havilering.results.balances import Balance
from havilering.results.kinds import Playable, Writable, each
from havilering.results.reviews import Review
from havilering.results.rule_sheets import RuleSheet
from havilering.results.tunings import Tuning
from havilering.rules.house_files import rules_file_text
from havilering.rules.notation import shortened
from havilering.rules.position import Position
from havilering.rules.referee import checked

MOST_RESULTS = 1000


class PageWriter(Writer):
    def __init__(self, render: Callable[[list[Any]], str], file: IO[bytes]) -> None:
        super().__init__(file)
        self._render = render
        self._results: list[object] = []

    def write(self, result: Writable) -> None:
        for item in each(result):
            if len(self._results) == MOST_RESULTS:
                raise WriteError(f"a picture or a page holds at most {MOST_RESULTS:,} records")
            self._results.append(item)

    def finish(self) -> None:
        self.file.write(self._render(self._results).encode())


# Each imports its own drawing code, which most commands never need.
def _picture(records: list[Playable]) -> str:
    from havilering.views.drawing.svg import draw

    return draw(*records)


def _replay_page(records: list[Playable]) -> str:
    from havilering.views.pages.replay import replay_page

    return replay_page(records)


def _review_page(reviews: list[Review]) -> str:
    from havilering.views.pages.review import review_page

    return review_page(reviews)


def _balance_page(rows: list[Balance]) -> str:
    from havilering.views.pages.balance import balance_page

    return balance_page(rows)


def _tuning_page(results: list[Tuning]) -> str:
    from havilering.views.pages.balance import tuning_page

    return tuning_page(results[0])


def _rules_sheet(sheets: list[RuleSheet]) -> str:
    from havilering.views.pages.rules_sheet import rules_sheet

    return rules_sheet(sheets[0].rules, sheets[0].seasonal_suit)


def _score_sheet(is_a_page: bool, sheets: list[RuleSheet]) -> str:
    from havilering.views.pages.score_sheet import score_sheet_csv, score_sheet_page

    (sheet,) = sheets
    suit = sheet.seasonal_suit if sheet.names_its_season else None
    return (score_sheet_page if is_a_page else score_sheet_csv)(sheet.rules, suit)


def _rules_file(results: list[Tuning]) -> str:
    return rules_file_text(results[0].balances[-1].rules)


RULES_WRITERS: Writers = {".html": partial(PageWriter, _rules_sheet)}
SCORE_SHEET_WRITERS: Writers = {
    extension: partial(PageWriter, partial(_score_sheet, extension == ".html")) for extension in (".html", ".csv")
}
TUNING_WRITERS: Writers = {".html": partial(PageWriter, _tuning_page), ".toml": partial(PageWriter, _rules_file)}
REVIEW_WRITERS: Writers = {".html": partial(PageWriter, _review_page)}
BALANCE_WRITERS: Writers = {".html": partial(PageWriter, _balance_page)}
PICTURE_WRITERS: Writers = {".svg": partial(PageWriter, _picture), ".html": partial(PageWriter, _replay_page)}


def save_picture(path: str | os.PathLike[str], records: Playable | Position | Iterable[Playable | Position]) -> None:
    """Draw games, deals, positions or partitions to an .svg file, or to an .html page that replays them."""
    with writing(Path(path), PICTURE_WRITERS) as (add, _):
        for record in [records] if isinstance(records, Playable | Position) else records:
            if not isinstance(record, Playable | Position):
                raise UsageError(f"only games, deals, positions and partitions can be drawn, not {shortened(record)}")
            add(checked(record.as_record() if isinstance(record, Position) else record))
