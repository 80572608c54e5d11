"""Puzzles as a booklet to print: the rules, a worked example, the puzzles, and then the solutions."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from havilering.results.puzzles import Clue, EndingPuzzle, Puzzle, RebuildPuzzle, Step
from havilering.rules.cards import SEATS, SUIT_NAMES, SUITS
from havilering.rules.deal import Deal
from havilering.rules.game import PlayedTrick
from havilering.rules.house_words import house_sentence, rank_name
from havilering.rules.notation import in_words
from havilering.rules.position import Position
from havilering.views.pages.rules_sheet import html_list, rules_html
from havilering.views.pages.shell import html_file
from havilering.views.text.ending_reasons import solution_in_words
from havilering.views.text.puzzles import grid_of, jack_of, task_of, title_of

_EXAMPLE_STEPS = 10  # beside those that name the tricks
_CARD = re.compile("([2-9TJQKA])([♦♥♠♣])")
# Hollow symbols tell the red suits from the black where there is no colour.
_HOLLOW = {"♦": "♢", "♥": "♡"}

_HOW_TO_REBUILD = (
    "Each puzzle lists the tricks of one game, in no order. None of them scores, so you need no scoring here.",
    "Fill the grid with the card that each seat plays to each trick. Some are given. Just one answer fits.",
    "A card names its trick: the other three cards of that trick belong in the same row.",
    "A void lasts: a seat that fails to follow a suit never plays that suit again. So a seat that plays a suit later "
    "must follow it now.",
    "The winner leads the next trick. Note both in the margins, and look for a card with only one place left.",
    "Medium puzzles also need you to try each way to play one trick. Hard ones need one short “suppose that…”.",
)
_HOW_TO_END = (
    "All four hands are open. You play both hands of the side on lead, and the other side defends perfectly.",
    "Make the target with the tricks that are left. What the other side scores does not matter.",
    "Only one first card does it. The grade is how many tricks ahead you must look before that card shows as best, "
    "not how long the play is: even an easy ending may need its last trick for the target.",
)


def _text(text: str) -> str:
    """With its cards set as cards."""

    def card(found: re.Match[str]) -> str:
        rank, symbol = found.groups()
        face = rank_name(rank) + _HOLLOW.get(symbol, symbol)
        return f'<span class="card{" red" * (symbol in _HOLLOW)}">{face}&#xFE0E;</span>'

    return _CARD.sub(card, escape(text))


def _cards(cards: Iterable[str]) -> str:
    return _text(" ".join(in_words([card]) for card in cards if card))


def _grid(rows: Iterable[str], size: str, last: str) -> str:
    head = "".join(f"<th>{name}</th>" for name in ("Trick", "Led by", *(f"Seat {seat}" for seat in SEATS), last))
    body = "".join(f"<tr><th>{number}</th>{row}</tr>" for number, row in enumerate(rows, 1))
    return f'<table class="grid {size}"><tr>{head}</tr>{body}</table>'


def _open_grid(clues: Sequence[Clue], tricks: int, size: str, last: str = "Won by") -> str:
    def cells(row: list[str]) -> str:
        return "".join(f'<td class="clue">{_cards([card])}</td>' if card else "<td></td>" for card in row)

    return _grid((f"<td></td>{cells(row)}<td></td>" for row in grid_of(clues, tricks)), size, last)


def _played_grid(tricks: Sequence[PlayedTrick], with_points: bool) -> str:
    """The winning card is underlined."""

    def row(trick: PlayedTrick) -> str:
        plays = sorted(zip(trick.seats, trick.cards, strict=True))
        cells = "".join(f'<td class="{"won" * (seat == trick.winner)}">{_cards([card])}</td>' for seat, card in plays)
        return f"<td>{trick.seats[0]}</td>{cells}<td>{trick.score if with_points else trick.winner}</td>"

    return _grid(map(row, tricks), "small", "Points" if with_points else "Won by")


def _tricks(puzzle: RebuildPuzzle) -> str:
    return f'<div class="tricks">{"".join(f"<div>{_cards(trick)}</div>" for trick in puzzle.tricks)}</div>'


def _steps(steps: Iterable[Step]) -> str:
    return f'<ol class="steps">{"".join(f"<li>{_text(step.text)}</li>" for step in steps)}</ol>'


def _compass(deal: Deal) -> str:
    def hand(seat: int) -> str:
        suits = (_cards(card for card in deal.hands[seat] if card[1] == suit) for suit in SUITS)
        name = f"Seat {seat}{' leads' * (seat == deal.first_seat)}"
        return f'<div class="seat-{seat}"><i>{name}</i><br>{"<br>".join(filter(None, suits))}</div>'

    return f'<div class="compass">{"".join(map(hand, SEATS))}</div>'


def _heading(puzzle: Puzzle, title: str | None = None) -> str:
    notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in house_sentence(puzzle.rules))
    return f"<h2>{title or title_of(puzzle)}</h2><p>{_text(task_of(puzzle))}</p>{notes}"


def _problem(puzzle: Puzzle) -> str:
    if isinstance(puzzle, RebuildPuzzle):
        grid = _open_grid(puzzle.clues, len(puzzle.tricks), "large")
        return f"<section>{_heading(puzzle)}{_tricks(puzzle)}{grid}</section>"
    room = _open_grid((), puzzle.deal.tricks_left, "large", "Points")
    return (
        f'<article class="ending">{_heading(puzzle)}<div class="beside">{_compass(puzzle.deal)}{room}</div></article>'
    )


def _ending_solution(puzzle: EndingPuzzle) -> str:
    main = Position(puzzle.deal, puzzle.solution)
    defences = "".join(
        f"<li>{_cards(line[:1])} makes only {points}: "
        + " | ".join(_cards(line[start : start + 4]) for start in range(0, len(line), 4))
        + "</li>"
        for points, line in puzzle.defences
    )
    story = f"<p>Lead {_cards(puzzle.solution[:1])}. {_text(' '.join(solution_in_words(puzzle)))}</p>"
    return f'<div class="beside">{_played_grid(main.tricks, True)}{story}</div><ul class="defences">{defences}</ul>'


def _solution(puzzle: Puzzle) -> str:
    title = f"<h2>Solution: {title_of(puzzle)}</h2>"
    if isinstance(puzzle, EndingPuzzle):
        return f"<article>{title}{_ending_solution(puzzle)}</article>"
    grid = _played_grid(puzzle.game.tricks, False)
    return f'<section>{title}<div class="worked">{grid}{_steps(puzzle.steps)}</div></section>'


def _how_to_solve(example: Puzzle) -> str:
    return f"<h2>The puzzles</h2>{html_list(_HOW_TO_END if isinstance(example, EndingPuzzle) else _HOW_TO_REBUILD)}"


def _example(puzzle: Puzzle) -> str:
    if isinstance(puzzle, EndingPuzzle):
        hands = f'<div class="beside">{_compass(puzzle.deal)}</div>'
        return _heading(puzzle, "A worked example") + hands + _ending_solution(puzzle)
    naming = [step for step in puzzle.steps if step.deduction == puzzle.steps[0].deduction]
    others = [step for step in puzzle.steps if step not in naming]
    grids = _open_grid(puzzle.clues, len(puzzle.tricks), "small") + _played_grid(puzzle.game.tricks, False)
    return (
        f'{_heading(puzzle, "A worked example")}{_tricks(puzzle)}<div class="beside">{grids}</div>'
        f"<p>First name each row that has a clue. {_text(naming[0].text)} Then reason on:</p>"
        f"{_steps(others[:_EXAMPLE_STEPS])}"
        "<p>Going on like that fills the grid on the right, where each winning card is underlined.</p>"
    )


def _rules(examples: Sequence[Puzzle]) -> str:
    """A grid needs no scoring."""
    rules, suit = examples[0].rules, examples[0].seasonal_suit
    has_endings = any(isinstance(each, EndingPuzzle) for each in examples)
    season = f"{SUIT_NAMES[suit].capitalize()}s are in season, so Jack Havel is {jack_of(suit)}."
    parts = [
        "<h1>Havilering puzzles</h1>",
        rules_html(rules, suit, leave_out=("match", "worked", *["scoring"] * (not has_endings))),
        f"<p>{_text(season)} Diamonds ♢ and hearts ♡ are printed hollow, "
        "and spades ♠&#xFE0E; and clubs ♣&#xFE0E; solid.</p>",
        "" if has_endings else _how_to_solve(examples[0]),
    ]
    return "".join(parts)


def booklet_page(puzzles: Sequence[Puzzle], examples: Sequence[Puzzle]) -> str:
    """There is an example of each kind of puzzle that it has."""
    problems, solutions = [], []
    for example in examples:
        of_its_kind = [puzzle for puzzle in puzzles if puzzle.kind == example.kind]
        sheet = "<section>{}</section>" if isinstance(example, EndingPuzzle) else "{}"  # several endings share one
        how = _how_to_solve(example) if len(examples) > 1 or isinstance(example, EndingPuzzle) else ""
        problems += [f'<section class="example">{how}{_example(example)}</section>']
        problems += [sheet.format("".join(map(_problem, of_its_kind)))]
        solutions += [sheet.format("".join(map(_solution, of_its_kind)))]
    body = "".join([f"<section>{_rules(examples)}</section>", *problems, *solutions])
    return html_file("Havilering puzzles", "booklet.css", body)
