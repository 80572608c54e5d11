"""The one question of the free puzzle, which is always under the standard rules."""

from typing import Any

from havilering.formats.json import fields
from havilering.puzzle_making.attempts import Attempt
from havilering.puzzle_making.free import free_puzzle
from havilering.results.puzzles import LAST_PUZZLE
from havilering.rules.game import PlayedTrick
from havilering.rules.house import STANDARD
from havilering.rules.partition import Partition
from havilering.rules.tricks import why_won
from havilering.runtime.limits import Limits
from havilering.views.text.rule_sentences import rule_sections
from havilering.web.asking import ASKS, SEARCH_SECONDS, Question, take_steps


def _attempt(question: Question, partition: Partition) -> Attempt:
    attempt = Attempt(partition, [])
    take_steps(question, lambda step: attempt.play(fields.cards(step, "a trick")))
    return attempt


def _reason_for(trick: PlayedTrick, is_last: bool) -> str:
    """The search finds one way to finish, and does not learn why other tricks would fail."""
    keeps_the_jack = ", which keeps Jack Havel from the dealer" if "JD" in trick.cards else ""
    outcome = f"Seat {trick.winner} wins it{keeps_the_jack}."
    return (
        outcome if is_last else f"{outcome} There is no simple reason: a search found that the rest can then be played."
    )


def sheet(question: Question) -> dict[str, Any]:
    """What is printed: the puzzle as it starts, the rules that it needs, and one solution."""
    partition = free_puzzle(question.number("number", 1, LAST_PUZZLE)).partition
    game = Attempt(partition, []).finished(Limits(SEARCH_SECONDS))
    sections = {section.key: section.sentences for section in rule_sections(STANDARD)}
    return {
        "tricks": partition.tricks,
        "rules": [sections["play"][1], *sections["winner"]],
        "solution": [trick._asdict() for trick in game.tricks] if game else [],
    }


def answer(question: Question) -> dict[str, Any]:
    chosen = free_puzzle(question.number("number", 1, LAST_PUZZLE))
    ask = question.choice("ask", ASKS)
    attempt = _attempt(question, chosen.partition)
    state: dict[str, Any] = {
        "choice": {"number": chosen.number},
        "key": str(chosen.number),
        "steps": attempt.steps,
        "number": chosen.number,
        "grade": chosen.grade,
        "good_openings": chosen.good_openings,
        "left": attempt.left,
        "leader": attempt.leaders[-1],
        "voids": [list(suits) for suits in attempt.voids],
        "played": [
            {"cards": cards, "leader": leader, "winner": winner, "why": why_won(cards, STANDARD, "D")}
            for cards, leader, winner in zip(attempt.steps, attempt.leaders, attempt.leaders[1:], strict=False)
        ],
    }
    if ask == "open":
        state["sheet"] = sheet(question)
    if ask in ("check", "hint") or not attempt.left:
        game = attempt.finished(Limits(SEARCH_SECONDS))
        state["possible"] = game is not None
        if game and not attempt.left:
            state["game"] = game.to_json()
        elif game and ask == "hint":
            state["hint"] = game.tricks[len(attempt.steps)].cards
            state["why"] = _reason_for(game.tricks[len(attempt.steps)], is_last=len(attempt.left) == 1)
    return state
