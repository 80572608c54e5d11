"""The records of a text. A deal or a partition becomes the object that JSON would hold, and a play is replayed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise, permutations
from typing import Any

from havilering.errors import HavileringError, IllegalPlayError, ReadError, at_line
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Notice, Place, RawEntry
from havilering.formats.plays import Sheet, play_in, rules_with_pack
from havilering.formats.text.drafts import Draft, Drafts
from havilering.formats.text.evenings import Evening, may_be_shared, season_on
from havilering.formats.text.forms import Facts
from havilering.formats.text.hands import seats_of
from havilering.formats.text.leftovers import EXAMPLE, TO_GIVE_FIGURES, TO_NAME_THE_PLAYERS
from havilering.formats.text.statements import Statements
from havilering.rules.deal import ORIGIN_FIELDS, with_fourth_hand
from havilering.rules.game import NO_PLAYERS
from havilering.rules.notation import shortened
from havilering.rules.tricks import combination_points
from havilering.rules.view import VIEW_FORMAT

_NOT_IN_JSON = ("seats_by_number", "label", "date", "is_a_partition")


def _hands_by_seat(draft: Draft, defaults: Defaults) -> dict[int, list[str]]:
    if len(draft.hands) == 4:
        seats = seats_of(draft.hands, "seats_by_number" in draft.facts, defaults.tell)
    else:
        seats = [hand.seat for hand in draft.hands if hand.seat is not None and hand.seat < 4]
    if len(set(seats)) != len(draft.hands):
        count = (
            "this hand needs its seat"
            if len(draft.hands) == 1
            else f"each of these {len(draft.hands)} hands needs a seat of its own"
        )
        raise ReadError(f"{count}, as in `S: AJ84.K93.QT62.75`")
    return {seat: list(hand.cards) for seat, hand in zip(seats, draft.hands, strict=True)}


def _deal_or_view(draft: Draft, facts: Facts, defaults: Defaults) -> dict[str, Any]:
    by_seat = _hands_by_seat(draft, defaults)
    if len(by_seat) == 1:
        ((seat, hand),) = by_seat.items()
        return {"format": VIEW_FORMAT, "seat": seat, "hand": hand, **facts}
    if len(by_seat) == 3 and 0 not in by_seat and any(hand.is_numbered for hand in draft.hands):
        raise ReadError("three hands numbered 1 to 3 leave it unclear whose the fourth is; use N, E, S and W")
    hands = with_fourth_hand(by_seat) if len(by_seat) == 3 else [by_seat[seat] for seat in sorted(by_seat)]
    return {"hands": hands, **facts} | ({"format": "havilering.deal/1"} if facts.keys() & ORIGIN_FIELDS.keys() else {})


def _partition(draft: Draft, facts: Facts, defaults: Defaults) -> dict[str, Any]:
    rows = [row for row in draft.rows if row.cards]
    for row in [*draft.figures_above, *draft.rows]:
        with at_line(row.line):
            if row.sides or row.winner is not None or row.winning_side is not None:
                raise ReadError("tricks with no dealer are a partition, which has no sides; name the dealer")
            if len(row.cards) not in (0, 4) and len(rows) > 1:
                raise ReadError(f"a trick has 4 cards, not {len(row.cards)}; {EXAMPLE}")
            if not row.cards:
                facts["points"] = row.points if row.total is None else row.total
            elif row.points is not None and len(set(row.cards)) == 4:
                points = combination_points(row.cards, rules_with_pack(facts, defaults))
                if row.points != points:
                    fault = f"as a trick of a partition this scores {points}, not the {row.points} written"
                    raise IllegalPlayError(f"{fault}; if it was played, name the dealer")
    return {"tricks": [draft.played[start : start + 4] for start in range(0, len(draft.played), 4)], **facts}


def _require_no_seat_columns(draft: Draft, given: Facts, defaults: Defaults) -> None:
    """Under words that may be names, rows in playing order must not also be legal with a seat to each column."""
    heading, rows = draft.possible_heading, [row for row in draft.rows if row.cards]
    if not heading or any(row.seats for row in rows) or not rows or (len(rows) < 7 and len(heading.text.split()) > 5):
        return
    quiet = replace(defaults, tell=lambda _: None)
    for seats in permutations(range(4)):
        by_seat = [replace(row, seats=seats[: len(row.cards)]) for row in rows if len(row.cards) == 4]
        with suppress(HavileringError):
            play_in({"dealer": 3} | given | {"played": by_seat}, quiet)
            break
    else:
        return
    with at_line(heading.line):
        raise ReadError(
            f"{shortened(heading.text)} may head a column for each player; "
            f"{TO_NAME_THE_PLAYERS}, or put # before a title"
        )


def _play(draft: Draft, facts: Facts, defaults: Defaults) -> Sheet:
    if draft.fault_in_a_play:
        raise draft.fault_in_a_play
    if "date" in facts and "seasonal_suit" not in facts and defaults.suit is None:
        facts["seasonal_suit"] = season_on(facts["date"], defaults)
    with_points = [row for row in draft.rows if row.cards and row.points is not None]
    if len(with_points) == 1 and with_points[0].lone_rank:  # With no other points in sight, it may be half of a card.
        with at_line(with_points[0].line):
            raise ReadError(f"{with_points[0].lone_rank!r} is not a card; write points in brackets")
    hands = {str(seat): hand for seat, hand in _hands_by_seat(draft, defaults).items()}
    given = {key: fact for key, fact in facts.items() if key not in _NOT_IN_JSON} | {"hands": hands}
    _require_no_seat_columns(draft, given, defaults)
    return play_in(given | {"played": [*draft.rows, *draft.figures_above]}, defaults)


def _record(draft: Draft, following: Draft | None, evening: Evening, defaults: Defaults) -> object:
    is_followed = following is not None and following.facts.get("label") == 2 and following.is_play
    try:
        facts = evening.facts_for(draft, is_followed) if draft.is_play else dict(draft.facts)
    except ReadError as error:
        raise draft.fault or error from None
    if draft.fault or not draft.line:
        raise draft.fault or ReadError(f"it gives facts, but no cards; {EXAMPLE}")
    lacking = (
        draft.set_apart
        - facts.keys()
        - (set() if draft.hands or draft.is_play else {"dealer", "leader", "seasonal_suit"})
    )
    if lacking:
        raise may_be_shared(min(lacking))
    facts |= {} if draft.players == NO_PLAYERS else {"players": list(draft.players)}
    is_bare = not (draft.hands or draft.shows_play or "ranks" in facts or any(row.number for row in draft.rows))
    if is_bare and len(draft.rows) == 4:
        raise ReadError(
            "four lines of four cards could be hands or tricks; label the hands N:, E:, S: and W:, put `Played:` "
            "above a play, or put a line such as `ranks: 2356` above a small partition"
        )
    if draft.is_play:
        evening.add(sheet := _play(draft, facts, defaults))
        return sheet
    if "date" in facts:
        defaults.tell(f"the date {shortened(facts['date'])} is passed over")
    facts = {key: fact for key, fact in facts.items() if key not in _NOT_IN_JSON}
    if draft.hands and draft.figures_above:
        with at_line(draft.figures_above[0].line):
            raise ReadError(f"there is no play to check this against; {TO_GIVE_FIGURES}")
    return _deal_or_view(draft, facts, defaults) if draft.hands else _partition(draft, facts, defaults)


def _names_compass_points(draft: Draft) -> bool:
    if labelled := [hand for hand in draft.hands if hand.seat is not None]:
        return not any(hand.is_numbered for hand in labelled)
    return (draft.is_play or "dealer" in draft.facts) and "seats_by_number" not in draft.facts


def text_entries(name: str, text: str, defaults: Defaults) -> Iterator[RawEntry]:
    drafts, evening = Drafts(), Evening(defaults)
    statements = Statements(text, drafts)
    gathered = chain(chain.from_iterable(map(drafts.take, statements)), drafts.finish(), [None])
    for draft, following in pairwise(gathered):
        assert draft
        place = Place(name, draft.line or None, compass=_names_compass_points(draft), players=draft.players)
        try:
            yield Entry(place, _record(draft, following, evening, defaults))
        except HavileringError as error:
            yield Entry(place, error)
    if statements.notice:
        defaults.tell(Notice(statements.notice, Place(name)))


def trick_entries(name: str, text: str, defaults: Defaults) -> Iterator[RawEntry]:
    """Yield each row as a trick of its own, for a saved order."""
    for statement in Statements(text, Drafts()):
        groups = [hand.cards for hand in statement.hands] or ([statement.row.cards] if statement.row else [])
        if statement.fault or any(groups):
            yield Entry(Place(name, statement.line), statement.fault or list(map(list, groups)))
