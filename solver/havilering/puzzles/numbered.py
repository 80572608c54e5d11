"""Numbered puzzles, as the API offers them."""

import functools
from collections.abc import Iterable, Iterator

from havilering.base.notices import messages, progress, without_progress
from havilering.base.wording import wording
from havilering.errors import require_choice, require_range
from havilering.puzzles.endings import FEWEST_TRICKS, MOST_TRICKS, USUAL_TRICKS, ending_puzzle
from havilering.puzzles.rebuilds import rebuild_puzzle
from havilering.results.puzzles import GRADES, KINDS, LAST_PUZZLE, Grade, Puzzle, PuzzleKind
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.threads import interruptible


@functools.lru_cache(maxsize=64)
def numbered_puzzle(kind: PuzzleKind, number: int, grade: Grade, tricks: int, suit: str, rules: Rules) -> Puzzle:
    with without_progress():
        if kind == "rebuild":
            return interruptible(lambda: rebuild_puzzle(number, grade, suit, rules))
        return interruptible(lambda: ending_puzzle(number, grade, tricks, suit, rules))


def puzzles(
    kind: PuzzleKind = "rebuild",
    n: int | None = None,
    *,
    number: int = 1,
    grade: Grade | Iterable[Grade] = "medium",
    tricks: int | None = None,
    season: str = "D",
    rules: RulesLike = STANDARD,
) -> Iterator[Puzzle]:
    """Puzzles `number`, `number` + 1, …, each with just one solution. `tricks` is the length of an ending.

    Several grades share the `n` puzzles evenly, the easiest first. By default there is one for each grade.
    """
    chosen = require_choice("the kind", kind, KINDS)
    wanted = {require_choice("the grade", each, GRADES) for each in ([grade] if isinstance(grade, str) else grade)}
    grades = [each for each in GRADES if each in wanted]
    require_range("the number of grades", len(grades), 1)
    count = require_range("n", len(grades) if n is None else n, len(grades), LAST_PUZZLE)
    require_range("the puzzle number", number, 1, LAST_PUZZLE - count + 1)
    if chosen == "rebuild" and tricks is not None:
        messages.warning(
            "%s makes no difference to a rebuild puzzle, which takes the whole pack.", wording().name("tricks")
        )
    length = USUAL_TRICKS if tricks is None or chosen == "rebuild" else tricks
    setting = (require_range("tricks", length, FEWEST_TRICKS, MOST_TRICKS), seasonal_suit(season), as_rules(rules))

    def made() -> Iterator[Puzzle]:
        for index in range(count):
            yield numbered_puzzle(chosen, number + index, grades[index * len(grades) // count], *setting)
            progress.info("%s of %s puzzles", f"{index + 1:,}", f"{count:,}")

    return made()
