"""The puzzle page's one question."""

from typing import Any

from havilering.results.puzzles import LAST_PUZZLE
from havilering.rules.house import STANDARD
from havilering.rules.tricks import why_won
from havilering.runtime.limits import Limits
from havilering.search.puzzles.attempts import Attempt
from havilering.search.puzzles.free import free_puzzle
from havilering.web.asking import SEARCH_SECONDS, Question


def answer(question: Question) -> dict[str, Any]:

    chosen = free_puzzle(question.number("number", 1, LAST_PUZZLE))
    attempt, ask = (
        Attempt(chosen.partition, question.card_lists("steps")),
        question.choice("ask", ("state", "check", "hint")),
    )
    state: dict[str, Any] = {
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
    if ask != "state" or not attempt.left:
        game = attempt.finished(Limits(SEARCH_SECONDS))
        state["possible"] = game is not None
        if game and not attempt.left:
            state["game"] = game.to_json()
        elif game and ask == "hint":
            state["hint"] = game.tricks[len(attempt.steps)].cards
    return state


def sheet(question: Question) -> dict[str, Any]:
    """What is printed: the puzzle as it starts, and one solution."""

    attempt = Attempt(free_puzzle(question.number("number", 1, LAST_PUZZLE)).partition, [])
    game = attempt.finished(Limits(SEARCH_SECONDS))
    return {"tricks": attempt.left, "solution": [trick._asdict() for trick in game.tricks] if game else []}
