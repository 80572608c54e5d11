"""A score sheet: one table of tricks, whatever layout it was read from.

Its cards are put in playing order, and then whatever else it says is held to the replay.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from havilering.errors import ReadError, at_line
from havilering.rules.cards import COMPASS_POINTS, Cards
from havilering.rules.game import PlayedTrick
from havilering.rules.house import Rules, category_name
from havilering.rules.notation import normalised
from havilering.rules.standing import Scores
from havilering.rules.tricks import winning_position


@dataclass
class SheetRow:
    """Mostly one trick. Cards in playing order may run on, and a row with no cards speaks of those before it."""

    line: int
    cards: Cards = ()
    seats: tuple[int, ...] | None = None  # whose each card is, if they are not in playing order
    number: int | None = None
    leader: int | None = None
    winner: int | None = None
    points: int | None = None
    sides: dict[int, int] = field(default_factory=dict)  # a figure for each side: of this trick, or so far
    says_whose: bool = True  # or else `sides` are ours and theirs
    total: int | None = None  # so far
    categories: Cards | None = None


def _from_the_leader(row: SheetRow, seats: tuple[int, ...], leader: int) -> Cards:
    if len(set(seats)) < len(seats):
        raise ReadError("a seat has two cards in this row; give each trick a row of its own")
    by_seat, turns = dict(zip(seats, row.cards, strict=True)), [(leader + place) % 4 for place in range(len(row.cards))]
    if missing := [seat for seat in turns if seat not in by_seat]:
        fault = f"{COMPASS_POINTS[leader]} leads, so a card of {COMPASS_POINTS[missing[0]]} must come before these"
        raise ReadError(f"{fault}; put a dash for each seat that has not played")
    return tuple(by_seat[seat] for seat in turns)


def _require_whole_tricks_before(row: SheetRow, played: int) -> None:
    if played % 4 and row.cards and (row.seats or row.number is not None or row.leader is not None):
        due = (
            "a trick must begin here"
            if row.number is None
            else f"trick {row.number} must come after {max(0, 4 * row.number - 4)} cards"
        )
        raise ReadError(f"{due}, and {played} are played before this line")


def in_playing_order(rows: Sequence[SheetRow], leader: int, suit: str, rules: Rules) -> list[tuple[str, int]]:
    """Each card, with its line."""
    played: list[tuple[str, int]] = []
    for row in rows:
        with at_line(row.line):
            _require_whole_tricks_before(row, len(played))
            for card in row.cards if row.seats is None else _from_the_leader(row, row.seats, leader):
                played.append((card, row.line))
                if len(played) % 4 == 0:
                    leader = (leader + winning_position([card for card, _ in played[-4:]], rules, suit)) % 4
    return played


def _names(categories: Cards | None) -> list[str]:
    return sorted(normalised(category_name(name)) for name in categories or ())


def _about_the_trick(row: SheetRow, trick: PlayedTrick, seats: Sequence[str]) -> Iterator[str]:
    if row.winner not in (None, trick.winner):
        yield f"is won by {seats[trick.winner or 0]}, not by {seats[row.winner or 0]} as written"
    if row.points not in (None, trick.score):
        yield f"scores {trick.score}, not the {row.points} written"
    if row.categories is not None and _names(row.categories) != _names(trick.categories):
        true, written = (", ".join(names or ()) or "nothing" for names in (trick.categories, row.categories))
        yield f"scores {true}, not {written} as written"


def _side_differences(
    rows: list[tuple[SheetRow, int]], tricks: Sequence[PlayedTrick], before: Scores
) -> list[tuple[int, str]]:
    """The sides' figures may be of each trick, of the hand so far, or of the match. The best fit is taken."""
    gains = [[trick.score * (trick.winner in (side, side + 2)) for trick in tricks] for side in (0, 1)]
    in_hand = [list(accumulate(each, initial=0)) for each in gains]
    in_match = [[before[side] + points for points in in_hand[side]] for side in (0, 1)]
    readings = [(in_hand, in_hand), (in_match, in_match), ([[0, *each] for each in gains], in_hand)]
    if not all(row.says_whose for row, _ in rows):
        readings += [(of_tricks[::-1], at_the_foot[::-1]) for of_tricks, at_the_foot in readings]
    found = [
        [
            (row.line, f"after trick {done} a side has {true}, not the {figure} written")
            for row, done in rows
            for side, figure in row.sides.items()
            if (true := (of_tricks if row.cards else at_the_foot)[side][done]) != figure
        ]
        for of_tricks, at_the_foot in readings
    ]
    return min(found, key=len)


def differences(
    rows: Sequence[SheetRow], tricks: Sequence[PlayedTrick], first_leader: int, before: Scores, seats: Sequence[str]
) -> list[str]:
    """From the replay, whose finished `tricks` are given. Each names its line and its trick."""
    leaders = [first_leader, *(trick.winner or 0 for trick in tricks)]
    found: list[tuple[int, str]] = []
    with_sides, played = [], 0
    for row in rows:
        begun, played = played // 4, played + len(row.cards)
        done = played // 4
        if row.number not in (None, begun + 1):
            found.append((row.line, f"trick {begun + 1} is numbered {row.number}"))
        if row.leader not in (None, leaders[begun]):
            found.append(
                (
                    row.line,
                    f"trick {begun + 1} is led by {seats[leaders[begun]]}, not by {seats[row.leader or 0]} as written",
                )
            )
        if row.winner is not None or row.points is not None:
            if played % 4 or not done:
                with at_line(row.line):
                    raise ReadError(f"trick {done + 1} is unfinished here, so it has no winner and no points")
            found += ((row.line, f"trick {done} {fault}") for fault in _about_the_trick(row, tricks[done - 1], seats))
        if row.total not in (None, total := sum(trick.score for trick in tricks[:done])):
            found.append((row.line, f"after trick {done} the total is {total}, not the {row.total} written"))
        with_sides += [(row, done)] * bool(row.sides)
    return [f"line {line}: {fault}" for line, fault in sorted(found + _side_differences(with_sides, tricks, before))]
