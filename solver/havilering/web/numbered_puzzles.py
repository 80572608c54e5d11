"""The questions of the two kinds of puzzle that have one solution. The page holds the steps taken so far."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from havilering.base.splitmix import derive
from havilering.dealing.shuffles import todays_number
from havilering.errors import UsageError, require_range
from havilering.formats.json import fields
from havilering.puzzles.endings import FEWEST_TRICKS, MOST_TRICKS, USUAL_TRICKS
from havilering.puzzles.numbered import numbered_puzzle
from havilering.results.puzzles import (
    GRADES,
    KINDS,
    LAST_PUZZLE,
    Clue,
    EndingPuzzle,
    Puzzle,
    PuzzleKind,
    RebuildPuzzle,
    Step,
    cells_of,
)
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD
from havilering.rules.house_words import house_sentence
from havilering.rules.position import Position
from havilering.search.analysis.analyser import oracle_for
from havilering.views.pages.booklet_file import booklet_of
from havilering.views.pages.replay import replay_data
from havilering.views.text.puzzles import task_of, title_of
from havilering.web.asking import ASKS, Question, take_steps

_STEPS_IN_A_HINT = 5


def _puzzle(question: Question, kind: PuzzleKind) -> Puzzle:
    today = question.date("date")
    number = todays_number(today) % LAST_PUZZLE + 1 if today else question.number("number", 1, LAST_PUZZLE)
    grade = question.choice("grade", GRADES) if question.has("grade") else "medium"
    has_length = kind == "ending" and question.has("tricks")
    tricks = question.number("tricks", FEWEST_TRICKS, MOST_TRICKS) if has_length else USUAL_TRICKS
    suit = seasonal_suit(question.text("season")) if question.has("season") else "D"
    return numbered_puzzle(kind, number, grade, tricks, suit, question.rules)


def _about(puzzle: Puzzle) -> dict[str, Any]:
    """`choice` is what the address names it by, and `key` what its attempt is kept under."""
    choice: dict[str, object] = {"number": puzzle.number, "grade": puzzle.grade}
    if isinstance(puzzle, EndingPuzzle):
        choice["tricks"] = puzzle.deal.tricks_left
    if puzzle.seasonal_suit != "D":
        choice["season"] = puzzle.seasonal_suit
    house = [] if puzzle.rules == STANDARD else [f"{derive(puzzle.rules):x}"]
    key = "/".join(map(str, [puzzle.kind, *choice.values(), *house]))
    return {
        "choice": choice,
        "key": key,
        "title": title_of(puzzle),
        "task": " ".join([task_of(puzzle), *house_sentence(puzzle.rules)]),
    }


def _entries(question: Question, puzzle: RebuildPuzzle) -> list[Clue]:
    """In the order made. A later entry takes the place of one in the same cell, or of the same card."""
    entries: list[Clue] = []

    def take(step: Any) -> None:
        trick, seat, card = fields.items(step, "an entry", 3)
        trick = require_range("the trick", fields.integer(trick, "the trick"), 1, len(puzzle.tricks))
        entry = Clue(trick, fields.seat(seat, "the seat"), "" if card == "" else fields.card(card, "the card"))
        if any(clue[:2] == entry[:2] or clue.card == entry.card for clue in puzzle.clues):
            raise UsageError("a clue cannot be moved or covered")
        entries.append(entry)

    take_steps(question, take)
    return entries


def _filled(entries: Iterable[Clue]) -> list[Clue]:
    filled: list[Clue] = []
    for entry in entries:
        filled = [other for other in filled if other[:2] != entry[:2] and other.card != entry.card]
        filled += [entry] * bool(entry.card)
    return filled


def _next_deductions(puzzle: RebuildPuzzle, filled: Sequence[Clue]) -> dict[str, Any] | None:
    """The worked solution's first card that is not yet in place, with the steps that lead up to it."""
    steps: list[Step] = []
    for step in puzzle.steps:
        steps.append(step)
        if step.placed and step.placed not in filled:
            about = re.compile(rf"rick {step.placed.trick}\b|eat {step.placed.seat} does not")
            leading = [each for each in steps[:-1] if about.search(each.text) and not each.placed]
            texts = [f"{each.deduction}: {each.text}" for each in (*leading, step)]
            return {"cell": step.placed, "texts": texts[-_STEPS_IN_A_HINT:]}
    return None


def grid(question: Question) -> dict[str, Any]:
    puzzle = _puzzle(question, "rebuild")
    assert isinstance(puzzle, RebuildPuzzle)
    ask = question.choice("ask", ASKS)
    entries = _entries(question, puzzle)
    filled = _filled(entries)
    solution = cells_of(puzzle.game)
    is_full = len(filled) + len(puzzle.clues) == len(solution)
    wrong = [entry for entry in filled if entry not in solution]
    return {
        **_about(puzzle),
        "steps": entries,
        "tricks": puzzle.tricks,
        "clues": puzzle.clues,
        "filled": filled,
        "wrong": wrong if is_full or ask in ("check", "hint") else None,
        "hint": _next_deductions(puzzle, filled) if ask == "hint" and not wrong else None,
        "solved": is_full and not wrong,
    }


def ending(question: Question) -> dict[str, Any]:
    """The defence replies at once, and always with a best card."""
    puzzle = _puzzle(question, "ending")
    assert isinstance(puzzle, EndingPuzzle)
    ask = question.choice("ask", ASKS)
    position = Position(puzzle.deal)
    side = puzzle.deal.first_seat % 2
    take_steps(question, position.play)
    with oracle_for(puzzle.deal) as oracle:
        value = oracle.value(position.line, puzzle.target)
        while not position.finished and position.turn % 2 != side:
            on_main_line = position.line == puzzle.solution[: len(position.line)]
            position.play(
                puzzle.solution[len(position.line)] if on_main_line else oracle.best_cards(position, value)[0]
            )
        can_make = value >= puzzle.target
        hint = oracle.best_cards(position, value)[0] if ask == "hint" and can_make and not position.finished else None
    return {
        **_about(puzzle),
        "steps": position.line,
        "record": replay_data(puzzle.deal, position.line),
        "side": side,
        "target": puzzle.target,
        "points": position.scores[side],
        "finished": position.finished,
        "possible": can_make if ask in ("check", "hint") else None,
        "hint": hint,
    }


def booklet(question: Question) -> dict[str, Any]:
    return {"html": booklet_of([_puzzle(question, question.choice("kind", KINDS))])}
