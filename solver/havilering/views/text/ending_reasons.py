"""Why a card of an ending is right, in words. Every clause is read off a line of best play."""

from collections.abc import Iterable

from havilering.puzzle_making.facts import listed
from havilering.results.puzzles import Defence, EndingPuzzle
from havilering.rules.category_words import words_for
from havilering.rules.deal import Deal
from havilering.rules.game import PlayedTrick
from havilering.rules.notation import in_words
from havilering.rules.position import Position
from havilering.views.text.records import counted


def _scoring(deal: Deal, tricks: Iterable[tuple[int, PlayedTrick]]) -> str:
    words = words_for(deal.rules)
    scored = [
        f"{trick.score} in trick {number} ({', '.join(words[name][0] for name in trick.categories or ())})"
        for number, trick in tricks
        if trick.score
    ]
    return listed(scored) if scored else "nothing"


def _takings(deal: Deal, line: Defence, played: int) -> tuple[str, str]:
    """From the trick in progress on: of the side on lead, and of the defence."""
    tricks = list(enumerate(Position(deal, line.line).tricks, 1))[played // 4 :]
    ours = [each for each in tricks if (each[1].winner or 0) % 2 == deal.first_seat % 2]
    return _scoring(deal, ours), _scoring(deal, [each for each in tricks if each not in ours])


def what_it_gains(deal: Deal, right: Defence, played: int = 0) -> str:
    """Of the card that follows the first so many of a line."""
    card = in_words([right.line[played]])
    takings = _takings(deal, right, played)[0]
    return f"{card} makes {counted(right.points, 'point')} in all: at best play you go on to score {takings}."


def how_it_fails(deal: Deal, wrong: Defence, played: int = 0, is_natural: bool = False) -> str:
    card = in_words([wrong.line[played]])
    trick = Position(deal, wrong.line).tricks[played // 4]
    replies = [
        each
        for each, seat in list(zip(trick.cards, trick.seats, strict=True))[played % 4 :]
        if (seat - deal.first_seat) % 2
    ]
    answer = f"the defence answers with {in_words(replies)}, and " if replies else ""
    ours, theirs = _takings(deal, wrong, played)
    lost = "" if theirs == "nothing" else f", while the defence takes {theirs}"
    return (
        f"{f'The natural {card}' if is_natural else f'{card} instead'} makes only {wrong.points}: "
        f"{answer}seat {trick.winner} wins that trick. Then you score {ours}{lost}."
    )


def solution_in_words(puzzle: EndingPuzzle) -> list[str]:
    """What the key card gains, and how the natural card is defeated; or the next best, if that is the key itself."""
    gain = what_it_gains(puzzle.deal, Defence(puzzle.target, puzzle.solution))
    wrong = max(puzzle.defences, key=lambda defence: (defence.line[0] == puzzle.natural, defence.points))
    return [gain, how_it_fails(puzzle.deal, wrong, is_natural=wrong.line[0] == puzzle.natural)]


def grade_in_words(puzzle: EndingPuzzle) -> str:
    return (
        f"The grade is how far you must look to choose the lead: here the right one shows as best from "
        f"{counted(puzzle.depth, 'trick')} ahead, though the target may take all {puzzle.deal.tricks_left}."
    )
