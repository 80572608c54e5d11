"""Puzzles in words, and as text for a terminal."""

from collections.abc import Iterable

from havilering.results.puzzles import Clue, EndingPuzzle, Puzzle, RebuildPuzzle
from havilering.rules.cards import Cards
from havilering.rules.notation import in_words
from havilering.rules.seats import side_name
from havilering.views.text.ending_reasons import grade_in_words, solution_in_words
from havilering.views.text.records import counted, house_note
from havilering.views.text.terminal import Terminal, printable


def jack_of(suit: str) -> str:
    return in_words(["J" + suit])


def task_of(puzzle: Puzzle) -> str:
    jack = jack_of(puzzle.seasonal_suit)
    if isinstance(puzzle, RebuildPuzzle):
        kept = f" Seat 3 deals, and must not win Jack Havel, {jack}." if "J" in puzzle.rules.ranks else ""
        return f"Play these {len(puzzle.tricks)} tricks as one legal game. Seat 0 leads first.{kept}"
    deal = puzzle.deal
    return (
        f"Seat {deal.first_seat} leads. {side_name(deal.first_seat).capitalize()} are to make "
        f"{counted(puzzle.target, 'point')} against any defence. Seat {deal.dealer} dealt, and Jack Havel is {jack}."
    )


def title_of(puzzle: Puzzle) -> str:
    return f"{'Puzzle' if isinstance(puzzle, RebuildPuzzle) else 'Ending'} {puzzle.number}, {puzzle.grade}"


def grid_of(clues: Iterable[Clue], tricks: int) -> list[list[str]]:
    """By trick and seat, with an empty text for an open cell."""
    grid = [[""] * 4 for _ in range(tricks)]
    for trick, seat, card in clues:
        grid[trick - 1][seat] = card
    return grid


def _line_text(terminal: Terminal, line: Cards) -> str:
    return " | ".join(terminal.cards(line[start : start + 4]) for start in range(0, len(line), 4))


def puzzle_text(terminal: Terminal, puzzle: Puzzle) -> str:
    lines = [terminal.styled(title_of(puzzle), "bold"), *house_note(puzzle.rules), terminal.plain(task_of(puzzle)), ""]
    if isinstance(puzzle, RebuildPuzzle):
        lines.append(terminal.styled("The tricks     Trick  Seat 0   1   2   3", "underline"))
        for number, (trick, row) in enumerate(
            zip(puzzle.tricks, grid_of(puzzle.clues, len(puzzle.tricks)), strict=True), 1
        ):
            cells = "  ".join(terminal.cards([card]) if card else " ." for card in row)
            lines.append(f"{terminal.cards(trick)}    {number:>5}      {cells}")
    else:
        lines += [f"Seat {seat}  {terminal.cards(hand)}" for seat, hand in enumerate(puzzle.deal.hands)]
        lines.append(grade_in_words(puzzle))
    lines += ["", f"Solution: {_line_text(terminal, puzzle.solution)}"]
    lines += map(printable, solution_in_words(puzzle) if isinstance(puzzle, EndingPuzzle) else ())
    for points, line in puzzle.defences if isinstance(puzzle, EndingPuzzle) else ():
        lines.append(f"Only {points} after: {_line_text(terminal, line)}")
    return "\n".join([*lines, ""])
