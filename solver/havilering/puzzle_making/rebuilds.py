"""Making a rebuild puzzle: draw a pointless game, and drop its clues while the deductions still finish."""

from itertools import permutations

from havilering.base.splitmix import SplitMix64, derive
from havilering.errors import CheckError, StoppedError
from havilering.puzzle_making.attempts import Attempt
from havilering.puzzle_making.deductions import as_steps, grade_of, reasoned_out
from havilering.puzzle_making.facts import as_set
from havilering.puzzle_making.grid import Grid
from havilering.results.puzzles import Clue, Grade, RebuildPuzzle, cells_of
from havilering.rules.cards import Cards, in_deck_order
from havilering.rules.game import Game
from havilering.rules.house import Rules
from havilering.rules.partition import Partition
from havilering.rules.requests import parse_rebuilding
from havilering.runtime.limits import NO_LIMITS, cancellation
from havilering.search.partitions.stream import partitions
from havilering.search.rebuild.all_games import count_for

_MOST_CANDIDATES = 200


def _drawn_game(partition: Partition, suit: str, chance: SplitMix64) -> Game | None:
    """Each trick is the first, in a shuffled order, after which the rest can be played.

    That is a proven fact, so the game does not depend on which way the search finds.
    """
    if Attempt(partition, [], suit).finished(NO_LIMITS) is None:
        return None
    steps: list[Cards] = []
    for _ in partition.tricks:
        attempt = Attempt(partition, steps, suit)
        orders = [order for trick in attempt.left for order in permutations(trick) if attempt.allows(order)]
        chance.shuffle(orders)
        steps.append(next(order for order in orders if Attempt(partition, [*steps, order], suit).finished(NO_LIMITS)))
    return Attempt(partition, steps, suit).finished(NO_LIMITS)


def _fewest_clues(partition: Partition, game: Game, grade: Grade, chance: SplitMix64) -> list[Clue]:
    clues = cells_of(game)
    chance.shuffle(clues)
    for clue in clues.copy():
        rest = [other for other in clues if other != clue]
        if reasoned_out(Grid(partition, game.seasonal_suit, rest), grade) is not None:
            clues = rest
    return sorted(clues)


def _require_one_solution(puzzle: RebuildPuzzle, partition: Partition) -> None:
    holds = [f"{seat}:{card}" for _, seat, card in puzzle.clues]
    at = [f"{trick}:{card}" for trick, _, card in puzzle.clues]
    count = count_for(parse_rebuilding(partition, season=puzzle.seasonal_suit, holds=holds, at=at), NO_LIMITS).count
    placed = [step.placed for step in puzzle.steps if step.placed]
    if count != 1 or sorted([*puzzle.clues, *placed]) != cells_of(puzzle.game):
        raise CheckError(f"puzzle {puzzle.number} has {count} solutions, or its steps lead to another game")


def rebuild_puzzle(number: int, grade: Grade, suit: str, rules: Rules) -> RebuildPuzzle:
    for candidate in range(_MOST_CANDIDATES):
        chance = SplitMix64(seed := derive("rebuild puzzle", number, grade, candidate))
        found = next(partitions(seed=seed, rules=rules))
        partition = Partition(tuple(sorted(map(in_deck_order, found.tricks), key=as_set)), rules)
        if cancellation().requested:
            raise KeyboardInterrupt
        if (game := _drawn_game(partition, suit, chance)) is None:
            continue
        clues = _fewest_clues(partition, game, grade, chance)
        steps = reasoned_out(Grid(partition, suit, clues), grade) or []
        if steps and grade_of(steps) == grade:
            puzzle = RebuildPuzzle(number, grade, partition.tricks, tuple(clues), game, as_steps(steps))
            _require_one_solution(puzzle, partition)
            return puzzle
    raise StoppedError(
        f"none of {_MOST_CANDIDATES} partitions made a {grade} puzzle under these rules; "
        "try another grade, or a larger pack"
    )
