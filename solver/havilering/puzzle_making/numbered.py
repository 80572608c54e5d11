"""Numbered puzzles, as the API offers them."""

import functools
from collections.abc import Iterable, Iterator

from havilering.base.notices import messages, progress, without_progress
from havilering.base.wording import wording
from havilering.errors import require_choice, require_range
from havilering.puzzle_making.endings import FEWEST_TRICKS, MOST_TRICKS, USUAL_TRICKS, ending_puzzle
from havilering.puzzle_making.rebuilds import rebuild_puzzle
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
    kind: PuzzleKind | Iterable[PuzzleKind] = "rebuild",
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
    Two kinds share them too, and each is numbered from `number`.
    """
    kinds = [
        require_choice("the kind", each, KINDS) for each in dict.fromkeys([kind] if isinstance(kind, str) else kind)
    ]
    wanted = {require_choice("the grade", each, GRADES) for each in ([grade] if isinstance(grade, str) else grade)}
    grades = [each for each in GRADES if each in wanted]
    require_range("the number of grades", len(grades), 1)
    fewest = require_range("the number of kinds", len(kinds), 1) * len(grades)
    count = require_range("n", fewest if n is None else n, fewest, LAST_PUZZLE)
    require_range("the puzzle number", number, 1, LAST_PUZZLE - count + 1)
    if "ending" not in kinds and tricks is not None:
        messages.warning(
            "%s makes no difference to a rebuild puzzle, which takes the whole pack.", wording().name("tricks")
        )
    length = USUAL_TRICKS if tricks is None or "ending" not in kinds else tricks
    setting = (require_range("tricks", length, FEWEST_TRICKS, MOST_TRICKS), seasonal_suit(season), as_rules(rules))

    def made() -> Iterator[Puzzle]:
        for index in range(count):
            place, turn = divmod(index, len(kinds))
            of_its_kind = len(range(turn, count, len(kinds)))
            yield numbered_puzzle(kinds[turn], number + place, grades[place * len(grades) // of_its_kind], *setting)
            progress.info("%s of %s puzzles", f"{index + 1:,}", f"{count:,}")

    return made()
