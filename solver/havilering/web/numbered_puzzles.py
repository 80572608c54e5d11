"""The questions of the two kinds of puzzle that have one solution. The page holds the steps taken so far."""

from collections.abc import Iterable, Sequence
from typing import Any

from havilering.base.splitmix import derive
from havilering.dealing.shuffles import todays_number
from havilering.errors import UsageError, require_range
from havilering.formats.json import fields
from havilering.puzzle_making.endings import FEWEST_TRICKS, MOST_TRICKS, USUAL_TRICKS, best_play_after
from havilering.puzzle_making.numbered import numbered_puzzle
from havilering.results.puzzles import (
    GRADES,
    KINDS,
    LAST_PUZZLE,
    Clue,
    EndingPuzzle,
    Puzzle,
    PuzzleKind,
    RebuildPuzzle,
    cells_of,
)
from havilering.rules.cards import seasonal_suit
from havilering.rules.house import STANDARD
from havilering.rules.house_words import house_sentence
from havilering.rules.position import Position
from havilering.search.analysis.analyser import oracle_for
from havilering.search.analysis.duel.oracle import Oracle
from havilering.views.pages.booklet_file import booklet_of
from havilering.views.pages.replay import replay_data
from havilering.views.text.ending_reasons import grade_in_words, how_it_fails, solution_in_words, what_it_gains
from havilering.views.text.puzzles import task_of, title_of
from havilering.web.asking import ASKS, Question, rules_in_a_link, take_steps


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
    task = [task_of(puzzle), *house_sentence(puzzle.rules)]
    if isinstance(puzzle, EndingPuzzle):
        task.insert(1, "You play both of their hands.")
    return {
        "choice": choice | {"rules": rules_in_a_link(puzzle.rules)},
        "key": key,
        "title": title_of(puzzle),
        "task": " ".join(task),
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
    """The solution's first card that is not in place, after the steps whose findings the grid does not show."""
    for step in puzzle.steps:
        if step.placed and step.placed not in filled:
            earlier = (puzzle.steps[index] for index in step.rests_on)
            texts = [f"{each.deduction}: {each.text}" for each in (*earlier, step) if each is step or not each.placed]
            return {"cell": step.placed, "texts": texts}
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


def _hint(oracle: Oracle, puzzle: EndingPuzzle, position: Position, value: int) -> tuple[str, list[str]]:
    """A best card, what it gains, and how the best of the worse cards is defeated."""
    if not position.line:
        return puzzle.solution[0], solution_in_words(puzzle)
    best, played = oracle.best_cards(position, value), len(position.line)
    reasons = [what_it_gains(puzzle.deal, best_play_after(oracle, position, best[0], value), played)]
    if worse := [best_play_after(oracle, position, card, value) for card in position.legal_cards if card not in best]:
        reasons.append(how_it_fails(puzzle.deal, max(worse), played))
    return best[0], reasons


def ending(question: Question) -> dict[str, Any]:
    """The defence replies at once, and always with a best card. A question is about the position after `at` cards."""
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
        at = question.number("at", 0, len(position.line)) if question.has("at") else len(position.line)
        shown = Position(puzzle.deal, position.line[:at])
        value = oracle.value(shown.line, puzzle.target)
        has_a_hint = ask == "hint" and value >= puzzle.target and not shown.finished and shown.turn % 2 == side
        hint, why = _hint(oracle, puzzle, shown, value) if has_a_hint else (None, [])
    return {
        **_about(puzzle),
        "grade": grade_in_words(puzzle),
        "steps": position.line,
        "record": replay_data(puzzle.deal, position.line),
        "side": side,
        "target": puzzle.target,
        "points": position.scores[side],
        "finished": position.finished,
        "at": at,
        "possible": value >= puzzle.target if ask in ("check", "hint") else None,
        "hint": hint,
        "why": why,
    }


def booklet(question: Question) -> dict[str, Any]:
    return {"html": booklet_of([_puzzle(question, question.choice("kind", KINDS))])}
