"""The counts that the searches keep of a game, and each figure as a sum of those.

A figure that is a sum or a difference of two tallies needs only a line in `terms_of`. A new tally must also be counted
in `annealing.py`, and be tied to the game in one of the CP-SAT models.
"""

from collections.abc import Iterator
from typing import NamedTuple

from havilering.rules.cards import SUITS
from havilering.rules.figures import Figure, seats_of
from havilering.rules.house import DEALERS_JACK, JACK, LAST, Rules, categories_of, most_for_a_trick
from havilering.rules.wants import FigureWant

TOTAL, REDUCED, TO_TARGET, TRUMPED, VOIDS, LONGEST = range(6)
SIDE_POINTS = 6  # by side
WON = SIDE_POINTS + 2  # by seat
LENGTH = WON + 4  # at 4 × seat + suit
SHAPE = LENGTH + 16  # each seat's lengths again, the longest first
TIMES = SHAPE + 16  # by category, in the order of `categories_of`
MAX_CATEGORIES = 32
TALLIES = TIMES + MAX_CATEGORIES

_MOST_TIMES_IN_A_TRICK = 15  # one for each set of its cards

Terms = tuple[tuple[int, int], ...]  # each a tally, and its sign


def terms_of(figure: Figure, rules: Rules) -> Terms:
    match figure.name, *figure.parts:
        case ("lead",):
            return (SIDE_POINTS, 1), (SIDE_POINTS + 1, -1)
        case "won", who:
            return tuple((WON + seat, 1) for seat in seats_of(who))
        case "times", category:
            return ((TIMES + categories_of(rules).index(category), 1),)
        case "length", seat, suit:
            return ((LENGTH + 4 * int(seat) + SUITS.index(suit), 1),)
    tallies = {
        "total": TOTAL,
        "reduced_total": REDUCED,
        "score_02": SIDE_POINTS,
        "score_13": SIDE_POINTS + 1,
        "tricks_to_target": TO_TARGET,
        "trumped": TRUMPED,
        "voids": VOIDS,
        "longest_suit": LONGEST,
    }
    return ((tallies[figure.name], 1),)


def is_about_points(tally: int) -> bool:
    return tally in (TOTAL, REDUCED, TO_TARGET, SIDE_POINTS, SIDE_POINTS + 1) or tally >= TIMES


def is_about_hands(tally: int) -> bool:
    return tally in (VOIDS, LONGEST) or LENGTH <= tally < TIMES


def limits_of(tally: int, tricks: int, rules: Rules) -> tuple[int, int]:
    """Return the least and the most that a tally can plainly be."""
    if tally >= TIMES:
        return 0, tricks * _MOST_TIMES_IN_A_TRICK
    if tally == TO_TARGET:
        return 1, tricks
    if is_about_points(tally):
        return 0, tricks * most_for_a_trick(rules) + max(rules[JACK], rules[DEALERS_JACK]) + rules[LAST]
    return 0, 12 if tally == VOIDS else tricks


class Range(NamedTuple):
    """A sum of tallies must lie from `low` to `high`."""

    terms: Terms
    low: int
    high: int


def whole_range(terms: Terms, tricks: int, rules: Rules) -> Range:
    ends = [sorted(sign * end for end in limits_of(tally, tricks, rules)) for tally, sign in terms]
    return Range(terms, sum(low for low, _ in ends), sum(high for _, high in ends))


def ranges_of(want: FigureWant, tricks: int, rules: Rules) -> Iterator[Range]:
    if isinstance(value := want.value, tuple):
        first = SHAPE + 4 * int(want.figure.parts[0])
        yield from (Range(((first + place, 1),), length, length) for place, length in enumerate(value))
        return
    terms, low, high = whole_range(terms_of(want.figure, rules), tricks, rules)
    if want.operator in ("=", ">=", ">"):
        low = max(low, value + (want.operator == ">"))
    if want.operator in ("=", "<=", "<"):
        high = min(high, value - (want.operator == "<"))
    yield Range(terms, low, high)
