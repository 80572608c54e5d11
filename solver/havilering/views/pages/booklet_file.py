"""A booklet of puzzles as a file."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from havilering.errors import StoppedError, UsageError, require_range
from havilering.formats.writer import Writers, writing
from havilering.puzzle_making.endings import FEWEST_TRICKS
from havilering.puzzle_making.numbered import numbered_puzzle
from havilering.results.puzzles import GRADES, Puzzle
from havilering.rules.notation import shortened
from havilering.views.files import PageWriter
from havilering.views.pages.booklet import booklet_page


def _example_like(puzzle: Puzzle) -> Puzzle:
    """A puzzle of number 0, which no booklet sets."""
    try:
        return numbered_puzzle(puzzle.kind, 0, "easy", FEWEST_TRICKS, puzzle.seasonal_suit, puzzle.rules)
    except StoppedError:
        return puzzle


def booklet_of(listed: Sequence[Puzzle]) -> str:
    if len({(each.seasonal_suit, each.rules) for each in listed}) != 1:
        raise UsageError("a booklet needs one or more puzzles, all of the same season and rules")
    examples = map(_example_like, {each.kind: each for each in listed}.values())
    return booklet_page(sorted(listed, key=lambda each: GRADES.index(each.grade)), list(examples))


BOOKLET_WRITERS: Writers = {".html": partial(PageWriter, booklet_of)}


def save_booklet(path: str | os.PathLike[str], puzzles: Iterable[Puzzle]) -> None:
    """Write puzzles to an .html file that prints with the rules, a worked example and the solutions."""
    listed = list(puzzles)
    require_range("the number of puzzles", len(listed), 1)
    if others := [each for each in listed if not isinstance(each, Puzzle)]:
        raise UsageError(f"a booklet holds puzzles, not {shortened(others[0])}; save_picture draws deals and games")
    with writing(Path(path), BOOKLET_WRITERS) as (add, _):
        for puzzle in listed:
            add(puzzle)
