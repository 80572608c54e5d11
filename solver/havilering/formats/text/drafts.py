"""The state machine that gathers statements into records. Where it is unclear whose a fact is, both are refused.

The lines between two records are cut in two. Those above the cut go to the first, and the rest to the second.

    Dealer: N        goes to deal 1, which it heads
    N: … E: … S: … W: …
    Season: H        goes to deal 1, which it touches
                     is the cut: a blank line, a title, or a fact that deal 1 has already
    Dealer: E        goes to deal 2
    N: … E: … S: … W: …
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from havilering.errors import ReadError, TooLargeError
from havilering.formats.json.standings import SCORE_KEY
from havilering.formats.sheets import SheetRow
from havilering.formats.text.forms import Facts, Statement, add_facts
from havilering.formats.text.hands import Hand
from havilering.rules.cards import RANKS
from havilering.rules.game import NO_PLAYERS

MATTERS_IF_MISPLACED = {"dealer", "leader", "seasonal_suit", "trick", "rules", "ranks", "target", SCORE_KEY}
_BEGINS_A_RECORD = {"dealer", "seasonal_suit", "rules", "ranks", "number", "label"}  # when it is given again
_UNCLEAR = "it is unclear which record this belongs to; put it just above its own, with a blank line before it"
_MAX_BETWEEN = 10_000  # lines of facts and figures between two lines of cards


@dataclass
class Draft:
    """A record, while its hands, rows and facts are being gathered."""

    line: int = 0  # that of its first cards
    hands: list[Hand] = field(default_factory=list)
    rows: list[SheetRow] = field(default_factory=list)
    figures_above: list[SheetRow] = field(default_factory=list)  # which speak of the whole play
    facts: Facts = field(default_factory=dict)
    players: tuple[str, ...] = NO_PLAYERS
    is_announced: bool = False  # by `Played:`
    shows_play: bool = False
    follows_a_play: bool = False
    fault: ReadError | None = None  # the first
    fault_in_a_play: ReadError | None = None
    possible_heading: Statement | None = None
    set_apart: set[str] = field(
        default_factory=set
    )  # facts at the top of the file, which may be meant for every record

    @property
    def is_play(self) -> bool:
        telling = {"dealer", "leader", *(["label"] if self.follows_a_play else [])}
        return self.shows_play or bool(self.rows and (self.hands or self.facts.keys() & telling))

    @property
    def played(self) -> list[str]:
        return [card for row in self.rows for card in row.cards]

    @property
    def has_all_its_rows(self) -> bool:
        tricks = len(str(self.facts.get("ranks", RANKS)).replace("10", "T"))
        return len(self.played) >= 4 * tricks or (not self.is_play and len(self.rows) >= tricks)

    def goes_on_with(self, hands: list[Hand]) -> bool:
        """Whether these are more of the latest hands: another suit of each, or another card of each column."""
        if hands[0].is_a_column:
            return bool(self.hands) and all(hand.is_a_column and len(hand.cards) < 13 for hand in self.hands)
        latest = self.hands[-len(hands) :]
        return len(latest) == len(hands) and all(
            old.abreast == len(hands)
            and old.suits
            and len(new.suits) == 1
            and new.suits not in old.suits
            and new.seat is None
            for old, new in zip(latest, hands, strict=True)
        )

    def refuse(self, line: int, error: ReadError) -> None:
        error.line = error.line or line
        self.fault = self.fault or error

    def take(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            self._take_cards(statement)
            try:
                if statement.fault:
                    raise statement.fault
                add_facts(self.facts, statement.facts)
            except ReadError as error:
                self.refuse(statement.line, error)
            if statement.fault_in_a_play and not self.fault_in_a_play:
                self.fault_in_a_play, statement.fault_in_a_play.line = statement.fault_in_a_play, statement.line
            if statement.players and (statement.players != NO_PLAYERS or not self.line):
                self.players = statement.players
            if statement.may_be_a_heading:
                self.possible_heading = statement

    def _take_cards(self, statement: Statement) -> None:
        self.line = self.line or (statement.line if _has_cards(statement) else 0)
        self.shows_play |= statement.is_play
        self.is_announced |= statement.is_announcement
        if (row := statement.row) and row != SheetRow(row.line, seats=row.seats):
            (self.rows if row.cards or self.rows else self.figures_above).append(row)
        if not (statement.hands and self.goes_on_with(statement.hands)):
            self.hands += statement.hands
            return
        by_seat = {hand.seat: hand for hand in self.hands}
        for old, new in zip(self.hands[-len(statement.hands) :], statement.hands, strict=False):
            hand = by_seat.get(new.seat, old) if new.is_a_column else old
            hand.cards, hand.suits = hand.cards + new.cards, hand.suits + new.suits


def _has_cards(statement: Statement) -> bool:
    return bool(statement.hands or statement.is_announcement or (statement.row and statement.row.cards))


def _first(flags: Iterable[object]) -> int:
    """Return where the first true flag stands, or past the end if none does."""
    return [*map(bool, flags), True].index(True)


def _cut_after_figures(lines: list[Statement], before: Draft) -> int:
    """Figures, scores and our own answers go to the record above, even across a blank line, unless they head the
    next.
    """
    next_begins = _first(line.facts.keys() & {"label", "number", "is_a_partition", "dealer"} for line in lines)
    last_blank = max((index for index, line in enumerate(lines) if line.is_blank), default=-1)
    end = next_begins if next_begins < len(lines) or last_blank < 0 else last_blank
    is_trailing = [
        line.is_trailing
        or (before.is_play and index < end and (line.row or SCORE_KEY in line.facts.keys() - before.facts.keys()))
        for index, line in enumerate(lines)
    ]
    return len(lines) - _first(reversed(is_trailing))


def _share_out(lines: list[Statement], before: Draft, after: Draft) -> None:
    """Give each of the lines between two records to one or the other."""
    trailing = _cut_after_figures(lines, before)
    before.take(lines[:trailing])
    lines = lines[trailing:]
    first_break = _first(line.is_break for line in lines)
    cut = min(first_break, _first(line.facts.keys() & before.facts.keys() - {"seats_by_number"} for line in lines))
    unclear = [] if cut == first_break < len(lines) else lines[:cut]
    if lines and lines[-1].is_blank and not any(line.is_break and not line.is_blank for line in lines):
        unclear += [line for line in lines[cut:] if line.facts.keys() - before.facts.keys()]  # It touches neither.
    for line in unclear:
        if line.fault or line.facts.keys() & MATTERS_IF_MISPLACED:
            for draft in (before, after):
                draft.refuse(line.line, line.fault or ReadError(_UNCLEAR))
    before.take(line for line in lines[:cut] if not line.players)
    after.take(lines[cut:])


class Drafts:
    def __init__(self) -> None:
        self.current = Draft()
        self._between: list[Statement] = []  # the lines since the latest cards
        self._heading: list[Statement] = []  # those above the latest run of cards, which its records share
        self._is_first = True

    @property
    def is_touching(self) -> bool:
        return not any(line.is_break for line in self._between)

    def has_moved_on(self, cards: Sequence[str]) -> bool:
        """Whether these cards cannot be more of the current rows."""
        repeated = len(set(cards) & set(self.current.played))
        is_dealt_again = bool(self._between) and repeated >= min(2, len(cards)) > 0 and not self.is_touching
        return is_dealt_again or self.current.has_all_its_rows or self._repeats(_BEGINS_A_RECORD)

    def _repeats(self, names: set[str]) -> bool:
        begun = (
            self.current.facts.keys() & names | {"is_a_partition"} | ({"label"} & names if self.current.rows else set())
        )
        return any(line.facts.keys() & begun for line in self._between)

    def _hands_begin_another(self, hands: list[Hand]) -> bool:
        draft = self.current
        if draft.rows or draft.is_announced:
            is_its_own = draft.is_play or (self.is_touching and draft.rows[0].number is not None)
            return (
                (len(draft.hands) > 0 and not self.is_touching)
                or len(draft.hands) > 3
                or not is_its_own
                or self._repeats(_BEGINS_A_RECORD)
            )
        held = {card for hand in draft.hands for card in hand.cards}
        is_dealt_again = not self.is_touching and sum(card in held for hand in hands for card in hand.cards) > 1
        is_full = len(draft.hands) >= 4 and not draft.goes_on_with(hands)
        return is_full or is_dealt_again or self._repeats(_BEGINS_A_RECORD - {"label"})

    def _begins_another(self, statement: Statement) -> bool:
        draft = self.current
        if statement.hands:
            return self._hands_begin_another(statement.hands)
        row = statement.claims()
        if draft.rows or (draft.is_announced and statement.is_announcement):
            is_renumbered = statement.facts.get("label", draft.facts.get("label")) != draft.facts.get("label")
            starts_again = statement.is_announcement or (
                row.number == 1 and draft.rows[0].number == 1 and len(set(row.cards) & set(draft.played)) > 0
            )
            return is_renumbered or starts_again or self.has_moved_on(row.cards)
        if len(draft.hands) == 4 and not (statement.is_play or draft.is_announced):
            # A played trick has a card of every hand. Other rows beside a whole deal are a partition.
            fitting = sum(all(set(cards) & set(hand.cards) for hand in draft.hands) for cards in statement.run)
            could_be_whole = row.number is None or len(statement.run) == len(draft.hands[0].cards)
            if could_be_whole and 2 * fitting <= len(statement.run) and len(statement.run) > 3:
                return True
        return self._repeats(_BEGINS_A_RECORD)

    def take(self, statement: Statement) -> Iterator[Draft]:
        """Take one more statement, and yield the record that it ends, if any."""
        if not _has_cards(statement):
            return self._hold(statement)
        draft, lines = self.current, self._between
        if statement.hands:
            statement.facts.pop("label", None)  # It numbers a hand or a board, which changes nothing.
        if draft.line and self._begins_another(statement):
            self.current, self._is_first = Draft(set_apart=draft.set_apart, follows_a_play=draft.is_play), False
            if lines or draft.is_play:
                _share_out(lines, draft, self.current)
                self._heading = [Statement(statement.line, facts=dict(self.current.facts), fault=self.current.fault)]
            else:
                self.current.take(self._heading)
            yield draft
        else:
            for line in lines if draft.rows else ():
                if "leader" in line.facts:  # Between two tricks, it is the leader of the next.
                    line.claims().leader = line.facts.pop("leader")
            draft.take(lines)
            if not draft.line:
                self._heading = lines
                draft.set_apart = draft.facts.keys() & MATTERS_IF_MISPLACED if lines and lines[-1].is_blank else set()
        self._between = []
        self.current.take([statement])

    def _hold(self, statement: Statement) -> None:
        says_nothing = not (
            statement.facts
            or statement.row
            or statement.fault
            or statement.players
            or statement.fault_in_a_play
            or statement.may_be_a_heading
        )
        if says_nothing and not (statement.is_break or statement.is_trailing):
            return
        if says_nothing and any(
            (line.is_blank, line.is_break, line.is_trailing)
            == (statement.is_blank, statement.is_break, statement.is_trailing)
            for line in self._between[-1:]
        ):
            return
        if len(self._between) == _MAX_BETWEEN:
            raise TooLargeError(f"gave up at line {statement.line}, after {_MAX_BETWEEN:,} lines with no cards")
        self._between.append(statement)

    def finish(self) -> Iterator[Draft]:
        draft, lines = self.current, self._between
        for line in [] if self._is_first else lines[_first(line.is_break for line in lines) :]:
            if line.facts.keys() & MATTERS_IF_MISPLACED - ({SCORE_KEY} if draft.is_play else set()):
                draft.refuse(line.line, ReadError(_UNCLEAR))
        draft.take(lines)
        if draft.line or draft.fault or draft.facts.keys() & MATTERS_IF_MISPLACED:
            yield draft
