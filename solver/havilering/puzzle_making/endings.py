"""Making an ending puzzle: play numbered deals out, until an ending has just one way to its best result.

It uses only proven values and the frozen table policy, and takes the first in deck order among equal cards. So a
number names the same puzzle whatever the search.
"""

import operator
from collections.abc import Iterator
from dataclasses import replace

from havilering.base.splitmix import derive
from havilering.dealing.numbered import numbered_deal
from havilering.dealing.shuffles import Style, number_from_seed
from havilering.dealing.table_policy import played_at_the_table
from havilering.errors import CheckError, NoSolutionError, StoppedError
from havilering.results.puzzles import GRADES, Defence, EndingPuzzle, Grade
from havilering.rules.cards import Cards, deck_of
from havilering.rules.deal import Deal
from havilering.rules.house import Rules, most_for_a_trick
from havilering.rules.position import Position
from havilering.runtime.limits import cancellation
from havilering.search.analysis.analyser import oracle_for
from havilering.search.analysis.duel.oracle import Oracle

FEWEST_TRICKS, USUAL_TRICKS, MOST_TRICKS = 3, 5, 7

_MOST_CANDIDATES = 3000
_PATIENCE = 100  # candidates; after so many, a puzzle will do even if its natural card succeeds
_MOST_LINES = 200  # dead ends, in the search for a main line
_GRADE_DEPTHS = {3: (2, 3), 4: (2, 4), 5: (3, 4), 6: (3, 5), 7: (3, 5)}  # by tricks: the least for medium and for hard


def _candidate(seed: int, tricks: int, suit: str, rules: Rules) -> tuple[Deal, str]:
    """An ending, and its natural card: the one that the table's policy leads."""
    style = Style.parse("random", deck_of(rules.ranks))
    game = played_at_the_table(numbered_deal(style, number_from_seed(seed), 1, None, suit, rules))
    played = len(game.line) - 4 * tricks
    return Position(game.deal, game.line[:played]).as_deal(), game.line[played]


def _main_line(oracle: Oracle, position: Position, target: int, dead_ends: Iterator[int]) -> Cards | None:
    """Best play by all, in which the side on lead never has both two good cards and a bad one."""
    if position.finished:
        return position.line
    best = oracle.best_cards(position, target)
    is_ours = position.turn % 2 == position.deal.first_seat % 2
    if is_ours and 1 < len(best) < len(position.legal_cards):
        next(dead_ends, None)
        return None
    for card in best:
        position.play(card)
        line = _main_line(oracle, position, target, dead_ends)
        position.undo()
        if line or not operator.length_hint(dead_ends):
            return line
    return None


def best_play_after(oracle: Oracle, start: Position, card: str, guess: int) -> Defence:
    """The whole line from the ending's first card, and all that the side on lead then makes."""
    position = Position(start, [card])
    points = oracle.value(position.line, guess)
    while not position.finished:
        position.play(oracle.best_cards(position, points)[0])
    return Defence(points, position.line)


def _key_card(oracle: Oracle, deal: Deal) -> str | None:
    """The best first card, if there is just one."""
    first, *others = oracle.best_cards(Position(deal), oracle.value([]))
    return None if others else first


def _depth(oracle: Oracle, deal: Deal, key: str, most: int) -> int:
    """The fewest tricks from which on, up to `most`, the key card alone is best for the points of those tricks."""
    for tricks in range(most - 1, 0, -1):
        if _key_card(oracle.looking_ahead(tricks), deal) != key:
            return tricks + 1
    return 1


def _stays_best(oracle: Oracle, deal: Deal, key: str, tricks: int) -> bool:
    """However much further than this one looks."""
    return all(_key_card(oracle.looking_ahead(more), deal) == key for more in range(tricks + 1, deal.tricks_left + 1))


def _as_puzzle(oracle: Oracle, deal: Deal, number: int, grade: Grade, barred: str | None) -> EndingPuzzle | None:
    """If it makes one of this grade, whose key is not the barred card."""
    depths = (1, *_GRADE_DEPTHS[deal.tricks_left], deal.tricks_left + 1)
    fewest, most = depths[GRADES.index(grade)], depths[GRADES.index(grade) + 1] - 1
    key = _key_card(oracle.looking_ahead(most), deal)  # a short look rules most endings out
    if key is None or key == barred:
        return None
    depth = _depth(oracle, deal, key, most)
    if depth < fewest or not _stays_best(oracle, deal, key, most):
        return None
    target = oracle.value([])
    if (line := _main_line(oracle, Position(deal), target, iter(range(_MOST_LINES)))) is None:
        return None
    defences = tuple(
        best_play_after(oracle, Position(deal), card, target - 1) for card in deal.hands[deal.first_seat] if card != key
    )
    return _checked(EndingPuzzle(number, grade, deal, target, line, defences, depth))


def _checked(puzzle: EndingPuzzle) -> EndingPuzzle:
    for points, line in (Defence(puzzle.target, puzzle.solution), *puzzle.defences):
        end = Position(puzzle.deal, line)
        is_as_said = end.finished and end.scores[puzzle.deal.first_seat % 2] == points
        if not is_as_said or (points >= puzzle.target) != (line == puzzle.solution):
            raise CheckError(f"in puzzle {puzzle.number}, the line {' '.join(line)} does not score {points}")
    return puzzle


def ending_puzzle(number: int, grade: Grade, tricks: int, suit: str, rules: Rules) -> EndingPuzzle:
    if tricks > len(rules.ranks):
        raise NoSolutionError(f"a hand of this pack has only {len(rules.ranks)} tricks, so no ending has {tricks}")
    if not most_for_a_trick(rules):
        raise NoSolutionError("nothing scores under these rules, so no ending has a best card")
    for candidate in range(_MOST_CANDIDATES):
        if cancellation().requested:
            raise KeyboardInterrupt
        deal, natural = _candidate(derive("ending puzzle", number, grade, tricks, candidate), tricks, suit, rules)
        with oracle_for(deal) as oracle:
            if puzzle := _as_puzzle(oracle, deal, number, grade, natural if candidate < _PATIENCE else None):
                return replace(puzzle, natural=natural)
    raise StoppedError(
        f"none of {_MOST_CANDIDATES:,} endings of {tricks} tricks made a {grade} puzzle under these rules; "
        "try another grade or length"
    )
