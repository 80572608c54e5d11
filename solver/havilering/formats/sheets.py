"""A score sheet: one table of tricks, whatever layout it was read from.

Its cards are put in playing order, and then whatever else it says is held to the replay.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, product

from havilering.errors import ReadError, at_line
from havilering.rules.cards import COMPASS_POINTS, Cards
from havilering.rules.game import PlayedTrick
from havilering.rules.house import Rules, category_name
from havilering.rules.notation import normalised
from havilering.rules.seats import side_name
from havilering.rules.standing import Ending, Scores, added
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
    winning_side: int | None = None
    won: str | None = None  # what that side is said to win: a TRICK, a hand (LABEL) or the MATCH
    margin: int | None = None  # by which it wins
    is_final: bool = False  # `Final score`, which is the match's if a side has reached the target
    is_of_the_match: bool = False
    unlabelled: str = ""  # the text of `sides`, where no word says what they count
    lone_rank: str = ""  # the text of `points`, where that could be half of a card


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


class Replay:
    """The true figures of a play, whose finished `tricks` are given. `before` is the match's score, if it is known."""

    def __init__(
        self,
        tricks: Sequence[PlayedTrick],
        first_leader: int,
        before: Scores | None,
        ending: Ending,
        seats: Sequence[str],
    ) -> None:
        self._tricks, self._seats = tricks, seats
        self._leaders = [first_leader, *(trick.winner or 0 for trick in tricks)]
        self._gains: list[Scores] = [
            (0, 0),
            *((0, each.score) if (each.winner or 0) % 2 else (each.score, 0) for each in tricks),
        ]
        self._in_hand = list(accumulate(self._gains, added))
        self._in_match = [added(before or (0, 0), scores) for scores in self._in_hand]
        winners = (ending.winner(scores, done == len(tricks)) for done, scores in enumerate(self._in_match))
        self.match_winner = next((side for side in winners if side is not None and before is not None), None)

    def _about_the_trick(self, row: SheetRow, done: int) -> Iterator[str]:
        trick, seats = self._tricks[done - 1], self._seats
        winner = trick.winner or 0
        if row.winner not in (None, winner):
            yield f"is won by {seats[winner]}, not by {seats[row.winner or 0]} as written"
        if row.winning_side not in (None, winner % 2):
            yield f"is won by {seats[winner]}, not by {side_name(row.winning_side or 0, seats)} as written"
        if row.points not in (None, trick.score) or row.margin not in (None, trick.score):
            yield f"scores {trick.score}, not the {row.margin or row.points} written"
        if row.categories is not None and _names(row.categories) != _names(trick.categories):
            true, written = (", ".join(names or ()) or "nothing" for names in (trick.categories, row.categories))
            yield f"scores {true}, not {written} as written"

    def _about_the_result(self, row: SheetRow, done: int) -> Iterator[str]:
        """A side wins the match if it is over or is named, and otherwise the hand."""
        is_of_the_match = row.won == "MATCH" or (row.won is None and self.match_winner is not None)
        scores = (self._in_match if is_of_the_match else self._in_hand)[done]
        ahead = None if scores[0] == scores[1] else scores.index(max(scores))
        winner = self.match_winner if is_of_the_match and self.match_winner is not None else ahead
        if row.winning_side != winner or row.margin not in (None, abs(scores[0] - scores[1])):
            true = ", ".join(f"{side_name(side, self._seats)} {points}" for side, points in enumerate(scores))
            yield f"the result is not as written: the {'match' if is_of_the_match else 'hand'} stands at {true}"

    def _about_the_sides(self, rows: list[tuple[SheetRow, int]]) -> list[tuple[int, str]]:
        """The sides' figures may be of each trick, of the hand so far, or of the match. The best fit is taken."""
        readings = [self._in_hand, self._in_match, *([self._gains] if rows[0][0].cards else [])]
        readings = [self._in_match] if rows[0][0].is_of_the_match else readings
        turns = (0,) if all(row.says_whose for row, _ in rows) else (0, 1)
        found = [
            [
                (
                    row.line,
                    f"after trick {done} {side_name(side ^ turn, self._seats)} have {true}, not the {figure} written",
                )
                for row, done in rows
                for side, figure in row.sides.items()
                if (true := reading[done][side ^ turn]) != figure
            ]
            for reading, turn in product(readings, turns)
        ]
        return min(found, key=len)

    def _about_the_row(self, row: SheetRow, before: int, played: int, is_the_result: bool) -> Iterator[str]:
        begun, done = before // 4, played // 4
        if row.leader not in (None, leader := self._leaders[begun]):
            yield f"trick {begun + 1} is led by {self._seats[leader]}, not by {self._seats[row.leader or 0]} as written"
        if is_the_result:
            yield from self._about_the_result(row, done) if row.winning_side is not None else ()
            row = replace(
                row, winning_side=None, margin=None, points=None, total=row.points if row.total is None else row.total
            )
        if any(claim is not None for claim in (row.winner, row.winning_side, row.points)):
            if played % 4 or not done:
                with at_line(row.line):
                    raise ReadError(f"trick {done + 1} is unfinished here, so it has no winner and no points")
            yield from (f"trick {done} {fault}" for fault in self._about_the_trick(row, done))
        if row.total not in (None, total := sum(self._in_hand[done]), sum(self._in_match[done])):
            yield f"after trick {done} the total is {total}, not the {row.total} written"

    def differences(self, rows: Sequence[SheetRow]) -> list[tuple[int, str]]:
        """Return each line that differs from the replay, with how."""
        counts = list(accumulate((len(row.cards) for row in rows), initial=0))
        placed = list(zip(rows, counts, counts[1:], strict=False))
        first_number = 0 if rows and rows[0].number == 0 else 1
        # Below the last trick, a line gives the result, unless each trick has had such a line of its own.
        has_notes = any(
            not row.cards and (row.winning_side, row.points) != (None, None)
            for row, _, played in placed
            if played < counts[-1]
        )
        found = []
        for row, before, played in placed:
            if row.number not in (None, before // 4 + first_number):
                found.append((row.line, f"trick {before // 4 + 1} is numbered {row.number}"))
            is_at_the_foot = (
                not row.cards and played == counts[-1] and not has_notes and row.won != "TRICK" and row.winner is None
            )
            is_the_result = is_at_the_foot or row.won in ("LABEL", "MATCH") or (not row.cards and bool(row.sides))
            found += ((row.line, fault) for fault in self._about_the_row(row, before, played, is_the_result))
            found += self._about_the_sides([(row, played // 4)]) if row.sides and not row.cards else []
        if beside_tricks := [(row, played // 4) for row, _, played in placed if row.sides and row.cards]:
            found += self._about_the_sides(beside_tricks)
        return sorted(found)
